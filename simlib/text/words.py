"""Users' text, kept as text."""

import unicodedata


def printable(text: object) -> str:
    """`text` with every character that could steer a terminal spelt out."""
    return "".join(
        letter.encode("unicode_escape").decode()
        if unicodedata.category(letter) in {"Cc", "Cf", "Cs", "Zl", "Zp"}
        else letter
        for letter in str(text)
    )


def key_of(text: object) -> str:
    """A key as it is looked up, whatever its letter case, and with - for _."""
    return str(text).strip().lower().replace("-", "_")


def format_count(number: int, noun: str) -> str:
    """'1 match' or '2,000 matches', from the plural."""
    singular = noun.removesuffix("es" if noun.endswith("ches") else "s")
    return f"{number:,} {singular if number == 1 else noun}"
