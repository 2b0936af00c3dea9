"""What is printed says what it counts, fits the terminal, and survives any encoding or script."""

import csv
import io
import json
import re

import pandas as pd
import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen

import simlib
from simlib import rulebook
from simlib.charts import fonts
from simlib.charts.kinds import Dots, Series
from simlib.cli.encoding import STAND_INS
from simlib.reporting import pdf
from simlib.reporting.document import Document, Section
from simlib.results.display import as_csv
from simlib.results.odds import outcome_label
from tests import command_line

SMALL = {"seed": 1, "workers": 1}
SCRIPTS = "中の한ก"


def rows_of(text):
    """The cells of the first table."""
    return [re.split(r"\s{2,}", line.strip()) for line in text.split("\n\n")[1].splitlines()]


def test_matches_lead_with_each_sides_wins(monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    run = simlib.simulate("avinas", matches=100, strategies="expert,greedy", **SMALL)
    heading, *rows = rows_of(str(run))
    assert heading == ["players", "strategy", "matches won", "rams", "pips"]
    assert [row[:2] for row in rows] == [["0 and 2", "expert"], ["1 and 3", "greedy"]]
    wins = run.matches.query("outcome == 'win'")["player"].value_counts()
    assert [float(row[2].partition("%")[0]) for row in rows] == [wins[0], wins[1]]
    assert len(str(run).splitlines()) < 12


@pytest.mark.parametrize("partners", [False, True])
@pytest.mark.parametrize("hands", [1, 2, 3, 50])
def test_only_partners_share_a_row(partners, hands, tmp_path):
    table = {"players": 4, "rules": {"partners": partners}, "hands": hands}
    run = simlib.simulate("scribblage", out=tmp_path, **table, **SMALL)
    expected = ["0 and 2", "1 and 3"] if partners else ["0", "1", "2", "3"]
    assert [row[0] for row in rows_of(str(run))[1:]] == expected
    assert str(simlib.load(tmp_path)) == str(run)


@pytest.mark.parametrize("game", rulebook.GAMES)
def test_a_run_fits_the_terminal(game, monkeypatch):
    found = rulebook.find(game)
    defaults = found.strategies["expert"].parameters
    for players in found.players:
        names = [
            ":".join(["expert", *(f"{key}={one.low:g}" for key, one in [*defaults.items()][seat:])])
            for seat in range(players)
        ]
        table = {"players": players, "strategies": names, "rules": {"max_hands": 6}}
        for unit in ("hands", "matches"):
            run = simlib.simulate(game, **{unit: 30}, **table, **SMALL)
            for width in (60, 80, 200):
                monkeypatch.setenv("COLUMNS", str(width))
                text = run.to_text(all_metrics=True)
                assert max(map(len, [*text.splitlines(), *str(run).splitlines()])) <= width
                assert rows_of(text)[0][2] == f"{unit} won"
            assert set(run.table["metric"]) <= set(text.split())


def test_the_flag_changes_only_the_printing():
    line = "simulate vodka --hands 50 --seed 1"
    assert "laid_off" not in command_line.run(line).out
    assert "laid_off" in command_line.run(f"{line} --all-metrics").out
    assert (
        command_line.run(f"{line} --csv --all-metrics").out == command_line.run(f"{line} --csv").out
    )


def test_avinas_odds_do_not_pass_for_those_of_a_hand():
    result = simlib.odds("avinas", holding="7c")
    heading = " ".join(str(result).partition("\n\n")[0].split())
    assert heading.startswith("Avinas: sevens shown among the 8 cards looked at in the deal")
    assert "not the odds for a player's hand" in " ".join(str(result).split())
    assert rows_of(str(result))[3][0] == "2 sevens shown"
    assert result.table["outcome"].tolist() == ["0", "1", "2", "3", "4"]


@pytest.mark.parametrize("game", rulebook.GAMES)
def test_every_outcome_is_printed_in_words(game):
    found, result = rulebook.find(game), simlib.odds(game, hands=1000, **SMALL)
    labels = [row[0] for row in rows_of(str(result))[1:]]
    assert labels == [outcome_label(found, outcome) for outcome in result.table["outcome"]]
    assert not any(label.isdigit() for label in labels)
    assert found.odds.shows or list(found.odds.kernels.ODDS_LABELS) == list(found.odds.outcomes)
    assert found.odds.kernels.ODDS_HEADING.partition("{")[0] in " ".join(str(result).split())


@pytest.mark.parametrize(
    ("encoding", "expected"),
    [
        ("ascii", "-2.38 3x +/-1 Ks 10h 'Zoe' \\u4e2d"),
        ("cp1252", "-2.38 3× ±1 Ks 10h “Zoë” \\u4e2d"),
        ("utf-8", "−2.38 3× ±1 K♠ 10♥ “Zoë” 中"),
    ],
)
def test_signs_have_plain_stand_ins(encoding, expected):
    assert "−2.38 3× ±1 K♠ 10♥ “Zoë” 中".encode(encoding, STAND_INS).decode(encoding) == expected


def test_a_narrow_pipe_gets_readable_text_and_valid_json():
    line = "study winnow rules-of-thumb --rule max_turns=1 --effort quick"
    text = command_line.process(line, PYTHONIOENCODING="ascii").out
    assert re.search(r"\(-0\.\d+ to \+0", text) and "\\" not in text
    assert json.loads(command_line.process(f"{line} --json", PYTHONIOENCODING="cp1252").out)["rows"]


def test_control_characters_do_not_reach_a_csv():
    table = pd.DataFrame({"a\x07": ["x\x1b[2J\x00\ny\u202e", "\t=1", "中\u200dก", -1.5]})
    assert list(csv.reader(io.StringIO(as_csv(table)))) == [
        ["a\\x07"],
        ["x\\x1b[2J\\x00\\ny\\u202e"],
        ["'\\t=1"],
        ["中\u200dก"],
        ["-1.5"],
    ]


@pytest.fixture
def install_font(tmp_path, monkeypatch):
    """The system has no fonts, until this gives it one with a triangle for each of SCRIPTS."""
    installed = []
    monkeypatch.setattr(fonts, "system_fonts", lambda: installed)

    def install():
        pen = TTGlyphPen(None)
        pen.moveTo((0, 0))
        pen.lineTo((500, 700))
        pen.lineTo((1000, 0))
        pen.closePath()
        glyphs = dict.fromkeys([".notdef", "triangle"], pen.glyph())
        font = FontBuilder(1000)
        font.setupGlyphOrder(list(glyphs))
        font.setupCharacterMap({ord(letter): "triangle" for letter in SCRIPTS})
        font.setupGlyf(glyphs)
        font.setupHorizontalMetrics(dict.fromkeys(glyphs, (1000, 0)))
        font.setupHorizontalHeader(ascent=800, descent=-200)
        font.setupNameTable({"familyName": "Wedge", "styleName": "Regular", "psName": "Wedge"})
        font.setupOS2()
        font.setupPost()
        font.save(path := str(tmp_path / "wedge.ttf"))
        installed.append(path)
        fonts._choose_fonts.cache_clear()

    fonts._choose_fonts.cache_clear()
    yield install
    fonts._choose_fonts.cache_clear()


def paper(title):
    return pdf.render(Document(title, [Section("one", title, [title])]))


def test_a_pdf_uses_an_installed_font_only_where_it_must(install_font, capsys):
    plain = paper("Café −2 K♠")
    assert capsys.readouterr().err == ""
    assert b"Wedge" not in paper(SCRIPTS)
    assert f"no installed font has {' '.join(sorted(SCRIPTS))}," in capsys.readouterr().err
    install_font()
    assert b"Wedge" in (found := paper(SCRIPTS)) and b"LastResort" not in found
    assert paper("Café −2 K♠") == plain
    assert capsys.readouterr().err == ""


def test_a_chart_uses_an_installed_font_or_warns(install_font):
    chart = Dots("A title", [SCRIPTS], Series("", [1]), "points")
    with pytest.warns(UserWarning, match="no installed font has"):
        chart.figure()
    install_font()
    (label,) = chart.figure().axes[0].get_yticklabels()
    assert label.get_fontfamily() == ["DejaVu Sans", "Wedge"]
