"""`odds`: how hands fall as dealt."""

import time
from collections.abc import Sequence
from functools import partial
from typing import Any

import pandas as pd

from simlib import rulebook
from simlib.commands.plan import Plan, command
from simlib.core.game import NO_OUTCOMES, Deal, Game
from simlib.core.packs import Written
from simlib.core.setup import Rules, read_rules
from simlib.inputs.arguments import Count, read_length, read_seed
from simlib.inputs.errors import InputError, about
from simlib.inputs.numbers import whole_number
from simlib.parallel.pool import Pool
from simlib.parallel.progress import progress
from simlib.probability.event import Event, WrittenEvent, quote_event, read_event
from simlib.probability.event_work import EventWork, cases_by_row
from simlib.probability.question import (
    NoCasesError,
    Question,
    classed_sizes,
    dealt_sizes,
    needs_outcome,
    needs_up_card,
)
from simlib.probability.sampling_work import SamplingWork
from simlib.results.odds import OddsResult
from simlib.results.result import Result
from simlib.runs.cluster.functions import PortableFunction
from simlib.runs.cluster.pool import Scheduler, open_pool
from simlib.text.words import plural

SAMPLE = 10_000_000  # where the hands cannot be counted, and no number was asked for
MOST_LISTED = 25_000_000  # up to so many cases, an event is tried on every one
_IN_PYTHON = 200_000, 300_000  # the same two, where each hand costs a call to a user's function


def _usual_size(game: Game, rules: Any, is_dealt: bool) -> int:
    """The hand size of the game's odds, unless a player's hand is meant and is never that size."""
    own = game.odds.size(rules)
    dealt = dealt_sizes(game, rules)
    return dealt[0] if is_dealt and dealt and own not in dealt else own


def read_deal(
    game: Game,
    rules: Any,
    size: object,
    holding: Written | None,
    dead: Written | None,
    crib: bool,
    event: Event | None,
    given: Event | None,
) -> Deal:
    """Check the arguments that describe the hand.

    Only hands that the game must class are bound by its sizes.
    """
    pack = game.pack(rules)
    is_classed = needs_outcome(event, given)
    sizes = range(1, len(pack.cards) + 1)
    if is_classed:
        sizes = game.odds.sizes if crib else classed_sizes(game, rules)
    with about("holding"):
        held = pack.read(holding)
    with about("dead"):
        _, out = pack.read_apart(pack.write(held), dead)
    with about("size"):
        wanted = _usual_size(game, rules, not (is_classed or crib)) if size is None else size
        cards = whole_number(f"size in {game.name}", wanted, sizes[0], sizes[-1])
    with about("crib"):
        if crib and not game.odds.shows:
            raise InputError(f"--crib does not apply to {game.name}, which has no crib")
    with about("holding"):
        if len(held) > cards:
            raise InputError(
                f"holding {pack.write(held)!r} has {len(held)} cards, "
                f"but a hand has at most {cards}"
            )
    with about("dead"):
        if (spare := len(pack.cards) - cards - needs_up_card(game, event, given)) < len(out):
            way_out = f"at most {spare} can be dead" if spare >= 0 else "ask for fewer"
            raise InputError(
                f"size {cards} and {len(out)} dead cards need more than the {len(pack.cards)} "
                f"cards of the pack: {way_out}"
            )
    return Deal(cards, held, out, bool(crib))


def _table(question: Question, counts: Sequence[int], exact: bool) -> pd.DataFrame:
    cases = sum(counts)
    rows = []
    by_score = question.game.odds.shows and not question.event
    for outcome, hits in zip(question.rows, counts, strict=True):
        if by_score and not hits:
            continue
        low = high = hits / cases
        if not exact:
            from simlib.stats.intervals import proportion  # scipy is slow to import

            _, low, high = proportion(hits, cases)
        rows.append((outcome, hits, cases, hits / cases, low, high, cases / hits if hits else None))
    columns = ["outcome", "count", "cases", "probability", "low", "high", "one_in"]
    table = pd.DataFrame(rows, columns=columns).astype({"one_in": float})
    return table.assign(points=table["outcome"].astype(int)) if by_score else table


@command
def odds(
    game: str,
    *,
    event: WrittenEvent = None,
    given: WrittenEvent = None,
    size: int | str | None = None,
    holding: Written | None = None,
    dead: Written | None = None,
    crib: bool = False,
    hands: Count = None,
    rules: Rules = None,
    seed: int | str | None = None,
    workers: int | str | None = None,
    scheduler: Scheduler = None,
) -> Plan[Result]:
    """The chance of each outcome for a hand of `size` that includes `holding` and no `dead` card.

    With `event`, the rows are `event` and `not-event` instead. With `given`, only the hands that
    fit it are counted. Each is a text, such as "count(7, J) >= 2 and not vodka", or a function
    that takes the hand as a list, such as ["7c", "10h", "Js"], and returns True or False.

    It is counted exactly where that is practical, and sampled otherwise or if `hands` is given.
    Sampling goes to the Dask `scheduler`, if there is one.

    The result has `event`, `given` and `size`. With `given` alone, the rows are the outcomes.
    `hands` is the number dealt and `cases` the number that fitted, so a rare `given` has a wide
    interval. It is an error if none fits.

    - Counts alone are exact unless that takes over 250,000 steps, and outcomes alone wherever plain
      `odds` is. Any other text is exact up to 25 million cases, and else samples 10 million hands.
    - A function gets the cards in the pack's order. It is exact up to 300,000 cases, and else
      samples 200,000 hands on one thread.

    A text is never run as Python. It has at most 4,000 characters, brackets 32 deep, and numbers up
    to 1,000,000, and multiplies only by a whole number. Letter case does not matter, and `=`, `≠`,
    `≤`, `≥`, `&&`, `||` and `!` are understood. An outcome with a space goes in quotes.

    Cards count once, and as printed: a wild card is not a 3, and a tarot trump has no rank or suit.
    A hand has one outcome, so `toro` leaves out `both`. With more cards than are kept, `points` is
    the best that they hold. If no outcome is named, `size` can be up to the whole pack, and is by
    default a hand as dealt, or three cards at Winnow.

    >>> int(odds("vodka").table["count"][0])
    377967240
    >>> int(odds("vodka", event="count(sevens) == 4", size=5).table["count"][0])
    48
    """
    found = rulebook.find(game)
    record = read_rules(found, rules)
    settings = found.layout.rules.settings(record)
    asked = read_event("event", event, found, found.pack(record))
    known = read_event("given", given, found, found.pack(record))
    if found.odds is NO_OUTCOMES and not asked:
        raise InputError(
            f"{found.name} does not class its hands: ask about an event, "
            'such as --event "count(K) >= 1"'
        )
    deal = read_deal(found, record, size, holding, dead, crib, asked, known)
    question = Question(found, settings, deal, asked, known)
    chosen = read_seed(seed)
    if question.is_plainly_impossible():
        with about("given"):
            raise _no_hand_fits_error(question)
    n, _ = read_length(hands, None, usually_matches=False)
    return Plan(
        partial(_run, question, n, chosen, Pool(workers).workers, scheduler),
        found,
        settings,
        settled=deal._asdict() | ({"hands": n} if n else {}),
        metrics=question.rows,
        headline=question.rows[:1] if asked else question.rows,
    )


def _run(
    question: Question, n: int | None, seed: int, threads: int, scheduler: Scheduler
) -> Result:
    began = time.perf_counter()
    counts = question.count_exactly() if n is None else None
    keys: dict[str, Any] = {"exact": True, "seconds": time.perf_counter() - began}
    if counts is None:
        sample, most_listed = _IN_PYTHON if question.has_function else (SAMPLE, MOST_LISTED)
        is_judged = bool(question.events) or question.kept < question.deal.size
        if n or not is_judged or question.cases > most_listed:
            n = n or sample
            keys.update(exact=False, seed=seed)
        work = (
            EventWork.of(question, seed if n else None, PortableFunction)
            if is_judged
            else SamplingWork(
                rulebook.reference_to(question.game), question.rules, question.deal, seed
            )
        )
        # Threads cannot speed up Python, and a user's function may not be safe in them.
        with open_pool(question.game, 1 if question.has_function else threads, scheduler) as pool:
            pool.prepare(work)
            with progress(n or question.cases, "hands") as advance:
                tally = pool.tally(work, range(n or question.cases), advance)
        counts = cases_by_row(question, tally) if is_judged else tally
        keys.update(seconds=pool.seconds)
    if not sum(counts):
        with about("given"):
            raise _no_hand_fits_error(question, n)
    table = _table(question, [int(hits) for hits in counts], keys["exact"])
    return OddsResult(table, question, n or question.cases, keys)


def _no_hand_fits_error(question: Question, sampled: int | None = None) -> InputError:
    given = quote_event(question.given)
    deal = question.deal
    if sampled:
        return NoCasesError(
            f"given {given} holds in none of the {plural(sampled, 'hand')} sampled, so "
            "it is impossible or too rare: ask for more hands, or fix its cards with holding and "
            "dead"
        )
    limits = " with this holding and these dead cards" if deal.holding or deal.dead else ""
    size = plural(deal.size, "card")
    return InputError(f"given {given} is impossible: no hand of {size} fits it{limits}")
