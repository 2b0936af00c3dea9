"""The loop of the vector environment: one step of a learner at each of many tables."""

from enum import IntEnum
from typing import Any

from simlib.compiler.calling import call
from simlib.compiler.kernels import inlined, kernel
from simlib.compiler.memory import address, copy, copy_bytes
from simlib.core import wide
from simlib.core.records import Array, Record, array, field
from simlib.core.state import OVER, AnyState, Ending
from simlib.engine import contract
from simlib.engine.control import Control
from simlib.engine.hands import pass_the_deal
from simlib.engine.loop import add_to_journal, begin_hand
from simlib.engine.step import choose_move, is_forced
from simlib.engine.values import is_last_hand, share_of_win


class Status(IntEnum):
    SPENT = 0  # its end has been reported, so the next step deals again
    CHOOSING = 1
    TERMINATED = 2
    TRUNCATED = 3


class Episode(Record):
    """One table. It also has a `state`, the `upcoming` public record, and a `control`."""

    state: AnyState
    upcoming: Any
    control: Control
    status: int = field("A `Status`")
    learner: int = field("The player who learns")
    moves: Array = array(2, "Those that he may make, as a mask; all of them if he has no choice")
    reward: float = field("Once it has ended", float)


class Report(Record):
    """What a step came to at one table. Python reads these much faster than whole episodes."""

    status: int = field("As in `Episode`")
    moves: Array = array(2, "Likewise")
    learner: int = field("Likewise")
    unit: int = field("The episode's number")
    ending: int = field("The `Status` with which it ended in this step, or 0")
    reward: float = field("What it came to, if it did", float)


class Batch(Record):
    """What all the tables share."""

    unit: int = field("The number of the next episode")
    learner: int = field("The player who learns, or -1 for each in turn")
    table: int = field("The one being stepped")
    zeros: int = field("The address of an observation that is all zeros")
    writer: Array = array(4, "An encoder's `dense_writer`")


@inlined
def _passes(episode: Episode) -> int:
    return episode.state.public.hand_number - episode.control.first_hand


@inlined
def _learners_seat(episode: Episode) -> int:
    return (episode.learner - _passes(episode)) % episode.state.public.players


@kernel
def _make_move(episode: Episode, move: int) -> None:
    if episode.control.journal:
        add_to_journal(episode.state.public, episode.control.journal, move)
    contract.play(episode.state, move)


@kernel
def _play_to_choice(episode: Episode, minds: Any) -> None:
    """Play until the learner has a choice, or the hand is over."""
    state, public = episode.state, episode.state.public
    passes, own_seat = _passes(episode), _learners_seat(episode)
    while public.turn != OVER:
        private = state.private[public.turn]
        moves = contract.legal(public, private)
        if public.turn == own_seat and not is_forced(moves):
            wide.store(episode.moves, moves)
            return
        mind = minds[(public.turn + passes) % public.players]
        _make_move(episode, choose_move(episode.control, mind, public, private, moves))


@kernel
def _end(episode: Episode, is_capped: bool, reward: float) -> None:
    episode.status = Status.TRUNCATED.value if is_capped else Status.TERMINATED.value
    episode.reward = reward
    wide.store(episode.moves, (-1, -1))


@kernel
def _advance(episode: Episode, start: Any, minds: Any, is_dealt: bool) -> None:
    """Play until the learner has a choice, or the episode is over."""
    state, public = episode.state, episode.state.public
    episode.status = Status.CHOOSING.value
    while episode.status == Status.CHOOSING:
        if not is_dealt:
            begin_hand(state, episode.upcoming, start, minds, episode.control)
        _play_to_choice(episode, minds)
        if public.turn != OVER:
            return
        seat = _learners_seat(episode)
        if not public.in_match:
            _end(episode, public.ending == Ending.CAPPED, float(contract.worth(state, seat)))
        elif contract.settle(state):
            _end(episode, False, share_of_win(state, seat) - 1 / public.sides)
        elif is_last_hand(public):
            _end(episode, True, 0.0)
        else:
            pass_the_deal(episode.upcoming, public)
            is_dealt = False


@kernel
def _begin_episode(episode: Episode, batch: Batch, opening: Any, lineups: Any, minds: Any) -> None:
    episode.control.unit = batch.unit
    episode.learner = batch.unit % opening.players if batch.learner < 0 else batch.learner
    batch.unit += 1
    copy(episode.upcoming, opening)
    for player in range(opening.players):
        copy(minds[player], lineups[episode.learner, player])
        minds[player].journal = episode.control.journal if minds[player].remembers else 0


@kernel
def step_tables(
    batch: Batch,
    episodes: Any,
    minds: Any,
    lineups: Any,
    opening: Any,
    start: Any,
    actions: Any,
    observations: Any,
    reports: Any,
) -> None:
    """Make each learner's move, or deal again where an episode is spent, and play on.

    `lineups` has the minds by learner and player. An episode that ends as it begins is reported as
    ended by the next step.
    """
    code, game, readers, count = batch.writer[0], batch.writer[1], batch.writer[2], batch.writer[3]
    for table in range(len(episodes)):
        episode, report = episodes[table], reports[table]
        batch.table = table
        status = episode.status
        if status == Status.SPENT:
            _begin_episode(episode, batch, opening, lineups, minds[table])
        elif status == Status.CHOOSING:
            _make_move(episode, actions[table])
        if status <= Status.CHOOSING:
            _advance(episode, start, minds[table], status == Status.CHOOSING)
        report.reward, report.ending = 0.0, 0
        if status != Status.SPENT and episode.status != Status.CHOOSING:
            report.reward, report.ending = episode.reward, episode.status
            episode.status = Status.SPENT.value
        report.status, report.learner = episode.status, episode.learner
        report.unit = episode.control.unit
        wide.store(report.moves, wide.load(episode.moves))
        numbers = observations[table]
        copy_bytes(address(numbers), batch.zeros, numbers.nbytes)  # now, while the row is cached
        private = episode.state.private[_learners_seat(episode)]
        view = address(episode.state.public), address(private)
        call(code, (game, readers, count, view[0], view[1], address(numbers)))
