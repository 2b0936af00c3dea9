import random
from collections import Counter
from itertools import combinations, product

import numpy as np
import pytest
from scipy.stats import chisquare

import simlib
from simlib import rulebook
from simlib.commands import conform
from simlib.core import bits
from simlib.core.facts import Outcome
from simlib.core.game import Deal
from simlib.core.packs import STANDARD
from simlib.core.setup import Setup, read_rules
from simlib.engine.stepper import Stepper
from simlib.inputs.errors import InputError
from simlib.rulebook.scribblage import scoring
from simlib.rulebook.scribblage.greedy import best_keep, points_for
from simlib.rulebook.scribblage.state import Phase
from simlib.strategies.spec import read_strategy
from tests.rulebook.scribblage import oracle as oracle

CRIBBAGE = rulebook.find("cribbage")
GAME = rulebook.find("scribblage")

SCORING_OPTIONS = [
    {"courts": courts, "lone_seven": lone, "highest_sum": highest}
    for courts, lone, highest in product(["rank", "ten"], [True, False], [0, 42, 6])
]


def score(cards, rules=None, **keywords):
    return GAME.score(read_rules(GAME, rules), cards, **keywords)


def table_after(cards, moves, rules=None, players=2, totals=None):
    """A stacked deal, after the named moves."""
    table = Stepper(Setup.of(GAME, rules, players), in_match=totals is not None)
    table.opening.standing["total"][:players] = totals or 0
    table.deal(STANDARD.read(cards, repeats=True))
    for name in moves.split(", "):
        table.play({table.name(move): move for move in table.legal()}[name])
    return table


def mind(strategy):
    return read_strategy(GAME, strategy).mind(GAME)


def choices(table):
    return table.turn, [table.name(move) for move in table.legal()]


@pytest.mark.parametrize("rules", SCORING_OPTIONS, ids=str)
def test_the_show_agrees_with_the_oracle(rules):
    rng = random.Random(str(rules))
    for ups in range(1, 11):
        for _ in range(40 if ups < 4 else 6 if ups < 8 else 1):
            pack = rng.choice([range(52), range(20), [c for c in range(52) if c // 4 % 2 == 0]])
            cards, crib = rng.sample(pack, 3 + ups), rng.random() < 0.5
            hand, up = cards[:3], cards[3:]
            valuation = score(STANDARD.write(hand), rules, up=STANDARD.write(up), crib=crib)
            assert valuation.total == oracle.show(hand, up, crib, rules)
            assert sum(item.points for item in valuation.items) == valuation.total


@pytest.mark.parametrize("courts", ["rank", "ten"])
def test_the_play_agrees_with_the_oracle(courts):
    rng, rules = random.Random(courts), {"courts": courts}
    for _ in range(400):
        cards = oracle.random_count(rng, rules)
        for end in range(1, len(cards) + 1):
            valuation = score(STANDARD.write(cards[:end]), rules, play=True)
            assert valuation.total == oracle.pegged(cards[:end], rules)
            assert sum(item.points for item in valuation.items) == valuation.total


def test_every_sum_that_thirteen_cards_can_make():
    rules = read_rules(GAME)
    for total in range(13 * 13 + 1):
        assert scoring.sum_points(total, rules) == oracle.sum_points(total, {})


@pytest.mark.parametrize(
    ("cards", "keywords", "total"),
    [
        ("9c 7d 5h", {"play": True}, 6),
        ("10s 9c 7d 5h", {"play": True}, 5),
        ("6d 5s 6c 5c", {"play": True}, 0),
        ("7c 7d 7h", {"play": True}, 9),
        ("2h 5h 9s", {"up": "Jh"}, 3),
        ("7c 7d Jh", {"up": "7h 4s"}, 19),
        ("2h 4h Qh", {"up": "4s"}, 7),
        ("2h 4h Qh", {"up": "4s", "crib": True}, 4),
        ("7c 7d 7h", {"up": "7s"}, 44),
    ],
)
def test_known_scores(cards, keywords, total):
    assert score(cards, **keywords).total == total


def test_an_odd_and_an_even_run_both_score():
    items = score("Ac 2c 3d", up="4d 5h 6s 6h").items
    assert [item for item in items if "run" in item.item] == [
        ("run of 3", "Ac 3d 5h", 3),
        ("2 runs of 3", "2c 4d 6h 6s", 6),
    ]


@pytest.mark.parametrize(
    ("cards", "keywords", "message"),
    [
        ("7c 7d", {"up": "4s"}, "has 3 cards, but '7c 7d' has 2"),
        (None, {"up": "4s"}, "has 3 cards"),
        ("7c 7d Jh", {}, "1 to 10 up cards, but none"),
        ("7c 7d Jh", {"up": "As 2s 3s 4s 5s 6s 7s 8s 9s 10s Js"}, "has 11"),
        ("7c 7d Jh", {"up": "7c"}, "'7c' is repeated"),
        ("7c 7d 1h", {"up": "4s"}, "'1h' is not a card"),
        ("7c 7d Jh", {"up": "4s", "crib": "no"}, "crib must be true or false"),
        ("Kc Kd 6h", {"play": True}, "'6h' takes the count to 32"),
        (None, {"play": True}, "play needs the cards"),
        ("7c", {"play": True, "up": "4s"}, "either up or play"),
    ],
)
def test_bad_input_to_score(cards, keywords, message):
    with pytest.raises(InputError, match=message):
        score(cards, **keywords)


def test_partners_need_four_players():
    with pytest.raises(InputError, match="needs 4 players, not 3"):
        Setup.of(GAME, {"partners": True}, 3)


@pytest.mark.parametrize("rules", SCORING_OPTIONS[::5], ids=str)
@pytest.mark.parametrize(("holding", "crib"), [("", False), ("Jh", True), ("7h Jh 9h", False)])
def test_exact_odds_agree_with_brute_force(rules, holding, crib):
    held = STANDARD.read(holding)
    live = [c for c in STANDARD.read("2h 5h 7c 7d 7h 7s 9h 9s Jc Jh Kh Qd") if c not in held]
    dead = [card for card in range(52) if card not in live + held]
    slow = Counter(
        oracle.show([*held, *rest], [up], crib, rules)
        for rest in combinations(live, 3 - len(held))
        for up in set(live) - set(rest)
    )
    counts = GAME.odds.count(read_rules(GAME, rules), Deal(3, held, dead, crib))
    assert Counter(dict(enumerate(counts))) == slow


def test_exact_odds_agree_with_the_sampler():
    rules, deal, hands = read_rules(GAME), Deal(3, [], [], False), 1_000_000
    exact = np.array(GAME.odds.count(rules, deal))
    assert exact.sum() == 22_100 * 49
    expected = hands * exact / exact.sum()
    table = simlib.odds("scribblage", hands=hands, seed=1, workers=1).table
    sampled = np.bincount(table["points"], table["count"], len(exact))
    assert (abs(sampled - expected) <= 5 * expected**0.5).all()


# Seat 0 keeps 4c 9d Kh and the dealer 2s 6s Qd. The pack adds Ac; 4s, 9s and Ks come up in turn.
DEAL = "4c 9d Kh 3c 2s 6s Qd 8c Ac 4s 9s Ks"
DISCARDS = "discard 3c, discard 8c"
CALLS = f"{DISCARDS}, call 4c, call 9d, no call"


@pytest.mark.parametrize(
    ("rules", "moves", "expected"),
    [
        ({}, DISCARDS, (0, ["call 4c", "no call"])),
        ({}, f"{DISCARDS}, call 4c", (0, ["call 9d", "no call"])),
        ({"call": "none"}, DISCARDS, (0, ["play 4c", "play 9d", "play Kh"])),
        ({"max_calls": 1}, f"{DISCARDS}, call 4c", (1, ["demand 4c", "no demand"])),
        ({}, CALLS, (1, ["demand 4c", "demand 9d", "no demand"])),
        ({}, f"{CALLS}, demand 9d", (0, ["play 9d"])),
        ({}, f"{CALLS}, no demand", (0, ["play 4c", "play 9d", "play Kh"])),
        ({}, f"{CALLS}, no demand, play Kh, play Qd", (1, ["demand 4c", "no demand"])),
        ({}, f"{CALLS}, demand 9d, play 9d, play 2s", (1, ["demand 4c", "no demand"])),
        ({"demand": "once"}, f"{CALLS}, demand 9d, play 9d, play 2s", (0, ["play 4c", "play Kh"])),
        (
            {"demand": "once"},
            f"{CALLS}, no demand, play 9d, play 2s",
            (1, ["demand 4c", "no demand"]),
        ),
        ({"demand": "never"}, CALLS, (0, ["play 4c", "play 9d", "play Kh"])),
    ],
)
def test_calls_and_demands(rules, moves, expected):
    assert choices(table_after(DEAL, moves, rules)) == expected


@pytest.mark.parametrize(("call", "moves"), [("any", ["call 4d"]), ("latest", [])])
def test_which_up_card_a_call_must_match(call, moves):
    table = table_after(DEAL.replace("9d", "4d"), f"{DISCARDS}, call 4c", {"call": call})
    assert choices(table) == (0, [*moves, "no call"])


def test_calls_go_clockwise_from_the_dealers_right():
    table = Stepper(Setup.of(GAME, players=4))
    table.deal()
    turns = []
    while table.state.public.phase <= Phase.CALL:
        turns.append(table.turn)
        table.play(table.legal()[-1])
    assert [*turns, table.turn] == [0, 1, 2, 3, 2, 0, 1, 2]


@pytest.mark.parametrize("players", [2, 3, 4])
def test_calls_change_neither_the_scribble_nor_the_first_up_card(players):
    calls = 0
    for seed in range(40):
        dealt = []
        for call in ("any", "none"):
            setup = Setup.of(GAME, {"call": call}, players)
            table = Stepper(setup, [mind("greedy")] * players, seed)
            table.deal()
            while not table.over:
                table.play(table.choose())
            dealt.append((table.state.hidden.scribble, table.drawn))
        (scribble, drawn), (plain_scribble, plain) = dealt
        assert (scribble, drawn[: len(plain)]) == (plain_scribble, plain)
        calls += len(drawn) - len(plain)
    assert calls


@pytest.mark.parametrize(
    ("players", "rules"),
    [
        (2, {}),
        (3, {"courts": "ten"}),
        (3, {"scribble_up": "first"}),
        (4, {}),
        (4, {"partners": True}),
    ],
)
def test_whole_hands_score_as_the_oracle_does(players, rules):
    setup = Setup.of(GAME, rules, players)
    for seed in range(60):
        table, plays = conform.table_for(setup, seed), []
        table.deal()
        while not table.over:
            move = table.choose()
            if table.state.public.phase >= Phase.LEAD:
                plays.append((table.turn, move))
            table.play(move)
        public, scribble = table.state.public, bits.members(table.state.hidden.scribble)
        hands = [bits.members(cards) for cards in public.played[:players]]
        up = table.drawn[-int(public.face_up[0]).bit_count() :]
        own = np.zeros(players, int)
        for seat, points in oracle.scoring_events(plays, hands, scribble, up, rules):
            own[seat] += points
        facts = table.facts()
        parts = ("play_points", "show_points", "scribble_points", "his_scribs")
        assert len(scribble) == 3
        assert sum(facts[part] for part in parts).tolist() == own.tolist()
        assert facts["score"].tolist() == (own + np.roll(own, 2) * public.rules.partners).tolist()


# The dealer pegs 3 for 21, 1 for the go and 1 for the last card; seat 0 pegs nothing.
QUIET = f"{DISCARDS}, no call, play 4c, play 2s, play 9d, play 6s, play Kh, play Qd"


def finish(table):
    assert table.over
    table.finished = bool(GAME.play.settle(table.state))
    return table.match_facts()


def test_a_match_can_end_on_the_cut():
    table = table_after(DEAL.replace("4s", "Js"), DISCARDS, totals=[120, 120])
    rows = finish(table)
    assert rows["points"].tolist() == [120, 121]
    assert rows["outcome"].tolist() == [Outcome.LOSS, Outcome.WIN]


def test_a_match_can_end_in_the_play():
    table = table_after(DEAL, QUIET.partition(", play Kh")[0], totals=[120, 118])
    assert finish(table)["points"].tolist() == [120, 121]


def test_the_non_dealer_shows_first_and_can_count_out():
    table = table_after(DEAL, QUIET, totals=[120, 115])
    assert finish(table)["outcome"].tolist() == [Outcome.WIN, Outcome.LOSS]
    assert table.facts()[1]["show_points"] == table.facts()[1]["scribble_points"] == 0


@pytest.mark.parametrize(("loser", "skunks"), [(91, 0), (90, 1), (61, 1), (60, 2)])
def test_skunks(loser, skunks):
    table = table_after(DEAL.replace("4s", "Js"), DISCARDS, {"skunk_points": 3}, 2, [loser, 120])
    rows = finish(table)
    assert rows["score"].tolist() == [0, 1 + 3 * skunks]
    assert (rows[1]["skunk"], rows[1]["double_skunk"]) == (skunks >= 1, skunks == 2)


def test_a_corner_goes_to_whoever_is_there_first():
    rows = finish(table_after(DEAL, QUIET, {"corner_points": 2}, totals=[59, 57]))
    assert min(rows["points"]) >= 60
    assert rows["first_to_60"].tolist() == [0, 1]
    assert rows["score"].tolist() == [0, 2]


@pytest.mark.parametrize(("rules", "corners"), [({}, 3), ({"target": 61}, 2), ({"partners": 1}, 6)])
def test_every_match_has_one_winning_side_and_every_corner_an_owner(rules, corners):
    setup = Setup.of(GAME, rules, 4)
    run = simlib.simulate(
        "scribblage", matches=500, strategies="greedy,random", players=4, rules=rules, seed=1
    )
    matches = {
        name: np.reshape(column, (-1, 4))
        for name, column in run.matches[["points", "corners"]].items()
    }
    won = np.reshape(run.matches["outcome"] == "win", (-1, 4))
    assert (won.sum(axis=1) == 4 // setup.sides).all()
    assert (won == (matches["points"] >= setup.rules.target)).all()
    assert (matches["corners"].sum(axis=1) == corners).all()


def test_a_capped_hand_keeps_its_pegging_and_has_no_show():
    facts = table_after(DEAL, QUIET.partition(", play Kh")[0], {"max_turns": 4}).facts()
    assert facts["outcome"].tolist() == [Outcome.CAPPED] * 2
    assert facts["score"].tolist() == [0, 4]


def test_imagined_deals_are_uniform_over_those_that_fit_the_gos():
    cards = "Ac Qc Jd 2h 10c Qd Kd 3h 9c Qh Kh 4h 5h"
    moves = "discard 2h, discard 3h, discard 4h, no call, no call, play Qd, play Qh, play Ac"
    table = table_after(cards, moves, players=3)  # 25, and nobody can go on
    assert choices(table)[0] == 1
    for name in ("play 10c", "play 9c", "play Jd"):  # 30: seats 1 and 2 again hold nothing low
        table.play(STANDARD.read(name.split()[1])[0])
    # Seat 1's cards narrowed further than seat 2's, as a go on a lower count would.
    table.state.public.lacks[1] = (1 << 44) - 1
    unseen = set(range(52)) - GAME.narration.seen(table.state.public, table.state.private[0])
    deals = [
        (1 << one, 1 << two)
        for one, two in product(unseen, repeat=2)
        if one != two and oracle.rank(one) >= 12 and oracle.rank(two) >= 7
    ]
    states = (conform.imagined_state(table.setup, table.state, 0, key) for key in range(4000))
    found = Counter(tuple(state.private["hand"][1:3].tolist()) for state in states)
    assert set(found) == set(deals)
    assert chisquare(list(found.values())).pvalue > 0.001


def test_whoever_is_to_follow_is_imagined_with_a_card_that_fits():
    table = table_after(DEAL, f"{DISCARDS}, no call, play Kh, play Qd")
    for key in range(50):
        hand = conform.imagined_state(table.setup, table.state, 1, key).private[0].hand
        assert min(map(oracle.rank, bits.members(hand))) <= 6


@pytest.mark.parametrize(
    ("players", "rules"), [(2, {}), (2, {"call": "none"}), (3, {}), (4, {"partners": True})]
)
@pytest.mark.parametrize("totals", [(0, 0), (70, 90), (112, 112)])
def test_prospects_are_near_the_share_of_matches_won(players, rules, totals):
    setup = Setup.of(GAME, rules, players)
    standing = [totals[seat % 2] for seat in range(players)]
    assert abs(oracle.prospect_errors(setup, standing)).max() < 0.06


@pytest.mark.parametrize(
    ("moves", "expected"),
    [
        (DISCARDS, "call 4c"),
        (f"{DISCARDS}, no call, play 9d", "play Qd"),  # 21
        (CALLS, "demand 9d"),  # so that the queen can make 21
    ],
)
def test_what_greedy_does(moves, expected):
    table = table_after(DEAL, moves)
    table.minds[:] = mind("greedy")
    assert table.name(table.choose()) == expected


def test_greedy_keeps_its_best_show():
    rng, rules = random.Random(1), read_rules(GAME)
    for _ in range(200):
        hand = rng.sample(range(52), 4)
        kept = bits.members(best_keep(bits.mask_of(hand), rules))
        shows = {keep: oracle.show(keep, [], False, {}) for keep in combinations(sorted(hand), 3)}
        assert shows[tuple(kept)] == max(shows.values())


@pytest.mark.parametrize(("better", "worse"), [("greedy", "random"), ("expert", "greedy")])
def test_the_ladder(better, worse):
    result = simlib.compare("scribblage", better, worse, matches=1000, seed=1000, workers=1)
    rows = result.table.set_index("metric")
    assert rows.loc["win_share", "low"] > 0.63
    assert rows.loc["capped", "value"] == 0


@pytest.mark.parametrize(
    ("strategy", "moves", "totals", "expected"),
    [
        ("expert", DISCARDS, None, "no call"),
        ("expert", DISCARDS, [50, 50], "no call"),
        ("expert", DISCARDS, [105, 110], "call 4c"),
        ("expert", DISCARDS, [119, 110], "no call"),  # its show is enough
        ("expert:danger=0", DISCARDS, [105, 110], "no call"),
        ("expert:restraint=0", DISCARDS, None, "call 4c"),
        ("expert", CALLS, None, "demand 9d"),  # so that the queen can make 21
        ("expert", f"{DISCARDS}, call 4c, no call", None, "no demand"),  # it has no reply to a 4
        ("expert:demand=20", CALLS, None, "no demand"),
    ],
)
def test_what_expert_does(strategy, moves, totals, expected):
    table = table_after(DEAL, moves, totals=totals)
    table.minds[:] = mind(strategy)
    assert table.name(table.choose()) == expected


def test_the_dealers_partner_calls_and_his_opponents_do_not():
    run = simlib.simulate("scribblage", hands=300, players=4, rules={"partners": True}, seed=1)
    assert (run.hands.groupby("seat")["calls"].sum() > 0).tolist() == [False, True, False, False]


@pytest.mark.parametrize("options", SCORING_OPTIONS)
def test_no_card_that_would_peg_is_passed_over(options):
    rng = random.Random(1)
    for rules in (read_rules(GAME, options), read_rules(CRIBBAGE)):
        for _ in range(200):
            trail = count = 0
            while count < 31:
                may = scoring.pegging_candidates(trail, count, rules) if count else -1
                fits = bits.members(scoring.fitting_cards(count, rules))[::4]
                if not fits:
                    break
                assert all(may >> one & 1 for one in fits if points_for(one, trail, count, rules))
                card = rng.choice(fits[: rng.choice([5, 13])])  # low cards make the long runs
                trail, count = (
                    scoring.extend_trail(trail, card),
                    count + scoring.card_value(card, rules),
                )


def test_the_mean_show_at_cribbage_is_that_of_each_starter():
    rng, rules = random.Random(1), read_rules(CRIBBAGE)
    for _ in range(300):
        cards = rng.sample(rng.choice([range(52), range(2, 52, 2), range(8, 32)]), 20)
        hand = bits.mask_of(cards[:4])
        slow = np.mean([scoring.show(hand, 1 << up, 0, rules) for up in cards[4:]])
        assert scoring.mean_show(hand, bits.mask_of(cards[4:]), rules) == pytest.approx(slow)


@pytest.mark.parametrize("options", SCORING_OPTIONS)
def test_the_mean_show_agrees_with_the_oracle(options):
    rng, rules = random.Random(1), read_rules(GAME, options)
    for _ in range(40):
        cards = rng.sample(rng.choice([range(52), range(2, 52, 2)]), 20)
        slow = np.mean([oracle.show(cards[:3], [up], False, options) for up in cards[3:]])
        found = scoring.mean_show(bits.mask_of(cards[:3]), bits.mask_of(cards[3:]), rules)
        assert found == pytest.approx(slow)


def test_helpers_score_cards_and_survive_any_integer():
    kit, rules = simlib.toolkit("scribblage"), read_rules(GAME)
    jack = kit.card("Jh")
    assert (kit.rank_of(jack), kit.suit_of(jack), kit.card_value(jack, rules)) == (10, 2, 11)
    assert kit.show(kit.mask("7c 7d Jh"), kit.mask("7h 4s"), 0, rules) == 19
    assert kit.show(kit.mask("2h 3h"), 0, 0, rules) == 0  # two cards are no flush
    assert kit.best_keep(kit.mask("7c 7d 7h 2s"), rules) == kit.mask("7c 7d 7h")
    assert kit.points_for(kit.card("5h"), 0x97, 16, rules) == 6
    for wild in (-1, -(2**63), 2**63 - 1, 2**52 - 1, 2**52):
        assert kit.rank_of(wild) == kit.suit_of(wild) == kit.card_value(wild, rules) == -1
        assert kit.show(wild, 0, wild, rules) == kit.show(7, wild, 0, rules) == -1
        assert kit.best_keep(wild, rules) == 0
        assert kit.points_for(wild, 0, 0, rules) == kit.points_for(0, 0, wild, rules) == -1
        assert kit.points_for(0, wild, 0, rules) == kit.points_for(0, wild % 2**52, 0, rules)


def test_with_scribble_up_first_only_the_scribble_loses_the_later_up_cards():
    def total(up, **more):
        return simlib.score("scribblage", "7c 7d Jh", up=up, **more).total

    first = {"rules": {"scribble_up": "first"}}
    assert total("4s 7h", crib=True, **first) == total("4s", crib=True) < total("4s 7h", crib=True)
    assert total("4s 7h", **first) == total("4s 7h")
