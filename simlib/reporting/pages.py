"""What goes into a game's report, and into the index."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import pandas as pd

from simlib import __version__, rulebook
from simlib.core.setup import Setup
from simlib.reporting import document as model
from simlib.reporting.document import Block, Document, Link, Section
from simlib.reporting.markdown import section_of
from simlib.strategies.spec import policies, strategy_names
from simlib.studies.study import Context, DataTable, Finding, Study
from simlib.studies.wording import listing, plural

Findings = Sequence[tuple[Study, Finding]]

ON_INTERVALS = (
    "A range beside a figure is its 95% interval, and figures are rounded to what their intervals "
    "support. An interval allows for the luck of the sample, but not for opponents who play "
    "differently from those named."
)
_PLAYERS = {
    "random": "makes any legal move",
    "greedy": "plays as a beginner would",
    "expert": "follows rules of thumb",
    "search": "tries each move on imagined deals",
}


def _players(names: Iterable[str]) -> str:
    told = [f"`{name}` " + _PLAYERS.get(name, "is this game's own") for name in names]
    return f"The players are programs: {', '.join(told[:-1])}, and {told[-1]}."


def house_rules(context: Context) -> list[str]:
    """How this table differs from the usual one, as 'key=value'."""
    words = [f"{name}={str(value).lower()}" for name, value in context.rules.items()]
    usual = context.players == rulebook.find(context.game).default_players
    return words if usual else [*words, f"players={context.players}"]


def _command(start: str, context: Context) -> str:
    options = [
        f"--{word.replace('=', ' ')}" if word.startswith("players=") else f"--rule {word}"
        for word in house_rules(context)
    ]
    return " ".join(
        [f"simlib {start}", *options, f"--effort {context.effort} --seed {context.seed}"]
    )


def _byline(context: Context) -> str:
    rules = listing(f"`{word}`" for word in house_rules(context) if not word.startswith("players="))
    table = f"house rules {rules}" if context.rules else "standard rules"
    return f"{plural(context.players, 'player')} · {table} · {context.effort} effort"


def _crib_sheet(context: Context, findings: Findings) -> Section:
    title = rulebook.find(context.game).title
    thumb_first = sorted(findings, key=lambda pair: pair[0].name != "rules-of-thumb")
    tips = [tip for _, finding in thumb_first for tip in finding.tips]
    blocks: list[Block] = ["None of these studies gives advice on play."]
    if tips:
        note = (
            f"{_byline(context)}. Beside each tip is what following it gains, with a 95% interval. "
            "The gains do not simply add up."
        )
        blocks = [model.Note(note), model.Crib(tips)]
    return Section("crib-sheet", "Crib sheet", blocks, kicker=title, own_page=bool(tips))


def _rules(context: Context) -> Section:
    game = rulebook.find(context.game)
    blocks: list[Block] = [model.Markdown(section_of(game.page.read_text("utf-8"), "How to play"))]
    if context.rules:
        options, usual = game.layout.rules.options(), Setup.of(game).settings
        rows = [
            (f"`{name}`", str(value).lower(), str(usual[name]).lower(), options[name].doc)
            for name, value in context.rules.items()
        ]
        frame = pd.DataFrame(rows, columns=["option", "here", "usually", "meaning"])
        blocks.append(DataTable("This report's house rules, which override the rules above", frame))
    blocks.append(model.Note(f"`simlib rules {game.name}` gives every option and ruling."))
    return Section("the-rules", "The rules in brief", blocks)


def _study(number: int, study: Study, finding: Finding) -> Section:
    blocks: list[Block] = [model.Answer(finding.answer), *finding.charts[:1], *finding.paragraphs]
    blocks += [*finding.charts[1:], *finding.tables, model.Note(f"**Method.** {finding.method}")]
    return Section(f"study-{study.name}", study.question, blocks, kicker=f"Study {number}")


def _method(context: Context, findings: Findings) -> Section:
    rows = [
        (f"`{study.name}`", finding.sample, listing(f"`{name}`" for name in finding.strategies))
        for study, finding in findings
    ]
    blocks: list[Block] = [
        f"simlib {__version__} computed every figure and every finding in this report, from seed "
        f"{context.seed} at {context.effort} effort. {ON_INTERVALS}",
        DataTable(
            "What each study ran", pd.DataFrame(rows, columns=["study", "sample", "strategies"])
        ),
        "The first command makes this report again, and the second runs one study alone.",
        model.Command(
            _command(f"report {context.game}", context)
            + "\n"
            + _command(f"study {context.game} {findings[0][0].name}", context)
        ),
    ]
    return Section("method", "Method", blocks)


def game_report(context: Context, findings: Findings) -> Document:
    game = rulebook.find(context.game)
    digest = [(Link(one.question, f"#study-{one.name}"), found.answer) for one, found in findings]
    key = f"{_players(strategy_names(game))} A range in brackets is a 95% interval."
    headline, finding = findings[0]
    brief = replace(
        finding, paragraphs=(), tips=(), charts=finding.charts[:1], tables=finding.tables[:1]
    )
    return Document(
        game.title,
        [
            Section("findings", "Findings", [model.Digest(digest), model.Note(key)]),
            _crib_sheet(context, findings),
            _rules(context),
            *(_study(number, *pair) for number, pair in enumerate(findings, 1)),
            _method(context, findings),
        ],
        kicker="A strategy report",
        standfirst=game.summary,
        byline=_byline(context),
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


def index_section(summary: model.Summary) -> Section:
    """A game's headline, from the summary that its report carries."""
    game, title = summary["game"], summary["title"]
    finding = Finding.from_json(summary["finding"])
    blocks: list[Block] = [
        model.Answer(finding.answer),
        *finding.charts,
        *finding.tables,
        model.Note(f"**Method.** {finding.method} ({summary['byline']})"),
        model.Links([Link(f"The {title} report", f"{game}.html"), Link("PDF", f"{game}.pdf")]),
    ]
    return Section(game, summary["question"], blocks, kicker=title, new_page=True)


def index(sections: Sequence[Section]) -> Document:
    digest = [
        (Link(f"{section.kicker} · {section.title}", f"#{section.name}"), block.text)
        for section in sections
        for block in section.blocks
        if isinstance(block, model.Answer)
    ]
    games = [rulebook.find(section.name) for section in sections]
    names = dict.fromkeys(name for game in games for name in policies(game))
    key = _players([*(names or ["random"]), "search"])
    findings = Section("findings", "Findings", [model.Digest(digest), key, ON_INTERVALS])
    return Document(
        "Little-known card games, measured",
        [findings, *sections],
        kicker="Strategy reports",
        standfirst=f"The headline findings on {listing(section.kicker for section in sections)}",
        links=[Link("PDF", "index.pdf")],
    )
