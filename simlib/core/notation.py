"""The one grammar of written cards. Each pack supplies the spellings.

    text = words, parted by spaces, commas, brackets, quotes or "and"
    word = spellings, with a dash or nothing between them

Every reading of a word is sought, so that an ambiguous one can be refused.
"""

import re
import string
from collections.abc import Iterable, Mapping

_LONGEST_WORD = 1000
_DASHES = "‐‑‒–—−"
# str.lower would also turn look-alikes, such as the Kelvin sign, into letters.
_FOLD = str.maketrans(
    string.ascii_uppercase + _DASHES, string.ascii_lowercase + "-" * len(_DASHES), "\ufe0e\ufe0f"
)
_WORD = re.compile(r"[^\s,，、\[\](){}\"'“”‘’]+")
_OF = re.compile(r"(?<=\w)\s++of\s++(?=\w)", re.IGNORECASE)


def hyphenate_card_names(text: str) -> str:
    """Turn "nine of hearts" into "nine-of-hearts", so that it is one word."""
    return _OF.sub("-of-", text)


def split_words(text: str | Iterable[object] | None) -> list[str]:
    """Split a text, or a list of texts, at spaces, commas, brackets, quotes and "and"."""
    whole = text if isinstance(text, str) else " ".join(map(str, () if text is None else text))
    words = _WORD.findall(hyphenate_card_names(whole))
    return [word for word in words if word.lower() not in ("and", "&")]


def readings(word: str, spellings: Mapping[str, int]) -> list[tuple[int, ...]]:
    """The ways to read a word as a run of cards. It stops at two, which show ambiguity."""
    text = word.translate(_FOLD)
    if text in spellings:
        return [(spellings[text],)]
    if not text or len(text) > _LONGEST_WORD:
        return []
    longest = max(map(len, spellings))
    found = [[tuple[int, ...]()]]
    for end in range(1, len(text) + 1):
        here = [
            (*before, spellings[text[start:end]])
            for start in range(max(0, end - longest), end)
            if text[start:end] in spellings
            for before in found[start]
        ]
        found.append(list(dict.fromkeys(here + (found[-1] if text[end - 1] == "-" else [])))[:2])
    return found[-1]
