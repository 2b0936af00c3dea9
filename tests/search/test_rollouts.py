"""Roll-outs, against the same hands stepped from Python."""

import numpy as np
import pytest

from simlib import rulebook
from simlib.compiler.kernels import kernel
from simlib.core import wide
from simlib.core.facts import Outcome
from simlib.core.records import clone
from simlib.core.setup import Setup
from simlib.core.streams import derive
from simlib.engine import contract
from simlib.engine.control import HaltedError
from simlib.engine.hands import pass_the_deal, prepare_deal
from simlib.engine.stepper import Stepper
from simlib.engine.view import View, imagine_state
from simlib.inputs.errors import StrategyError
from simlib.parallel.pool import Pool
from simlib.parallel.work import Halt
from simlib.rulebook.avinas.state import Phase
from simlib.search.points import NO_LINE
from simlib.search.work import DealtPoints, ImaginedPoints, RolloutWork, play_on
from simlib.strategies.spec import read_strategy
from simlib.studies.rollouts import (
    DecisionFilter,
    FilterVerdict,
    Lineup,
    each_move,
    pad_lines,
    roll_out_deals,
)

SEED, MOST = 7, 5
TABLES = [
    ("avinas", {}, 4),
    ("scribblage", {"target": 41}, 3),
    ("vodka", {"max_hands": 2}, 2),
    ("vodkapolis", {"max_hands": 3}, 3),
]
tables = pytest.mark.parametrize(("name", "rules", "players"), TABLES)


def table(name, rules=None, players=None):
    return Setup.of(rulebook.find(name), rules, players)


def lineup_of(setup, *names):
    specs = [read_strategy(setup.game, name) for name in names]
    return Lineup(setup.game, [specs[seat % len(specs)] for seat in range(setup.players)])


def dealt(setup, lineup, moment, deals):
    return np.concatenate([*DealtPoints(setup, lineup, moment, SEED).batches(range(deals), Halt())])


def finish(hand, key):
    for player in range(hand.setup.players):
        hand.minds["stream"][player], hand.minds["plan"][player] = derive(key, -1 - player), 0
    while not hand.over:
        hand.play(hand.choose())


def resumed(setup, lineup, state, line, key):
    hand = Stepper(setup, lineup.minds())
    hand.state = clone(state)
    for move in line:
        hand.play(move)
    finish(hand, key)
    return hand


@kernel
def between_turns(public, private, moves, mind):
    if public.turns > mind.parameters[1]:
        return FilterVerdict.NEVER.value
    return FilterVerdict.YES.value if public.turns >= mind.parameters[0] else FilterVerdict.NO.value


@tables
def test_a_dealt_point_is_the_first_such_decision_of_that_hand(name, rules, players):
    setup = table(name, rules, players)
    lineup = lineup_of(setup, "random", "expert")
    points = dealt(setup, lineup, DecisionFilter(None, [1], between_turns, (1, 3)), 40)
    expected = []
    for unit in range(40):
        hand = Stepper(setup, lineup.minds(), SEED, unit)
        hand.deal()
        while not hand.over and hand.state.public.turns <= 3:
            move = hand.choose()
            if hand.turn == 1 and hand.state.public.turns >= 1 and len(hand.legal()) > 1:
                expected.append((unit, 1, move, hand.legal()))
                states = points["state"][points["unit"] == unit]
                assert len(states) == 1 and states[0] == hand.state
                break
            hand.play(move)
    found = [(p.unit, p.seat, p.usual, wide.members(tuple(p.moves.tolist()))) for p in points]
    assert found == expected != []


def test_a_unit_is_dealt_again_until_it_has_the_decision():
    setup = table("avinas")
    bidding = Phase.BID
    once, again = (
        dealt(setup, lineup_of(setup, "expert"), DecisionFilter(bidding, tries=tries), 1500)
        for tries in (1, 1000)
    )
    assert 0 < len(once) < 1500 and again["unit"].tolist() == list(range(1500))
    assert again["unit"][again["deals"] == 1].tolist() == once["unit"].tolist()
    assert (again["state"]["public"]["phase"] == bidding).all()


@tables
def test_each_line_has_the_value_and_facts_of_the_hand_played_on(name, rules, players):
    setup = table(name, rules, players)
    lineup = lineup_of(setup, "expert", "random")
    points = dealt(setup, lineup, DecisionFilter(seats=[1]), 8)
    lines = each_move(points, MOST)
    values, facts = play_on(lineup, Halt(), points, lines, facts=True)
    assert len(points) and np.array_equal(np.isnan(values), lines[:, :, 0] == NO_LINE)
    for row, point in enumerate(points):
        for place, move in enumerate(wide.members(tuple(point.moves.tolist()))[:MOST]):
            hand = resumed(setup, lineup, point.state, [move], point.key)
            assert values[row, place] == setup.game.outlook.worth(hand.state, 1)
            assert facts[row, place].tolist() == hand.facts().tolist()


@tables
def test_a_match_is_played_out_by_the_later_lineup(name, rules, players):
    setup = table(name, rules, players)
    game = setup.game
    first, later = lineup_of(setup, "greedy"), lineup_of(setup, "random", "expert")
    points = dealt(setup, later, DecisionFilter(seats=[1]), 8)
    points["state"]["public"]["in_match"] = 1
    values = play_on(
        later, Halt(), points, pad_lines([()]), first_hand=first, whole_match=True
    ).values
    expected = []
    for point in points:
        hand, key = resumed(setup, first, point.state, [], point.key), point.key
        hand.minds, public = later.minds(), hand.state.public
        opening = clone(setup.blank_state(in_match=True).public)
        while True:
            hand.finished = bool(game.play.settle(hand.state))
            if hand.finished or public.hand_number + 1 >= public.rules.max_hands:
                break
            key = derive(key, 1000)
            contract.specialise(game, pass_the_deal)(opening, public)
            contract.specialise(game, prepare_deal)(hand.state, opening, key)
            game.play.deal(hand.state)
            finish(hand, key)
        sharing = hand.match_facts()["outcome"][: setup.sides] != Outcome.LOSS
        expected.append(sharing[1] / sharing.sum())
    assert values[:, 0].tolist() == expected != []


def test_imagined_deals_fit_the_view_and_a_line_may_have_several_moves():
    setup = table("vodka")
    lineup, hand = lineup_of(setup, "expert"), Stepper(setup, seed=SEED)
    hand.deal()
    view, take = View(clone(hand.state.public), clone(hand.state.private[0])), hand.legal()[0]
    held = wide.members((int(view.private.hand), 0))
    lines = [(), (take,), (take, held[0]), (take, held[-1])]
    points = ImaginedPoints(setup.game, view, SEED)
    work = RolloutWork(points, lineup, lambda points, play: play(points, pad_lines(lines)).values)
    values = np.concatenate([kept for piece in Pool(2).rows(work, range(5, 25)) for kept in piece])
    for row, unit in enumerate(range(5, 25)):
        key = derive(SEED, unit)
        state = imagine_state(setup.game, view, derive(key, 0))
        ends = [resumed(setup, lineup, state, line, key).state for line in lines]
        assert values[row].tolist() == [setup.game.outlook.worth(end, 0) for end in ends]
    sizes = [len(one) for one in ImaginedPoints(setup.game, view, 1).batches(range(2500), Halt())]
    assert sum(sizes) == 2500 and max(sizes) <= 1024


def values_of(strategy, moment, deals, workers=1):
    def measure(points, play):
        return play(points, each_move(points, 2)).values

    setup = table("avinas")
    spec = read_strategy(setup.game, strategy)
    return np.concatenate(roll_out_deals(setup, spec, moment, measure, range(deals), SEED, workers))


def test_the_number_of_workers_changes_nothing():
    alone = values_of("random", DecisionFilter(), 20_000)
    assert len(alone) == 20_000 and np.array_equal(
        alone, values_of("random", DecisionFilter(), 20_000, workers=3)
    )


def cheats(public, private, moves, mind):
    return 127 if public.tricks_played == 2 else moves[0]


def fails(public, private, moves, mind):
    if public.tricks_played == 2:
        raise ValueError("no idea")
    return moves[0]


def fails_in_python(public, private, moves, mind):
    return {0: moves[0], 1: moves[0], "": None}[int(public.tricks_played)]


@pytest.mark.parametrize(
    "moment", [DecisionFilter(), DecisionFilter(seats=[])], ids=["playing on", "dealing"]
)
@pytest.mark.parametrize(
    ("strategy", "words"),
    [
        (cheats, "cheats made the illegal move 127 at seat"),
        (fails, "fails failed with ValueError: no idea"),
        (fails_in_python, "fails_in_python failed with KeyError"),
    ],
)
def test_a_users_failing_strategy_is_named(strategy, words, moment):
    with pytest.raises(StrategyError, match=words):
        values_of(strategy, moment, 20)


def test_a_halt_stops_both_stages():
    setup, halt = table("avinas"), Halt()
    lineup = lineup_of(setup, "expert")
    points = dealt(setup, lineup, DecisionFilter(), 3)
    halt.stop()
    with pytest.raises(HaltedError):
        next(DealtPoints(setup, lineup, DecisionFilter(), SEED).batches(range(3), halt))
    with pytest.raises(HaltedError):
        play_on(lineup, halt, points, pad_lines([()]))
