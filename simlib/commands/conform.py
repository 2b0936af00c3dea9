"""Checks that every game must pass, whatever its rules."""

import math
import random
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import pandas as pd

from simlib import rulebook
from simlib.commands.compiling import first_wait
from simlib.compiler.errors import KernelError
from simlib.core import wide
from simlib.core.events import Event, read_events
from simlib.core.game import NO_OUTCOMES, Game
from simlib.core.packs import Pack
from simlib.core.records import Record, clone
from simlib.core.setup import Setup
from simlib.derived.places import face_down_places
from simlib.engine.step import IllegalMoveError
from simlib.engine.stepper import Stepper
from simlib.engine.view import View, imagine_state
from simlib.history.hand import Transition
from simlib.history.narrator import deal_events, move_events
from simlib.history.transcript import transcribe
from simlib.inputs.errors import InputError
from simlib.learning.network.weights_file import MASTER, master_of
from simlib.parallel.progress import progress
from simlib.results.result import Result
from simlib.strategies.spec import policies, read_strategy

Step = tuple[int, int, int]  # the turn, the phase and the move made

_SEEDS = 3  # for each table
_FEWEST_DEALS = 48
_SHORT_RANGE = 100
_OTHER_DEAL = 3_000_000  # added to a seed, it keeps the same kind of table


def _require(holds: object, failure: str) -> None:
    if not holds:
        raise AssertionError(failure)


def setups(game: Game) -> list[Setup]:
    """Every player count, each named value and both ends of each short range, and some mixtures."""
    values: dict[str, list[Any]] = {
        name: list(option.named) or [option.low, option.high]
        for name, option in game.layout.rules.options().items()
        if option.named or option.high <= _SHORT_RANGE
    }
    wanted: list[tuple[dict[str, Any], int | None]] = [({}, players) for players in game.players]
    wanted += [({name: value}, None) for name in values for value in values[name]]
    wanted += [({"max_turns": 3, "max_hands": 2}, None)]
    dice = random.Random(1)
    for players in list(game.players) * 4:
        wanted.append(({name: dice.choice(values[name]) for name in values}, players))
    found: dict[tuple[str, int], Setup] = {}
    for settings, asked in wanted:
        for count in [asked] if asked else [game.default_players, game.players[-1]]:
            try:
                setup = Setup.of(game, settings, count)
                game.hand_sizes(setup.rules, count)  # which refuses to deal more than the pack
            except KernelError:
                raise
            except InputError:
                continue
            found.setdefault((str(setup.settings), count), setup)
            break
    return list(found.values())


def minds_of(game: Game, *others: str) -> list[Any]:
    """One mind for each of the game's own strategies, and for any `others`."""
    return [read_strategy(game, name).mind(game) for name in (*policies(game), *others)]


def table_for(setup: Setup, seed: int, in_match: bool = False) -> Stepper:
    """A table of random players, of one strategy, or of a mixture, by the seed."""
    minds = minds_of(setup.game)
    dice = random.Random(seed)
    chosen = [minds, minds[:1], minds[-1:]][seed % 3]
    return Stepper(setup, [dice.choice(chosen) for _ in range(setup.players)], seed, 0, in_match)


def view(state: Any, seat: int) -> tuple[bytes, bytes]:
    return state.public.tobytes(), state.private[seat].tobytes()


def check_cards(setup: Setup, state: Any) -> None:
    places = Counter(setup.game.narration.places(state))
    pack = Counter(setup.pack.cards)
    if lost := pack - places:
        raise AssertionError(f"a card was lost: no place has {setup.pack.write(sorted(lost)[:8])}")
    for card in places - pack:
        _require(card in pack, f"a place has card number {card}, which is not in the pack")
        raise AssertionError(
            f"{setup.pack.names[card]} is in two places. If a field only names cards that lie "
            "elsewhere, declare it with is_place=False"
        )


def _check_stays_in_sight(table: Stepper, before: Any, move: int) -> None:
    """simlib knows which cards were seen only by where they lie. A reshuffle may take any."""
    setup = table.setup
    if not setup.game.tracks_cards or setup.game.narration.is_secret(before.public, move):
        return
    for place in face_down_places(setup.game.layout, setup.players):
        has_come = move in place.cards(table.state) and move not in place.cards(before)
        _require(
            not has_come or place.name in ("hand", setup.game.commentary.pack),
            f"a card that is played face up goes to {place.part.title()}.{place.name}, where the "
            "table would forget it: keep such cards in Public",
        )


def _check_facts(kind: type[Record], rows: Any) -> None:
    for name, spec in kind.fields().items():
        if values := len(spec.levels) or 2 * spec.is_flag:
            _require(set(rows[name]) <= set(range(values)), f"the fact {name} is out of range")


def check_odds(setup: Setup, seed: int) -> None:
    odds = setup.game.odds
    dice = random.Random(seed)
    *hand, up = dice.sample(setup.pack.cards, odds.size(setup.rules) + 1)
    outcome = odds.kernels.outcome(setup.rules, wide.mask_of(hand), up, 0)
    _require(0 <= outcome < len(odds.outcomes), "a hand's outcome is not one of odds.outcomes")


def _make_move(table: Stepper) -> int:
    """Let the strategy in turn move, and say what was going on if it or the rules fail."""
    public = table.state.public
    try:
        move = table.choose()
    except IllegalMoveError:
        address = table.minds[table.player_at(table.turn)]["address"]
        minds = zip(policies(table.game), minds_of(table.game), strict=True)
        name = next(name for name, mind in minds if mind.address == address)
        raise AssertionError(
            f"strategy {name} made the illegal move {table.control.move}. The legal moves were "
            + ", ".join(f"{one} ({table.name(one)})" for one in table.legal())
        ) from None
    moment = f"in play, at seat {table.turn}'s {table.name(move)!r} after {public.turns} turns"
    try:
        table.play(move)
    except KernelError:  # which has its line
        raise
    except InputError as error:
        raise AssertionError(f"{error}, {moment}") from None
    return move


def check_play(setup: Setup, seed: int) -> None:
    """Cards are conserved, there is always a legal move with a name of its own, and play ends."""
    table = table_for(setup, seed)
    table.deal()
    dealt = table.drawn
    for seat, size in enumerate(setup.game.hand_sizes(setup.rules, setup.players)):
        hand, dealt = dealt[:size], dealt[size:]
        held = wide.members(setup.game.play.held(table.state, seat))
        _require(not size or held == sorted(hand), "the hands are not dealt first, in seat order")
    for _ in range(60 * int(setup.rules.max_turns) + 100):
        check_cards(setup, table.state)
        if table.over:
            _require(table.state.public.turns <= setup.rules.max_turns, "max_turns is ignored")
            _check_facts(setup.game.layout.facts, table.facts())
            return
        _require(0 <= table.turn < setup.players, "the turn is nobody's")
        _require(moves := table.legal(), "there is no legal move")
        _require(len(set(map(table.name, moves))) == len(moves), "two moves have one name")
        _make_move(table)
    raise AssertionError("the hand did not end")


def play_to_random_moment(
    setup: Setup, seed: int, dice: random.Random
) -> tuple[Stepper, list[Step]]:
    """A table stopped at some moment of a hand, and the moves that led there."""
    table = table_for(setup, seed)
    table.deal()
    states = []
    steps = list[Step]()
    while not table.over and len(steps) < 80:
        states.append(clone(table.state))
        steps.append((table.turn, int(table.state.public.phase), table.choose()))
        table.play(steps[-1][2])
    if not steps:  # the deal ended the hand
        return play_to_random_moment(setup, seed + _OTHER_DEAL, dice)
    stop = dice.randrange(len(steps))
    table.state = states[stop]
    return table, steps[:stop]


def _replay_with_swaps(table: Stepper, steps: list[Step], swap: dict[int, int]) -> Stepper | None:
    """The same moves on the deal with cards swapped; None if the table would see a difference."""
    other = Stepper(table.setup)
    other.deal([swap.get(card, card) for card in table.drawn])
    for turn, phase, move in steps:
        if (other.turn, other.state.public.phase) != (turn, phase):
            return None
        if table.game.narration.is_secret(other.state.public, move):
            move = swap.get(move, move)
        if move not in other.legal():
            return None
        other.play(move)
    same = (other.turn, other.state.public.phase) == (table.turn, table.state.public.phase)
    return other if same else None


def leak_test_pairs(setup: Setup, seed: int) -> list[tuple[Stepper, Stepper]]:
    """One moment, beside the same moves on deals that differ in cards the mover has not seen."""
    dice = random.Random(seed)
    table, steps = play_to_random_moment(setup, seed, dice)
    narration = setup.game.narration
    own = View.of(table.state, table.turn)
    seen = narration.seen(*own) | (
        narration.hinted(*own) if hasattr(narration, "hinted") else set()
    )
    unseen = [card for card in setup.pack.cards if card not in seen]
    found = []
    for size in (len(unseen), 6, 2):
        cards = dice.sample(unseen, min(size, len(unseen)))
        if other := _replay_with_swaps(
            table, steps, dict(zip(cards, cards[1:] + cards[:1], strict=True))
        ):
            found.append((table, other))
    return found


def check_no_leak(setup: Setup, seed: int, minds: Sequence[Any]) -> bool:
    """Cards that a seat has not seen change neither its view nor its move. Was it comparable?"""
    pairs = leak_test_pairs(setup, seed)
    for table, other in pairs:
        _require(view(other.state, table.turn) == view(table.state, table.turn), "the view leaks")
        for mind in minds:
            table.minds[:] = other.minds[:] = mind
            _require(other.choose() == table.choose(), "the move leaks")
    return bool(pairs)


def imagined_state(setup: Setup, state: Any, seat: int, key: int) -> Any:
    """A whole state that fits what `seat` knows in `state`."""
    other = imagine_state(setup.game, View(state.public, state.private[seat]), key)
    _require(other is not None, "imagine found no deal for a real position")
    return other


def check_imagination(setup: Setup, seed: int) -> None:
    """An imagined deal leaves the view as it was, holds the whole pack, and can be played out."""
    table, _ = play_to_random_moment(setup, seed, random.Random(seed))
    game, seat, real = setup.game, table.turn, table.state
    table.state = imagined_state(setup, real, seat, seed)
    _require(view(table.state, seat) == view(real, seat), "imagine changed the view")
    for other in range(setup.players):
        sizes = {wide.size(game.play.held(state, other)) for state in (table.state, real)}
        _require(len(sizes) == 1, "an imagined hand has the wrong size")
    table.minds[:] = minds_of(game)[0]
    while not table.over:
        check_cards(setup, table.state)
        table.play(table.choose())
    _require(math.isfinite(game.outlook.worth(table.state, seat)), "worth is not a number")
    if not game.play.settle(table.state):
        _require(0 <= game.outlook.prospects(table.state, seat) <= 1, "prospects is not a chance")


def check_events(events: list[Event], pack: Pack) -> None:
    """Check that no event has a card in its text, where it could not be hidden from anybody."""
    for event in events:
        texts = [event.words, *(one for one in event.details.values() if isinstance(one, str))]
        _require(
            not any(one.card_groups["cards"] for one in read_events(texts, pack)),
            f"the event {event.words!r} has a card in its text: give it by number, in `cards`",
        )


def check_narration(setup: Setup, seed: int) -> None:
    table = table_for(setup, seed)
    table.deal()
    check_events(deal_events(setup, table.state), setup.pack)
    while not table.over:
        before = clone(table.state)
        move = _make_move(table)
        _check_stays_in_sight(table, before, move)
        check_events(move_events(setup, Transition(before, move, table.state)), setup.pack)
    short = Setup.of(setup.game, {**setup.settings, "max_hands": 2}, setup.players)
    table = table_for(short, seed, in_match=True)
    lines = transcribe(table).lines
    _check_facts(setup.game.layout.match_facts, table.match_facts())
    for line in lines:
        _require("{" not in line and "np." not in line, f"a transcript has the line {line!r}")


def _check_each(tables: list[Setup], check: Callable[[Setup, int], object], title: str) -> int:
    """Run a check on some deals at each table, and count those on which it could be made."""
    deals, passed = max(_SEEDS * len(tables), _FEWEST_DEALS), 0
    with progress(deals, "deals", title) as advance:
        for seed in range(deals):
            setup = tables[seed // _SEEDS % len(tables)]
            try:
                passed += check(setup, seed) is not False
            except (AssertionError, IllegalMoveError) as error:
                raise AssertionError(f"{setup.heading}, seed {seed}: {error}") from None
            advance(1)
    return passed


def _check_some_narration(setup: Setup, seed: int) -> bool:
    if is_told := seed % _SEEDS == 0:
        check_narration(setup, seed // _SEEDS)
    return is_told


def conform(game: str) -> Result:
    """Run the conformance test on a game. The first failure is an AssertionError that names it."""
    found = rulebook.find(game)
    others = ["search:rollouts=20", *([MASTER] if master_of(found) else [])]
    minds = cache(lambda: minds_of(found, *others))
    # The rules come first, so that a fault in them is told before `search` has to be compiled.
    checks: dict[str, Callable[[Setup, int], object]] = {
        "play": check_play,
        **({} if found.odds is NO_OUTCOMES else {"odds": check_odds}),
        "transcripts": _check_some_narration,
        "imagine": check_imagination,
        "leaks": lambda setup, seed: check_no_leak(setup, seed, minds()),
    }
    with first_wait("conform"):
        tables = setups(found)
        passed = {name: _check_each(tables, check, name) for name, check in checks.items()}
    enough = passed["leaks"] > passed["play"] / 2
    _require(enough, "too few deals could be replayed with unseen cards swapped")
    table = pd.DataFrame(passed.items(), columns=["check", "passed"])
    title = f"{found.title} conforms, at {len(tables)} tables"
    note = "A table is a choice of options and players. Each check passed on so many deals."
    return Result(table, title, [note], game=found.name)
