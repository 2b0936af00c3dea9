"""The grammar of an event. Its text is parsed into a tree, and is never run as Python."""

import re
from functools import cache
from typing import Any

from simlib.inputs.errors import InputError

LONGEST, DEEPEST = 4000, 32  # characters, and brackets inside brackets
EXAMPLE = "count(7) >= 2 and count(J) >= 1"

# Numbers and conditions share one grammar, so that `event` can say which was expected.
_GRAMMAR = r"""
?start: either
?either: both (_OR both)*
?both: denial (_AND denial)*
?denial: NOT* comparison
?comparison: total (COMPARE total)*
?total: product ((PLUS | MINUS) product)*
?product: signed (_TIMES signed)*
?signed: MINUS? atom
?atom: _COUNT "(" CARDS ")" -> count
     | _UP "(" CARDS ")" -> up
     | NUMBER -> number
     | NAME -> name
     | QUOTED -> quoted
     | "(" either ")"

_OR: /or\b|\|\|?|\u2228/i
_AND: /and\b|&&?|\u2227/i
NOT.2: /not(?![\w-])|[!~¬]/i
_COUNT.2: /count\b/i
_UP.2: /up(?=\s*\()/i
COMPARE: /[<>=!]=|<>|[<>=≤≥≠]/
PLUS: "+"
MINUS: /[-−]/
_TIMES: /[*×]/
NUMBER: /[0-9][0-9.]*/
NAME: /(?!(and|or)(?![\w-]))[^\W\d]\w*(-(?!count\b|up\s*\()[^\W\d]\w*)*/i
QUOTED: /"[^"]*"|'[^']*'/
CARDS: /[^()<>=\s][^()<>=]*/
%ignore /\s+/
"""


def error_at(text: str, place: int, reason: object) -> InputError:
    """An error that points into `text` by column and by quoting, as it is printed on one line."""
    line, column = text.count("\n", 0, place) + 1, place - text.rfind("\n", 0, place)
    where = f"line {line}, column {column}" if "\n" in text.strip() else f"column {column}"
    rest = text[place:].strip()
    there = repr(rest[:20] + "..." * (len(rest) > 20)) if rest else "the end"
    return InputError(f"{where}, at {there}: {reason}")


@cache
def _parser() -> Any:
    from lark import Lark

    return Lark(_GRAMMAR, parser="lalr", propagate_positions=True, maybe_placeholders=False)


def _check_size(text: str) -> None:
    if len(text) > LONGEST:
        raise error_at(text, LONGEST, f"the limit is {LONGEST:,} characters, not {len(text):,}")
    depth = 0
    for bracket in re.finditer(r"[()]", text):
        depth = depth + 1 if bracket[0] == "(" else max(depth - 1, 0)
        if depth > DEEPEST:
            raise error_at(text, bracket.start(), f"brackets can be at most {DEEPEST} deep")


def _describe_expected(terminals: set[str], before: str, groups: str) -> str:
    if "CARDS" in terminals:
        return f"a comma list of {groups}"
    if "NUMBER" in terminals:
        return "count(...), a number or an outcome"
    if terminals == {"LPAR"}:
        return "an opening bracket, as in count(7)"
    if terminals == {"RPAR"}:
        return "a closing bracket"
    last = "a closing bracket" if before.count("(") > before.count(")") else "the end"
    return f"a comparison (==, !=, <, <=, >, >=), +, -, *, 'and', 'or' or {last}"


def parse(text: str, groups: str) -> Any:
    """Parse an event into lark's tree. `groups` says what may be counted, for an error."""
    from lark import UnexpectedCharacters, UnexpectedToken

    _check_size(text)
    try:
        return _parser().parse(text)
    except UnexpectedToken as error:
        place = len(text) if error.token.type == "$END" else error.token.start_pos
        terminals = set(error.expected)
    except UnexpectedCharacters as error:
        place = error.pos_in_stream
        terminals = set(error.allowed)
    expected = _describe_expected(terminals, text[:place], groups)
    raise error_at(text, place, f"expected {expected}. An event is like {EXAMPLE}")
