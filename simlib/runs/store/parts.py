"""The Parquet files: one for each table of each chunk."""

import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import BinaryIO, get_args

import pyarrow as pa
import pyarrow.parquet as pq

from simlib.inputs.errors import InputError
from simlib.runs.store.columns import schema_of
from simlib.runs.store.folder import Folder
from simlib.runs.store.manifest import Chunk, Manifest, StoredColumn, StoredPart, TableName

GROUP_ROWS = 2**17
_COUNTERS = ("match", "hand")
_SCRAPS = 64  # small tables, beyond which they are joined
_NAMED = 10


def part_name(table: TableName, first: int) -> str:
    return f"{table}/part-{first:015d}.parquet"


def _size_and_checksum(file: BinaryIO) -> tuple[int, int]:
    """A file's size and checksum."""
    file.seek(0)
    crc = 0
    while block := file.read(2**20):
        crc = zlib.crc32(block, crc)
    return file.tell(), crc


class PartWriter:
    """Streams rows into a draft, a row group at a time."""

    def __init__(self, folder: Folder, table: TableName, columns: list[StoredColumn]) -> None:
        self.draft = folder.draft(table)
        self.rows = 0
        self._schema = schema_of(table, columns)
        self._waiting: list[pa.Table] = []
        self._written = 0
        counters = [name for name in self._schema.names if name in _COUNTERS]
        few = [c.name for c in columns if c.name not in counters and c.type != "string"]
        self._writer = pq.ParquetWriter(
            self.draft,
            self._schema,
            compression="zstd",
            use_dictionary=few,
            column_encoding=dict.fromkeys(counters, "DELTA_BINARY_PACKED"),
            write_statistics=counters,
            write_batch_size=2**14,
        )

    def add(self, rows: pa.Table) -> None:
        self._waiting.append(rows.cast(self._schema))
        self.rows += len(rows)
        if self.rows - self._written >= GROUP_ROWS:
            self._write()
        elif len(self._waiting) > _SCRAPS:
            self._waiting = [pa.concat_tables(self._waiting).combine_chunks()]

    def _write(self) -> None:
        group = pa.concat_tables(self._waiting).unify_dictionaries()
        self._writer.write_table(group, len(group))
        self._waiting, self._written = [], self.rows

    def finish(self) -> StoredPart:
        if self._waiting:
            self._write()
        self._writer.close()
        size, crc = _size_and_checksum(self.draft)
        return StoredPart(rows=self.rows, bytes=size, crc32=crc)

    def close(self) -> None:
        """Let go of the draft, whatever state a full disk has left it in."""
        with suppress(OSError, ValueError):
            self._writer.close()
        self._writer.is_open = False
        with suppress(OSError):
            self.draft.close()


def _decode_categories(column: pa.Table) -> pa.ChunkedArray:
    """A column with any categories as text, since equal ones can be numbered differently."""
    values = column[0]
    return values.cast(pa.string()) if pa.types.is_dictionary(values.type) else values


def have_same_rows(one: BinaryIO, other: BinaryIO) -> bool:
    """Whether two parts hold the same, however they were encoded."""
    first, second = pq.ParquetFile(one), pq.ParquetFile(other)
    names = first.schema_arrow.names
    return all(
        _decode_categories(first.read([name])).equals(_decode_categories(second.read([name])))
        for name in names
    )


def faults(folder: Folder, chunk: Chunk) -> dict[TableName, str]:
    """What is wrong with each of a chunk's parts that is not as it was written."""
    found = {}
    for table, part in chunk.parts.items():
        name = part_name(table, chunk.first)
        try:
            with folder.open(name) as file:
                if file.seek(0, 2) != part.bytes or _size_and_checksum(file)[1] != part.crc32:
                    found[table] = f"{name} is damaged"
        except FileNotFoundError:
            found[table] = f"{name} is missing"
        except OSError as error:
            found[table] = f"{name} cannot be read ({error.strerror or error})"
    return found


def _damage_error(folder: Folder, found: list[str]) -> InputError:
    more = f", and {len(found) - _NAMED} more" if len(found) > _NAMED else ""
    return InputError(
        f"in {folder.name}, {', '.join(found[:_NAMED])}{more}: run the command that made it "
        "again, which makes only what is lacking"
    )


def check(folder: Folder, chunks: list[Chunk]) -> None:
    if found := [fault for chunk in chunks for fault in faults(folder, chunk).values()]:
        raise _damage_error(folder, found)


@contextmanager
def _reading(folder: Folder, name: str) -> Iterator[pq.ParquetFile]:
    try:
        with folder.open(name) as file:
            # Arrow's own threads must not touch a Python file: one that does so at exit aborts.
            yield pq.ParquetFile(file, pre_buffer=False)
    except (OSError, pa.ArrowException) as error:
        raise _damage_error(folder, [f"{name} cannot be read ({error})"]) from None


def read(folder: Folder, manifest: Manifest, table: TableName, span: range) -> Iterator[pa.Table]:
    """The rows of the units in `span`, a row group at a time."""
    schema = schema_of(table, manifest.tables[table])
    for chunk in manifest.chunks:
        if chunk.stop <= span.start or span.stop <= chunk.first:
            continue
        check(folder, [chunk])
        with _reading(folder, name := part_name(table, chunk.first)) as part:
            if part.schema_arrow != schema or part.metadata.num_rows != chunk.parts[table].rows:
                raise folder.damage_error(f"it does not describe {name}")
            for group in range(part.num_row_groups):
                units = part.read_row_group(group, ["match"], use_threads=False)["match"].to_numpy()
                first, stop = units.searchsorted([span.start, span.stop])
                if first < stop:
                    yield part.read_row_group(group, use_threads=False)[first:stop]


def _is_part(folder: Folder, name: str, schema: pa.Schema) -> bool:
    with suppress(InputError), _reading(folder, name) as part:
        return bool(part.schema_arrow == schema)
    return False


def remove_orphan_part(folder: Folder, manifest: Manifest) -> None:
    """Remove a part that was placed just before a crash, and so never entered in the manifest.

    Any other file that has the name of a part still to come is refused.
    """
    for table in get_args(TableName):
        if (folder.path / table).is_symlink():
            raise folder.refusal(f"has a link in place of {table!r}: put the folder itself back")
    for table, columns in manifest.tables.items():
        for path in (folder.path / table).glob("part-*.parquet"):
            numbered = re.fullmatch(r"part-([0-9]{15})", path.stem)
            if not numbered or (first := int(numbered[1])) < manifest.n:
                continue
            if not _is_part(folder, name := part_name(table, first), schema_of(table, columns)):
                raise folder.in_the_way(name)
        (folder.path / part_name(table, manifest.n)).unlink(missing_ok=True)
