"""A report carries a hash of itself, which tells it from a user's file and from an edited copy."""

import re
from hashlib import sha256

_MARK = "simlib-seal-"
BLANK = _MARK + "0" * 32  # what a template writes, so that sealing moves no byte of a PDF
_SEAL = re.compile(_MARK.encode() + rb"[0-9a-f]{32}")

# The reports of 0.2.0 have no seal, and are known by their make.
_UNSEALED_PAGE = re.compile(rb'<!DOCTYPE html>\s.{,80}<meta name="generator" content="simlib', re.S)
_UNSEALED_PDF_PARTS = (
    rb"<</Title[(<][^\n]*/Creator\(Typst [\d.]+\)>>",
    rb"/Lang\(en-GB\)",
    rb"/BaseFont/\w+\+LibertinusSerif",
    rb"/BaseFont/\w+\+DejaVuSans",
    rb"/Dests<</Names\[[^\]]*\((findings|method)\)",
    rb"/ID\[\((\S+)\)\(\1\)\]>>\sstartxref\s\d+\s%%EOF\Z",  # an editor changes the second ID
)


def seal(content: bytes) -> bytes:
    """Fill in the blank seal. Line ends do not count, since Git may change those of a page."""
    digest = sha256(content.replace(b"\r\n", b"\n")).hexdigest()[:32]
    return content.replace(BLANK.encode(), (_MARK + digest).encode())


def _is_unsealed_pdf(content: bytes) -> bool:
    is_unedited = content.count(b"%%EOF") == 1 and not re.search(rb"/(Mod|Creation)Date", content)
    return is_unedited and all(re.search(part, content) for part in _UNSEALED_PDF_PARTS)


def is_as_written(content: bytes) -> bool:
    """Whether this is a report that simlib wrote, and that nobody has changed since."""
    if found := _SEAL.search(content):
        return seal(content.replace(found[0], BLANK.encode())) == content
    return bool(_UNSEALED_PAGE.match(content)) or _is_unsealed_pdf(content)
