"""The odds of any event, against Python's own reading of it on every hand, and `math.comb`."""

import json
import operator
import pickle
import re
import threading
from collections import Counter
from contextlib import suppress
from itertools import combinations, pairwise
from math import comb, sqrt

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import simlib
from benchmarks.store import dask
from simlib import InputError, rulebook
from simlib.core.packs import STANDARD, TAROT, TRIPLE_TOPPER
from simlib.engine import contract
from simlib.probability import counting, event_program
from tests import command_line
from tests.recipes.kit import batch
from tests.runs.test_stale_results import write_topper

SEVENS_AND_JACK = "count(7) >= 2 and count(J) >= 1"
PACKS = {
    "vodka": STANDARD.names,
    "avinas": [name for name in STANDARD.names if name[0] not in "23456"],
    "vodkapolis": TRIPLE_TOPPER.names,
    "winnow": TAROT.names,
}
# Each word, with a pattern for the names of its cards.
FRENCH = {
    **{"7": "7.", "J": "J.", "aces": "A.", "T": "10.", "Kings": "K.", "hearts": ".+h", "♠": ".+s"},
    **{"club": ".+c", "red": ".+[dh]", "BLACK": ".+[cs]", "red sevens": "7[dh]", "Qc": "Qc"},
    **{"8d 9h": "8d|9h", "nine of clubs": "9c", "face cards": "[JQK]."},
}
WORDS = {
    "vodka": FRENCH | {"sixes": "6.", "2": "2."},
    "avinas": FRENCH,
    "vodkapolis": {
        **{"1": "1..", "?": r"\?..", "fours": "4..", "blue": ".b.", "black": ".k.", "red": ".r."},
        **{"blobs": "..b", "heart": "..h", "green squares": ".gs", "3bh": "3bh", "q": r"\?.."},
    },
    "winnow": {
        **{"7": "7..", "C": "C..", "knaves": "J..", "cups": ".+cu", "batons": ".+ba", "T7": "T7"},
        **{"trumps": r"T\d+", "king of coins": "Kco", "10sw": "10sw", "courts": "[JCQK].."},
    },
}
SIGNS = {
    **{"<": operator.lt, "<=": operator.le, "≤": operator.le, ">": operator.gt},
    **{">=": operator.ge, "≥": operator.ge, "==": operator.eq, "=": operator.eq},
}


def odds(game, event=None, **options):
    return simlib.odds(game, event=event, **{"seed": 1, "workers": 1, **options})


def counts(*arguments, **options):
    return odds(*arguments, **options).table["count"].tolist()


def words(result):
    return " ".join(str(result).split())


# The strategies give pairs: a text, and a function of the hand that means the same.
def amounts(game):
    def count(items):
        pattern = "|".join(WORDS[game][item] for item in items)
        cards = {name for name in PACKS[game] if re.fullmatch(pattern, name)}
        return f"count({', '.join(items)})", lambda hand: len(cards.intersection(hand))

    def combined(a, factor, b):
        text = f"{a[0]} {'-' if factor < 0 else '+'} {abs(factor)} * {b[0]}"
        return text, lambda hand: a[1](hand) + factor * b[1](hand)

    one = st.lists(st.sampled_from(list(WORDS[game])), min_size=1, max_size=3).map(count)
    return one | st.builds(combined, one, st.integers(-3, 3), one)


def events(game):
    def chain(sides, signs):
        text = sides[0][0] + "".join(f" {s} {b[0]}" for s, b in zip(signs, sides[1:], strict=False))
        steps = list(zip(signs, pairwise(sides), strict=False))
        return text, lambda hand: all(SIGNS[s](a[1](hand), b[1](hand)) for s, (a, b) in steps)

    def unequal(a, b):
        return f"{a[0]} != {b[0]}", lambda hand: a[1](hand) != b[1](hand)

    def denied(word, a):
        return f"{word}({a[0]})", lambda hand: not a[1](hand)

    def joined(word, parts):
        whole = all if word in ("and", "&&") else any
        text = f" {word} ".join(f"({part[0]})" for part in parts)
        return text, lambda hand: whole(part[1](hand) for part in parts)

    amount, number = amounts(game), st.integers(-1, 4).map(lambda n: (str(n), lambda hand: n))
    sides = st.tuples(amount, number | amount) | st.tuples(number, amount, number)
    signs = st.lists(st.sampled_from(list(SIGNS)), min_size=2, max_size=2)
    return st.recursive(
        st.builds(chain, sides, signs) | st.builds(unequal, amount, number),
        lambda inner: (
            st.builds(denied, st.sampled_from(["not ", "!"]), inner)
            | st.builds(
                joined,
                st.sampled_from(["and", "&&", "OR", "||"]),
                st.lists(inner, min_size=2, max_size=3),
            )
        ),
        max_leaves=6,
    )


EVENTS = {game: events(game) for game in PACKS}


@pytest.mark.slow
@pytest.mark.parametrize("game", PACKS)
@settings(max_examples=settings().max_examples // 2)
@given(st.data())
def test_random_events_match_every_hand_of_a_small_pack(game, data):
    (event, holds), (condition, fits) = data.draw(EVENTS[game]), data.draw(EVENTS[game])
    cards = data.draw(st.randoms(use_true_random=True)).sample(PACKS[game], len(PACKS[game]))
    held, drawn = data.draw(st.integers(0, 2)), data.draw(st.integers(1, 5))
    holding, live, dead = cards[:held], cards[held : held + 12], cards[held + 12 :]
    deal = {"size": held + drawn, "holding": holding, "dead": dead}
    hands = [[*holding, *more] for more in combinations(live, drawn)]
    hits = sum(map(holds, hands))
    assert counts(game, event, **deal) == counts(game, holds, **deal) == [hits, len(hands) - hits]
    if left := list(filter(fits, hands)):
        hits = sum(map(holds, left))
        for asked in (event, holds):
            assert counts(game, asked, given=condition, **deal) == [hits, len(left) - hits]
    else:
        with pytest.raises(InputError, match="is impossible: no hand"):
            odds(game, event, given=condition, **deal)


@pytest.mark.parametrize("game", PACKS)
@settings(max_examples=settings().max_examples // 4)
@given(st.data())
def test_random_events_match_the_sampler_on_the_whole_pack(game, data):
    (event, holds), size, n = data.draw(EVENTS[game]), data.draw(st.integers(1, 14)), 200_000
    exact, hits = odds(game, event, size=size), counts(game, event, size=size, hands=n)[0]
    chance = exact.table["probability"][0]
    if exact.exact:
        assert exact.table["cases"][0] == comb(len(PACKS[game]), size)
        spread = sqrt(n * chance * (1 - chance))
        assert abs(hits - n * chance) <= 5 * spread + 3 * (spread > 0)
    assert counts(game, event, size=size, hands=600) == counts(game, holds, size=size, hands=600)


@pytest.mark.parametrize(
    ("game", "pack", "size"),
    [("vodka", 52, 10), ("avinas", 32, 8), ("cribbage", 52, 6), ("fizzbin", 52, 6)],
)
def test_two_sevens_and_a_jack_in_the_hand_that_is_dealt(game, pack, size):
    result = odds(game, SEVENS_AND_JACK)
    ways = sum(
        comb(4, sevens) * comb(4, jacks) * comb(pack - 8, size - sevens - jacks)
        for sevens in range(2, 5)
        for jacks in range(1, min(4, size - sevens) + 1)
    )
    assert result.exact and result.table["outcome"].tolist() == ["event", "not-event"]
    assert result.table["count"].tolist() == [ways, comb(pack, size) - ways]
    assert list(result.table) == list(odds("vodka").table)
    assert f"in a hand of {size} cards as dealt" in words(result)
    assert "looked at" not in words(result) and "turned up" not in words(result)


def test_counts_beyond_64_bits_are_exact():
    result = odds("vodkapolis", "count(blue) == 12", size=62)
    assert result.table["count"][0] == comb(25, 12) * comb(100, 50)
    assert json.loads(result.to_json())["rows"][0]["cases"] == comb(125, 62)


def test_poker_hands_written_rank_by_rank():
    def some(n):
        return " or ".join(f"count({rank}) == {n}" for rank in "A23456789TJQK")

    assert counts("vodka", f"({some(3)}) and ({some(2)})", size=5)[0] == 13 * 4 * 12 * 6


def test_and_binds_before_or_and_not_before_both():
    a, b, c = "count(7) > 0", "count(J) > 0", "count(red) > 5"
    for bare, meant, other in [
        (f"{a} or {b} and {c}", f"{a} or ({b} and {c})", f"({a} or {b}) and {c}"),
        (f"not {a} and {b}", f"(not {a}) and {b}", f"not ({a} and {b})"),
    ]:
        assert counts("vodka", bare) == counts("vodka", meant) != counts("vodka", other)


def test_size_is_free_unless_the_game_must_class_the_hand():
    assert counts("cribbage", "count(5) == 4", size=5) == [48, comb(52, 5) - 48]
    assert "in 9 cards drawn at random" in words(odds("winnow", "count(cups) > 1", size=9))
    assert odds("cribbage", "count(5) > 0", crib=True).size == 4
    assert counts("vodka", "count(7) == 4", size=52) == [1, 0]
    assert counts("vodka", "count(7) == 1", size=1, holding="7c") == [1, 0]
    with pytest.raises(InputError, match=r"size in cribbage must be .*4 to 6"):
        odds("cribbage", "points > 3", size=7)


@pytest.mark.parametrize(
    ("game", "event", "outcomes"),
    [
        ("vodka", "vodka", ["vodka"]),
        ("vodka", "Not-Vodka", ["not-vodka"]),
        ("vodka", "not not-vodka", ["vodka"]),
        ("fizzbin", "royal or three-quarters", ["royal", "three-quarters"]),
        ("fizzbin", "three_quarters | 'full'", ["three-quarters", "full"]),
        ("fizzbin", "¬not-royal ∨ half ∧ not-shralk", ["royal", "half"]),
        ("winnow", "not neither", ["toro", "propore", "both"]),
        ("avinas", "2", ["2"]),
        ("avinas", "outcome >= 3 or '0'", ["0", "3", "4"]),
        ("scribblage", "8 <= points < 11", ["8", "9", "10"]),
    ],
)
def test_outcomes_are_the_games_own_exact_and_sampled(game, event, outcomes):
    for hands in (None, 5000):
        own, result = odds(game, hands=hands).table, odds(game, event, hands=hands)
        hits = own["count"][own["outcome"].isin(outcomes)].sum()
        assert result.table["count"].tolist() == [hits, own["cases"][0] - hits]
        assert result.exact == (hands is None)


def test_headings_say_when_the_cards_are_not_a_dealt_hand():
    assert "8 cards looked at" in odds("avinas", "count(J) > 0", given="outcome > 0")._title
    shown = words(odds("scribblage", "points > count(7)"))
    assert "one turned up" in shown and "is not counted as one of the hand" in shown
    assert '"toro" is Il Toro alone' in words(odds("winnow", "toro"))
    assert "7s is one card, a spade" in words(odds("vodka", "count(7s) >= 1"))


@pytest.mark.parametrize(
    ("game", "condition", "same", "options"),
    [
        ("fizzbin", "count(Ks, 2h) == 2", {"holding": "Ks 2h"}, {}),
        ("winnow", "count(cups) == 0", {"dead": TAROT.names[:14]}, {}),
        ("scribblage", "count(7c) == 1", {"holding": "7c"}, {"crib": True}),
        ("vodkapolis", "count(?kb) == 1", {"holding": "?kb"}, {"size": 3}),
    ],
)
def test_given_alone_narrows_the_games_outcomes(game, condition, same, options):
    result = odds(game, given=condition, workers=2, **options)
    assert result.exact and result.table.equals(odds(game, **same, **options).table)


def test_outcomes_and_counts_together_match_the_scorer():
    cards = [name for name in STANDARD.names if name[0] in "7J" or name in ("5h", "9h")]
    hits = 0
    for hand in combinations(cards, 3):
        for up in set(cards) - set(hand):
            points = simlib.score("scribblage", hand, up=up).total
            hits += points - 4 * sum(card[0] == "7" for card in hand) >= 3
    dead = set(STANDARD.names) - set(cards)
    cases = comb(len(cards), 3) * (len(cards) - 3)
    assert 0 < hits < cases
    assert counts("scribblage", "points-4*count(7) >= 3", dead=dead) == [hits, cases - hits]


def test_a_sampled_condition_counts_only_the_hands_that_fit():
    hearts = [name for name in STANDARD.names if name[-1] == "h"]
    result = odds("vodka", "vodka", given="count(hearts) == 0", size=7, hands=10**6)
    row, truth = result.table.iloc[0], odds("vodka", dead=hearts, size=7).table["probability"][0]
    assert row["cases"] == counts("vodka", "count(hearts) == 0", size=7, hands=10**6)[0]
    assert row["low"] < truth < row["high"] and result.tried == 10**6
    assert f"{row['cases']:,} of the 1,000,000 hands sampled" in words(result)
    assert "too few" not in words(result)
    assert "too few" in words(odds("vodka", "vodka", given="count(7) == 4", hands=10_000))


def test_an_event_too_tangled_to_count_is_sampled(monkeypatch):
    truth = odds("vodka", SEVENS_AND_JACK).table["probability"][0]
    monkeypatch.setattr(counting, "MOST_STEPS", 3)
    result = odds("vodka", SEVENS_AND_JACK, given="count(7) < 5")
    assert not result.exact and result.table["low"][0] < truth < result.table["high"][0]


def test_the_deepest_event_is_counted_and_sampled():
    text = "count(7) > 0"
    for rank in ("23456789TJQK" * 3)[:31]:
        text = f"count({rank}) == 3 or count({rank}) != 2 and not ({text})"
    exact, sampled = odds("vodka", text), odds("vodka", text, hands=10**5).table
    assert exact.exact and sampled["low"][0] < exact.table["probability"][0] < sampled["high"][0]


def test_a_new_event_compiles_nothing_and_workers_change_nothing():
    first = counts("vodka", "vodka or count(7) > 1", hands=300_001)
    assert first == counts("vodka", "vodka or count(7) > 1", hands=300_001, workers=3)
    odds("vodka", "count(red) > 2 * count(A)", given=lambda hand: True, size=2)
    assert len(contract.specialise(rulebook.find("vodka"), event_program.judge).signatures) == 1


def test_a_function_gets_each_hand_as_a_list_in_the_packs_order():
    seen, threads = Counter(), set()

    def note(hand):
        seen[tuple(hand)] += 1
        threads.add(threading.get_ident())
        hand.clear()
        return True

    result = odds("winnow", note, given=lambda hand: "T21" in hand, size=2, workers=4)
    assert seen == {(card, "T21"): 1 for card in TAROT.names[:-1]} and len(threads) == 1
    assert result.exact and result.event == "note(hand)"
    assert pickle.loads(pickle.dumps(result)).table.equals(result.table)


@pytest.mark.parametrize(
    ("function", "said"),
    [
        (lambda hand: hand[99], r"raised IndexError at line \d+ of .*test_events.py .* hand \['"),
        (lambda hand: None, "returned None"),
        (lambda hand: len(hand), "returned 10 .* True or False"),
        (lambda: True, "raised TypeError .* must take a list"),
        (7, "must be a text"),
    ],
)
def test_a_bad_function_is_bad_input(function, said):
    with pytest.raises(InputError, match=f"^given .*{said}"):
        odds("vodka", given=function)


@pytest.mark.parametrize(
    ("game", "event", "column", "said"),
    [
        ("vodka", "", 1, "expected count(...)"),
        ("vodka", "count(7) >=", 12, "at the end: expected count(...)"),
        ("vodka", "count(7) >> 2", 11, "expected count(...)"),
        ("vodka", "count(7 >= 2", 9, "expected a closing bracket"),
        ("vodka", "(count(7) >= 2", 15, "expected a closing bracket"),
        ("vodka", "count(7) >= 2)", 14, "or the end"),
        ("vodka", "count 7 >= 2", 7, "an opening bracket"),
        ("vodka", "count() > 1", 7, "a comma list of ranks"),
        ("vodka", "count(7,) > 1", 9, "a comma list of ranks"),
        ("vodka", "count(7, harts) > 1", 10, "did you mean 'hearts'"),
        ("vodka", "count(7 J) > 1", 7, "needs a comma"),
        ("vodka", "count(h) > 1", 7, "suits (hearts)"),
        ("vodka", "count(1) > 1", 7, "cannot count '1'"),
        ("vodka", "count(7)", 1, "this is a number"),
        ("vodka", "count(7) > 1.5", 12, "whole number"),
        ("vodka", "count(7) > " + "9" * 30, 12, "whole number"),
        ("vodka", "1000 * 1000 * count(7) * 2 > 1", 26, "at most 1,000,000"),
        ("vodka", "count(7) * count(J) > 1", 12, "plain number"),
        ("vodka", "0 != count(7) != 2", 3, "two ways"),
        ("vodka", "vodka > 0", 1, "true or false"),
        ("vodka", "vodka and and vodka", 11, "expected count(...)"),
        ("vodka", "vodka or vodak", 10, "did you mean 'vodka'"),
        ("vodka", "points > 1", 1, "choose from vodka"),
        ("vodka", "__import__('os')", 11, "expected a comparison"),
        ("vodka", "(" * 1000 + "vodka" + ")" * 1000, 33, "at most 32 deep"),
        ("vodka", "(vodka|vodka&!1<1+1*-" * 32 + "1" + ")" * 32, 653, "true or false"),
        ("vodka", "vodka or " * 10**5, 4001, "4,000 characters"),
        ("avinas", "count(7) == 1 or 2", 18, "this is a number"),
        ("avinas", "count(2) > 0", 7, "32 cards from seven to ace"),
        ("avinas", "count(7c, 2c) > 0", 11, "32 cards from seven to ace"),
        ("winnow", "count(hearts) > 0", 7, "suits (cups)"),
        ("vodkapolis", "count(b) > 0", 7, "colours (blue)"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_an_error_points_at_the_place(game, event, column, said):
    with pytest.raises(InputError) as caught:
        odds(game, event)
    message = str(caught.value)
    assert message.startswith(f"event, column {column}, ") and said in message
    assert len(message) < 300


PIECES = ("count(", "count(7)", *"()(),-+*'\" \n\x1b1٣", "7h", "red", ">=", "=", " and ", "not ")


@given(st.lists(st.sampled_from([*PIECES, "vodka", " or "]), max_size=9).map("".join) | st.text())
def test_any_text_is_answered_or_refused(text):
    with suppress(InputError):
        assert sum(counts("vodka", text, size=2)) == comb(52, 2)


@pytest.mark.parametrize(
    ("game", "options", "said"),
    [
        ("vodka", {"given": "count(7) > 4"}, "is impossible: no hand of 10 cards"),
        ("vodka", {"given": "count(7) == 0", "holding": "7c", "hands": 9}, "with this holding"),
        ("vodka", {"given": "vodka and not-vodka", "event": "count(7) > 0"}, "is impossible: "),
        ("scribblage", {"given": "points == 43"}, "is impossible: "),
        ("vodka", {"given": "vodka and count(7) == 3", "hands": 1000}, "none of the 1,000 hands"),
    ],
)
def test_a_condition_that_nothing_fits_is_refused(game, options, said):
    with pytest.raises(InputError, match=said):
        odds(game, **options)


def test_the_command_line():
    found = command_line.run(
        f"odds vodka --event '{SEVENS_AND_JACK}' --given 'count(hearts) = 0' --json"
    )
    assert found.json["event"] == SEVENS_AND_JACK and found.json["exact"]
    assert found.json["rows"][0]["cases"] == comb(39, 10) and found.json["tried"] == comb(52, 10)
    for flags, said in [
        ("--event 'vodka \x1b[2J'", r"column 7, at '\x1b[2J'"),
        ("--event ''", "column 1"),
        ("--given vodka --given vodka", "give --given once"),
    ]:
        ran = command_line.run(f"odds vodka {flags}")
        assert ran.code == 2 and said in ran.err


def test_a_recipe_sweeps_events_and_names_the_line_of_a_bad_one(tmp_path):
    run = '[[run]]\ncommand = "odds"\ngame = "scribblage"\n'
    asked = ["count(7) >= 1", "points >= 8"]
    table = batch(tmp_path, f"{run}sweep.event = {asked}\n{run}event = 'count(J) > 0'").table
    expected = [odds("scribblage", one).table["probability"][0] for one in [*asked, "count(J) > 0"]]
    assert table["value"][table["metric"] == "event"].tolist() == expected
    for line in ("event = 'count(7) >'", "given = 'count(7) > 4'"):
        with pytest.raises(InputError, match=f"line 4.*{line[:5]}"):
            batch(tmp_path, run + line)


def test_a_dry_run_outlasts_pilots_too_small_for_the_condition(tmp_path):
    run = '[[run]]\ncommand = "odds"\ngame = "vodka"\nhands = 1e5\ngiven = "count(7) == 4"'
    assert len(batch(tmp_path, run, dry_run=True).table) == 1


def test_a_cluster_gives_the_same(tmp_path):
    def pair(hand):
        return len({card[:-1] for card in hand}) < len(hand)

    with dask(tmp_path) as cluster:
        cluster.worker(threads=2)
        for event, options in [
            ("vodka or count(7) > 1", {"hands": 10**5}),
            ("vodka or count(7) > 1", {"size": 3}),
            (pair, {"hands": 3000, "size": 4}),
        ]:
            options["given"] = "count(hearts) < 3"
            far = counts("vodka", event, scheduler=cluster.client, **options)
            assert far == counts("vodka", event, **options)
        lock = threading.Lock()
        with pytest.raises(InputError, match="cannot be sent to the cluster"):
            odds("vodka", lambda hand: lock.locked(), scheduler=cluster.client)


def test_an_outside_game(tmp_path):
    write_topper(tmp_path)
    program = (
        "import simlib, topper\n"
        "simlib.register(topper.GAME)\n"
        "print(*simlib.odds('topper', event='no-king', given='count(7) == 4').table['count'])"
    )
    ran = command_line.python("-Bc", program, cwd=tmp_path)
    assert ran.out.split() == ["44", "4"], ran.err


def test_six_cards_and_the_up_card_hold_a_29_once_in_216_580():
    found = simlib.odds("cribbage", event="points == 29", size=6)
    assert found.exact and found.table["one_in"][0] == 216_580
    counts = " or ".join(
        f"(count(5) == 3 and count(J{suit}) == 1 and up(5{suit}) == 1)" for suit in "cdhs"
    )
    assert simlib.odds("cribbage", event=counts).table.equals(found.table)


def test_the_best_hand_and_the_up_card_against_every_case():
    holding, dead = ["5h", "6h", "Jh", "4h"], ["5c", "Jd"]
    rest = [
        card for card in rulebook.find("cribbage").pack(None).names if card not in holding + dead
    ]
    cases = [
        (
            max(
                simlib.score("cribbage", list(kept), up=up).total
                for kept in combinations([*holding, card], 4)
            ),
            card,
            up,
        )
        for card in rest
        for up in rest
        if up != card
    ]
    asked = {"holding": holding, "dead": dead, "size": 5}
    table = simlib.odds("cribbage", **asked).table
    assert dict(zip(table["points"], table["count"], strict=True)) == Counter(
        one[0] for one in cases
    )
    for event, holds in {
        "points - 3 * up(hearts) > 10": lambda best, card, up: best - 3 * ("h" in up) > 10,
        "count(5) - up(5, 6) == 1": lambda best, card, up: (card[0] == "5") == (up[0] in "56"),
    }.items():
        found = simlib.odds("cribbage", event=event, **asked)
        assert found.exact and found.table["cases"][0] == len(cases)
        assert found.table["count"][0] == sum(holds(*one) for one in cases)
