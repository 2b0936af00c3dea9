"""Vodkapolis against slow, obvious versions."""

import random
from collections import Counter
from itertools import combinations, product
from math import comb

import pytest
from scipy.stats import binomtest, chisquare

import simlib
from simlib import rulebook
from simlib.commands import conform
from simlib.core import wide
from simlib.core.facts import Outcome
from simlib.core.game import Deal
from simlib.core.packs import TRIPLE_TOPPER
from simlib.core.setup import Setup
from simlib.engine.minds import RANDOM, mind_for
from simlib.engine.stepper import Stepper
from simlib.inputs.errors import InputError
from simlib.rulebook.vodkapolis import odds
from tests.rulebook.vodkapolis import oracle as oracle

GAME = rulebook.find("vodkapolis")

NAMES, read = TRIPLE_TOPPER.names, TRIPLE_TOPPER.read
VARIANTS = ["wild", "squares", "hard"]


def setup_of(players=None, **settings):
    return Setup.of(GAME, settings, players)


def score(cards, penalty=False, **settings):
    return GAME.score(setup_of(**settings).rules, cards, penalty=penalty)


def stacked(cards, players=2, **settings):
    table = Stepper(setup_of(players, **settings))
    table.deal(read(cards))
    return table


def offered(table):
    return {table.name(move): move for move in table.legal()}


def make(table, moves):
    for name in moves.split(", "):
        table.play(offered(table)[name])


@pytest.mark.parametrize("variant", VARIANTS)
@pytest.mark.parametrize("wilds_score", ["printed", "represented"])
def test_scores_match_the_oracle(variant, wilds_score):
    setup, rng, kinds = setup_of(variant=variant, wilds_score=wilds_score), random.Random(1), set()
    rules, pack = setup.settings, [NAMES[card] for card in setup.pack.cards]
    for _ in range(1000):
        cards = [rng.choice(pack)]
        for _ in range(rng.randint(1, 5)):
            least = rng.choice([0, 2, 2, 2, 2, 3, 3])
            rest = [card for card in rng.sample(pack, 60) if card not in cards]
            near = (card for card in rest if oracle.matches([*cards, card], rules) >= least)
            cards.append(next(near, rest[0]))
        valuation = GAME.score(setup.rules, cards)
        kind = "triple" if oracle.matches(cards, rules) == 3 else "meld"
        assert valuation.category == (kind if oracle.is_meld(cards, rules) else "not-a-meld")
        assert valuation.total == oracle.total_reward(cards, rules)
        kinds.add(valuation.category)
    assert len(kinds) == (3 if variant == "wild" else 2)
    for size in range(1, len(pack) + 1):
        hand = rng.sample(pack, size)
        assert GAME.score(setup.rules, hand, penalty=True).total == oracle.penalty(hand, rules)


def test_the_worked_example():
    assert (score("3bh ?bh 3kh").category, score("3bh ?bh 3kh").total) == ("triple", 55)
    assert (score("3bh ?bh 3kh 3bs").category, score("3bh ?bh 3kh 3bs").total) == ("meld", 70)
    assert score("3bh ?bh 3kh", wilds_score="represented").total == 60
    assert score("?rb", penalty=True).total == 15
    assert {score(f"?rh ?rc ?rt {number}rs").category for number in "1234"} == {"meld"}


@pytest.mark.parametrize(
    ("cards", "keywords", "message"),
    [
        ("3bh 3bx 3bs", {}, "'3bx' is not a card"),
        ("3bh 3bh 3bs", {}, "'3bh' is repeated"),
        ("3bh 3bs ?bc", {"variant": "squares"}, "bc' is not in this game's pack"),
        ("", {}, "no cards"),
        (None, {"penalty": True}, "no cards"),
        ("3bh", {"penalty": "maybe"}, "true or false, not 'maybe'"),
        ("3bh", {"players": 6, "variant": "squares", "hand_size": 11}, "at most 10"),
    ],
)
def test_bad_input(cards, keywords, message):
    with pytest.raises(InputError, match=message):
        score(cards, **keywords)


class Follower:
    """Follows a hand with the oracle, checking each set of legal moves and keeping the facts."""

    def __init__(self, table):
        self.table, self.rules = table, table.setup.settings
        cards, size = [NAMES[card] for card in table.drawn], self.rules["hand_size"]
        self.hands = [set(cards[at : at + size]) for at in range(0, len(cards) - 1, size)]
        self.chain, self.melds, self.owners = cards[-1:], [], []
        self.stock = len(table.setup.pack.cards) - len(cards)
        self.facts = [Counter() for _ in self.hands]
        for hand, facts in zip(self.hands, self.facts, strict=True):
            wild = sum(any(map(str.__eq__, card, oracle.WILD)) for card in hand)
            facts["wilds_dealt"] = wild if self.rules["variant"] == "wild" else 0

    def choice(self, names):
        assert set(offered(self.table)) == set(names)
        move = self.table.choose()
        word = self.table.name(move).split()[-1]
        self.table.play(move)
        return word

    def ways(self, hand, taken):
        cards = taken or hand
        adds = any(oracle.places_for(card, hand, self.melds, self.rules) for card in cards)
        return ["meld"] * bool(oracle.melds_with(taken, hand, self.rules)) + ["add"] * adds

    def meld(self, seat, cards):
        hand, facts = self.hands[seat], self.facts[seat]
        while len(cards) < 3:
            ways = oracle.melds_with(cards, hand, self.rules)
            cards = [*cards, self.choice(f"lay {card}" for more in ways for card in more)]
        hand -= set(cards)
        self.melds.append(cards)
        self.owners.append(seat)
        facts.update(melds=1, reward=oracle.total_reward(cards, self.rules))
        facts["triples"] += oracle.matches(cards, self.rules) == 3

    def add(self, seat, taken):
        hand, facts = self.hands[seat], self.facts[seat]
        places = {card: oracle.places_for(card, hand, self.melds, self.rules) for card in hand}
        card = taken[0] if taken else self.choice(f"add {card}" for card in hand if places[card])
        place = int(self.choice(f"to meld {at + 1}" for at in places[card])) - 1
        meld = self.melds[place]
        hand.remove(card)
        meld.append(card)
        facts.update(added=1, reward=oracle.reward(card, meld, self.rules))
        facts["added_to_others"] += self.owners[place] != seat
        facts["triples_broken"] += oracle.matches(meld[:-1], self.rules) > oracle.matches(
            meld, self.rules
        )

    def turn(self, seat):
        hand, facts, chain = self.hands[seat], self.facts[seat], self.chain
        assert self.table.turn == seat
        usable = [card for at, card in enumerate(chain) if self.ways({*hand, *chain[at:]}, [card])]
        word = self.choice(["draw", *(f"take {card}" for card in usable)])
        if word == "draw":
            hand.add(NAMES[self.table.drawn[-1]])
            self.stock -= 1
        else:
            self.chain, taken = chain[: chain.index(word)], chain[chain.index(word) :]
            hand.update(taken)
            facts.update(chain_takes=1, chain_cards=len(taken))
            facts["deepest_take"] = max(facts["deepest_take"], len(taken))
            getattr(self, self.choice(self.ways(hand, [word])))(seat, [word])
        while True:
            word = self.choice([*self.ways(hand, []), *(f"discard {card}" for card in hand)])
            if word in hand:
                break
            getattr(self, word)(seat, [])
        hand.remove(word)
        self.chain.append(word)
        facts["turns"] += 1

    def follow(self):
        turns = 0
        while all(self.hands) and self.stock and turns < self.rules["max_turns"]:
            self.turn(turns % len(self.hands))
            turns += 1
        assert self.table.over
        penalties, out = [oracle.penalty(h, self.rules) for h in self.hands], not all(self.hands)
        for hand, facts, row in zip(self.hands, self.facts, self.table.facts(), strict=True):
            cost = oracle.penalty(hand, self.rules)
            banks = self.rules["length"] == "quick" or (not hand if out else cost == min(penalties))
            net = facts["reward"] - cost
            facts.update(penalty=cost, score=net if banks else min(net, 0), final_size=len(hand))
            facts.update(went_out=not hand, stock_ran_out=not out and not self.stock)
            assert (row["outcome"] == Outcome.CAPPED) == (not out and self.stock > 0)
            names = [name for name in row.dtype.names if name != "outcome"]
            assert {name: row[name] for name in names} == {name: facts[name] for name in names}
        return self.facts


def test_play_and_facts_match_the_oracle():
    reached = set()
    for seed, setup in enumerate(conform.setups(GAME) * 2):
        minds = [mind_for(GAME, one) for one in (RANDOM, *GAME.strategies.values())][seed % 3 :]
        table = Stepper(setup, (minds * setup.players)[: setup.players], seed)
        table.deal()
        reached |= {name for facts in Follower(table).follow() for name in facts if facts[name]}
    assert reached == set(GAME.layout.facts.fields()) - {"outcome"}


def test_a_meld_of_four_takes_one_more_card():
    table = stacked(
        "1rc 1rh 1rt 1rs ?rc 1rb 2yc 3gh 4bt  2gc 2gh 3yt 3ys 4yh 4gs 2bt 3bc 4yc 2ys 3gt"
    )
    make(table, "draw, meld, lay 1rc, lay 1rh, lay 1rt, add, add 1rs, to meld 1, add")
    assert set(offered(table)) == {"add ?rc", "add 1rb"}
    make(table, "add 1rb, to meld 1")
    assert "add" not in offered(table)
    assert score("1rc 1rh 1rt 1rs 1rb ?rc").category == "not-a-meld"


def test_the_chain_is_offered_only_with_a_card_left_to_discard():
    table = stacked("1rc 1rh 1rt 2yc 2yh  2yt 3gs 4bs 3bh 4gc  4rh 3gt 4bt 3rs 1gh", hand_size=5)
    make(table, "draw, meld, lay 1rc, lay 1rh, lay 1rt, discard 3gt, draw, discard 2yt")
    assert set(offered(table)) == {"draw"}
    make(table, "draw, discard 3rs, draw, discard 1gh")
    assert set(offered(table)) == {"draw", "take 2yt"}
    make(table, "take 2yt")
    assert set(offered(table)) == {"meld"}
    make(table, "meld, lay 2yh, lay 2yc")
    assert set(offered(table)) == {"discard 3rs", "discard 1gh"}


@pytest.mark.parametrize(
    ("totals", "over"),
    [((505, 520, 0), True), ((520, 520, 505), False), ((499, 0, 0), False), ((500, 9, 9), True)],
)
def test_the_match_needs_one_leader_at_the_target(totals, over):
    table = stacked("1rc 1rh 1rt", players=3, hand_size=3)
    make(table, "draw, meld, lay 1rc, lay 1rh, lay 1rt")
    table.play(*table.legal())
    public = table.state.public
    public.standing["total"][:3] = totals - public.score[:3]
    table.finished = GAME.play.settle(table.state)
    assert table.finished == over
    if over:
        rows = table.match_facts()
        assert rows["score"].tolist() == list(totals)
        assert (rows["outcome"] == Outcome.WIN).tolist() == [t == max(totals) for t in totals]


def check_uniform(table, seat, hands):
    """The other seat's imagined hands are just these, equally often."""
    found = Counter()
    for key in range(30 * len(hands)):
        state = conform.imagined_state(table.setup, table.state, seat, key)
        found[frozenset(wide.members(state.private[1 - seat].hand))] += 1
    assert set(found) == hands
    assert chisquare(list(found.values())).pvalue > 0.001


def test_imagined_hands_are_uniform_and_keep_what_was_seen():
    table = stacked("1rc 1rh 4gs  2yc 3gh 4bt  1rt", hand_size=3, variant="squares")
    make(table, "draw, discard 4gs")
    while table.state.public.stock_size > 6 or table.turn:
        make(table, "draw")
        make(table, f"discard {NAMES[table.drawn[-1]]}")
    hand = set(wide.members(table.state.private[1].hand))
    unseen = hand | set(wide.members(table.state.hidden.stock))
    check_uniform(table, 0, set(map(frozenset, combinations(unseen, 3))))

    blind = set(wide.members(table.state.private[0].hand))
    unseen, chain = unseen - hand | blind, table.state.public.chain.tolist()
    known = set(chain[: table.state.public.chain_size])
    make(table, "take 1rt, meld, lay 1rc, lay 1rh, discard 4gs")
    known -= set(read("1rt 4gs"))
    check_uniform(table, 1, {frozenset({*known, card}) for card in unseen - set(read("1rc 1rh"))})


def test_a_seat_halfway_through_a_meld_is_imagined_able_to_finish():
    table = stacked("1rc 1rh 1rt  2yc 3gh 4bt  4gs 3bs", hand_size=3, variant="hard")
    make(table, "draw, meld, lay 1rc, lay 1rh")
    for key in range(50):
        state = conform.imagined_state(table.setup, table.state, 1, key)
        assert set(wide.members(state.private[0].hand)) & set(read("1rt 1rs 1rb"))


def meld_free_by_brute_force(setup, deal):
    live = [card for card in setup.pack.cards if card not in deal.dead]
    melds = oracle.melds_in([NAMES[card] for card in live], setup.settings)
    rest = [NAMES[card] for card in live if card not in deal.holding]
    held = {NAMES[card] for card in deal.holding}
    hands = [held | set(more) for more in combinations(rest, deal.size - len(held))]
    return sum(not any(meld <= hand for meld in melds) for hand in hands), len(hands)


@pytest.mark.parametrize("variant", VARIANTS)
def test_exact_odds_match_brute_force_on_a_small_pack(variant):
    setup, rng = setup_of(variant=variant), random.Random(2)
    near = [card for card in setup.pack.cards if variant == "wild" or NAMES[card][0] in "14"]
    for size, held in product(range(1, 10), range(5)):
        live = rng.sample(near, 13)
        deal = Deal(max(size, held), live[:held], sorted({*setup.pack.cards} - {*live}), False)
        meld_free, cases = meld_free_by_brute_force(setup, deal)
        assert GAME.odds.count(setup.rules, deal) == [cases - meld_free, meld_free]


@pytest.mark.parametrize("variant", VARIANTS)
def test_counting_by_symmetry_matches_plain_search(variant):
    setup, rng = setup_of(variant=variant), random.Random(3)
    for size, held, dead in [(6, 0, 0), (6, 0, 4), (7, 1, 7), (8, 2, 2), (9, 4, 3), (3, 0, 5)]:
        holding = read("1rc 2rc 2gh 4bh")[:held]
        others = [card for card in setup.pack.cards if card not in holding]
        deal = Deal(size, holding, rng.sample(others, dead), False)
        assert (
            odds._count_by_symmetry(setup.rules, deal)
            == odds._count_by_search(setup.rules, deal)
            > 0
        )


@pytest.mark.parametrize("variant", VARIANTS)
@pytest.mark.parametrize(("holding", "dead"), [("", ""), ("1rc 2rc", "3rc 4bs")])
def test_exact_odds_match_the_sampler(variant, holding, dead):
    setup, deal = setup_of(variant=variant), Deal(9, read(holding), read(dead), False)
    exact = GAME.odds.count(setup.rules, deal)
    assert sum(exact) == comb(len(setup.pack.cards) - 2 * len(deal.dead), 9 - len(deal.holding))
    shared = {"rules": {"variant": variant}, "seed": 1, "workers": 1}
    sampled = simlib.odds("vodkapolis", holding=holding, dead=dead, hands=4_000_000, **shared)
    hits = int(sampled.table["count"][0])
    assert binomtest(hits, 4_000_000, exact[0] / sum(exact)).pvalue > 0.001


def test_a_count_that_would_take_too_long_is_left_to_the_sampler():
    assert GAME.odds.count(setup_of().rules, Deal(14, [], [], False)) is None


@pytest.mark.parametrize("variant", VARIANTS)
def test_greedy_beats_random_and_is_never_capped(variant):
    shared = {"hands": 2000, "rules": {"variant": variant}, "seed": 1, "workers": 1}
    assert simlib.compare("vodkapolis", "greedy", "random", **shared).verdict == "first"
    for players in GAME.players:
        run = simlib.simulate("vodkapolis", strategies="greedy", players=players, **shared)
        assert not (run.hands["outcome"] == "capped").any()
