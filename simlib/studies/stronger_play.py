"""What `master` has to say: whether the main findings survive it, and where it plays otherwise."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice, zip_longest
from typing import Any, NamedTuple

import pandas as pd

from simlib import rulebook
from simlib.commands.advise import advise
from simlib.commands.table import table
from simlib.core.moves import Move, write_line
from simlib.core.packs import Pack
from simlib.history.record import Entry
from simlib.history.recording import record_of
from simlib.learning.network.weights_file import MASTER, has_learnt
from simlib.results.card_faces import face
from simlib.stats.intervals import Estimate
from simlib.strategies.spec import read_strategy
from simlib.studies.cache import finding_of
from simlib.studies.measures import contest_note, duel
from simlib.studies.sizes import Sizes
from simlib.studies.study import Context, DataTable, Finding, Study, asks
from simlib.tables.position_summary import write_position
from simlib.text import wording
from simlib.text.words import singular_of

BETTER_PLAY = "better-play"
_OF_EXPERT = ("rules-of-thumb", "balance")  # one measures `expert`; `search` checks the other
_HOLDS = "holds"
_SHIFTS = "holds, with other advice"
_CHANGES = "changes"
_OPEN = "too close to call"
_ON_EXCEPTIONS = (
    "The crib sheet's tips are for the usual case. These positions were picked as the exceptions "
    "in which `expert`'s rules cost the most, so an answer here may go against a tip."
)
_DUEL_SECONDS = 0.01  # of `expert`'s play
_POSITIONS, _SHOWN = 20, 3  # at quick effort; in the end
_LONGEST_PAST, _MOST_HANDS = 9, 20  # turns before a position; hands dealt for each that is wanted


def _standing(usual: Finding, stronger: Finding) -> str:
    if usual.verdict == stronger.verdict:
        advice = {tip.advice for tip in usual.tips}
        return _HOLDS if advice.issuperset(tip.advice for tip in stronger.tips) else _SHIFTS
    return _OPEN if stronger.is_open or stronger.verdict == "undecided" else _CHANGES


def _who_is_stronger(context: Context) -> str:
    lead = duel(context, MASTER, "expert", hands=Sizes.of(context).hands(_DUEL_SECONDS))
    how = "clearly beats" if lead.low > 0 else "does not clearly beat at this table"
    return f"The findings and tips come from play by `expert`, whom `{MASTER}` {how}."


def _better_play(context: Context, studies: Sequence[Study]) -> Finding:
    if not has_learnt(context.setup.game):
        same = f"`{MASTER}` makes the same moves"
        answer = f"Training found no better play than `expert`'s, so {same} and changes no finding."
        if context.game not in rulebook.GAMES:  # a fork's was trained on its original
            answer = f"{same} as `expert` here, so it changes no finding."
        return Finding(
            answer,
            verdict="no better play",
            method="Nothing was played. The ladder and `headroom` say what searching can add.",
            strategies=["expert", MASTER],
        )
    game = context.setup.game
    usual = replace(context, strategies=())
    scale = context.scale / read_strategy(game, MASTER).slowness(game)
    stronger = replace(context, strategies=(MASTER,), scale=scale)
    pairs = {
        one.question: (found, finding_of(one, stronger))
        for one in studies
        if (found := finding_of(one, usual)).strategies
    }
    if not pairs:
        return Finding(
            "The main findings rest on no strategy, so better play cannot change them.",
            verdict=_HOLDS,
            method="Nothing was played again.",
        )
    standings = {question: _standing(*pair) for question, pair in pairs.items()}
    held = sum(one in (_HOLDS, _SHIFTS) for one in standings.values())
    verb = "holds" if held == 1 or len(pairs) == 1 else "hold"
    count = wording.so_many(held, len(pairs), "finding")
    answer = f"{_who_is_stronger(usual)} {count} checked {verb} with `{MASTER}` at the table."
    for standing, words in {
        _CHANGES: "The answer changes",
        _SHIFTS: "The advice shifts",
        _OPEN: "It is too close to call",
    }.items():
        if questions := [
            f"“{one.removesuffix('?')}”" for one in standings if standings[one] == standing
        ]:
            answer += f" {words} for {wording.listing(questions)}."
    rows = [(question, standings[question], one.answer) for question, (_, one) in pairs.items()]
    frame = pd.DataFrame(rows, columns=["question", "the finding", f"with {MASTER}"])
    return Finding(
        answer,
        verdict=_CHANGES if _CHANGES in standings.values() else _HOLDS,
        tables=[DataTable("The same questions, with stronger players", frame)],
        method=f"Each main study that plays was run again with `{MASTER}` in place of `expert` at "
        "the table, on a smaller sample. A finding holds if its verdict is the same, though its "
        "size may differ. Its advice shifts if it gives another tip; between two that are nearly "
        "equal, that may be the luck of the sample. "
        f"`simlib study` with `--strategy {MASTER}` gives any of them in full.",
        sample=f"{wording.percent(scale)} of each study's",
        strategies=list(
            dict.fromkeys(
                name for pair in pairs.values() for one in pair for name in one.strategies
            )
        ),
    )


class _Difference(NamedTuple):
    record: dict[str, Any]
    past: Sequence[Entry]  # the record's moves
    own: str  # `master`'s move
    usual: str


class _PricedDifference(NamedTuple):
    gain: Estimate
    difference: _Difference
    advice: Any
    lines: tuple[str, str]  # `master`'s, and `expert`'s


def _differences(context: Context, hands: int) -> Iterator[_Difference]:
    """Positions where `master` differs: early in hands that `expert` plays, at most two a hand."""
    rules, seen = context.contest_setup.settings, []
    for hand in range(hands):
        seed, found = (context.seed * hands + hand) % 2**53, 0
        playing = table(context.game, rules=rules, players=context.players, seed=seed)
        while not playing.over and found < 2:
            record = playing.record(playing.turn)
            usual = playing.choose("expert")
            if len(record["moves"]) > _LONGEST_PAST:
                break
            if (own := playing.choose(MASTER)) != usual and record not in seen:
                found += 1
                seen.append(record)
                past = record_of(playing._hands[0], playing.turn).entries
                yield _Difference(record, past, own, usual)
            playing.play(usual)


def _price_disagreement(
    context: Context, one: _Difference, seed: int, effort: str
) -> _PricedDifference | None:
    """What `master`'s move gains over `expert`'s, or None unless `advise` agrees with it."""
    asked: dict[str, Any] = {"effort": effort, "seed": seed, "workers": context.workers}
    advice = advise(position=one.record, strategy="expert", **asked)
    first_moves = advice.table["move"].map(lambda text: str(advice._lines[text][0]))
    own, usual = (advice.table[first_moves == move] for move in (one.own, one.usual))
    if own.empty or usual.empty or own["loss"].iloc[0] > 0:
        return None
    gain = Estimate(*usual[["loss", "loss_low", "loss_high"]].iloc[0])
    return _PricedDifference(gain, one, advice, (own["move"].iloc[0], usual["move"].iloc[0]))


def _mark_card(word: str) -> str:
    """Put a card's name in backticks, so that a report draws it."""
    return f"`{word}`" if face(word) else "an unseen card" if word == "?" else word


def _write_marked_line(moves: Sequence[Move]) -> str:
    """A line with its cards marked. "add; add 3rc" is two moves, but is told as one."""
    told = []
    for move, following in zip_longest(moves, moves[1:]):
        if move.card:
            told.append(move._replace(card=_mark_card(move.card)))
        elif not (following and following.card and following.verb == move.verb):
            told.append(move)
    return write_line(told)


def _write_choices(one: _PricedDifference) -> list[str]:
    return [_write_marked_line(one.advice._lines[text]) for text in one.lines]


def _gain_text(one: _PricedDifference) -> str:
    unit = one.advice.unit
    return wording.estimate(one.gain, singular_of(unit) if set(one.gain) == {1} else unit)


def _describe_example(number: int, one: _PricedDifference, pack: Pack) -> str:
    marked = replace(pack, names=tuple(map(_mark_card, pack.names)))
    position = write_position(one.advice._position_events, marked)
    past = " · ".join(
        f"seat {seat}: {moves if isinstance(moves, str) else _write_marked_line(moves)}"
        for seat, moves in one.difference.past
    )
    own, usual = _write_choices(one)
    reason = one.advice.table.set_index("move")["why"][one.lines[1]]
    return (
        f"**Position {number}.** {position} "
        + (f"So far: {past}. " if past else "")
        + f"**Answer, for this hand alone:** {own}. "
        + f"`expert`'s choice, {usual}, gives up {_gain_text(one)}"
        + (f": {reason}." if reason else ".")
    )


@asks("master-moves", "Where does a stronger player choose otherwise?", arises=has_learnt)
def master_moves(context: Context) -> Finding:
    if not has_learnt(context.setup.game):
        answer = f"Nowhere that is known: `{MASTER}` makes the same moves as `expert` in this game."
        return Finding(
            answer, verdict="the same", method="Nothing was played.", strategies=["expert", MASTER]
        )
    wanted = round(_POSITIONS * (context.size(_POSITIONS) / _POSITIONS) ** 0.75)
    found = list(islice(_differences(context, _MOST_HANDS * wanted), wanted))
    first = filter(
        None, (_price_disagreement(context, one, context.seed, "quick") for one in found)
    )
    best = sorted(first, key=lambda one: -one.gain.low)[: 2 * _SHOWN]
    again = (
        _price_disagreement(context, one.difference, context.seed ^ 1, context.effort)
        for one in best
    )
    shown = [one for one in again if one and one.gain.low > 0][:_SHOWN]
    rows = [(number, *_write_choices(one), *one.gain) for number, one in enumerate(shown, 1)]
    frame = pd.DataFrame(rows, columns=["position", MASTER, "expert", "gain", "low", "high"])
    examples = [_describe_example(at, one, context.setup.pack) for at, one in enumerate(shown, 1)]
    answer = f"No position was found in which `{MASTER}`'s move is clearly better than `expert`'s."
    if shown:
        answer = (
            f"In the first of these positions, `{MASTER}`'s move is worth "
            f"{_gain_text(shown[0])} more than `expert`'s."
        )
    return Finding(
        answer,
        verdict="differs" if shown else "undecided",
        paragraphs=[_ON_EXCEPTIONS, *examples] if shown else [],
        tables=[DataTable("What each would play", frame, signed=["gain"])] if shown else [],
        method=f"Single hands were played by `expert`, and `{MASTER}` was asked at each of their "
        "early decisions. `advise` priced those at which the two differ, from what the player "
        "could see, with `expert` playing on. The largest differences were measured again on fresh "
        "deals. Seats count from 0, in the order of play." + contest_note(context),
        sample=wording.plural(len(found), "position"),
        strategies=["expert", MASTER],
    )


def master_studies(front_page: Sequence[Study]) -> tuple[Study, Study]:
    checked = [one for one in front_page if one.name not in _OF_EXPERT]

    @asks(BETTER_PLAY, "Do the findings survive better play?")
    def better_play(context: Context) -> Finding:
        return _better_play(context, checked)

    return better_play, master_moves
