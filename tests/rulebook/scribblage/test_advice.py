"""Positions and the exact value of the show, in Scribblage and cribbage."""

import random
from itertools import combinations

import numpy as np
import pytest

import simlib
from simlib import rulebook
from simlib.commands import conform
from simlib.core import bits
from simlib.core.cards import FULL_PACK
from simlib.core.packs import STANDARD
from simlib.core.records import clone
from simlib.core.setup import Setup
from simlib.engine.stepper import Stepper
from simlib.engine.view import imagine_state
from simlib.history.position import read_position
from simlib.inputs.errors import InputError
from simlib.inputs.toml import TomlDocument
from simlib.rulebook.scribblage import analysis
from simlib.rulebook.scribblage.state import PASS, Phase
from simlib.strategies.spec import read_strategy
from tests.rulebook.scribblage import oracle as oracle

TABLES = [
    ("cribbage", 2, {}),
    ("scribblage", 2, {}),
    ("scribblage", 2, {"demand": "once", "courts": "ten"}),
    ("scribblage", 3, {"call": "latest"}),
    ("scribblage", 3, {"call": "none", "max_turns": 7}),
    ("scribblage", 4, {"partners": True, "max_calls": 2}),
    ("scribblage", 4, {"demand": "never"}),
]


def setup_of(game="scribblage", players=2, rules=None):
    return Setup.of(rulebook.find(game), rules, players)


def view_of(entries, *table):
    return read_position(setup_of(*table), TomlDocument(entries))


def written_down(table, seat, history):
    """What the player at `seat` would type, from the (seat, phase, move) of the hand so far."""
    public, private, seats = table.state.public, table.state.private[seat], range(len(table.minds))

    def moves(phases, by=seats):
        return STANDARD.write([m for s, p, m in history if p in phases and s in by and m != PASS])

    entries = {"seat": seat, "hand": STANDARD.write(bits.members(private.hand))}
    entries["discards"] = moves([Phase.DISCARD], [seat])
    if seat != table.turn:
        entries["turn"] = table.turn
    if public.in_match:
        entries["scores"] = [int(public.standing[s].total + public.score[s]) for s in seats]
    if public.phase == Phase.DISCARD:
        return entries
    entries["up"] = STANDARD.write([c for c in table.drawn if public.face_up[0] >> c & 1])
    entries["played"] = [moves([Phase.LEAD, Phase.FOLLOW], [s]) for s in seats]
    if seat != table.turn and not public.count:
        entries["count"] = 0
    if table.game.name == "scribblage":
        entries["calls"] = [moves([Phase.CALL], [s]) for s in seats]
        entries["demanded"] = moves([Phase.DEMAND])
        if table.turn == len(seats) - 2:
            entries["calling"] = bool(public.phase == Phase.CALL)
    return entries


@pytest.mark.slow
@pytest.mark.parametrize(("game", "players", "rules"), TABLES, ids=str)
def test_any_moment_can_be_written_down_and_read_back(game, players, rules):
    setup, phases = setup_of(game, players, rules), set()
    for seed in range(30):
        minds = [read_strategy(setup.game, ["greedy", "random"][seed % 3 == 0]).mind(setup.game)]
        table, history = Stepper(setup, minds * players, seed, in_match=seed % 2), []
        table.opening.standing["total"][:players] = 91 * (seed % 2)
        table.deal()
        while not table.over:
            public = table.state.public
            half_done = game == "cribbage" and public.phase == Phase.DISCARD and len(history) % 2
            for seat in {table.turn, table.turn if half_done else seed % players}:
                entries = written_down(table, seat, history)
                view = read_position(setup, TomlDocument(entries))
                read = view.public.tobytes(), view.private.tobytes()
                assert read == conform.view(table.state, seat), entries
            phases.add(int(public.phase))
            history.append((table.turn, int(public.phase), table.choose()))
            table.play(history[-1][2])
    calls = game == "scribblage" and rules.get("call") != "none"
    assert len(phases) == 3 + calls + (calls and rules.get("demand") != "never")


@pytest.mark.parametrize(("game", "players", "rules"), TABLES, ids=str)
def test_a_mistyped_position_is_refused_or_can_be_played_out(game, players, rules):
    setup, rng, accepted = setup_of(game, players, rules), random.Random(1), 0
    greedy = [read_strategy(setup.game, "greedy").mind(setup.game)] * players
    for seed in range(60):
        table, history = Stepper(setup, greedy, seed), []
        table.deal()
        moments = []
        while not table.over:
            moments.append(written_down(table, seed % players, history))
            history.append((table.turn, int(table.state.public.phase), table.choose()))
            table.play(history[-1][2])
        entries, other = rng.choice(moments), rng.choice(moments)
        key = rng.choice([*entries, "turn"])
        entries = {**entries, key: rng.randrange(players) if key == "turn" else other.get(key)}
        try:
            view = read_position(
                setup, TomlDocument({k: v for k, v in entries.items() if v is not None})
            )
        except InputError:
            continue
        accepted += 1
        table.state = imagine_state(setup.game, view, seed)
        while not table.over:
            conform.check_cards(setup, table.state)
            table.play(table.choose())
    assert 0 < accepted < 60


@pytest.mark.parametrize(
    ("entries", "turn", "phase"),
    [
        ({"hand": "7c 7d Jh 4s", "dealer": True}, 1, Phase.DISCARD),
        ({"hand": "7c 4d Jh", "up": "4s"}, 0, Phase.CALL),
        ({"hand": "7c 4d Jh", "up": "4s", "calling": False}, 0, Phase.LEAD),
        ({"hand": "7c 4d Jh", "up": "5s"}, 0, Phase.LEAD),
        ({"hand": "7c 4d Jh", "up": "4s", "dealer": True}, 0, Phase.CALL),
        ({"hand": "4d Jh", "up": "4s", "played": ["7c", ""]}, 1, Phase.FOLLOW),
        ({"hand": "4d", "up": "4s", "played": ["7c Kd", "5h"]}, 0, Phase.FOLLOW),  # after a go
    ],
)
def test_what_is_left_out_has_a_natural_default(entries, turn, phase):
    public = view_of(entries).public
    assert (public.turn, public.phase) == (turn, phase)


def test_an_unknown_discard_is_imagined():
    setup, view = setup_of(), view_of({"hand": "7c 4d Jh", "up": "4s"})
    states = [imagine_state(setup.game, view, key) for key in range(20)]
    for state in states:
        conform.check_cards(setup, state)
        assert int(state.hidden.scribble).bit_count() == 3
    assert len({int(state.private[0].discards) for state in states}) > 10


CALLED = {"hand": "7c 4d Jh", "up": "4s 9d", "calls": ["4d", ""]}


@pytest.mark.parametrize(
    ("entries", "message"),
    [
        ({"hand": "7c 4d Jh"}, "up is missing: give --up"),
        ({"hand": "7c 4d"}, "you hold 4 cards, not 2"),
        ({"hand": "7c 4d Jh 2s", "up": "4s"}, "leave out what you discarded"),
        ({"hand": "7c 4d Jh 2s", "discards": "3s"}, "you have discarded 0, not 1"),
        ({"hand": "7c 4d Jh", "up": "4d"}, "4d is in both hand and up"),
        ({"hand": "7c 4d Jh", "up": "4s 9d"}, "one for each card in calls: 1 in all, not 2"),
        ({**CALLED, "calls": ["7c", ""]}, "7c matches no up card"),
        ({**CALLED, "calls": ["4h", ""]}, "4h, which is not yours"),
        ({**CALLED, "calls": ["", "4h"]}, "the dealer cannot call"),
        ({**CALLED, "demanded": "7c"}, "cannot have demanded 7c"),
        ({"hand": "4d", "up": "4s", "played": ["2c 3d", ""]}, "seat 1 is passed over"),
        ({"hand": "7c 4d Jh", "up": "4s", "played": ["", "9d"]}, "seat 0 had to play"),
        ({"hand": "2d", "up": "4s", "played": ["Kc Qd", "Kh"]}, "Qd takes a count of 26 past 31"),
        ({"hand": "4d Jh", "up": "4s", "played": ["7c", ""], "turn": 0}, "seat 1 is to move"),
        ({"hand": "4d Jh", "up": "4s", "played": ["7c", "2d"], "count": 8}, "is 9, not 8"),
        ({"hand": "", "up": "4s", "played": ["Ac 2c 3c", "Ad 2d 3d"]}, "the play is over"),
        ({"hand": "7c 4d Jh", "up": "Js", "scores": [0, 0]}, "seat 1 has pegged 1"),
        ({"hand": "7c 4d Jh", "up": "Js", "scores": [0, 121]}, "scores"),
    ],
)
def test_impossible_positions_are_refused(entries, message):
    with pytest.raises(InputError, match=message):
        view_of(entries)


def mean_show(hand, up, unseen, turn, crib, rules, kept):
    return np.mean(
        [
            oracle.show([*hand, *rest], [*up, *new], crib, rules)
            for rest in combinations(unseen, kept - len(hand))
            for new in combinations(set(unseen) - set(rest), turn)
        ]
    )


def with_few_unseen(view, pack):
    """The view, with all but a few unseen cards put out of the way where nothing scores them."""
    unseen = STANDARD.read(pack)
    public, private = clone(view.public), view.private
    public.played[0] = FULL_PACK ^ bits.mask_of(unseen)
    return public, private, unseen


@pytest.mark.parametrize(
    ("game", "players", "rules", "seat", "weight"),
    [
        ("cribbage", 2, {}, 0, -1),
        ("cribbage", 2, {}, 1, 1),
        ("scribblage", 2, {"courts": "ten"}, 0, -1),
        ("scribblage", 3, {}, 1, -1 / 2),
        ("scribblage", 4, {"partners": True}, 1, 1),
    ],
)
def test_the_show_value_of_a_discard_agrees_with_brute_force(game, players, rules, seat, weight):
    cribbage = game == "cribbage"
    hand = STANDARD.read("5h 7h Jh 7c 9h 6s")[: 6 if cribbage else 4]
    view = view_of({"hand": STANDARD.write(hand), "seat": seat}, game, players, rules)
    public, private, unseen = with_few_unseen(view, "3h 5c 5d 7d 8h Js Kh Kd")
    rest = (oracle.CRIBBAGE, 4) if cribbage else (rules, 3)
    values = analysis.analyse(public, private).values
    assert len(values) == (15 if cribbage else 4)
    for line, value in values.items():
        crib = mean_show(line, [], unseen, 1, True, *rest)
        if players == 4:
            crib = 0.75 * crib + 0.25 * mean_show([], [], unseen, 1, True, *rest)
        own = mean_show(set(hand) - set(line), [], unseen, 1, False, *rest)
        assert value == pytest.approx(own + weight * crib)


@pytest.mark.parametrize("discards", ["", "9h"])
def test_the_show_value_of_a_call_agrees_with_brute_force(discards):
    view = view_of({"hand": "7c 4d Jh", "up": "4h", "discards": discards})
    public, private, unseen = with_few_unseen(view, "3h 5c 5d 7d 8h Js Kh Kd")
    values = analysis.analyse(public, private).values
    for move, turn in [(STANDARD.read("4d")[0], 1), (PASS, 0)]:
        own, dealers, scribble = (
            mean_show(STANDARD.read(cards), STANDARD.read("4h"), unseen, turn, crib, {}, 3)
            for cards, crib in [("7c 4d Jh", False), ("", False), (discards, True)]
        )
        assert values[move,] == pytest.approx(own - dealers - scribble)


QUICK = {"effort": "quick", "seed": 1, "workers": 1}


@pytest.mark.parametrize(
    ("game", "keywords", "best", "moves"),
    [
        ("scribblage", {"holding": "7c 7d Jh 4s", "dealer": True}, "discard 4s", 4),
        ("scribblage", {"holding": "7c 4d Jh", "up": "4s"}, "no call", 2),
        ("cribbage", {"holding": "5c 5d 5h Js Kd 9c"}, "discard 9c Kd", 15),
    ],
)
def test_advice_from_a_holding(game, keywords, best, moves):
    for show in (False, True):
        result = simlib.advise(game, **keywords, show=show, **QUICK)
        assert (len(result.table), result.exact) == (moves, show)
        assert result.table.set_index("move")["loss_low"][best] <= 0  # 4s and Jh are level


@pytest.mark.parametrize("game", ["scribblage", "cribbage"])
def test_the_examples(game):
    folder = rulebook.find(game).page.parent
    assert len(simlib.advise(position=folder / "position.toml", **QUICK).table) > 1
    assert " shows the " in repr(simlib.replay(position=folder / "deal.toml", **QUICK))
