"""The document model, which `html.render` and `pdf.render` both take.

    Document(
        verbatim(recipe.title),
        [Section("runs", "The runs", ["Prose about `Ks 10h`.", chart, DataTable("All", frame)])],
    )

A block is a string (a paragraph), a chart, a `studies.study.DataTable` or one of the classes here.
Text is prose, as `text.wording` describes it, so a user's text goes through `verbatim`. No
text is ever read as HTML or Typst.
"""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import NamedTuple, TypedDict

from simlib.charts.kinds import Chart
from simlib.studies.study import DataTable, Tip


class Link(NamedTuple):
    """A link, whose `target` is '#' and a section's name, or a file beside the document."""

    text: str
    target: str


@dataclass(frozen=True)
class Answer:
    """A paragraph set large."""

    text: str


@dataclass(frozen=True)
class Heading:
    """A heading inside a section."""

    text: str


@dataclass(frozen=True)
class Note:
    """A paragraph set small."""

    text: str


@dataclass(frozen=True)
class Command:
    """Lines to type, exactly as they stand."""

    text: str


@dataclass(frozen=True)
class Markdown:
    """Our own Markdown: paragraphs, lists, tables and code."""

    text: str


@dataclass(frozen=True)
class Links:
    links: Sequence[Link]


@dataclass(frozen=True)
class Digest:
    """Questions, each linked to its section, with their answers. In a PDF they fit the first page.

    They come in groups, by heading.
    """

    groups: Mapping[str, Sequence[tuple[Link, str]]]


@dataclass(frozen=True)
class Crib:
    """A sheet for the table, which the PDF shrinks if it must to fit one page."""

    tips: Sequence[Tip]
    reminders: Sequence[tuple[str, str]] = ()
    tables: Sequence[DataTable] = ()


Block = (
    str | Chart | DataTable | Answer | Heading | Note | Command | Markdown | Links | Digest | Crib
)


@dataclass(frozen=True)
class Section:
    name: str  # its anchor, and the start of its CSV files' names
    title: str
    blocks: Sequence[Block]
    _: KW_ONLY
    kicker: str = ""  # a few words above the title
    own_page: bool = False
    new_page: bool = False  # in the PDF it starts a page, which the next section may share


class Summary(TypedDict):
    """What the index needs from a game's report."""

    game: str
    title: str
    effort: str
    house_rules: list[str]
    question: str
    finding: str  # as JSON
    byline: str


@dataclass(frozen=True)
class Document:
    title: str
    sections: Sequence[Section]
    _: KW_ONLY
    kicker: str = ""
    standfirst: str = ""  # a sentence under the title
    byline: str = ""
    has_contents: bool = False  # whether a PDF with a digest lists its sections too, after page 2
    links: Sequence[Link] = ()  # at the head of the HTML
    summary: Summary | None = None  # kept in the HTML, for `html.summary_in`
