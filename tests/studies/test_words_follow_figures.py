"""Every study, at ordinary and absurd tables: what it says must follow from what it shows."""

import math
import re
from itertools import permutations
from unittest.mock import patch

import pytest

from simlib import rulebook
from simlib.studies.common.seats import seat_names
from simlib.studies.registry import context_for, studies_of
from simlib.studies.study import Context
from tests import command_line
from tests.runs.test_stale_results import write_topper
from tests.studies.prose import after, column, figures_in, numbers_of

TABLES = [  # the game, the players, the house rules, and the strategy
    ("fizzbin", 2, "match_hands=1", None),
    ("fizzbin", 7, "night=true,deal=kirk,max_hands=2", "greedy"),
    ("scribblage", 4, "partners=true,highest_sum=1,target=61", None),
    ("scribblage", 3, "max_turns=1,max_hands=2", None),
    ("scribblage", 2, "call=none,target=6", "greedy"),
    ("winnow", 2, "max_turns=1", None),
    ("winnow", 2, "draw=dealt,match_hands=1", None),
    ("winnow", 2, "draw=reusable,match_hands=2", None),
    ("vodka", 4, "whole_pile=never,layoff=none,pile=1", None),
    ("vodka", 2, "hand_size=12,target=1", "greedy"),
    ("vodka", 3, "max_turns=1,max_hands=2", None),
    ("avinas", 4, "shutout=none_loses,false_bids=false", "greedy"),
    ("avinas", 4, "max_hands=1", None),
    ("vodkapolis", 5, "max_hands=3", None),
    ("vodkapolis", 2, "variant=hard,length=long,target=50", None),
    ("cribbage", 2, "target=31", None),
]
# These are asked at only one table a game.
SLOW = ("rulings", "ladder", "headroom", "balance", "better-play", "master-moves")
NAMES_FOR_BALANCE = ("fair-game", "call-rules", "house-rules", "readings")
FOR_SLOW = [TABLES[place] for place in (0, 3, 5, 9, 12, 14, 15)]
CASES = [
    (table, name)
    for table in TABLES
    for name in studies_of(rulebook.find(table[0]))
    if name not in NAMES_FOR_BALANCE and (name not in SLOW or table in FOR_SLOW)
]
STRATEGY = re.compile(r"`(random|greedy|expert|master|search)\b")


class SmallContext(Context):
    def size(self, quick):
        return max(round(quick / 30), min(round(quick), 3))


def asked(table, name, small=True):
    game, players, written, strategy = table
    rules = dict(pair.split("=") for pair in written.split(","))
    context = context_for(game, rules, players, strategy, 1, 1, "quick")
    context = SmallContext(**vars(context)) if small else context
    with patch("simlib.strategies.spec.ROLLOUTS", 2):
        return context, studies_of(rulebook.find(game))[name].run(context)


def sentences(finding):
    titles = [chart.title for chart in finding.charts]
    return [finding.answer, finding.gist, *finding.paragraphs, *titles, *map(str, finding.tips)]


def check_prose_and_players(finding):
    prose = " ".join(sentences(finding))
    assert finding.answer.endswith(".")
    assert not re.search(r"\b(nan|inf|None\b(?! of))\b|[{}∞]| –[ ,.%]", prose), prose
    played = {re.split(r"[:`]", one)[0] for one in finding.strategies}
    assert set(STRATEGY.findall(prose)) <= played


def check_direction_words(finding):
    for sentence in sentences(finding):
        for figure in figures_in(sentence):
            assert figure.low <= figure.value <= figure.high, sentence
            if re.search(r"\b(gains|gaining|costs|loses|adds|saves?|gives up|by) $", figure.before):
                assert figure.text[0] in "+−" or "changes" in sentence or figure.low >= 0, sentence
            if re.search(r"(about even|no clear difference), at $", figure.before):
                assert figure.low <= 0 <= figure.high, sentence
            if word := re.search(r"(better|worse) than [^.]*: the difference is $", figure.before):
                assert figure.low >= 0 if word[1] == "better" else figure.high <= 0, sentence


def within(name, place=0):
    """A figure from fresh deals, or for all the rows together, lies among this column's."""

    def check(figure, finding):
        rows = [one for one in column(finding.tables[place], name).values() if one.low <= one.high]
        low, high = min(one.low for one in rows), max(one.high for one in rows)
        return figure.low < figure.high and (figure.meets(low, high) or figure.meets(-high, -low))

    return check


def among_charted(figure, finding):
    if not hasattr(finding.charts[0], "series"):
        return False
    ends = [end for one in finding.charts[0].series for end in (*one.low, *one.high)]
    return figure.low < figure.high and figure.meets(min(ends), max(ends))


def in_the_grid(figure, finding):
    names = [name for name in finding.tables[0].frame if name.endswith("short")]
    return any(within(name)(figure, finding) for name in names)


def gap_in(name, place=0):
    """The difference between two of this column's rows."""

    def check(figure, finding):
        rows = column(finding.tables[place], name).values()
        return any(figure.meets(a.low - b.high, a.high - b.low) for a, b in permutations(rows, 2))

    return check


def computed(function):
    return lambda figure, finding: any(map(figure.rounds, function(finding.tables[0].frame)))


def said_after(words):
    """A constant of the rules or of the method, which no sample could alter."""
    return lambda figure, finding: bool(re.search(f"({words}) $", figure.before))


def royal_ratio(frame):
    return [frame["dealt in six"][0] / frame["dealt in six"][2]]


def joint_chances(frame):
    chances = frame.set_index("outcome")["chance"]
    groups = (["toro", "both"], ["propore", "both"], list("1234"))
    return [chances.reindex(group).sum() for group in groups]


def scores_left_out(frame):
    """Those at the ends of a gap among the highest shows."""
    listed = set(frame["points"])
    return {score + step for score in listed for step in (-1, 1)} - listed


# How a study's answer may depart from its tables. Any other figure must be in them, as rounded.
NOT_IN_THE_TABLES = {
    "royal-odds": [within("usual play")],
    "seventh-card": [said_after("scores from|to")],
    "class-order": [computed(royal_ratio)],
    "hand-odds": [computed(joint_chances)],
    "rulings": [within("first seat's hands won")],
    "when-to-call": [in_the_grid],
    "balance": [said_after("None of the")],
    "win-chances": [among_charted, said_after("With")],
    "best-scores": [computed(scores_left_out)],
    "openings": [gap_in("lead")],
    "whole-pile": [said_after("no hand of")],
    "lay-offs": [gap_in("points paid")],
    "take": [gap_in("lead", 1)],
    "rams-or-pips": [computed(lambda frame: [0])],  # what decided no match has no row
    "declarer": [within("made with a seven")],
    "bid": [within("gain"), said_after("seven|aces|[Bb]id on|wait for")],
    "knock": [within("gain"), said_after("less")],
    "knock-back": [within("gain")],
    "stop": [within("gain"), said_after("you have")],
    "lead": [gap_in("gain")],
}
COUNTING = re.compile(r"(?:^|(?<=\. ))(?:(?:None|\d+) of the|All) (\d+) (steps|changes|findings)")


def check_figures_of_the_answer(name, context, finding):
    shown = numbers_of(finding)
    given = [1, context.players, *(v for v in context.setup.settings.values() if type(v) is int)]
    if counting := COUNTING.search(finding.answer):
        rows = len(finding.tables[0].frame)
        assert int(counting[1]) == rows - (counting[2] == "changes")
    for figure in figures_in(COUNTING.sub("", finding.answer)):
        if figure.before.endswith("1 in "):
            found = any(number and figure.rounds(1 / number) for number in shown)
        elif figure.low < figure.high:
            found = any(map(figure.is_, zip(shown, shown[1:], shown[2:], strict=False)))
        else:
            found = any(map(figure.rounds, [*shown, *given]))
        found = found or any(check(figure, finding) for check in NOT_IN_THE_TABLES.get(name, ()))
        assert found, f"{figure.text} in: {finding.answer}"


def check_seats(context, finding):
    answer, table = finding.answer, finding.tables[0]
    matches, hands = column(table, "matches won"), column(table, "hands won")
    names = sorted(seat_names(context), key=len, reverse=True)
    named = re.findall("|".join(names), answer)
    assert len(named) == len(set(named)), answer
    if "whoever starts as" in answer:
        best, worst = (matches[seat] for seat in named)
        assert (best.value, worst.value) == (max(matches.values())[0], min(matches.values())[0])
        assert after(f"{named[0]} wins", answer).rounds(best.value)
        assert (finding.verdict == "unfair") == (best.low - worst.high > 0.02)
    if finding.verdict == "fair":
        assert any(one.value for one in matches.values()), answer
    if "take turns" in answer:
        assert context.setup.settings.get("match_hands", 2) > 1, answer
        assert hands[named[0]].low > 0.5, answer


def check_win_chances(context, finding):
    if context.game != "scribblage":
        return
    start, *later = [one for one in figures_in(finding.answer) if one.text.endswith(")")]
    assert bool(later) == bool(re.search("does (best|better)", finding.answer))
    assert all(one.value > start.high for one in later), finding.answer
    even = 1 / context.setup.sides
    if "never ahead" in finding.verdict:
        assert start.high <= even + start.rounding


def check_call_value(context, finding):
    parts = column(finding.tables[0], "points")
    net = parts.pop("net, to the caller")
    reply = {1: "For points, yes", -1: "Not for points", 0: "It is too close"}[net.side_of()]
    assert finding.answer.startswith(reply)


def check_ladder(context, finding):
    even = finding.charts[0].reference
    sides = [one.side_of(even) for one in column(finding.tables[0], "won").values()]
    assert finding.answer.startswith(
        {0: "None", 3: "All"}.get(sides.count(1), f"{sides.count(1)} ")
    )
    assert finding.answer.count("too close to call") == sides.count(0)
    if context.rules.get("max_turns") == 1 and context.game in ("winnow", "scribblage"):
        assert "no winner" in finding.answer


def check_rulings(context, finding):
    """The chart shows the changes that the answer counts, by the measure that it names."""
    table = finding.tables[0]
    assert bool(finding.charts) == (finding.verdict == "rules matter")
    for chart in finding.charts:
        assert finding.answer.startswith(chart.title)
        count, subject = re.match(r"(?:All )?(\w+) .* alters? (.*)", chart.title).groups()
        assert len(chart.labels) == int({"The": 1, "Both": 2}.get(count, count))
        start = {"the reward for skill": "beats", "the length of a match": "hands a match"}
        name = next(one for one in table.frame if one.startswith(start.get(subject, "first seat")))
        rows = [column(table, name)[label] for label in chart.labels]
        assert list(chart.series[0].values) == [one.value for one in rows]
        assert all(one.side_of(chart.reference) for one in rows)


def is_clear_of_the_rest(estimates):
    """By a test of the difference, from the half-widths."""
    top, *others = sorted((one for one in estimates if one.low <= one.high), reverse=True)
    return all(
        top.value - one.value > 0.9 * math.hypot(top.half_width, one.half_width) for one in others
    )


def superlative(words, name):
    """The study may use these words only if one row of this column is clearly the highest."""

    def check(context, finding):
        if words in finding.answer:
            assert is_clear_of_the_rest(column(finding.tables[0], name).values()), finding.answer

    return check


CLAIMS = {
    "seats": check_seats,
    "win-chances": check_win_chances,
    "call-value": check_call_value,
    "ladder": check_ladder,
    "rulings": check_rulings,
    "rules-of-thumb": superlative("Above all", "worth"),
    "best-lead": superlative("The best lead", "points"),
    "openings": superlative("The best card", "lead"),
    "tricks": superlative("decides the most", "hands decided"),
}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("table", "name"), CASES, ids=[f"{one[0]}-{one[1]}-{one[2]}-{name}" for one, name in CASES]
)
@pytest.mark.long
def test_a_study_says_what_its_figures_show(table, name):
    context, finding = asked(table, name)
    check_prose_and_players(finding)
    check_direction_words(finding)
    check_figures_of_the_answer(name, context, finding)
    if name in CLAIMS and "does not arise" not in finding.answer:
        CLAIMS[name](context, finding)


@pytest.mark.parametrize(("table", "name"), [(TABLES[0], "seats"), (TABLES[2], "win-chances")])
def test_claims_that_need_a_full_sample_to_go_wrong(table, name):
    CLAIMS[name](*asked(table, name, small=False))


@pytest.mark.slow
def test_options_that_leave_single_hands_alone_are_charted_by_what_they_alter():
    context, finding = asked(("avinas", 4, "stopping=true", None), "rulings", small=False)
    assert finding.charts[0].title.endswith("the reward for skill")
    check_rulings(context, finding)


@pytest.mark.slow
def test_a_report_on_an_outside_game_names_only_its_own_strategies(tmp_path):
    write_topper(tmp_path)
    program = (
        "import simlib, topper\n"
        "simlib.register(topper.GAME)\n"
        "simlib.report('topper', effort='quick', out='out', workers=1)"
    )
    ran = command_line.python("-Bc", program, cwd=tmp_path)
    assert ran.code == 0, ran.err
    for name in ("topper", "index"):
        page = (tmp_path / "out" / f"{name}.html").read_text("utf-8")
        assert "expert" not in page and "greedy" in page and "Topper" in page
        assert not re.search(r"greedy</code> wins [^<]* against <code>greedy", page)
