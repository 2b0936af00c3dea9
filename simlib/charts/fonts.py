"""The system's fonts, for letters that the bundled one lacks.

They are looked at only when there is such a letter, so other text is set alike on every machine.
"""

import unicodedata
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

import matplotlib
from matplotlib import font_manager
from matplotlib.ft2font import FT2Font

FAMILY = "DejaVu Sans"
BUNDLED = Path(matplotlib.get_data_path()) / "fonts" / "ttf"
_NAMED = 8  # letters, in a warning


class Font(NamedTuple):
    family: str
    path: str
    letters: frozenset[str]  # of those that were wanted


class Fallback(NamedTuple):
    """The system fonts to use for a text, beyond the bundled one."""

    fonts: tuple[Font, ...]
    missing: str  # the letters that no font has

    @property
    def warning(self) -> str:
        more = " and others" if len(self.missing) > _NAMED else ""
        return (
            f"no installed font has {' '.join(self.missing[:_NAMED])}{more}, which will show as "
            "boxes: install a font for that script, such as one of the Noto family"
        )


@cache
def _bundled_letters() -> frozenset[str]:
    return frozenset(map(chr, FT2Font(str(BUNDLED / "DejaVuSans.ttf")).get_charmap()))


@cache
def system_fonts() -> list[str]:
    return sorted(font_manager.findSystemFonts())


def _scan_fonts(wanted: frozenset[str]) -> list[Font]:
    """Each usable system font, with those of the `wanted` letters that it has."""
    fonts = []
    for path in system_fonts():
        with suppress(OSError, RuntimeError):  # FreeType cannot read it
            face = FT2Font(path)
            # A font of last resort has a box for every letter.
            if face.scalable and "lastresort" not in face.family_name.lower().replace(" ", ""):
                letters = frozenset(one for one in wanted if face.get_char_index(ord(one)))
                fonts.append(Font(face.family_name, path, letters))
    return fonts


@lru_cache(maxsize=1024)
def _choose_fonts(wanted: frozenset[str]) -> Fallback:
    """Cover the `wanted` letters with few fonts, so that a word is not set in a mixture."""
    offers = _scan_fonts(wanted) if wanted else []
    chosen: list[Font] = []
    while useful := [font for font in offers if font.letters & wanted]:
        best = max(useful, key=lambda one: (len(one.letters & wanted), "Sans" in one.family))
        chosen += [font for font in useful if font.family == best.family]  # in every weight
        wanted -= best.letters
    return Fallback(tuple(chosen), "".join(sorted(wanted)))


def _is_drawn(letter: str) -> bool:
    return unicodedata.category(letter) not in {"Cc", "Cf", "Cs", "Zl", "Zp", "Zs"}


def fallback_for(text: str) -> Fallback:
    return _choose_fonts(frozenset(filter(_is_drawn, set(text) - _bundled_letters())))


@cache
def _register(path: str) -> None:
    """Add a font to matplotlib's list, which may date from before it was installed."""
    font_manager.fontManager.addfont(path)


def families_for(text: str) -> list[str]:
    """The font families in which matplotlib should look for each letter, in order."""
    fonts = fallback_for(text).fonts
    for font in fonts:
        _register(font.path)
    return [FAMILY, *dict.fromkeys(font.family for font in fonts)]
