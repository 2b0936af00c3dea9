"""Files that no reader sees half written."""

import uuid
from pathlib import Path


def write_atomically(path: Path, content: bytes) -> None:
    """Safe among several writers. It does not sync, so use it for what can be made again."""
    draft = path.with_name(f".{path.name}.{uuid.uuid4().hex[:8]}.tmp")
    try:
        draft.write_bytes(content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
