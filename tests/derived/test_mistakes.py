"""A designer's mistakes are told in a few lines, with the place and the cause."""

from pathlib import Path

import pytest

import simlib
from simlib import rulebook
from simlib.core.setup import Setup
from simlib.derived import samples
from simlib.inputs.errors import InputError
from tests import command_line
from tests.derived.kit import edited

SCORING = "    public.score[winner] += 1\n"


@pytest.fixture(autouse=True)
def forget_games(monkeypatch):
    monkeypatch.setattr(rulebook, "_registered", {})


def with_line(folder, line):
    """Topper with one more line in `play`, and that line's number."""
    path = edited(folder, "topper", (SCORING, f"{SCORING}    {line}\n"))
    return path, Path(path).read_text().splitlines().index(f"    {line}") + 1


def play_a_trick(path):
    game = rulebook.find(path)
    state = samples.deal(Setup.of(game), 1)
    for seat in range(2):
        game.play.play(state, int(state.private[seat].hand).bit_length() - 1)
    return state


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("public.turns += [1, 2][card % 2]", "cannot make a list"),
        ("public.turns += bits.members(public.old_tricks)[0]", "members() is not a list"),
        ("public.leed = 3", "Did you mean lead?"),
        ("public.turns += nothing(3)", "nothing is not defined"),
        ("public.turns += card in public.old_tricks", "bits.has(mask, card)"),
        ("public.turns += bits.size(public.score)", "an array"),
        ("public.score[card + 8] += 1", "out of bounds"),
        ("public.turns += state.private[-3].hand", "out of bounds"),
    ],
)
def test_a_bad_line_in_a_kernel(tmp_path, line, cause):
    path, number = with_line(tmp_path, line)
    with pytest.raises(InputError) as raised:
        play_a_trick(path)
    place, statement, _ = str(raised.value).splitlines()
    assert place.startswith(f"topper.py, line {number}, in play: ") and statement.strip() == line
    assert cause in str(raised.value)


def test_an_index_out_of_bounds_is_found_at_its_line_even_after_that_has_moved(tmp_path):
    path, number = with_line(tmp_path, "public.score[card + 8] += 1")
    with pytest.raises(InputError, match=f"line {number},"):
        play_a_trick(path)
    Path(path).write_text("# A new first line\n" + Path(path).read_text())
    ran = command_line.run(f"conform {path}")
    assert ran.code == 2 and f"line {number + 1}, in play: an index is out of bounds\n" in ran.err


def test_a_kernel_can_print(tmp_path, capsys):
    play_a_trick(with_line(tmp_path, 'print("100% won by", winner < 2, 2.5)')[0])
    assert capsys.readouterr().out == "100% won by True 2.5\n"


def test_an_edit_to_one_kernel_is_what_is_played(tmp_path):
    for points in (1, 2, 1):
        path = edited(tmp_path, "topper", (SCORING, SCORING.replace("1", str(points))))
        assert simlib.simulate(path, hands=10).hands["score"].sum() == 50 * points


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"The cards not dealt", holds=holds.cards()', '"Not dealt"', "Hidden.stock is a secret"),
        ('"Your cards", holds=holds.cards()', '"Yours", holds=holds.card()', "must be a set"),
        (
            "    lead: int",
            '    stock_size: int = field("Its size")\n    lead: int',
            "keeps public.stock",
        ),
        (
            "def legal(public, private)",
            "def legal(state)",
            r"legal must be a function of \(public, ",
        ),
        ("rules=Rules,", "rule=Rules,", "did you mean 'rules'"),
        ("rules=Rules,", "players=9,", "players must be"),
        ("Public, Private, Hidden, deal", "Private, Public, Hidden, deal", "in that order"),
        ("rules=Rules,", 'moves=__import__("enum").IntEnum("M", "A"),', "must be from 52"),
        ("GAME = ", "TOPPER = ", "topper.py must define GAME"),
    ],
)
def test_a_bad_definition(tmp_path, old, new, message):
    with pytest.raises(InputError, match=message):
        rulebook.find(edited(tmp_path, "topper", (old, new)))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("new", "message"),
    [
        ("public.old_tricks |= 1 << card", "a card was lost: no place has"),
        ("public.old_tricks |= 1 << public.lead | 1 << card | 1", "Ac is in two places"),
        (
            "public.old_tricks |= deal_cards(state, 50)",
            "more cards than its stock has, in play, at",
        ),
    ],
)
def test_conform_names_a_card_that_goes_astray(tmp_path, new, message):
    old = "public.old_tricks |= 1 << public.lead | 1 << card"
    with pytest.raises(AssertionError, match=message):
        simlib.conform(
            edited(tmp_path, "topper", (old, new), ("bits, deal_h", "bits, deal_cards, deal_h"))
        )


@pytest.mark.slow
def test_conform_names_a_strategy_that_moves_illegally(tmp_path):
    with pytest.raises(AssertionError, match="strategy greedy made the illegal move 60"):
        simlib.conform(edited(tmp_path, "topper", ("return bits.lowest(moves[0])", "return 60")))
