"""Dealing one seat a hand that fits a condition, with exactly the conditional chances.

Counts of cards cost nothing, however rare: the hand is drawn class by class, each draw in
proportion to the hands that it leaves open. An outcome is waited for, by rejection.
"""

from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np

from simlib.compiler.calling import WORD, address_of
from simlib.compiler.kernels import SHARED, entry, kernel, vectorised
from simlib.compiler.memory import record_at, uninitialised_record
from simlib.core import wide
from simlib.core.game import Game
from simlib.core.records import Array, Record, array, at, field, new
from simlib.core.setup import Setup
from simlib.core.streams import fraction, pick
from simlib.engine import contract
from simlib.engine.openings import DRAWN_HAND, DrawnHand, HandDrawer
from simlib.engine.stepper import Stepper
from simlib.inputs.errors import InputError, about
from simlib.probability.counting import DrawGraph, Remainder, draw_graph
from simlib.probability.event import Event, parse_event, quote_event
from simlib.probability.event_program import STACKS, classify, compile_program, run_program
from simlib.probability.event_syntax import EXAMPLE
from simlib.probability.formula import ALWAYS, with_best_outcomes
from simlib.probability.question import classed_sizes, kept_size, needs_up_card
from simlib.probability.sampler import BLOCK, BLOCK_DTYPE
from simlib.text.words import plural

_PILOT = 5_000_000  # hands among which one must fit
_TRIAL_HANDS = 8
_LAST = -1


class _Choice(Record):
    """One way to draw from a class of cards. Those of one step lie together, and add up to 1."""

    chance: float = field("Of this way, or one before it", np.float64)
    cards: Array = array(2, "The class")
    taken: int = field("How many go to the hand")
    has_up: int = field("Whether one more is the up card")
    onward: int = field("The place of the next step's first choice, or _LAST")


class _Plan(Record):
    choices: int = field("The address of the first")
    holding: Array = array(2, "The cards that every hand has")
    program: int = field("The address of the condition, to judge each hand drawn")
    length: int = field("The cards in a hand")
    kept: int = field("How many of them its outcome goes by, or 0 if that is not needed")
    patience: int = field("How many hands to try, or 0 for no limit")


_CHOICE, _PLAN = _Choice.dtype(), _Plan.dtype()
_CHOICE_BYTES = _CHOICE.itemsize


@kernel
def _draw_by_counts(plan: _Plan, rules: int, drawn: DrawnHand) -> int:
    hand = wide.load(plan.holding)
    place = 0
    while place != _LAST:
        luck = fraction(drawn)
        choice = record_at(_CHOICE, plan.choices + place * _CHOICE_BYTES)
        while luck >= choice.chance:
            place += 1
            choice = record_at(_CHOICE, plan.choices + place * _CHOICE_BYTES)
        cards = wide.load(choice.cards)
        for _ in range(choice.taken):
            hand = wide.add(hand, pick(drawn, wide.minus(cards, hand)))
        if choice.has_up:
            drawn.up = pick(drawn, wide.minus(cards, hand))
        place = choice.onward
    wide.store(drawn.hand, hand)
    return 1


@vectorised
def _draw_by_rejection(plan: _Plan, rules: Any, drawn: DrawnHand) -> int:
    """Draw hands in ever larger blocks, and take the first that fits. Gives 0 if none did."""
    block, stacks = uninitialised_record(BLOCK_DTYPE), uninitialised_record(STACKS)
    lanes = 4
    tried = 0
    while not plan.patience or tried < plan.patience:
        for lane in range(lanes):
            _draw_by_counts(plan, 0, drawn)
            block.low[lane], block.high[lane] = wide.load(drawn.hand)
            block.up[lane] = drawn.up
        classify(rules, block, lanes, plan.length, plan.kept, 0)
        run_program(plan.program, block, lanes, stacks)
        for lane in range(lanes):
            if stacks.truths[lane] & 1:
                wide.store(drawn.hand, (block.low[lane], block.high[lane]))
                drawn.up = block.up[lane]
                return 1
        tried += lanes
        lanes = min(2 * lanes, BLOCK)
    return 0


def _choices(graph: DrawGraph) -> np.ndarray:
    """The graph as chances, with a step for each class, remainder and number of cards due."""
    rows: list[tuple[Any, ...]] = []
    masks = [wide.mask_of(one.cards) for one in graph.classes]
    steps = [(0, graph.start, graph.drawn)]
    starts = []

    @cache
    def number_of(place: int, remainder: Remainder, due: int) -> int:
        if place == len(graph.classes):
            return _LAST
        steps.append((place, remainder, due))
        return len(steps) - 1

    for place, remainder, due in steps:  # which grows as they are met
        starts.append(len(rows))
        weights = {
            draw: ways
            for draw in graph.classes[place].draws[remainder]
            if (ways := draw.ways * graph.ways(place + 1, draw.leaves, due - draw.taken))
        }
        whole = sum(weights.values())
        for draw, ways in zip(weights, accumulate(weights.values()), strict=True):
            onward = number_of(place + 1, draw.leaves, due - draw.taken)
            rows.append((ways / whole, masks[place], draw.taken, draw.has_up, onward))
    choices = np.array(rows, _CHOICE)
    choices["onward"] = np.array([*starts, _LAST])[choices["onward"]]
    return choices


class Condition(NamedTuple):
    """A condition on one seat's hand, and how hands are drawn for it."""

    event: Event
    graph: DrawGraph
    is_exact: bool  # whether every hand of the graph fits
    has_up: bool


def _check_subject(setup: Setup, event: Event, seat: int, size: int) -> None:
    game = setup.game
    if not size:
        raise InputError(f"given is about a dealt hand, and seat {seat} is dealt no cards")
    is_own_hand = getattr(game.odds.kernels, "ODDS_OF_A_HAND", True)
    if event.has_outcome and not (is_own_hand and size in classed_sizes(game, setup.rules)):
        raise InputError(
            f"the outcomes of {game.name} are not about the {plural(size, 'card')} dealt to seat "
            f"{seat}: write given with count(...) alone"
        )


@about("given")
def read_condition(setup: Setup, given: object, holding: Sequence[int], seat: int) -> Condition:
    """Check `given`, as far as that needs no hands to be dealt."""
    if not isinstance(given, str):
        raise InputError(
            f"given must be a text like {EXAMPLE!r}, not {repr(given)[:60]}: only odds takes a "
            "function"
        )
    rules = tuple(setup.settings.items())
    return _condition(setup.game, rules, setup.players, given, tuple(holding), seat)


@lru_cache(16)
def _condition(
    game: Game,
    rules: tuple[Any, ...],
    players: int,
    given: str,
    holding: tuple[int, ...],
    seat: int,
) -> Condition:
    setup = Setup.of(game, dict(rules), players)
    size = int(game.hand_sizes(setup.rules, setup.players)[seat])
    event = parse_event("given", given, game, setup.pack)
    _check_subject(setup, event, seat, size)
    has_up = needs_up_card(game, event, None)
    rest = [card for card in setup.pack.cards if card not in holding]
    hands = holding, rest, size - len(holding), has_up
    narrowed = draw_graph(with_best_outcomes(event.formula), *hands)
    graph = narrowed or draw_graph(ALWAYS, *hands)
    if not (graph and graph.count):
        held = " with this holding" if holding else ""
        raise InputError(
            f"given {quote_event(event)} is impossible: no hand of {plural(size, 'card')} "
            f"fits it{held}"
        )
    return Condition(event, graph, graph is narrowed and not event.has_outcome, has_up)


def hand_drawer(setup: Setup, given: str, holding: Sequence[int], seat: int) -> HandDrawer:
    """What draws the seat's hands that include `holding` and fit `given`."""
    event, graph, is_exact, has_up = read_condition(setup, given, holding, seat)
    choices, program = _choices(graph), compile_program(ALWAYS, event.formula)
    plan = new(_PLAN)
    plan.choices, plan.program = choices.ctypes.data, program.ctypes.data
    plan.holding = wide.mask_of(holding)
    plan.length = len(holding) + graph.drawn
    plan.kept = kept_size(setup.game, setup.rules, plan.length) if event.has_outcome else 0
    if is_exact:
        code = address_of(entry(_draw_by_counts, SHARED), _PLAN, WORD, DRAWN_HAND)
    else:
        code = _rejection_code(setup, plan, event)
    return HandDrawer(
        code, at(plan), _slot_of_up_card(setup) if has_up else 0, (plan, choices, program)
    )


def _slot_of_up_card(setup: Setup) -> int:
    """How many cards come by chance before the up card, which may be turned late in the hand."""
    slots = set()
    for unit in range(_TRIAL_HANDS):
        stepper = Stepper(setup, unit=unit)
        stepper.deal()
        while not (stepper.over or stepper.state.public.face_up.any()):
            stepper.play(stepper.choose())
        face_up = wide.members(stepper.state.public.face_up)
        slots.add(next((slot for slot, card in enumerate(stepper.drawn) if card in face_up), 0))
    if len(slots) > 1 or min(slots) < sum(setup.game.hand_sizes(setup.rules, setup.players)):
        raise InputError(
            f"given cannot depend on the up card, since {setup.game.name} does not always turn it "
            "up at the same point after the hands"
        )
    return slots.pop()


def _rejection_code(setup: Setup, plan: Any, event: Event) -> int:
    """The address of `_draw_by_rejection`, once it has been seen to end."""
    draw = contract.specialise(setup.game, _draw_by_rejection)
    code = address_of(draw, _PLAN, setup.rules.dtype, DRAWN_HAND)
    plan.patience = _PILOT
    if not draw(plan, setup.rules, new(DRAWN_HAND)):
        raise InputError(
            f"given {quote_event(event)} holds in none of {_PILOT:,} hands, so it is impossible or "
            "too rare: add counts that narrow it down"
        )
    plan.patience = 0
    return code
