import random
from collections import Counter
from itertools import combinations

import numpy as np
import pytest
from scipy import stats

import simlib
from simlib import rulebook
from simlib.commands import conform
from simlib.core import wide
from simlib.core.game import Deal
from simlib.core.packs import TAROT
from simlib.core.setup import Setup, read_rules
from simlib.engine.stepper import Stepper
from simlib.inputs.errors import InputError
from simlib.rulebook.winnow.greedy import top_scoring_moves
from simlib.strategies.spec import read_strategy
from tests.rulebook.winnow import oracle as oracle

GAME = rulebook.find("winnow")

RULES = read_rules(GAME)
every_draw = pytest.mark.parametrize("draw", ["open", "reusable", "dealt"])
either_reading = pytest.mark.parametrize("runs", ["any", "consecutive"])


def names(cards):
    return [TAROT.names[card] for card in cards]


def both(strategy):
    return [read_strategy(GAME, strategy).mind(GAME)] * 2


def play_matches(count, strategies, **rules):
    return simlib.simulate(
        "winnow", matches=count, strategies=strategies, rules=rules, seed=1, workers=1
    )


@every_draw
@either_reading
def test_scores_match_the_oracle(draw, runs):
    rules, rng, met = read_rules(GAME, {"draw": draw, "runs": runs}), random.Random(1), set()
    deal = rng.choices if draw == "reusable" else rng.sample
    close = names(TAROT.read("7cu 8cu 9cu 10cu Jcu Qcu Kcu Aco 8co 9co 10co Kba T0 T21"))
    for pack in (TAROT.names, close, close, close) * 1000:  # tricks are rare in the whole pack
        cards = deal(pack, k=14)
        own, other = cards[: rng.randint(1, 7)], cards[7 : rng.randint(7, 14)]
        made = oracle.tricks(own, other, runs)
        valuation = GAME.score(rules, own, against=[other])
        assert [item.points for item in valuation.items] == ([n for n in made if n] or [0])
        assert valuation.total == sum(made)
        met.add(tuple(made))
    assert len(met) == 8


@pytest.mark.parametrize(
    ("cards", "against", "settings", "total"),
    [
        ("8cu 9cu 10cu", "Kco Aco", {}, 4),
        ("5cu 6co", "Jba", {}, 0),  # equal is not greater
        ("Acu", None, {}, 1),
        ("T21", None, {}, 0),
        ("Kcu Qcu", "Kco Ksw", {}, 0),  # 27 and one suit, but two cards
        ("Kcu T5 Qco", "Kco Ksw", {}, 2),
        ("T1 T2 T3", "", {}, 0),
        ("10cu 8cu 9cu", "Kco Ksw", {"runs": "consecutive"}, 3),
        ("7cu 10cu 10co", "Kco Ksw", {"runs": "consecutive"}, 0),
        ("Kcu Acu 2cu", "Kco Ksw", {"runs": "consecutive"}, 0),
        ("9cu 9cu 9cu", "9cu", {"draw": "reusable"}, 4),
    ],
)
def test_cases(cards, against, settings, total):
    rivals = None if against is None else [against]
    assert GAME.score(read_rules(GAME, settings), cards, against=rivals).total == total


@pytest.mark.parametrize(
    ("cards", "against", "message"),
    [
        (None, None, "1 to 7 cards"),
        ("T1 T2 T3 T4 T5 T6 T7 T8", None, "has 8"),
        ("Acu", ["T1 T2 T3 T4 T5 T6 T7 T8"], "has 8"),
        ("9cu 9cu", None, "9cu"),
        ("9cu", ["9cu"], "9cu"),
        ("T22", None, "T22"),
        ("9cu", ["8cu", "7cu"], "one winnow"),
    ],
)
def test_bad_input_to_score(cards, against, message):
    with pytest.raises(InputError, match=message):
        GAME.score(RULES, cards, against=against)


@either_reading
@pytest.mark.parametrize(
    ("holding", "dead"), [("", ""), ("9cu", "8cu 10ba T3"), ("Kcu T20", "Qco"), ("T0 T9 T21", "")]
)
def test_exact_odds_match_brute_force_and_the_sampler(runs, holding, dead):
    rules = read_rules(GAME, {"runs": runs})
    deal = Deal(3, TAROT.read(holding), TAROT.read(dead), False)
    live = names(card for card in TAROT.cards if card not in deal.holding + deal.dead)
    rests = combinations(live, 3 - len(deal.holding))
    found = Counter(tuple(oracle.tricks([*holding.split(), *r], [], runs)[:2]) for r in rests)
    exact = GAME.odds.count(rules, deal)
    assert exact == [found[2, 0], found[0, 1], found[2, 1], found[0, 0]]
    asked = {"holding": holding, "dead": dead, "rules": {"runs": runs}}
    sampled = simlib.odds("winnow", hands=10**6, seed=1, workers=1, **asked).table["count"]
    for hits, cases in zip(sampled, exact, strict=True):
        assert stats.binomtest(hits, 10**6, cases / sum(exact)).pvalue > 0.0001


@every_draw
@either_reading
def test_play_and_greedy_follow_the_oracle(draw, runs):
    for seed in range(21):
        setup = Setup.of(GAME, {"draw": draw, "runs": runs, "opening": seed % 7})
        table = conform.table_for(setup, seed)
        table.deal()
        winnows, points = ([], []), np.zeros((2, 3), int)
        for turn in range(14):
            seat, legal = turn % 2, names(table.legal())
            own, other = winnows[seat], winnows[1 - seat]
            pack = names(table.drawn[7 * seat :][:7]) if draw == "dealt" else TAROT.names
            playable = set(pack) - (set() if draw == "reusable" else {*own, *other})
            assert table.turn == seat
            if turn < seed % 7:
                assert legal == names(table.drawn[-1:]) and legal[0] in playable
            else:
                assert set(legal) == playable
            gains = {card: sum(oracle.tricks([*own, card], other, runs)) for card in legal}
            most = max(gains.values())
            best = top_scoring_moves(table.state.public, seat, wide.mask_of(table.legal()))
            assert names(wide.members(best)) == [card for card in legal if gains[card] == most]
            table.play(move := table.choose())
            own.append(TAROT.names[move])
            points[seat] += oracle.tricks(own, other, runs)
        facts = table.facts()
        assert table.over
        assert facts["score"].tolist() == points.sum(axis=1).tolist()
        for trick, fact in enumerate(("toro_points", "propore_points", "aria_points")):
            assert facts[fact].tolist() == points[:, trick].tolist()


@every_draw
def test_openings_belong_to_the_deal_and_not_to_the_strategies(draw):
    def opening(strategy, unit):
        table = Stepper(setup, both(strategy), 1, unit)
        table.deal()
        for _ in range(4):
            table.play(table.choose())
        return table.state.public.winnows.tobytes()

    setup = Setup.of(GAME, {"draw": draw, "opening": 4})
    openings = [opening("greedy", unit) for unit in range(20)]
    assert openings == [opening("random", unit) for unit in range(20)]
    assert len(set(openings)) == 20


def test_greedy_breaks_ties_evenly():
    setup = Setup.of(GAME)
    table = Stepper(setup, both("greedy"))
    table.deal()
    first = Counter(table.choose() for _ in range(2000))
    assert set(first) == set(range(56))  # any suited card scores L'Aria
    assert stats.chisquare(list(first.values())).pvalue > 0.001


def test_pegs_go_to_the_higher_score():
    run = play_matches(200, "greedy")
    scores = run.hands["score"].to_numpy().reshape(200, 6, 2)
    assert (scores[..., 0] == scores[..., 1]).any()
    pegs = (scores > scores[..., ::-1]).sum(axis=1)
    assert (run.matches["score"] == pegs.ravel()).all()
    assert (run.matches["outcome"].eq("win") == (pegs > pegs[:, ::-1]).ravel()).all()


def test_the_start_alternates():
    table, starters = conform.table_for(Setup.of(GAME), 1, in_match=True), []
    for _ in table.hands():
        starters.append(table.player_at(table.turn))
        while not table.over:
            table.play(table.choose())
    assert starters == [0, 1] * 3


@pytest.mark.parametrize(("limit", "capped"), [(13, True), (14, False)])
def test_a_hand_cut_short_gains_no_peg(limit, capped):
    run = play_matches(20, "greedy", max_turns=limit)
    assert (run.hands["outcome"].eq("capped") == capped).all()
    assert (run.matches["score"].sum() == 0) == capped


def test_imagined_hands_match_enumeration():
    table = conform.table_for(Setup.of(GAME, {"draw": "dealt", "opening": 6}), 1)
    table.deal()
    for _ in range(5):
        table.play(table.choose())
    # Seat 1 holds the card that is due and four more. Leave six for them to come from.
    public, own = table.state.public, table.state.private[0]
    unseen = sorted(set(TAROT.cards) - GAME.narration.seen(public, own))[::11][:6]
    public.unspent[:] = wide.mask_of([*unseen, public.due, *wide.members(own.hand)])
    deals = (conform.imagined_state(table.setup, table.state, 0, key) for key in range(1500))
    found = Counter(frozenset(wide.members(deal.private[1].hand)) for deal in deals)
    assert set(found) == {frozenset([public.due, *rest]) for rest in combinations(unseen, 4)}
    assert stats.chisquare(list(found.values())).pvalue > 0.001


@every_draw
@either_reading
def test_greedy_beats_random(draw, runs):
    run = play_matches(3000, ["greedy", "random"], draw=draw, runs=runs, **GAME.contest_rules)
    pegs = run.matches["score"].to_numpy().reshape(-1, 2)
    lead = pegs[:, 0] - pegs[:, 1]
    assert lead.mean() > 5 * stats.sem(lead)
