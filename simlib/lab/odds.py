"""`odds`: how hands fall as dealt."""

import time
from collections.abc import Sequence
from functools import partial
from typing import Any

import pandas as pd

from simlib import rulebook
from simlib.core.game import Deal, Game
from simlib.core.packs import Written
from simlib.core.setup import Rules, read_rules
from simlib.inputs.arguments import Count, read_length, read_seed
from simlib.inputs.errors import InputError, about
from simlib.inputs.numbers import whole_number
from simlib.results.odds_result import OddsResult
from simlib.results.plan import Plan, command
from simlib.results.result import Result
from simlib.runs.cluster.pool import Scheduler, open_pool
from simlib.runs.jobs.sample import Sampling
from simlib.runs.pool import Pool
from simlib.runs.progress import progress

SAMPLE = 10_000_000  # where the hands cannot be counted, and no number was asked for


def read_deal(
    game: Game, rules: Any, size: object, holding: Written | None, dead: Written | None, crib: bool
) -> Deal:
    pack, sizes = game.pack(rules), game.odds.sizes
    with about("holding"):
        held = pack.read(holding)
    with about("dead"):
        _, out = pack.read_apart(pack.write(held), dead)
    with about("size"):
        wanted = game.odds.size(rules) if size is None else size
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
        if (spare := len(pack.cards) - cards - game.odds.shows) < len(out):
            way_out = f"at most {spare} can be dead" if spare >= 0 else "ask for fewer"
            raise InputError(
                f"size {cards} and {len(out)} dead cards need more than the {len(pack.cards)} "
                f"cards of the pack: {way_out}"
            )
    return Deal(cards, held, out, bool(crib))


def _table(game: Game, counts: Sequence[int], exact: bool) -> pd.DataFrame:
    cases, rows = sum(counts), []
    for outcome, hits in zip(game.odds.outcomes, counts, strict=True):
        if game.odds.shows and not hits:
            continue
        low = high = hits / cases
        if not exact:
            from simlib.stats.intervals import proportion  # scipy is slow to import

            _, low, high = proportion(hits, cases)
        rows.append((outcome, hits, cases, hits / cases, low, high, cases / hits if hits else None))
    columns = ["outcome", "count", "cases", "probability", "low", "high", "one_in"]
    table = pd.DataFrame(rows, columns=columns).astype({"one_in": float})
    return table.assign(points=table["outcome"].astype(int)) if game.odds.shows else table


@command
def odds(
    game: str,
    *,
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

    It is counted exactly where that is practical, and sampled otherwise or if `hands` is given.
    Sampling goes to the Dask `scheduler`, if there is one.

    >>> int(odds("vodka").table["count"][0])
    377967240
    """
    found = rulebook.find(game)
    record = read_rules(found, rules)
    settings = found.layout.rules.settings(record)
    deal = read_deal(found, record, size, holding, dead, crib)
    work = Sampling(found.name, settings, deal, read_seed(seed))
    n, _ = read_length(hands, None, usually_matches=False)
    return Plan(
        partial(_run, work, n, Pool(workers).workers, scheduler),
        found,
        settings,
        settled=deal._asdict() | ({"hands": n} if n else {}),
        metrics=found.odds.outcomes,
        headline=found.odds.outcomes,
    )


def _run(work: Sampling, n: int | None, threads: int, scheduler: Scheduler) -> Result:
    found, settings, deal, chosen = rulebook.find(work.game_name), work.rules, work.deal, work.seed
    record, began = read_rules(found, settings), time.perf_counter()
    counts = found.odds.count(record, deal) if n is None else None
    keys: dict[str, Any] = {"exact": counts is not None, "seconds": time.perf_counter() - began}
    note = "Counted exactly."
    if counts is None:
        n = n or SAMPLE
        with open_pool(found, threads, scheduler) as pool:
            pool.prepare(work)
            with progress(n, "hands") as advance:
                counts = pool.tally(work, range(n), advance)
        keys.update(seconds=pool.seconds, seed=chosen)
        note = f"Sampled with seed {chosen}; 95% intervals in brackets."
    table = _table(found, [int(hits) for hits in counts], keys["exact"])
    return OddsResult(table, found, settings, deal, note, keys)
