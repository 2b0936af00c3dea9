"""Why a request does not fit its model, in plain words."""

import json

from pydantic import ValidationError

_LONGEST = 40  # characters of what was sent
_WHOLE = "must be a whole number, not {given}"
_FAULTS = {  # by pydantic's type of error
    "int_from_float": _WHOLE,
    "int_parsing": _WHOLE,
    "int_type": _WHOLE,
    "int_parsing_size": "is far too large",
    "greater_than_equal": "must be at least {ge:,}, not {given}",
    "less_than_equal": "must be at most {le:,}, not {given}",
    "string_type": "must be text, not {given}",
    "string_too_long": "may have at most {max_length:,} characters",
    "too_long": "may have at most {max_length:,} items",
    "bool_type": "must be true or false, not {given}",
    "bool_parsing": "must be true or false, not {given}",
    "list_type": "must be a list, not {given}",
    "literal_error": "must be {expected}, not {given}",
    "missing": "is missing",
    "extra_forbidden": "is not something that this request takes: reload the page",
}


def _cut(text: str) -> str:
    return text if len(text) <= _LONGEST else f"{text[:_LONGEST]}…"


def describe_invalid(error: ValidationError) -> str:
    """The first fault: "each of the scores must be a whole number, not 50.5"."""
    fault = error.errors()[0]
    path = [part for part in fault["loc"] if part != "[key]"]
    names = [part for part in path if isinstance(part, str) and not part.isdigit()]
    if not names:
        return "the request cannot be read: it must be a JSON object"
    name = _cut(names[-1].replace("_", " "))
    subject = f"each of the {name}" if isinstance(path[-1], int) else f"“{name}”"
    if "[key]" in fault["loc"]:
        subject = f"each name in the {names[0]}"
    given = _cut(json.dumps(fault["input"], ensure_ascii=False, default=str))
    words = _FAULTS.get(fault["type"], "cannot be {given}")
    return f"{subject} {words.format(given=given, **fault.get('ctx', {}))}"
