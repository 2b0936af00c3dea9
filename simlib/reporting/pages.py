"""What goes into a game's report, and into the index."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import pandas as pd

from simlib import rulebook
from simlib.core.game import Game
from simlib.core.setup import Setup
from simlib.learning.network.weights_file import MASTER, master_of
from simlib.reporting import document as model
from simlib.reporting.document import Block, Document, Link, Section
from simlib.reporting.markdown import section_of
from simlib.reporting.method import ON_INTERVALS, Findings, command_line_name, house_rules, method
from simlib.rulebook.parts import reminder_lines, reminders_of
from simlib.studies.of_game import game_studies, has_users_studies
from simlib.studies.stronger_play import BETTER_PLAY
from simlib.studies.study import Context, DataTable, Finding, Study, Tip
from simlib.studies.user import UserStudy
from simlib.text.words import listing, plural, rule_texts

_PLAYING, _DESIGNERS, _CHECK, _OWN = "For players", "For designers", "A check", "Your own"
_MATTERS, _MOST_TIPS = 0.03, 7  # a tip's share of the largest
_ON_ROUNDING = "Figures here are rounded: each study has them with their intervals."
_PLAYERS = {
    "random": "makes any legal move",
    "greedy": "plays as a beginner would",
    "expert": "follows rules of thumb",
    "master": "has learnt by playing",
    "search": "tries each move on imagined deals",
}


def _describe_strategies(games: Sequence[Game]) -> str:
    """Say who the strategies are: an outside game's in its own words, whatever their names."""
    built_in = [game for game in games if game.name in rulebook.GAMES]
    names = dict.fromkeys(["random", *(name for game in built_in for name in game.strategies)])
    names |= dict.fromkeys(MASTER for game in games if master_of(game))
    told = [f"`{name}` " + _PLAYERS.get(name, "is this game's own") for name in [*names, "search"]]
    sentences = [f"The players are programs: {listing(told, comma=True)}."]
    sentences += [
        f"{game.title} has its own `{name}`" + (f": “{one.doc}”" if one.doc else ".")
        for game in games
        if game not in built_in
        for name, one in game.strategies.items()
    ]
    return " ".join(sentences)


def _byline(context: Context) -> str:
    rules = listing(f"`{rule}`" for rule in rule_texts(context.rules.items()))
    table = f"house rules {rules}" if context.rules else "standard rules"
    return f"{plural(context.players, 'player')} · {table} · {context.effort} effort"


def _fixed_text_note(game: Game) -> str:
    """A warning that a fork's words begin as its original's, and do not follow its code."""
    if game.name in rulebook.GAMES or not (game.reminders or has_users_studies(game)):
        return ""
    return (
        " Reminders, advice and examples are worded in the game's own files, and do not follow "
        "edits to its code."
    )


def _tips_that_matter(findings: Findings) -> list[Tip]:
    """The largest tips, among those in the unit of the rules of thumb: no others compare."""
    thumb_first = sorted(findings, key=lambda pair: pair[0].name != "rules-of-thumb")
    tips = [tip for _, finding in thumb_first for tip in finding.tips]
    tips = sorted(
        (one for one in tips if one.unit == tips[0].unit), key=lambda one: -one.worth.value
    )
    return [one for one in tips if one.worth.value >= _MATTERS * tips[0].worth.value][:_MOST_TIPS]


def _crib_sheet(context: Context, findings: Findings) -> list[Section]:
    """The crib sheet's section, or none if no study gives advice."""
    tips = _tips_that_matter([pair for pair in findings if not isinstance(pair[0], UserStudy)])
    tips += [tip for one, found in findings if isinstance(one, UserStudy) for tip in found.tips]
    tables = [table for _, finding in findings for table in finding.crib_tables]
    note = (
        f"{_byline(context)}. A gain has its 95% margin of error, and gains do not simply add up."
    )
    if context.rules:
        note += " The examples follow the standard rules."
    blocks: list[Block] = [
        model.Note(note + _fixed_text_note(context.setup.game)),
        model.Crib(tips, reminder_lines(context.setup), tables),
    ]
    sheet = Section(
        "crib-sheet", "Crib sheet", blocks, kicker=context.setup.game.title, own_page=True
    )
    return [sheet] if tips or tables else []


def _audience(study: Study) -> str:
    return _OWN if isinstance(study, UserStudy) else _DESIGNERS if study.for_designers else _PLAYING


def _front_page(context: Context, findings: Findings) -> Section:
    game = context.setup.game
    reported = {one.name for one, _ in findings}
    chosen = [name for name in game_studies(game).front_page if name in reported]
    places = {name: place for place, name in enumerate([*chosen, BETTER_PLAY])}
    groups: dict[str, list[tuple[Link, str]]] = {_PLAYING: [], _DESIGNERS: [], _CHECK: [], _OWN: []}
    notes = [_describe_strategies([game]), _ON_ROUNDING]
    for one, found in sorted(findings, key=lambda pair: places.get(pair[0].name, len(places))):
        link = Link(one.question, f"#study-{one.name}")
        if isinstance(one, UserStudy):
            groups[_OWN].append((link, found.front_page_text))
        elif one.name in places or not chosen:
            group = _CHECK if one.name == BETTER_PLAY else _audience(one)
            groups[group].append((link, found.front_page_text))
            notes += filter(None, [found.footnote])
    key = " ".join(dict.fromkeys(notes)) + _fixed_text_note(game)
    blocks: list[Block] = [in_brief] if (in_brief := reminders_of(game).in_brief) else []
    return Section("findings", "Findings", [*blocks, model.Digest(groups), model.Note(key)])


def _how_to_play(game: Game) -> str:
    """The section "How to play", or what there is if an outside game lacks it or the page."""
    page = ""
    with suppress(OSError, ValueError):
        page = game.read_page()
        return section_of(page, "How to play")
    return page.strip()


def _rules_section(context: Context) -> list[Section]:
    game = context.setup.game
    blocks: list[Block] = [model.Markdown(text)] if (text := _how_to_play(game)) else []
    if context.rules:
        options = game.layout.rules.options()
        usual = Setup.of(game).settings
        rows = [
            (f"`{name}`", str(value).lower(), str(usual[name]).lower(), options[name].doc)
            for name, value in context.rules.items()
        ]
        frame = pd.DataFrame(rows, columns=["option", "here", "usually", "meaning"])
        title = "This report's house rules" + (text and ", which override the rules above")
        blocks.append(DataTable(title, frame))
    if text:
        name = game.name
        typed = command_line_name(game)
        command = f"simlib rules {typed}" if typed else f'simlib.rules("{name}")'
        what = "every option and ruling" if name in rulebook.GAMES else "the game's whole page"
        blocks.append(model.Note(f"`{command}` gives {what}."))
    return [Section("the-rules", "The rules in brief", blocks)] if blocks else []


def finding_blocks(finding: Finding) -> list[Block]:
    blocks: list[Block] = [model.Answer(finding.answer), *finding.charts[:1], *finding.paragraphs]
    blocks += [*finding.charts[1:], *finding.tables]
    return [*blocks, model.Note(f"**Method.** {finding.method}")] if finding.method else blocks


def _study_section(number: int, study: Study, finding: Finding) -> Section:
    kicker = f"Study {number} · {_audience(study).lower()}"
    return Section(f"study-{study.name}", study.question, finding_blocks(finding), kicker=kicker)


def game_report(context: Context, findings: Findings) -> Document:
    game = context.setup.game
    in_order = sorted(
        findings, key=lambda pair: [_PLAYING, _DESIGNERS, _OWN].index(_audience(pair[0]))
    )
    headline, finding = findings[0]
    brief = replace(
        finding,
        paragraphs=(),
        tips=(),
        crib_tables=(),
        charts=finding.charts[:1],
        tables=finding.tables[:1],
    )
    return Document(
        game.title,
        [
            _front_page(context, findings),
            *_crib_sheet(context, findings),
            *_rules_section(context),
            *(_study_section(number, *pair) for number, pair in enumerate(in_order, 1)),
            method(context, findings),
        ],
        kicker="A strategy report",
        standfirst=game.summary,
        byline=_byline(context),
        has_contents=True,
        links=[Link("All games", "index.html"), Link("PDF", f"{game.name}.pdf")],
        summary={
            "game": game.name,
            "title": game.title,
            "effort": context.effort,
            "house_rules": house_rules(context),
            "question": headline.question,
            "finding": brief.to_json(),
            "byline": f"{_byline(context)} · seed {context.seed}",
        },
    )


class Headline(NamedTuple):
    section: Section
    in_brief: str


def read_headline(summary: model.Summary) -> Headline:
    """A game's headline, from the summary that its report carries."""
    game, title = summary["game"], summary["title"]
    finding = Finding.from_json(summary["finding"])
    blocks: list[Block] = [
        model.Answer(finding.gist or finding.answer),
        *finding.charts,
        *finding.tables,
        model.Note(f"**Method.** {finding.method} ({summary['byline']})"),
        model.Links([Link(f"The {title} report", f"{game}.html"), Link("PDF", f"{game}.pdf")]),
    ]
    section = Section(game, summary["question"], blocks, kicker=title, new_page=True)
    return Headline(section, finding.front_page_text)


def index(headlines: Sequence[Headline]) -> Document:
    sections = [headline.section for headline in headlines]
    digest = [
        (Link(f"{section.kicker} · {section.title}", f"#{section.name}"), in_brief)
        for section, in_brief in headlines
    ]
    games = [rulebook.find_by_name(section.name) for section in sections]
    key = _describe_strategies(games)
    are_ours = all(game.name in rulebook.GAMES for game in games)
    findings = Section(
        "findings", "Findings", [model.Digest({"": digest}), model.Note(f"{key} {ON_INTERVALS}")]
    )
    return Document(
        "Little-known card games, measured" if are_ours else "Card games, measured",
        [findings, *sections],
        kicker="Strategy reports",
        standfirst=f"The headline findings on {listing(section.kicker for section in sections)}",
        links=[Link("PDF", "index.pdf")],
    )
