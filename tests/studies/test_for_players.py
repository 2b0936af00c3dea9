"""Page 1, the crib sheet, and what `master` says of the findings."""

import re
from dataclasses import replace
from importlib import import_module

import pytest

import simlib
from simlib import rulebook
from simlib.charts.cards import INKS
from simlib.charts.kinds import Dots, Series
from simlib.reporting import pages
from simlib.reporting.document import Answer, Crib, Digest, Note
from simlib.reporting.parallel_studies import prepare_in_parallel
from simlib.results.card_faces import face
from simlib.studies import registry
from simlib.studies.cache import _cache_entry, finding_of, is_cached
from simlib.studies.stronger_play import master_studies
from simlib.studies.study import Finding, Tip, asks, drawable
from simlib.text import wording

GAMES = ["vodka", "scribblage", "fizzbin", "avinas", "vodkapolis", "winnow"]


def block(document, kind):
    return next(one for part in document.sections for one in part.blocks if isinstance(one, kind))


@pytest.mark.parametrize(
    ("game", "first"),
    [("vodka", "vodka-odds"), ("fizzbin", "royal-odds"), ("scribblage", "call-value")],
)
def test_page_one_has_a_few_findings_with_the_headline_first(game, first):
    findings = [
        (one, Finding("It is 1.234 (1.2 to 1.3).", rough_gist="It is 1.2."))
        for one in registry.applicable_studies(rulebook.find(game))
    ]
    groups = block(pages.game_report(registry.context_for(game), findings), Digest).groups
    assert groups["For players"][0][0].target == f"#study-{first}"
    assert len(groups["For players"]) + len(groups["For designers"]) in (5, 6) and groups["A check"]
    assert {answer for entries in groups.values() for _, answer in entries} == {"It is 1.2."}


def test_page_one_has_the_gist_and_the_study_the_whole_answer():
    @asks("mine", "Why?")
    def study(context):
        gain = (2.34, 2.1, 2.58)
        answer = f"Exactly {wording.estimate(gain)}."
        return Finding(answer, gist=f"About {wording.estimate(gain)}.", footnote="A word.")

    context = registry.context_for("cribbage")
    report = pages.game_report(context, [(study, study.find(context))] * 2)
    assert block(report, Digest).groups["For players"][0][1] == "About 2.3."
    assert block(report, Note).text.endswith("with their intervals. A word.")
    assert block(report, Answer).text == "Exactly 2.34 (2.10 to 2.58)."
    index = pages.index([pages.read_headline(report.summary)])
    assert block(index, Digest).groups[""][0][1] == "About 2.3."


def test_the_crib_sheet_has_the_tips_that_matter_in_one_unit_by_size():
    def tips(*worths, unit="points a hand"):
        return Finding("A.", tips=[Tip(f"{one}", one, unit, "`expert`") for one in worths])

    studies = registry.studies_of(rulebook.find("vodka"))
    findings = [
        (studies["take"], tips(48, unit="points each time")),
        (studies["keep"], tips(3)),
        (studies["rules-of-thumb"], tips(25, 1.5, 0.02)),
    ]
    crib = block(pages.game_report(registry.context_for("vodka"), findings), Crib)
    assert [tip.advice for tip in crib.tips] == ["25", "3", "1.5"] and crib.reminders


@pytest.mark.parametrize("game", GAMES)
def test_every_rule_of_thumb_has_an_example_in_this_games_cards(game):
    module = import_module(
        f"simlib.rulebook.{game}.studies" + ".rules_of_thumb" * (game == "vodkapolis")
    )
    rules = [
        rule
        for name, some in vars(module).items()
        if re.fullmatch("_[A-Z]+", name) and isinstance(some, tuple)
        for rule in some
    ]
    pack = registry.context_for(game).setup.pack
    assert len(rules) >= 4
    for rule in rules:
        hands = re.findall("`(.+?)`", rule.example)
        assert hands and all(pack.write(pack.read(hand)) == hand for hand in hands)


def test_the_crib_sheet_bids_on_what_the_study_says():
    studies, context = (
        registry.studies_of(rulebook.find("avinas")),
        registry.context_for("avinas", effort="quick"),
    )
    found = studies["bid"].run(context)
    (tip,) = found.tips
    counts = [re.findall(r"[Bb]id on (\d+)", one) for one in (tip.advice, found.answer, found.gist)]
    assert len(counts[0]) == 1 and counts[0] == counts[1] == counts[2]
    assert not any(
        "bid on" in rule.advice for rule in import_module("simlib.rulebook.avinas.studies")._RULES
    )


@pytest.mark.parametrize("game", ["vodka", "avinas"])
def test_the_chance_by_score_starts_at_the_seats_share_and_follows_the_lead(game):
    table = simlib.study(game, "win-chances", effort="quick").table
    table = table.set_index(table.columns[0])
    head = table.columns[0]
    start = table.loc["0" if game == "vodka" else "level"]
    seats = simlib.study(game, "seats", effort="quick").table["matches won"]
    share = seats[0] if game == "vodka" else seats.mean()
    assert start[f"{head}_low"] - 0.01 < share < start[f"{head}_high"] + 0.01
    chances = table[head].tolist()
    assert chances == sorted(chances, reverse=game == "avinas")


def test_the_chance_by_score_is_what_then_happens_in_whole_matches():
    table = simlib.study("vodka", "win-chances", effort="quick").table.set_index("your total")
    run = simlib.simulate("vodka", matches=40_000, seed=2)
    hands = run.hands.copy()
    hands["own"] = hands.groupby(["match", "player"])["score"].cumsum() - hands["score"]
    hands["other"] = hands.groupby(["match", "hand"])["own"].transform("sum") - hands["own"]
    near = hands.query("55 <= own <= 65 and 35 <= other <= 45")[["match", "player", "seat"]]
    won = near.merge(run.matches[["match", "player", "outcome"]]).assign(
        won=lambda x: x.outcome == "win"
    )
    assert won.groupby("seat").size().min() > 300
    first, dealer = won.groupby("seat")["won"].mean()
    assert first == pytest.approx(table.loc["60", "40"], abs=0.05)
    assert dealer == pytest.approx(1 - table.loc["40", "60"], abs=0.05)


def test_a_finding_that_master_reverses_is_named(monkeypatch):
    def says(name, with_master):
        @asks(name, f"{name}?")
        def study(context):
            verdict = with_master if context.strategy else "yes"
            tips = [Tip(f"Bid on {6 - bool(context.strategy)}.", 1, "", "")] * (name == "Shifted")
            played = ["expert"] * (name != "Counted")
            is_open = verdict == "mixed"
            return Finding("A.", verdict=verdict, tips=tips, strategies=played, is_open=is_open)

        return study

    monkeypatch.setattr("simlib.studies.stronger_play.finding_of", lambda one, at: one.run(at))
    verdicts = {
        "Same": "yes",
        "Other": "no",
        "Unsure": "undecided",
        "Open": "mixed",
        "Counted": "no",
        "Shifted": "yes",
    }
    check, _ = master_studies([says(*pair) for pair in verdicts.items()])
    found = check.run(registry.context_for("avinas"))
    assert found.tables[0].frame["the finding"].tolist() == [
        "holds",
        "changes",
        "too close to call",
        "too close to call",
        "holds, with other advice",
    ]
    assert "2 of the 5 findings" in found.answer and "advice shifts for “Shifted”" in found.answer
    assert found.verdict == "changes" and "The answer changes for “Other”" in found.answer
    assert check.run(registry.context_for("vodka")).verdict == "no better play"


def test_a_slow_strategys_samples_are_scaled_but_never_vanish():
    context = replace(registry.context_for("avinas", effort="quick"), scale=0.01)
    assert [context.size(n) for n in (1, 20, 5000)] == [1, 3, 50]


def test_masters_moves_are_clear_gains():
    found = simlib.study("avinas", "master-moves", effort="quick")
    assert len(found.table) == len(found.paragraphs[1:]) > 0 and (found.table["low"] > 0).all()
    assert (found.table["master"] != found.table["expert"]).all()


def test_cards_in_a_chart_have_their_colours():
    cards = ["Kh", "10d", "3bh", "?rc", "4gs", "Kcu", "10co", "Asw", "2ba"]
    chart = Dots("`Ks` & more", [f"`{one}`" for one in cards], Series("", range(9)), "points")
    found = re.findall(r'<tspan fill="(#\w+)">(.*?)</tspan>', drawable(chart).svg())
    assert found == [(INKS[one.colour], "".join(one[:3])) for one in map(face, cards)]


@pytest.mark.slow
def test_games_side_by_side_give_the_findings_of_one_process(capsys):
    """The helpers put a study on the shelf, and the report takes it from there."""
    contexts = [
        registry.context_for(game, effort="quick", seed=17, workers=2) for game in GAMES[:2]
    ]
    work = [(one, [registry.studies_of(rulebook.find(one.game))["seats"]]) for one in contexts]
    for context, (study,) in work:
        _cache_entry(study, context)[0].unlink(missing_ok=True)
    with prepare_in_parallel(work) as prepared:
        assert sorted(one.game for one in prepared) == sorted(GAMES[:2])
    news = capsys.readouterr().err.splitlines()
    assert {f"simlib: {game} 1/1: Is it fair?" for game in GAMES[:2]} <= set(news)
    assert all(line.startswith("simlib: ") for line in news)
    for context, (study,) in work:
        assert is_cached(study, context)
        assert finding_of(study, context).answer == study.run(context).answer
