"""The model of anybody: against a slow, obvious version, and against players who are no experts."""

from collections import Counter
from itertools import chain, combinations, permutations

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import simlib
from benchmarks import calibration
from simlib import rulebook
from simlib.advice.adviser import Adviser
from simlib.advice.card_locations import card_locations
from simlib.core import bits, wide
from simlib.core.records import clone
from simlib.core.setup import Setup
from simlib.engine.stepper import Stepper
from simlib.history.hand import History
from simlib.history.observer import Observer
from simlib.inference.chains import sample_chain
from simlib.inference.deal_sampler import DealSampler
from simlib.inference.information_set import InformationSet
from simlib.inference.population import update_beliefs
from simlib.inputs.toml import TomlDocument
from simlib.parallel.pool import Pool
from simlib.rulebook.avinas.equal_cards import alike_cards
from simlib.strategies.anybody import anybody
from simlib.strategies.spec import read_strategy
from tests import thirty_one
from tests.inference.kit import midway
from tests.runs.kit import assert_same_rows

SLOW_TO_ADVISE = ("fizzbin", "avinas", "vodkapolis", "winnow")


LED_FOUR = {"game": "cribbage", "dealer": True, "hand": "4d 5d 7d 8h 9d Qh", "cards": "10h"}


@pytest.fixture
def outside(monkeypatch):
    monkeypatch.setattr(rulebook, "_registered", {})
    return Setup.of(rulebook.find(thirty_one.thirty_one()))


@pytest.mark.parametrize(
    ("game", "rules", "exchanges"),
    [("cribbage", {}, 24), ("vodka", {}, 24), ("fizzbin", {}, 4), ("avinas", {}, 1)],
)
def test_the_suits_that_are_alike_are_found(game, rules, exchanges):
    setup = Setup.of(rulebook.find(game), rules)
    assert anybody(setup).population.symmetry.count == exchanges


def slow_likelihood(stepper, population, cards, moves):
    """Of seat 0's moves, by a `greedy` who is as likely to prefer any suit as any other."""
    usual = np.zeros(len(moves))
    for order in permutations(range(4)):
        exchanged = [card - card % 4 + order[card % 4] for card in range(52)] + [*range(52, 64)]
        stepper.deal([exchanged[card] for card in cards])
        choices = []
        for step, move in enumerate(moves):
            usual[step] += (stepper.choose() == exchanged[move]) / 24
            choices.append(len(stepper.legal()))
            stepper.play(exchanged[move])
    at_random, greedy = population.shares[:2, :, None]
    return population.priors @ (at_random / choices + greedy * usual).prod(axis=1)


def test_an_untrained_game_is_read_as_the_slow_version_reads_it(outside):
    own, up, given_up = outside.pack.read("2c 5h 9s"), *outside.pack.read("Kd 10c")
    moves = (thirty_one.TAKE, given_up)
    stepper = Stepper(outside, [read_strategy(outside.game, "greedy").mind(outside.game)] * 2)
    assumed, exact = anybody(outside), np.zeros(52)
    for pair in combinations({*range(52)} - {*own, up, given_up}, 2):
        cards = [*pair, given_up, *own, up]
        exact[list(pair)] += slow_likelihood(stepper, assumed.population, cards, moves)
    exact *= 2 / exact.sum()

    stepper.deal(cards)
    history = History(outside, stepper.opening, clone(stepper.state), moves)
    sampler = DealSampler.of_observer(Observer(history, 1))
    chains = [sample_chain(sampler, assumed, 1, chain, 300, 10, 400) for chain in range(96)]
    hands = np.concatenate(chains)["private"]["hand"][:, 0] & ~(1 << up)
    found = (hands[:, None] >> np.arange(52) & 1).mean(axis=0)
    blind = np.where(exact > 0, 2 / 47, 0)
    assert np.abs(found - exact).sum() < 0.12 * np.abs(blind - exact).sum()


def test_a_seat_that_keeps_surprising_is_trusted_less(outside):
    population = anybody(outside).population
    at_random, greedy = population.shares[:2]
    beliefs, trust = population.priors.copy(), []
    for _ in range(4):
        trust.append(beliefs @ greedy)
        assert update_beliefs(beliefs, at_random / 4) > 0
    assert trust == sorted(trust, reverse=True) and trust[0] > 0.85 and trust[-1] < 0.3


def agree(one, other):
    """Whether each move's two values are the same, but for their sampling errors."""
    apart = (one["value"] - other["value"]).abs()
    return (apart <= 1.5 * np.hypot(*(rows["high"] - rows["value"] for rows in (one, other)))).all()


def test_the_suit_of_a_led_four_does_not_matter_unless_expert_is_assumed():
    def values(suit, **keywords):
        record = {**LED_FOUR, "moves": ["discard 5d Qh", f"4{suit}"]}
        return (
            simlib.advise(position=record, seed=1, **keywords).table.set_index("move").sort_index()
        )

    assert agree(values("s"), values("c"))
    assert not agree(values("s", strategy="expert"), values("c", strategy="expert"))


def alike_suits(game, table):
    """Groups of suits that the rules treat alike here, each suit as the names of its cards."""
    pack = table._stepper.setup.pack
    suits = [[pack.names[card] for card in suit] for suit in pack.suits[0]]
    if game == "fizzbin":  # a card's colour matters
        return [[suits[0], suits[3]], [suits[1], suits[2]]]
    if game == "vodkapolis":  # squares are worth more
        return [suits[:3]]
    if game == "avinas":  # in a sevens game, the plain suits; every queen and jack is a trump
        public = table._stepper.state.public
        plain = [suit for number, suit in enumerate(suits) if number != public.trump]
        return [[[name for name in suit if name[0] in "789AK1"] for suit in plain]] * bool(
            public.sevens
        )
    return [suits]


@settings(max_examples=3)
@given(seed=st.integers(0, 999), dice=st.randoms(use_true_random=False), moves=st.integers(4, 7))
@pytest.mark.parametrize(
    "game",
    [
        *("cribbage", "scribblage", "vodka"),
        *(pytest.param(game, marks=pytest.mark.slow) for game in SLOW_TO_ADVISE),
    ],
)
def test_exchanging_suits_changes_no_value(game, seed, dice, moves):
    table = midway(game, moves, seed, "greedy")
    others = {}
    for suits in alike_suits(game, table):
        others |= zip(chain(*suits), chain(*dice.sample(suits, len(suits))), strict=True)
    assume(any(name != other for name, other in others.items()))

    def exchange(entry):
        if isinstance(entry, str):
            words = entry.replace(";", " ;").split()
            return " ".join(others.get(word, word) for word in words).replace(" ;", ";")
        return [exchange(one) for one in entry] if isinstance(entry, list) else entry

    record = table.record(table.turn)
    twin = {key: exchange(entry) for key, entry in record.items()}
    one, other = (simlib.advise(position=p, seed=seed).table for p in (record, twin))
    one["move"] = one["move"].map(exchange)
    for rows in (one, other):  # a line may give its cards in another order
        rows.index = [" ".join(sorted(text.split())) for text in rows["move"]]
    both = one.index.intersection(other.index)
    assert len(both) and agree(one.loc[both], other.loc[both])


@settings(max_examples=150)
@given(st.randoms(use_true_random=False), st.integers(0, 9999))
def test_cards_that_avinas_calls_alike_always_score_alike(dice, unit):
    stepper = Stepper(Setup.of(rulebook.find("avinas")), unit=unit)
    stepper.deal()
    twin, swap = None, {}
    while not stepper.over:
        legal = stepper.legal()
        move = dice.choice([one for one in legal if one != 53] or legal)  # a knock ends too soon
        if twin is None:
            view = stepper.state.public, stepper.state.private[stepper.turn]
            alike = wide.members(alike_cards(*view, wide.mask_of(legal), move))
            assert move in alike and {*alike} <= {*legal}
            if others := [card for card in alike if card != move]:
                twin, swap = stepper.copy(), {move: others[0], others[0]: move}
        if twin:
            twin.play(swap.get(move, move))
        stepper.play(move)
    assert twin is None or twin.state.public.points.tolist() == stepper.state.public.points.tolist()


def test_avinas_calls_neighbours_alike():
    stepper = Stepper(setup := Setup.of(rulebook.find("avinas")))
    public, private = stepper.state.public, stepper.state.private[0]
    private.hand = bits.mask_of(hand := setup.pack.read("7d 8d 7h 9h Qs Qh Jc"))
    groups = Counter(
        setup.pack.write(wide.members(alike_cards(public, private, (private.hand, 0), card)))
        for card in hand
    )
    assert groups == {"7d 8d": 2, "Qh Qs": 2, "7h": 1, "9h": 1, "Jc": 1}


@pytest.mark.slow
@pytest.mark.parametrize("opponent", ["master", "greedy"])
def test_it_reads_avinas_players_who_are_not_experts(opponent):
    rows = [
        row for hand in range(60) for row in calibration.beliefs("avinas", opponent, 0.2, 5, hand)
    ]
    rows = pd.DataFrame(rows, columns=calibration.BELIEFS)
    sure = rows.query("probability >= 0.9 and at_random < 1")
    assert calibration.log_loss_gain(rows).low > 0.05
    assert len(sure) >= 20 and sure["is_true"].mean() > sure["probability"].mean() - 0.05


def test_simulate_reads_anybody_unless_a_strategy_is_named(tmp_path):
    asked = {"position": {**LED_FOUR, "moves": ["discard 5d Qh", "4s"]}, "seed": 1}
    simlib.simulate(hands=50, out=tmp_path / "anybody", **asked)
    longer = simlib.simulate(hands=120, out=tmp_path / "anybody", **asked)
    unbroken = simlib.simulate(hands=120, **asked)
    assert_same_rows(longer, unbroken)
    assert simlib.replay(tmp_path / "anybody", 77).transcript == unbroken.replay(77).transcript
    assert "by anybody" in str(unbroken)

    # As 0.2.0 would have begun it.
    named = simlib.simulate(hands=120, strategies="expert", **asked)
    simlib.simulate(hands=50, strategies="expert", out=tmp_path / "expert", **asked)
    assert_same_rows(simlib.simulate(hands=120, out=tmp_path / "expert", **asked), named)
    assert not named.hands.equals(unbroken.hands)


@pytest.mark.slow
def test_search_beats_its_policy_where_players_keep_improving_their_hands(outside):
    found = simlib.compare("thirty_one", "search:rollouts=200", "greedy", hands=150, seed=1)
    assert found.verdict == "first"


def test_search_reads_the_play_where_its_game_says_so(outside, tmp_path):
    def reading(game, label):
        return read_strategy(rulebook.find(game), label).reading

    assert reading("cribbage", "search") == reading("thirty_one", "search:rollouts=9") == "anybody"
    assert reading("cribbage", "search:rollouts=40") == reading("avinas", "search") == ""
    names = "search:rollouts=30:opponents=anybody", "search:rollouts=30:opponents=unread"
    reads, blind, plain = (
        simlib.simulate("cribbage", hands=8, strategies=name, seed=1, out=tmp_path / str(number))
        for number, name in enumerate([*names, "search:rollouts=30"])
    )
    assert blind.hands["score"].equals(plain.hands["score"])
    assert not blind.hands["score"].equals(reads.hands["score"])
    assert simlib.replay(tmp_path / "0", 3).transcript == reads.replay(3).transcript


@pytest.mark.slow
def test_a_bid_that_may_be_false_makes_no_card_certain():
    record = {
        "game": "avinas",
        "seat": 1,
        "hand": "7c 8c 9s 10s 7d 8d Ks As",
        "hands": ["? ? ? 9h ? ? ? Kh", "", "? ? ? 10c ? ? ? 10d", ""],
        "moves": ["bid 8"],
    }
    setup = Setup.of(rulebook.find("avinas"))
    known = InformationSet.read(setup, TomlDocument(record))
    worlds = Adviser(known, None, 0.1, 0, Pool(1)).worlds(0.6, 400)
    locations = card_locations(known, worlds, 0)
    assert sum(one.at_random == 1 for one in locations) == 6  # the other hearts, if it is true
    assert not any(one.is_certain for one in locations)
