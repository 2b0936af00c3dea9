"""Avinas against its rules, and against slow, obvious versions."""

import random
from collections import Counter
from itertools import combinations, product

import numpy as np
import pytest
from scipy import stats

import simlib
from simlib import rulebook
from simlib.core.facts import Outcome
from simlib.core.game import Deal
from simlib.core.records import clone
from simlib.core.setup import Setup, read_rules
from simlib.engine import contract
from simlib.engine.entry_points import imagine
from simlib.engine.stepper import Stepper
from simlib.inputs.errors import InputError
from simlib.rulebook.avinas import match_chance
from simlib.rulebook.avinas.scoring import PACK
from simlib.rulebook.avinas.state import Contract, Decider, Phase, Signal
from simlib.strategies.spec import read_strategy
from tests.rulebook.avinas import oracle as oracle

GAME = rulebook.find("avinas")

RULES = read_rules(GAME)

# Hands as dealt: the fourth and eighth cards are the ones looked at.
SEVENS = [
    "Qc Qs Qh Qd Jc Js Ah 7h",
    "Jh 8h Ac 7c 10c Kc 9c 8c",
    "Jd 10h As 10s Ks 9s 7s 8s",
    "Kh 9h Ad 10d Kd 9d 7d 8d",
]
NO_SEVENS = [
    "7h Ah 10h Kh 9h Jd As 8d",
    "Qc Ac 10c Kc 7c 9c 10d 8c",
    "Qs Qh 7s 10s Ks 9s Jh 8s",
    "Qd Jc Js Ad Kd 7d 8h 9d",
]
HEARTS = "bid 5, pass, pass, pass, name hearts"
NO_TRUMP_LEFT = f"{HEARTS}, Jd, Qc, Jh, 8h, play on"


def play(table, moves):
    calls = []
    for name in filter(None, moves.split(", ")):
        name = f"play {name}" if name in oracle.PACK else name
        calls.append((table.turn, name))
        table.play({table.name(move): move for move in table.legal()}[name])
    return calls


def stacked(hands, moves="", **rules):
    table = Stepper(Setup.of(GAME, rules))
    table.deal(PACK.read(hands))
    play(table, moves)
    return table


def names(table):
    return {table.name(move).removeprefix("play ") for move in table.legal()}


def view(state, seat):
    return state.public.tobytes(), state.private[seat].tobytes()


def score(cards=None, **keywords):
    return GAME.score(RULES, cards, **keywords)


def test_tricks_score_as_the_oracle_says():
    rng = random.Random(1)
    for _ in range(1500):
        trick, trump = rng.sample(oracle.PACK, 4), rng.choice("cdhs")
        found = score(trick, trump=trump)
        assert (found.total, found.winner) == (oracle.points(trick), oracle.winner(trick, trump))
    assert {score("Ac Ad Ah As", trump=trump).winner for trump in ("h", "Hearts", "♥️")} == {2}


def test_pips_and_rams():
    for won, lost in product([0, 2, 30, 31, 59, 60, 61, 89, 90, 120], repeat=2):
        if won + lost <= 120:
            assert score(points=won, sevens=0, defender_points=lost).total == oracle.pips(won, lost)
        assert score(points=won, sevens=0).total == oracle.pips(won, 120 - won)
    for sevens in range(1, 5):
        assert score(points=61, sevens=sevens).total == sevens
        assert score(points=60, sevens=sevens).total == 2 * sevens
        for knocks, tricks, times in [(1, 8, 2), (1, 7, 4), (2, 8, 4), (2, 7, 8)]:
            found = score(points=120, sevens=sevens, knocks=knocks, tricks=tricks)
            assert found.total == sum(item.points for item in found.items) == times * sevens
    assert score(points=58, sevens=2, knocks=1, tricks=7).total == 8


@pytest.mark.parametrize(
    ("keywords", "token"),
    [
        ({}, "points"),
        ({"cards": "6h As 10s 7h", "trump": "h"}, "6h"),
        ({"cards": "7s 7s As Ks", "trump": "h"}, "7s"),
        ({"cards": "7s As Ks", "trump": "h"}, "has 3"),
        ({"cards": "7s 8s As Ks"}, "trump"),
        ({"cards": "7s 8s As Ks", "trump": "x"}, "'x'"),
        ({"cards": "7s 8s As Ks", "trump": "h", "points": 0}, "not both"),
        ({"points": 61}, "sevens"),
        ({"points": 121, "sevens": 0}, "121"),
        ({"points": 61, "sevens": 5}, "5"),
        ({"points": 61, "sevens": 0, "knocks": 1}, "knock"),
        ({"points": 61, "sevens": 1, "knocks": 3}, "3"),
        ({"points": 120, "sevens": 1, "knocks": 1}, "tricks"),
        ({"points": 99, "sevens": 1, "tricks": 8}, "99"),
        ({"points": 61, "sevens": 0, "defender_points": 60}, "60"),
        ({"points": 61, "sevens": 1, "defender_points": 12}, "12"),
    ],
)
def test_bad_input_is_named(keywords, token):
    with pytest.raises(InputError, match=token):
        score(**keywords)


def test_the_last_seven_dealt_declares_and_the_dealer_alone_sees_the_rest():
    state = stacked(SEVENS).state
    shown = [oracle.mask(cards) for cards in (["Qd", "7h"], ["7c"], ["10s", "8s"], [])]
    assert state.public.shown.tolist() == shown
    assert (state.public.sevens, state.public.declarer, state.public.trump) == (2, 0, 2)
    assert state.private["glimpsed"].tolist() == [0, 0, 0, oracle.mask(["8c"])]


def test_every_card_is_as_likely_in_every_place():
    table, deals = Stepper(Setup.of(GAME)), []
    for table.control.unit in range(8000):
        table.deal()
        deals.append(table.drawn)
    cards = np.searchsorted(PACK.cards, deals)
    places = [np.bincount(column, minlength=32) for column in cards.T]
    assert stats.chisquare(np.ravel(places), ddof=31).pvalue > 1e-3
    pairs = np.bincount(32 * cards[:, 2] + cards[:, 3], minlength=1024)  # from one random word
    assert stats.chisquare(pairs[np.arange(1024) % 33 != 0]).pvalue > 1e-3


def test_swapping_sevens_that_are_not_looked_at_shows_nothing():
    swapped = [hand.replace("7s", "X").replace("Kd", "7s").replace("X", "Kd") for hand in SEVENS]
    first, second = stacked(SEVENS).state, stacked(swapped).state
    same = [view(first, seat) == view(second, seat) for seat in range(4)]
    assert same == [True, True, False, False]


@pytest.mark.parametrize(
    ("moves", "turn", "phase", "knocks"),
    [
        ("pass", 2, Phase.KNOCK, 0),
        ("pass, pass", 0, Phase.LEAD, 0),
        ("knock", 1, Phase.KNOCK_BACK, 1),
        ("pass, knock, pass", 3, Phase.KNOCK_BACK, 1),
        ("knock, pass, pass", 0, Phase.LEAD, 1),
        ("knock, knock back", 0, Phase.LEAD, 2),
        ("pass, knock, pass, knock back", 0, Phase.LEAD, 2),
    ],
)
def test_the_order_of_knocks(moves, turn, phase, knocks):
    public = stacked(SEVENS, moves).state.public
    assert (public.turn, public.phase, public.knocks) == (turn, phase, knocks)


def test_a_knock_that_is_made():
    table = stacked(SEVENS, "knock, knock back")
    table.minds[:] = read_strategy(GAME, "greedy").mind(GAME)
    while not table.over:
        table.play(table.choose())
    facts = table.facts()
    assert facts["rams"].tolist() == [0, 8, 0, 8]
    assert facts["knock_made"].tolist() == facts["knocked"].tolist() == [1, 0, 0, 0]
    assert facts["knocked_back"].tolist() == [0, 1, 0, 0]
    assert facts["trumps_held"].tolist() == [8, 2, 2, 2]
    assert set(facts["contract"]) == {Contract.KNOCK_BACK}


def test_a_knock_fails_on_a_last_trick_worth_nothing():
    hands = ["Qc Qs Qh Qd Jc Js 7c 7h", "Jh Jd Ac 10c Kc As 10s 8c"]
    hands += ["Ah 10h Ks 9s 8s Ad 7s 10d", "Kh 9h 8h Kd 9d 8d 7d 9c"]
    tricks = "Qc Jh Ah Kh Qs Jd 10h 9h Qh Ac Ks 8h Qd 10c Ad Kd Jc Kc 10d 9d Js As 9s 8d "
    tricks += "7h 10s 8s 7d 7c 8c 7s 9c"
    facts = stacked(hands, ", ".join(["knock", "pass", "pass", *tricks.split()])).facts()[0]
    assert (facts["card_points"], facts["tricks"], facts["made"], facts["rams"]) == (120, 7, 0, 4)


def test_bidding():
    assert names(stacked(NO_SEVENS, "bid 6")) == {"pass", "bid 7", "bid 8"}
    assert names(stacked(NO_SEVENS, "bid 3", false_bids=False)) == {"pass"} | {
        f"bid {number}" for number in range(4, 8)
    }
    assert stacked(NO_SEVENS, "pass, bid 2").state.public.bids.tolist() == [0, 2, -1, -1]
    assert set(stacked(NO_SEVENS, "pass, pass, pass, pass").facts()["outcome"]) == {Outcome.PASSED}
    assert names(stacked(NO_SEVENS, "bid 2, pass, pass, pass")) == {"name hearts", "name diamonds"}
    assert names(stacked(NO_SEVENS, "bid 6, pass, pass, pass", bid="trumps")) == {"name hearts"}
    facts = stacked(NO_SEVENS, "bid 6, pass, pass, pass, admit a false bid").facts()
    assert facts["pips"].tolist() == [6, 0, 6, 0]
    assert facts["false_bid"].tolist() == [1, 0, 0, 0]


def test_stopping():
    facts = stacked(NO_SEVENS, f"{HEARTS}, 7h, Qc, Jh, 8h, stop").facts()
    assert (facts["pips"].tolist(), facts["stopped"].tolist()) == ([6, 0, 6, 0], [1, 0, 0, 0])
    assert stacked(NO_SEVENS, f"{HEARTS}, 7h, Qc, Jh, 8h", stopping=False).turn == 1


def test_the_face_down_card_and_its_signal():
    assert names(stacked(NO_SEVENS, HEARTS)) == {"7h", "Ah", "10h", "Kh", "9h", "Jd"}
    assert "lead face down" in names(stacked(NO_SEVENS, NO_TRUMP_LEFT))
    assert names(stacked(NO_SEVENS, f"{NO_TRUMP_LEFT}, 10d")) == {"Qs", "Qh"}
    ace, ten, low = (
        stacked(NO_SEVENS, f"{NO_TRUMP_LEFT}, lead face down, {card}")
        for card in ("Ac", "10d", "9c")
    )
    assert ace.state.private["signal"].tolist() == [0, 0, 0, Signal.ACE_OR_TEN]
    for other, told in ((ten, [1]), (low, [1, 3])):
        views = [[view(t.state, seat) for t in (ace, other)] for seat in range(4)]
        assert [seat for seat in range(4) if views[seat][0] != views[seat][1]] == told
    play(ace, "Qs, Js, 9h")
    assert ace.state.public.points.tolist() == [16, 7]
    assert not ace.state.private["signal"].any()


def test_queens_and_jacks_belong_to_no_plain_suit():
    table = stacked(SEVENS, "pass, pass, Qc, Jh, Jd, Kh, Qs, 8h, 10h, 9h")
    for lead, hand, legal in (("As", "Qs 8d", {"Qs", "8d"}), ("Jc", "Ac 8h", {"8h"})):
        other = Stepper(table.setup)
        other.state = clone(table.state)
        other.state.private["hand"][:2] = oracle.mask([lead]), oracle.mask(hand.split())
        play(other, lead)
        assert names(other) == legal


def settled(pips, rams, gain, sevens, **rules):
    """Whether the match ends, and the state, once side 0 has scored `gain`."""
    state = Setup.of(GAME, rules).blank_state(in_match=True)
    state.public.standing["pips"], state.public.standing["rams"] = pips * 2, rams * 2
    state.public.score[:4], state.public.sevens = (gain, -gain) * 2, sevens
    return GAME.play.settle(state), state


def test_rams_cancel_and_pips_do_not():
    assert settled((3, 2), (3, 0), 4, 2)[1].public.standing.tolist() == [(0, 3), (1, 2)] * 2
    assert settled((3, 2), (3, 0), 2, 0)[1].public.standing.tolist() == [(3, 3), (0, 4)] * 2


@pytest.mark.parametrize(
    ("pips", "rams", "shutout", "decider", "winner"),
    [
        ((10, 3), (0, 1), "twelve_loses", Decider.RAMS, 0),
        ((10, 3), (1, 0), "twelve_loses", Decider.RAMS, 1),
        ((11, 11), (0, 0), "twelve_loses", Decider.PIPS, 1),
        ((10, 0), (0, 5), "twelve_loses", Decider.SHUTOUT, 1),
        ((10, 0), (5, 0), "none_loses", Decider.SHUTOUT, 0),
    ],
)
def test_every_way_that_a_match_ends(pips, rams, shutout, decider, winner):
    over, state = settled(pips, rams, -2, 0, shutout=shutout)
    table = Stepper(Setup.of(GAME))
    table.state, table.finished = state, over
    rows = table.match_facts()
    assert set(rows["decided_by"]) == {decider}
    assert rows["outcome"].tolist() == rows["score"].tolist() == [winner == 0, winner == 1] * 2


@pytest.mark.parametrize("shutout", ["twelve_loses", "none_loses"])
def test_prospects_match_the_chain_played_out_by_the_rules(shutout):
    rng, sign = random.Random(1), (1, -1)
    penalties = [(1, rams) for rams in match_chance.RAMS] + [
        (0, pips) for pips in match_chance.PIPS
    ]
    weights = [*match_chance.RAMS.values(), *match_chance.PIPS.values()]
    for start, ahead in (((0, 0), 0), ((9, 0), 4), ((0, 11), -6), ((7, 10), 2)):
        wins = 0
        for _ in range(2000):
            pips, lead = list(start), ahead
            while max(pips) < 12:
                (is_rams, size), loser = rng.choices(penalties, weights)[0], rng.randrange(2)
                lead -= sign[loser] * size * is_rams
                pips[loser] += size * (not is_rams)
            if 0 in pips:
                wins += (pips[0] == 0) == (shutout == "twelve_loses")
            else:
                wins += lead > 0 if lead else pips[0] < 12
        rules = {"shutout": shutout, "false_bids": False, "stopping": False}  # no quick loss
        state = settled(start, (max(-ahead, 0), max(ahead, 0)), 0, 0, **rules)[1]
        own, other = (GAME.outlook.prospects(state, seat) for seat in (0, 1))
        assert own == pytest.approx(wins / 2000, abs=0.04)
        assert own + other == pytest.approx(1, abs=1e-5)


def test_it_can_pay_to_lose_a_hand():
    won, lost = (settled((2, 3), (0, 4), gain, 0)[1] for gain in (1, -4))
    assert GAME.outlook.prospects(lost, 0) > GAME.outlook.prospects(won, 0) + 0.02


def test_the_forecast_has_experts_penalties():
    hands = simlib.simulate("avinas", hands=100_000, seed=1, workers=1).hands
    for name, table in (("rams", match_chance.RAMS), ("pips", match_chance.PIPS)):
        found = np.bincount(hands[name], minlength=33)[1:] / 200
        assert found == pytest.approx([table.get(size, 0) for size in range(1, 33)], abs=6)


def test_greedy_plays_whole_hands():
    hands = simlib.simulate("avinas", hands=20_000, strategies="greedy", seed=1, workers=1).hands
    assert "capped" not in set(hands["outcome"])
    full = hands.query("kind == 'sevens' and contract == 'points'").groupby("hand")
    assert set(full["card_points"].sum()) == {2 * 120}
    assert set(full["trumps_held"].sum()) == {14}


def test_odds_match_brute_force_the_sampler_and_play():
    holding, dead = PACK.read("7c As"), [*PACK.read("7d"), *PACK.cards[-16:]]
    rest = set(PACK.cards) - {*holding, *dead}
    brute = Counter(1 + sum(card // 4 == 6 for card in more) for more in combinations(rest, 6))
    deal = Deal(8, holding, dead, False)
    assert GAME.odds.count(RULES, deal) == [brute[sevens] for sevens in range(5)]
    asked = {"holding": PACK.write(holding), "dead": PACK.write(dead)}
    sampled = simlib.odds("avinas", **asked, hands=100_000, seed=1, workers=1).table
    chances = dict(zip(sampled["outcome"], sampled["probability"], strict=True))
    for sevens, cases in brute.items():
        assert chances[str(sevens)] == pytest.approx(cases / brute.total(), abs=0.006)
    run = simlib.simulate("avinas", hands=100_000, strategies="random", seed=1, workers=1)
    exact = np.array(GAME.odds.count(RULES, Deal(8, [], [], False)))
    assert np.bincount(run.hands["sevens"]) / 400_000 == pytest.approx(
        exact / exact.sum(), abs=0.006
    )


def imagined_deals(table, seat, count):
    """Rows of the four hands as dealt, and the face-down cards."""
    states = np.zeros(count, table.state.dtype)
    public, private = table.state.public, table.state.private[seat]
    kernel = contract.specialise(GAME, imagine)
    for key, state in enumerate(states):
        assert kernel(public, private, key, state)
    hands, face_down = states["private"]["hand"], states["private"]["face_down"]
    return hands | face_down | states["public"]["played"], face_down.sum(axis=1)


def observer(table, seat, calls):
    dealt = np.reshape([PACK.names[card] for card in table.drawn], (4, 8)).tolist()
    return oracle.Witness(
        seat, dealt, calls, "cdhs"[table.state.public.trump], table.setup.settings["bid"]
    )


def late_position(seed, bid):
    """Five or so tricks into a hand of random cards, after bids that are often too high."""
    rng = random.Random(seed)
    while True:
        table, calls = Stepper(Setup.of(GAME, {"bid": bid}), seed=rng.randrange(2**30)), []
        table.deal()
        public = table.state.public
        if public.sevens and seed % 4:
            continue
        while not table.over and public.tricks_played < 5:
            moves = [table.name(move) for move in table.legal()]
            moves = [name for name in moves if name not in ("stop", "knock")]
            if public.phase == Phase.BID:
                moves = [name for name in moves if name not in ("bid 1", "bid 2")][:3]
            calls += play(table, rng.choice(moves))
        if not table.over:
            return table, calls


@pytest.mark.parametrize("bid", ["suit", "trumps"])
def test_imagined_deals_are_as_frequent_as_enumeration_says(bid):
    for seed in range(16):
        table, calls = late_position(seed, bid)
        seat = seed // 4
        watched = observer(table, seat, calls)
        deals = watched.every_deal()
        expected = 4000 * watched.weights(deals)
        counts = Counter(map(tuple, imagined_deals(table, seat, 4000)[0].tolist()))
        found = np.array([counts[tuple(deal)] for deal in deals[expected > 0].tolist()])
        assert found.sum() == 4000
        assert len(found) == 1 or stats.chisquare(found, expected[expected > 0]).pvalue > 1e-4


@pytest.mark.parametrize(
    ("hands", "moves", "seat", "bid"),
    [
        (SEVENS, "", 0, "suit"),
        (NO_SEVENS, "bid 3, bid 4, bid 5", 3, "suit"),
        (NO_SEVENS, "bid 4, bid 5, bid 6, pass", 3, "trumps"),
        (NO_SEVENS, "bid 8, pass", 2, "suit"),
        (NO_SEVENS, "bid 4, bid 6, pass, pass, name clubs", 2, "trumps"),
        (NO_SEVENS, f"{NO_TRUMP_LEFT}, lead face down, Ac, Qs", 3, "suit"),
        (NO_SEVENS, f"{NO_TRUMP_LEFT}, lead face down, 8c, Qs", 3, "suit"),
    ],
)
def test_early_imagined_deals_agree_with_rejection(hands, moves, seat, bid):
    table = stacked(hands, bid=bid)
    watched = observer(table, seat, play(table, moves))
    deals = watched.random_deals(300_000)
    weights = watched.weights(deals)
    found, face_down = imagined_deals(table, seat, 8000)
    assert watched.weights(found).all()
    error = 0.5 * np.sqrt(1 / 8000 + (weights**2).sum())
    for card in PACK.cards:
        assert (found >> card & 1).mean(0) == pytest.approx(
            weights @ (deals >> card & 1), abs=4 * error
        )
    if watched.hidden:
        high = oracle.mask(card for card in oracle.PACK if oracle.points([card]) >= 10)
        assert set(face_down & high > 0) == {watched.hidden == "Ac"}


def test_a_view_that_no_deal_fits_is_refused():
    state = stacked(NO_SEVENS, "bid 5", false_bids=False).state
    state.public.bids[0] = 8  # though he has shown two suits
    kernel = contract.specialise(GAME, imagine)
    assert not kernel(state.public, state.private[1], 1, clone(state))
