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
