"""Winnow's expert, positions and solver."""

import random
from functools import cache

import pytest

import simlib
from simlib import rulebook
from simlib.commands import conform
from simlib.core import wide
from simlib.core.packs import TAROT
from simlib.core.setup import Setup
from simlib.history.position import read_position
from simlib.inputs.errors import InputError
from simlib.inputs.toml import TomlDocument
from simlib.rulebook.winnow import analysis
from simlib.rulebook.winnow.solver import Solver
from tests.rulebook.winnow import oracle as oracle

GAME = rulebook.find("winnow")

every_draw = pytest.mark.parametrize("draw", ["open", "reusable", "dealt"])
either_reading = pytest.mark.parametrize("runs", ["any", "consecutive"])
LATE = "Kcu Kco Qcu Qco T0 T1 Ksw Kba Qsw Qba"


def read(entries, **rules):
    return read_position(Setup.of(GAME, rules), TomlDocument.of(entries))


def brute_force(played, pack, end, reusable, runs):
    """The mover's final lead after each card of `pack`, with every reply tried."""

    def gain(own, other, card):
        return sum(oracle.tricks([*own, card], other, runs))

    @cache
    def value(own, other, left, plays, card):
        rest = left if reusable or card.startswith("T") else left - {card}
        pocket = (*own, card)[-3:]
        replies = (value(other[-2:], pocket, rest, plays - 1, one) for one in rest if plays > 1)
        return gain(own, other, card) - max(replies, default=0)

    winnows, lead = ([], []), 0
    for turn, card in enumerate(played):
        lead = -lead - gain(winnows[turn % 2], winnows[1 - turn % 2], card)
        winnows[turn % 2].append(card)
    own, other = (tuple(winnows[(len(played) + n) % 2][-3:]) for n in (0, 1))
    return {
        card: lead + value(own[-2:], other, frozenset(pack), end - len(played), card)
        for card in pack
    }


@either_reading
@pytest.mark.parametrize(("before", "plays"), [(0, 6), (1, 5), (3, 5), (8, 6), (9, 5), (13, 1)])
def test_the_solver_matches_brute_force_on_a_small_open_pack(runs, before, plays):
    rng = random.Random(before)
    near = [rank + suit for rank in ("8", "9", "10") for suit in ("cu", "co", "sw", "ba")]
    for entries in (2**4, 2**16):  # a crowded table may cost time, but not truth
        cards = rng.sample([*near, "Kcu", "Qcu", "Kco", "Qco", "Asw", "Aba", "T1", "T2"], 20)
        played, pack = cards[:before], [card for card in cards[before:] if card[0] != "T"][:7]
        public, _ = read({"played": played}, runs=runs, max_turns=before + plays)
        moves = TAROT.read([*pack, "T0"])
        public.unspent[:] = wide.mask_of(moves)
        margins, reached = Solver(entries).margins(public, moves, 10**7)
        assert reached == before + plays
        expected = brute_force(played, [*pack, "T0"], reached, False, runs)
        assert {TAROT.names[move]: margins[move] for move in moves} == expected
        card, _ = Solver(entries).winning_card(public, reached, 10**7)
        assert margins[card] > 0 if max(margins.values()) > 0 else card == -1


@pytest.mark.slow
@either_reading
@pytest.mark.parametrize("draw", ["open", "reusable"])
def test_the_solver_matches_brute_force_on_the_whole_pack(draw, runs):
    played = ["9cu", "9co", "8cu", "10co", "10cu", "8co", "9sw", "Kco", "8sw", "9ba", "10sw"]
    view = read({"played": played}, draw=draw, runs=runs)
    pack = [name for name in TAROT.names[:57] if draw == "reusable" or name not in played]
    found = {TAROT.names[line[0]]: value for line, value in analysis.solve(*view).values.items()}
    assert {name: found[name] for name in pack} == brute_force(
        played, pack, 14, draw == "reusable", runs
    )
    assert found["T21"] == found["T0"]


def test_nobody_beats_the_solved_value():
    setup, solver = Setup.of(GAME, {"draw": "reusable"}), Solver()
    for seed in range(6):
        table, promised = conform.table_for(setup, seed), []
        table.deal()
        while not table.over:
            if table.turn:
                table.play(table.choose())
                continue
            margins, reached = solver.margins(table.state.public, table.legal(), 0)
            assert reached == 14
            promised.append(max(margins.values()))
            table.play(max(margins, key=margins.get))
        promised.append(table.state.public.score[0] - table.state.public.score[1])
        assert promised == sorted(promised)


def test_an_answer_is_exact_only_if_it_is(monkeypatch):
    monkeypatch.setattr(analysis, "NODES", 300_000)
    early = analysis.solve(*read({}))
    assert 2 <= early.depth < 14 and early.depth % 2 == 0
    assert analysis.solve(*read({"scores": [0, 0]})) is None
    assert analysis.solve(*read({"due": "Kcu"}, opening=2)) is None
    assert analysis.solve(*read({"hand": "T1 T2 T3 T4 T5 T6 T7"}, draw="dealt")) is None
    points = analysis.solve(*read({"played": LATE}))
    last = analysis.solve(*read({"played": LATE, "scores": [2, 2], "hands_played": 5}))
    assert points.depth is last.depth is None
    for line, lead in points.values.items():
        assert last.values[line] == (1 if lead > 0 else 0.5 if lead == 0 else 0)
    unsettled = analysis.solve(*read({"played": LATE, "scores": [1, 1]}))
    assert unsettled.depth == 4 and all(0 < value < 1 for value in unsettled.values.values())
    decided = analysis.solve(*read({"played": LATE, "scores": [4, 0]}))
    assert decided.depth is None and set(decided.values.values()) == {1}


def test_a_solved_match_is_tied():
    """Each wins the hands that he starts, so a level match stays level unless somebody slips."""
    for scores in ([0, 0], [0, 1]):
        solved = analysis.solve(*read({"scores": scores}, draw="reusable"))
        assert solved.depth is None and max(solved.values.values()) == 0.5


@every_draw
@pytest.mark.parametrize("opening", [0, 3])
def test_round_trip(draw, opening):
    setup = Setup.of(GAME, {"draw": draw, "opening": opening, "match_hands": 3})
    table = conform.table_for(setup, 3, in_match=True)
    for _ in table.hands():
        played, public = [], table.state.public
        while not table.over:
            for seat in (0, 1):
                entries = {"seat": seat, "played": TAROT.write(played)}
                entries["hand"] = TAROT.write(wide.members(table.state.private[seat].hand))
                entries["scores"] = public.standing["total"].tolist()
                entries["hands_played"] = int(public.hand_number)
                if len(played) < opening:
                    entries["due"] = TAROT.names[public.due]
                view = read_position(setup, TomlDocument.of(entries))
                assert tuple(part.tobytes() for part in view) == conform.view(table.state, seat)
            played.append(table.choose())
            table.play(played[-1])


@pytest.mark.parametrize(
    ("entries", "rules", "message"),
    [
        ({"played": "Kcu Kcu"}, {}, "repeated"),
        ({"played": f"{LATE} T2 T3 T4 T5"}, {}, "ends after 14 plays"),
        ({"played": LATE}, {"max_turns": 10}, "ends after 10 plays"),
        ({"seat": 1}, {}, "played is missing: give --up"),
        ({"played": "Kcu", "turn": 0}, {}, "seat 1 is to move"),
        ({"hand": "Kcu"}, {}, "nobody holds cards"),
        ({}, {"draw": "dealt"}, "hand is missing"),
        ({"hand": "Kcu"}, {"draw": "dealt"}, "you hold 7 cards, not 1"),
        ({"hand": "Kcu", "played": "Kcu"}, {"draw": "dealt"}, "in both played and hand"),
        ({}, {"opening": 1}, "due is missing"),
        ({"due": "Kcu"}, {}, "not left to chance"),
        ({"due": "Kcu Kco"}, {"opening": 1}, "one card"),
        ({"due": "Kcu", "played": "Kcu"}, {"opening": 2}, "in both played and due"),
        ({"due": "Kcu", "hand": "T1T2T3T4T5T6T7"}, {"opening": 1, "draw": "dealt"}, "in hand"),
        ({"scores": [3, 3]}, {}, "the match is over"),
        ({"scores": [2, 1], "hands_played": 2}, {}, "3 to 5"),
        ({"hands_played": 2}, {}, "scores is missing"),
    ],
)
def test_refusals(entries, rules, message):
    with pytest.raises(InputError, match=message):
        read(entries, **rules)


def test_the_examples(monkeypatch):
    assert simlib.advise(position=GAME.page.with_name("position.toml"), workers=1).exact
    monkeypatch.setattr(analysis, "NODES", 100_000)
    losses = simlib.replay(position=GAME.page.with_name("deal.toml"), workers=1).table
    assert len(losses) == 14 and losses.set_index("move")["loss"]["play T2"] == 4


@every_draw
@either_reading
def test_expert_beats_greedy(draw, runs):
    table = {"rules": {"draw": draw, "runs": runs}, "seed": 1000, "workers": 1}
    matches = 5000 if draw == "dealt" else 100
    assert simlib.compare("winnow", "expert", "greedy", matches=matches, **table).verdict == "first"


def test_helpers_take_any_integer():
    kit, (public, _) = simlib.toolkit("winnow"), read({"played": "8cu Kco 9cu Aco"})
    assert kit.points_for(public, 0, kit.card("10cu")) == 4
    assert kit.pocket_heft(kit.pocket_of(public, 1)) == 15
    assert kit.suit_of(kit.card("Aba")) == 3
    for number in (-(2**63), -1, 56, 78, 2**63 - 1):
        assert (kit.heft(number), kit.suit_of(number)) == (0, -1)
        assert kit.points_for(public, number, number) in (0, 1)


def test_nobody_is_called_the_dealer():
    table = simlib.table("winnow", rules={"draw": "dealt"}, seed=1)
    table.play(table.choose())
    advice = str(simlib.advise(position=table.record(1), effort="quick", workers=1))
    assert "You are seat 1, holding" in advice
    assert str(simlib.replay(position=table.record(), workers=1)).count("Player 0 starts.") == 1
