"""Tables in Markdown, as the docs have them."""


def row(*cells: object) -> str:
    return f"| {' | '.join(map(str, cells))} |"


def header(*cells: str) -> str:
    return row(*cells) + "\n" + row(*["---"] * len(cells))
