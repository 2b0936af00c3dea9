"""External-sampling Monte-Carlo CFR (Lanctot and others, 2009), through any game's own kernels.

On each deal one side tries all its actions, while chance and the other side are sampled. The table
is only read here. What is learnt goes into a list of updates, which `apply_updates` then adds in
order, so that the result does not depend on the number of threads.
"""

import math
from typing import Any

import numpy as np

from simlib.compiler.kernels import inlined, kernel
from simlib.compiler.memory import copy_bytes, record_at
from simlib.core import wide
from simlib.core.records import Array, Record, array, field
from simlib.core.state import MIND, OVER, Mind
from simlib.core.streams import derive, fraction
from simlib.engine import opaque
from simlib.engine.control import Control
from simlib.engine.hands import hand_key, reset_mind
from simlib.engine.opaque import GameTable, OpaqueState
from simlib.engine.step import is_forced
from simlib.solving.lookup.keys import (
    CHOICE,
    KEYING,
    Choice,
    Keying,
    dealt_in,
    read_choice,
    tail_of,
)
from simlib.solving.lookup.playing import draw_action
from simlib.solving.lookup.table import INDEX, ROW, Index, Row, find, find_or_add, shard_of

MOST_STEPS = 200  # moves in a hand
MOST_NODES = 300_000  # moves tried on one deal
TOO_MANY_LINES = "one deal can be played in too many ways"


class TooBigError(Exception):
    """The game cannot be solved in any reasonable time. The message says why."""


class Frame(Record):
    """One of the traverser's decisions, on the way to the line that is being tried."""

    choice: Choice
    chances: Row
    steps: int = field("The moves made before it")
    tried: int = field("The action that is being tried")
    values: Array = array(128, "By action; NaN for one that is passed over", np.float64)


class Walk(Record):
    """One thread's part of a batch of deals."""

    keying: Keying
    index: Index
    opponent: Mind  # for a best reply, the strategy to beat; otherwise the one for NO_KEY
    is_reply: int = field("Whether the other side is always played by `opponent`")
    opening: int = field("The address of the public record before the deal")
    journal: int = field("The address of a journal of the line that is being tried")
    states: int = field("The address of a state for each frame, and one more")
    updates: int = field("The address of a list of rows, as wide as half of the table's")
    stride: int = field("The bytes in each")
    room: int = field("How many fit")
    width: int = field("The most actions that one can have")
    written: int = field("How many there are, or would be if they all fitted")
    widest: int = field("The most actions that have been met")
    looked_up: int = field("Keys that were sought in the table")
    missing: int = field("Those that were not in it")
    nodes: int = field("Moves made on this deal")
    all_nodes: int = field("And on all the deals")
    hopeless: float = field("See `_open`; infinite to try every action", np.float64)
    regrets: int = field("How many regrets have been listed")
    squares: float = field("The sum of their squares", np.float64)


FRAME = Frame.dtype(choice=CHOICE, chances=ROW)
WALK = Walk.dtype(keying=KEYING, index=INDEX, opponent=MIND)


@inlined
def payoff(state: OpaqueState, side: int) -> float:
    """A finished hand's worth to a side, such that the two sides' add up to 0."""
    return (opaque.worth(state, side) - opaque.worth(state, 1 - side)) / 2


@kernel
def _match_regrets(walk: Walk, choice: Choice, chances: Row) -> None:
    """Each action's chance is its share of the positive regrets. With none, the best has it all."""
    at = find(walk.index, choice.key) if choice.count <= walk.width else 0
    walk.looked_up += 1
    walk.missing += at == 0
    regrets, total, best = record_at(ROW, at).values, np.float32(0), 0
    for action in range(choice.count):
        chances.values[action] = max(regrets[action], np.float32(0)) if at else np.float32(1)
        total += chances.values[action]
        best = action if at and regrets[action] > regrets[best] else best
    for action in range(choice.count):
        chances.values[action] = chances.values[action] / total if total else action == best


@kernel
def _note(walk: Walk, choice: Choice, values: Any, par: float, is_regret: bool) -> None:
    """List an update of `values` less `par`, under the choice's key and any other of its view."""
    walk.widest = max(walk.widest, choice.count)
    for number in range(1 + (choice.view_key != choice.key)):
        if walk.written < walk.room and choice.count <= walk.width:
            update = record_at(ROW, walk.updates + walk.written * walk.stride)
            update.key = choice.view_key if number else choice.key
            update.visits, update.count = is_regret, choice.count
            for action in range(choice.count):
                update.values[action] = values[action] - par
        walk.written += 1


@inlined
def _play(walk: Walk, state: OpaqueState, move: int, steps: int) -> None:
    walk.nodes += 1
    if steps >= MOST_STEPS or walk.nodes > MOST_NODES:
        raise TooBigError(TOO_MANY_LINES)
    opaque.play(state, move)
    tail = tail_of(state.game, walk.journal)
    tail.moves[steps], tail.length = move, steps + 1


@kernel
def _play_to_choice(
    walk: Walk, control: Control, state: OpaqueState, side: int, key: int, frame: Frame
) -> None:
    """Play on until the side has a choice, which is then in `frame`, or the hand is over."""
    public, choice, mind = state.public, frame.choice, walk.opponent
    while public.turn != OVER:
        moves = opaque.legal(state)
        move = wide.lowest(moves)
        if not is_forced(moves):
            is_own = public.turn & 1 == side
            choice.key = 0
            if is_own or not walk.is_reply:
                view = opaque.view_of(state, public.turn)
                read_choice(walk.keying, state.game, view, moves, walk.journal, choice)
            # The same dice at the same depth, so that lines differ by the side's own moves alone.
            reset_mind(mind, derive(key, frame.steps))
            if not choice.key:
                move = opaque.choose_move(state, control, mind, moves)
            elif choice.count == 1:
                move = choice.moves[0]
            else:
                _match_regrets(walk, choice, frame.chances)
                if is_own:
                    return
                _note(walk, choice, frame.chances.values, 0.0, False)
                move = choice.moves[draw_action(frame.chances, choice.count, fraction(mind))]
        _play(walk, state, move, frame.steps)
        frame.steps += 1


@inlined
def _advance(frame: Frame) -> bool:
    """Move on to the next action to try. Gives False if there is none."""
    frame.tried += 1
    while frame.tried < frame.choice.count and math.isnan(frame.values[frame.tried]):
        frame.tried += 1
    return frame.tried < frame.choice.count


@kernel
def _open(walk: Walk, frame: Frame) -> None:
    """Pass over each action whose regret is further below 0 than luck would put it.

    That is `hopeless` times the root of the visits. It grows while the action's regret stands
    still, so every action is tried again in time. Brown and Sandholm (2015) prune in a like way.
    """
    choice = frame.choice
    at = find(walk.index, choice.key) if walk.hopeless < math.inf else 0
    for action in range(choice.count):
        frame.values[action] = 0.0
        if at and choice.count <= walk.width and not frame.chances.values[action]:
            row = record_at(ROW, at)
            if row.values[action] < -walk.hopeless * math.sqrt(row.visits):
                frame.values[action] = math.nan
    frame.tried = -1
    _advance(frame)


@kernel
def _close(walk: Walk, frame: Frame) -> float:
    """Note the regrets of a decision whose actions have all been tried, and give its value."""
    value = 0.0
    for action in range(frame.choice.count):
        if frame.chances.values[action]:
            value += frame.chances.values[action] * frame.values[action]
    for action in range(frame.choice.count):
        if math.isnan(frame.values[action]):
            frame.values[action] = value
        walk.squares += (frame.values[action] - value) ** 2
    walk.regrets += frame.choice.count
    _note(walk, frame.choice, frame.values, value, True)
    return value


@kernel
def _traverse(
    game: GameTable, walk: Walk, control: Control, frames: Any, side: int, key: int
) -> None:
    """From the deal in the first of the walk's states."""
    depth = frames[0].steps = walk.nodes = 0
    while True:
        state = opaque.state_at(game, walk.states + depth * game.state_bytes)
        _play_to_choice(walk, control, state, side, key, frames[depth])
        if state.public.turn != OVER:
            _open(walk, frames[depth])
        else:
            value = payoff(state, side)
            while True:
                depth -= 1
                if depth < 0:
                    return
                frame = frames[depth]
                frame.values[frame.tried] = value
                if _advance(frame):
                    break
                value = _close(walk, frame)
        frame = frames[depth]
        depth += 1
        child = opaque.state_at(game, walk.states + depth * game.state_bytes)
        opaque.copy_state(child, child.address - game.state_bytes)
        _play(walk, child, frame.choice.moves[frame.tried], frame.steps)
        frames[depth].steps = frame.steps + 1


@kernel
def deal_with_journal(state: OpaqueState, opening: int, key: int, journal: int) -> None:
    opaque.prepare_deal(state, opening, key)
    opaque.deal(state)
    copy_bytes(dealt_in(state.game, journal), state.address, state.game.state_bytes)
    tail = tail_of(state.game, journal)
    tail.length, tail.is_whole = 0, True


@kernel
def traverse_deals(game: GameTable, walk: Walk, control: Control, frames: Any) -> None:
    """From `control.unit` to `control.end`, with each side in turn as the traverser."""
    for unit in range(control.unit, control.end):
        key = hand_key(control.seed, unit, 0)
        for side in range(2):
            deal_with_journal(opaque.state_at(game, walk.states), walk.opening, key, walk.journal)
            _traverse(game, walk, control, frames, side, derive(key, -1 - side))
            walk.all_nodes += walk.nodes


@kernel
def apply_updates(index: Index, walk: Walk, weight: float, share: int, shares: int) -> None:
    """Add those of a walk's updates that fall in one thread's share of the shards.

    A row has the regrets, and after them the sums of the chances with which it was played.
    """
    for number in range(walk.written):
        update = record_at(ROW, walk.updates + number * walk.stride)
        at = find_or_add(index, update.key) if shard_of(update.key) % shares == share else 0
        if at:
            row, first = record_at(ROW, at), 0 if update.visits else walk.width
            row.visits += update.visits
            row.count = update.count
            for action in range(update.count):
                row.values[first + action] += np.float32(weight) * update.values[action]
