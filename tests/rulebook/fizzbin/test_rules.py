import random
from collections import Counter
from itertools import combinations, permutations

import pytest
from scipy import stats

import simlib
from simlib import rulebook
from simlib.commands import conform
from simlib.core import bits
from simlib.core.facts import Outcome
from simlib.core.game import Deal
from simlib.core.packs import STANDARD
from simlib.core.setup import Setup, read_rules
from simlib.engine.stepper import Stepper
from simlib.history.transcript import Transcript
from simlib.inputs.errors import InputError
from simlib.rulebook.fizzbin.scoring import strength
from simlib.rulebook.fizzbin.state import Class
from tests.rulebook.fizzbin import oracle as oracle

GAME = rulebook.find("fizzbin")

DAY = read_rules(GAME)
TWO_HANDS = "3c 5c 6c 8c 9c 10c Jc  3d 5d 6d 8d 9d 10d Jd"
either_time = pytest.mark.parametrize("night", [False, True])


def played(**options):
    return simlib.simulate("fizzbin", seed=1, workers=1, **options)


def names(cards):
    return [STANDARD.names[card] for card in cards]


def hand_of(table, seat):
    return names(bits.members(table.state.private[seat].hand))


def moves_of(table):
    return {table.name(move): move for move in table.legal()}


def stacked(cards, players=2, **settings):
    table = Stepper(Setup.of(GAME, settings, players))
    table.deal(STANDARD.read(cards))
    return table


def make(table, *moves):
    transcript = Transcript()
    for move in moves:
        transcript.play(table, moves_of(table)[move])
    return "\n".join(transcript.lines)


def shuffled_pack(rng):
    """Half are kept to two of a rank, since big hands would otherwise all be Shralks."""
    most = rng.choice([2, 4])
    pack = [4 * rank + suit for rank in range(13) for suit in rng.sample(range(4), most)]
    return names(rng.sample(pack, len(pack)))


@pytest.mark.slow
@either_time
def test_classes_match_the_oracle_at_every_size(night):
    rules, rng, met = read_rules(GAME, {"night": night}), random.Random(1), set()
    for size in range(31):
        for _ in range(200):
            hand = shuffled_pack(rng)[:size]
            met.add(found := GAME.score(rules, hand).category)
            assert found == oracle.judge(hand, night)[0], hand
    assert met == set(oracle.CLASSES)


@either_time
def test_strength_orders_hands_as_the_oracle_does(night):
    rules, rng = read_rules(GAME, {"night": night}), random.Random(2)
    hands = [shuffled_pack(rng)[: rng.randrange(31)] for _ in range(3000)]
    kinds = {
        (oracle.CLASSES.index(name), tuple(pairs), strength(mask, rules))
        for hand in hands
        for name, pairs in [oracle.judge(hand, night)]
        for mask in [bits.mask_of(STANDARD.read(hand))]
    }
    strengths = [strength for _, _, strength in sorted(kinds)]
    assert len(kinds) == 12
    assert strengths == sorted(set(strengths), reverse=True)


@pytest.mark.parametrize(
    ("hands", "points"),
    [
        (["Ks 2h 7c 7d", "Jc Js 4d", "9c 9d 9h"], [2, 0, -2]),
        (["Ks 2h 7c 7d 9d Jd As", "Jc Js 4d", "8c 8d 8h"], [2, 0, -2]),
        (["7c 7d Ac Ad", "7h 7s"], [0, 0]),
        (["Kc 2c 7c 7d Ac Ad Jc Jd", "Kd 2d 7h 7s Ah As"], [0, 0]),
        (["Kc 2c 7c 7d Jc Jd", "Kd 2d 7h 7s Ah As"], [-1, 1]),
        (["3d 5h 6d 8h 9d 10h Jc Jd", "7c 7d", "Kc 2c Jh Js"], [0, -2, 2]),
        (["", "Kc 2c 7c 7d Ac Ad 9c 9d 9h"], [1, -1]),
        (["Ks 2h 7c 7d Ah As"], [0]),
    ],
)
def test_showdowns(hands, points):
    valuation = GAME.score(DAY, hands[0], against=hands[1:])
    assert [item.points for item in valuation.items] == points
    assert valuation.total == points[0]


def test_a_valuation_names_the_pairs_that_count():
    assert GAME.score(DAY, "Ks 2h Jc Jd 7c 7d Ah As").items[0].item == "royal (sevens and aces)"


@pytest.mark.parametrize(
    ("cards", "against", "message"),
    [
        (None, None, "give the hand"),
        ("7s 7s", None, "7s"),
        ("1h", None, "1h"),
        ("7s 2c", ["3c 7s"], "7s"),
        ("As", [f"{rank}c" for rank in range(2, 9)], "at most 6 hands, not 7"),
    ],
)
def test_bad_input_to_score(cards, against, message):
    with pytest.raises(InputError, match=message):
        GAME.score(DAY, cards, against=against)


@either_time
def test_royals_in_six_cards(night):
    counts = GAME.odds.count(read_rules(GAME, {"night": night}), Deal(6, [], [], False))
    assert (counts[Class.ROYAL], counts[Class.THREE_QUARTERS]) == (1728, 2**6)
    assert sum(counts) == 20_358_520


@either_time
@pytest.mark.parametrize(
    ("size", "holding"), [(6, "7c"), (9, "3d 5h 6d 8h"), (8, "3c 5c 6s 8c"), (5, "7c 7d 7h")]
)
def test_exact_odds_match_brute_force(night, size, holding):
    held = STANDARD.read(holding)
    live = STANDARD.read("Kc Kd 2c Qc 4c 7c 7d 7h Ac Ad Jc Jd 9d 9s 10h 10c 3h")
    live = [card for card in live if card not in held]
    deal = Deal(size, held, [card for card in range(52) if card not in live + held], False)
    hands = combinations(live, size - len(held))
    found = Counter(oracle.judge(names([*held, *rest]), night)[0] for rest in hands)
    counts = GAME.odds.count(read_rules(GAME, {"night": night}), deal)
    assert counts == [found[name] for name in GAME.odds.outcomes]


@pytest.mark.parametrize(
    "deal", [{}, {"size": 12, "holding": "Ks 3d", "dead": "7c"}, {"rules": {"night": True}}]
)
def test_the_sampler_agrees_with_the_count(deal):
    exact, hands = simlib.odds("fizzbin", **deal).table["count"], 10**7
    sampled = simlib.odds("fizzbin", hands=hands, seed=1, workers=1, **deal).table["count"]
    assert stats.chisquare(sampled, exact / exact.sum() * hands).pvalue > 0.001


@pytest.mark.parametrize(
    ("settings", "sizes", "up"),
    [
        ({}, [7, 6, 6, 7], [1, 20]),
        ({"tuesday": True}, [7, 6, 6, 7], []),
        ({"deal": "kirk"}, [6, 6, 7, 6], [1, 7, 13, 20]),
        ({"deal": "kirk", "tuesday": True}, [6, 6, 7, 6], []),
    ],
)
def test_the_deal(settings, sizes, up):
    public = stacked(names(range(52)), 4, **settings).state.public
    assert public.hand_size[:4].tolist() == sizes
    assert bits.members(public.known.sum()) == up
    assert bits.members(public.face_up[0]) == up + list(range(sum(sizes), sum(sizes) + 4))


def test_a_lucky_card_draws_again_and_a_taken_card_stays():
    table = stacked(f"{TWO_HANDS} Ks 7s 2h As")
    make(table, "take pile 1")
    assert set(moves_of(table)) == {"draw", "take pile 2"}
    make(table, "draw", "take pile 2")
    assert {"discard 2h", "discard 3c"} <= set(moves_of(table))
    assert not {"discard Ks", "discard 7s"} & set(moves_of(table))
    make(table, "discard 3c", "put on pile 2")
    assert (table.turn, len(hand_of(table, 0))) == (1, 9)


@pytest.mark.parametrize(("night", "card"), [(False, "Qs"), (True, "Ks")])
def test_unlucky_cards_shrink_a_hand_until_there_is_no_discard(night, card):
    table = stacked(f"{TWO_HANDS} {card} 7s", night=night)
    for _ in range(14):
        make(table, "take pile 1", "put on pile 1")
        make(table, next(iter(moves_of(table))), "put on pile 2")
    assert hand_of(table, 0) == hand_of(table, 1) == []
    assert "no card that may be discarded" in make(table, "take pile 1", "put on pile 1")
    assert "no card that may be discarded" in make(table, "take pile 2")
    assert (table.turn, hand_of(table, 1)) == (0, ["Jd"])


def test_the_dealer_is_second_and_the_empty_stack_ends_the_hand():
    pack = [card for card in range(52) if card != 8] + [8]
    table = stacked(names(pack), 7)
    assert "3c, the Kronk" in make(table, "draw", "discard 3c", "put on pile 1")
    assert table.turn == 6
    make(table, "end the hand")
    facts = table.facts()
    assert facts["drew_kronk"].tolist() == [1, 0, 0, 0, 0, 0, 0]
    assert facts["ended_hand"].tolist() == [0, 0, 0, 0, 0, 0, 1]
    assert facts["turns"].tolist() == [1, 0, 0, 0, 0, 0, 1]


def test_a_hand_in_which_nobody_draws_is_capped_and_still_scored():
    table = stacked(f"{TWO_HANDS} As 7s")
    for _ in range(250):
        make(table, "take pile 1", f"discard {'Jc' if 'Jc' in hand_of(table, 0) else 'As'}")
        make(table, "put on pile 1")
        make(table, "take pile 2", f"discard {'Jd' if 'Jd' in hand_of(table, 1) else '7s'}")
        make(table, "put on pile 2")
    assert table.facts()["outcome"].tolist() == [Outcome.CAPPED] * 2
    assert table.facts()["score"].tolist() == [-1, 1]


@either_time
def test_scores_and_facts_follow_the_play(night):
    for seed in range(18):
        table = conform.table_for(Setup.of(GAME, {"night": night}, 2 + seed % 6), seed)
        table.deal()
        seats, turns = range(table.setup.players), Counter()
        dealt = [hand_of(table, seat) for seat in seats]
        while not table.over:
            seat = table.turn
            table.play(table.choose())
            turns[seat] += table.turn != seat
        final, facts = [hand_of(table, seat) for seat in seats], table.facts()
        assert facts["score"].tolist() == oracle.showdown(final, night)
        assert facts["turns"].tolist() == [turns[seat] for seat in seats]
        assert facts["final_size"].tolist() == [len(hand) for hand in final]
        for fact, hands in (("dealt_class", dealt), ("final_class", final)):
            found = [oracle.CLASSES[place] for place in facts[fact]]
            assert found == [oracle.judge(hand, night)[0] for hand in hands]


def test_a_match_adds_up_its_hands():
    run = played(matches=50, rules={"match_hands": 5}, strategies="greedy")
    assert (run.matches["hands"] == 5).all()
    totals = run.hands.groupby(["match", "player"])["score"].sum()
    assert totals.tolist() == run.matches["score"].tolist()


def test_imagined_hands_match_enumeration():
    table = stacked(f"{TWO_HANDS} As 7s Ks 7h")
    make(table, "draw", "draw", "discard 3c", "put on pile 1")
    public = table.state.public
    assert (public.blind_lucky[0], public.blind_plain[0]) == (1, 0)
    # Shrink the unknown to six cards: seat 0 holds one lucky, one plain and one of any kind.
    unseen = STANDARD.read("Ks 2c 7h 9s Jh Qc")
    rest = set(range(52)) - GAME.narration.seen(public, table.state.private[1]) - set(unseen)
    public.known[0] |= bits.mask_of(rest)
    public.hand_size[0] = public.known[0].bit_count() + 3
    public.blind_plain[0], public.stack_size = 1, 3
    ways = Counter(
        bits.mask_of(cards)
        for cards in permutations(unseen, 3)
        if cards[0] in unseen[:2] and cards[1] in unseen[2:5]
    )
    deals = (conform.imagined_state(table.setup, table.state, 1, key) for key in range(4800))
    found = Counter(int(deal.private[0].hand & ~public.known[0]) for deal in deals)
    assert set(found) == set(ways)
    expected = [4800 * ways[hand] / ways.total() for hand in found]
    assert stats.chisquare(list(found.values()), expected).pvalue > 0.001


def test_what_the_table_infers_is_true():
    lucky = bits.mask_of(card for card in range(52) if STANDARD.names[card][0] in "K2")
    plain = bits.mask_of(card for card in range(52) if STANDARD.names[card][0] not in "K2Q4")
    for seed in range(9):
        table = conform.table_for(Setup.of(GAME, {}, 2), seed)
        table.deal()
        public = table.state.public
        while not table.over:
            seat = table.turn
            table.play(table.choose())
            unseen = table.state.private[seat].hand ^ public.known[seat]
            assert public.blind_lucky[seat] <= (unseen & lucky).bit_count()
            assert public.blind_plain[seat] <= (unseen & plain).bit_count()


@pytest.mark.parametrize("players", GAME.players)
def test_greedy_beats_random_and_ends_its_hands(players):
    for seat in (0, players - 1):
        seated = ["greedy" if other == seat else "random" for other in range(players)]
        rows = played(hands=2000, players=players, strategies=seated).hands
        scores = rows["score"][rows["seat"] == seat]
        assert scores.mean() > 5 * stats.sem(scores)
    outcomes = played(hands=5000, players=players, strategies="greedy").hands["outcome"]
    assert (outcomes == "capped").mean() < 0.001


def test_the_kronk_bonus_is_paid_on_top_of_the_showdown():
    plain, paid = (
        played(hands=50, players=3, strategies="greedy", rules={"kronk_bonus": bonus}).hands
        for bonus in (0, 2)
    )
    drawers = plain["drew_kronk"].to_numpy().reshape(-1, 3).argmax(axis=1)
    expected = [points for drawer in drawers for points in oracle.kronk_payments(3, drawer, 2)]
    assert (paid["score"] - plain["score"]).tolist() == expected
    assert len(set(drawers)) == 3
