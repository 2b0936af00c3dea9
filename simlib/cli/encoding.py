"""Plain stand-ins for the signs that a console or a pipe cannot encode."""

import codecs
import unicodedata

STAND_INS = "simlib.stand_ins"  # the name of the error handler

# No double quote or comma, which would break a line of CSV.
_PLAIN = {
    "−–—": "-",
    "×": "x",
    "±": "+/-",
    "∞": "inf",
    "·": "|",
    "…": "...",
    "“”„‘’": "'",
    "\xa0": " ",
    "♣♧": "c",
    "♦♢": "d",
    "♥♡": "h",
    "♠♤": "s",
}
_BY_SIGN = {sign: plain for signs, plain in _PLAIN.items() for sign in signs}


def _stand_in(letter: str) -> str:
    """A letter loses its accents. One with no plain form is spelt out, so that none is lost."""
    bare = unicodedata.normalize("NFD", letter)[0]
    if bare.isascii() and bare.isalpha():
        return bare
    return _BY_SIGN.get(letter) or letter.encode("ascii", "backslashreplace").decode()


def _replace(error: UnicodeError) -> tuple[str, int]:
    if not isinstance(error, UnicodeEncodeError):
        raise error
    return "".join(map(_stand_in, error.object[error.start : error.end])), error.end


codecs.register_error(STAND_INS, _replace)
