"""The strategy `search`, for every game.

It tries each move on the same imagined deals, and measures it against the move that its policy
would make. Rounds of successive halving spend the roll-outs on the moves that are still close. It
leaves the policy's move only for one that looks clearly better, since among many nearly equal
moves the best-looking is mostly the luckiest.

If it reads the others' play, the deals are inferred from the hand's journal, where one is kept.
"""

import math
from typing import Any

import numpy as np

from simlib.compiler.calling import call
from simlib.compiler.kernels import inlined, kernel
from simlib.compiler.memory import (
    address,
    blank,
    clear,
    copy,
    record_at,
    stack_space,
    uninitialised_record,
)
from simlib.core import bits, wide
from simlib.core.records import Array, Record, array, field
from simlib.core.state import Mind
from simlib.core.streams import next_word
from simlib.core.wide import Wide
from simlib.engine import opaque
from simlib.engine.hands import reset_mind
from simlib.engine.opaque import GAME_TABLE
from simlib.engine.step import ask, is_legal
from simlib.search.policy_cache import ANSWERS
from simlib.search.rollouts import LINEUP, roll_out

CLEARLY_BETTER = 1.0  # in standard errors
HOPELESS = 2.0
ENOUGH_TO_JUDGE = 16  # deals


class _Race(Record):
    deals: int = field("Deals on which every move still in the race has been tried")
    gain: Array = array(128, "By move, the sum of its gains over the policy's move", np.float64)
    squares: Array = array(128, "The sum of their squares", np.float64)
    answers: Array = array(128, "The address of its ANSWERS")


_RACE = _Race.dtype()
_LINES = 32  # of answers; any further moves share them
_MEMORY = Record.dtype(by_move=(ANSWERS, (_LINES,)))


@inlined
def _gain_bound(race: _Race, move: int, errors: float) -> float:
    """A move's total gain, plus so many standard errors."""
    gain = race.gain[move]
    spread = (race.squares[move] - gain * gain / race.deals) * race.deals / max(race.deals - 1, 1)
    return gain + errors * math.sqrt(max(spread, 0.0))


@kernel
def _best_move(race: _Race, rivals: Wide) -> int:
    best = wide.lowest(rivals)
    while not wide.is_empty(rivals):
        move = wide.lowest(rivals)
        rivals = wide.without_lowest(rivals)
        if race.gain[move] > race.gain[best]:
            best = move
    return best


@kernel
def _surviving_moves(race: _Race, rivals: Wide, count: int) -> Wide:
    """The best `count` of `rivals`, less those that have no hope of beating the policy's move."""
    kept = wide.EMPTY
    for _ in range(min(count, wide.size(rivals))):
        move = _best_move(race, rivals)
        rivals = wide.remove(rivals, move)
        if race.deals < ENOUGH_TO_JUDGE or _gain_bound(race, move, HOPELESS) > 0:
            kept = wide.add(kept, move)
    return kept


@kernel
def _assign_answer_caches(memory: Any, race: _Race, moves: Wide) -> None:
    for place in range(wide.size(moves)):
        answers = memory.by_move[place % _LINES]
        clear(answers)
        race.answers[wide.nth(moves, place)] = address(answers)


@kernel
def search(public: int, private: int, moves: Wide, mind: Mind) -> int:
    game = record_at(GAME_TABLE, mind.game)
    view = opaque.view_at(game, public, private)
    world = opaque.state_at(game, stack_space(game.state_bytes))
    trial = opaque.state_at(game, stack_space(game.state_bytes))
    lineup = blank(LINEUP)
    lineup.depth = mind.depth
    race = blank(_RACE)
    seat = view.seat
    for other in range(view.public.players):
        copy(lineup.minds[other], record_at(mind, mind.policy if other == seat else mind.opponents))
    inferred = call(mind.infer, (public, private, moves, mind)) if mind.journal else 0
    if inferred < 0:
        return inferred
    reset_mind(lineup.minds[seat], next_word(mind))
    usual = ask(lineup.minds[seat], public, private, moves)
    if not is_legal(moves, usual):
        return usual  # for the caller to refuse
    rivals = wide.remove(moves, usual)
    budget = mind.rollouts
    _assign_answer_caches(uninitialised_record(_MEMORY), race, moves)
    rounds = max(bits.highest(2 * wide.size(rivals) - 1) + 1, 3)
    while rounds and not wide.is_empty(rivals):
        field_size = wide.size(rivals) + 1
        for _ in range(max(budget // (rounds * field_size), 1)):
            key = next_word(mind)
            if inferred:
                opaque.copy_state(world, mind.journal + race.deals % inferred * game.state_bytes)
                opaque.reseed_chance(world, key)
            elif not opaque.imagine(world, view, key):
                continue
            move, rest, par = usual, rivals, 0.0
            for _ in range(field_size):
                opaque.copy_state(trial, world.address)
                value = roll_out(mind.roll_out, trial, seat, move, lineup, key, race.answers[move])
                par = value if move == usual else par
                race.gain[move] += value - par
                race.squares[move] += (value - par) ** 2
                move = wide.lowest(rest)
                rest = wide.without_lowest(rest)
            race.deals += 1
            budget -= field_size
        rivals = _surviving_moves(race, rivals, field_size // 2)
        rounds = rounds - 1
    mind.work += mind.rollouts - budget
    if wide.is_empty(rivals) or race.deals < 2:
        return usual
    best = _best_move(race, rivals)
    return best if _gain_bound(race, best, -CLEARLY_BETTER) > 1e-9 else usual
