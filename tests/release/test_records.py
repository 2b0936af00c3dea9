"""The records and the page's tables that release 0.2.0 saved still open, and hold the same."""

import shutil
import tomllib

import pytest

import simlib
from tests.release import cases
from tests.release.kit import LATEST, released_part, slow_if
from tests.web.kit import Direct

KEY = "0123456789abcdef"


# One seat's record compiles inference, and a saved table compiles the coach.
@pytest.mark.parametrize(
    ("game", "kind"),
    [
        slow_if(kind != "whole" and game != "cribbage", game, kind)
        for game in cases.GAMES
        for kind in ("whole", "seat", "unfinished")
    ],
)
def test_a_record_opens(game, kind):
    file = cases.record(game, kind)
    expected = dict(LATEST["records"][f"{game}-{kind}"])
    written = tomllib.loads(file.read_text("utf-8"))
    read = simlib.table(position=file).record(written.get("seat"))
    if kind == "seat":  # the release showed a view of cards that it had made up
        del expected["view"]
    assert released_part(cases.table_contents(file), expected) == expected
    assert read == written


@pytest.mark.parametrize("kind", ["bots", "real", "record"])
@pytest.mark.parametrize("game", [slow_if(game != "cribbage", game) for game in cases.GAMES])
def test_a_saved_table_opens(game, kind, tmp_path):
    saved = cases.HERE / "0.2.0" / "tables" / f"{game}-{kind}.json"
    shutil.copy(saved, copy := tmp_path / f"{KEY}.json")
    client = Direct(tmp_path)
    assert [table["key"] for table in client.ask("lobby")["tables"]] == [KEY]
    expected = LATEST["tables"][f"{game}-{kind}"]
    assert released_part(cases.page_contents(client, KEY), expected) == expected
    assert copy.read_bytes() == saved.read_bytes()
