"""A small game's whole tree, with every deal and every move, as arrays."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from random import Random
from typing import Any, NamedTuple

import numpy as np

from simlib.compiler.kernels import kernel
from simlib.core import wide
from simlib.core.chance import LOG
from simlib.core.journal import MOST_MOVES, journal_dtype
from simlib.core.records import at, clone, new
from simlib.core.setup import Setup
from simlib.core.state import OVER, AnyState
from simlib.engine import opaque
from simlib.engine.entry_points import shared
from simlib.engine.opaque import GameTable
from simlib.solving.lookup.keys import CHOICE, Choice, Keying, Keys, read_choice

MOST_NODES = 100_000
_PROBES = 10
NO_ACTION = 0  # the slot of an edge that nobody chose, whose chance is always 1


class NotWalkableError(Exception):
    """The tree is too big, or has chance in it other than cards."""


class Node(NamedTuple):
    state: AnyState
    dealt: AnyState
    moves: tuple[int, ...]


class InformationSet(NamedTuple):
    key: int
    view_key: int
    seat: int
    first_slot: int  # its actions have this one and those after it
    actions: list[int]  # the moves
    example: Node


@dataclass
class Tree:
    """Nodes are in order of depth, and each has the one edge that leads to it.

    An edge is a move, with the cards that it brings. Node 0 is before the deal.
    """

    setup: Setup
    keys: Keys
    levels: list[slice]
    parent: np.ndarray
    chance: np.ndarray
    slot: np.ndarray  # the action, among those of all the information sets
    payoff: np.ndarray  # to seat 0, at the leaves
    sets: list[InformationSet]


@kernel
def _read_choice(game: GameTable, keying: Keying, at: int, journal: int, choice: Choice) -> None:
    state = opaque.state_at(game, at)
    view = opaque.view_of(state, state.public.turn)
    read_choice(keying, game, view, opaque.legal(state), journal, choice)


def write_journal(journal: Any, node: Node) -> None:
    """Make it tell the way to this node."""
    journal.dealt = node.dealt
    stacked, chance = journal.dealt.hidden.chance, node.state.hidden.chance
    stacked.log, stacked.stacked = chance.log, chance.drawn
    journal.moves[: len(node.moves)] = node.moves
    journal.length, journal.is_whole = len(node.moves), True


class _Chance:
    """Finds all that chance can bring, by stacking each card of the pack in turn."""

    def __init__(self, setup: Setup, state: AnyState, act: Callable[[AnyState], None]) -> None:
        self._cards, self._state, self._act = setup.pack.cards, state, act
        self._first = int(state.hidden.chance.drawn)

    def _run(self, stacked: tuple[int, ...], stream: int = 1) -> AnyState:
        state: AnyState = clone(self._state)
        chance = state.hidden.chance
        chance.stream = chance.key = stream
        chance.stacked = self._first + len(stacked)
        if chance.stacked >= LOG:
            raise NotWalkableError
        chance.log[self._first : chance.stacked] = stacked
        self._act(state)
        return state

    def branches(self, stacked: tuple[int, ...]) -> list[tuple[int, ...]]:
        """Each way for the draws to go on; none if there are no more."""
        slot = self._first + len(stacked)
        if self._run(stacked).hidden.chance.drawn <= slot:
            return []
        longer = ((*stacked, card) for card in self._cards)
        return [one for one in longer if self._run(one).hidden.chance.log[slot] == one[-1]]

    def result(self, stacked: tuple[int, ...]) -> AnyState:
        states = [self._run(stacked, stream) for stream in (1, 2)]
        for state in states:
            chance = state.hidden.chance
            chance.stream = chance.key = 0
        if np.asarray(states[0]).tobytes() != np.asarray(states[1]).tobytes():
            raise NotWalkableError
        return states[0]

    def outcomes(self, stacked: tuple[int, ...] = ()) -> Iterator[tuple[float, AnyState]]:
        branches = self.branches(stacked)
        if not branches:
            yield 1.0, self.result(stacked)
        for branch in branches:
            yield from ((chance / len(branches), one) for chance, one in self.outcomes(branch))


def _legal(setup: Setup, state: AnyState) -> list[int]:
    return wide.members(setup.game.play.legal(state.public, state.private[state.public.turn]))


def _after(setup: Setup, state: AnyState, move: int) -> _Chance:
    return _Chance(setup, state, lambda other: setup.game.play.play(other, move))


def _guess_leaves(setup: Setup, dice: Random, most: float) -> float:
    """Knuth's estimate: the product of the branching along one random path."""
    chance, leaves = _Chance(setup, setup.blank_state(), setup.game.play.deal), 1.0
    for _ in range(MOST_MOVES):
        stacked: tuple[int, ...] = ()
        while leaves <= most and (branches := chance.branches(stacked)):
            leaves, stacked = leaves * len(branches), dice.choice(branches)
        if leaves > most or (state := chance.result(stacked)).public.turn == OVER:
            return leaves
        moves = _legal(setup, state)
        chance, leaves = _after(setup, state, dice.choice(moves)), leaves * len(moves)
    return np.inf


def _check_size(setup: Setup) -> None:
    dice, most = Random(0), MOST_NODES * _PROBES
    leaves = 0.0
    for _ in range(_PROBES):
        leaves += _guess_leaves(setup, dice, most)
        if leaves > most:
            raise NotWalkableError


class _Walker:
    def __init__(self, setup: Setup, keys: Keys) -> None:
        self._setup, self._keys = setup, keys
        self._journal, self._choice = new(journal_dtype(setup.game.layout)), new(CHOICE)
        self.sets: dict[int, InformationSet] = {}
        self._slots = NO_ACTION + 1

    def edges(self, node: Node) -> Iterator[tuple[int, float, Node]]:
        """Each with its slot, its chance and where it leads."""
        moves = _legal(self._setup, node.state)
        first = self._information_set(node).first_slot if len(moves) > 1 else NO_ACTION
        for slot, move in enumerate(moves, first):
            for chance, state in _after(self._setup, node.state, move).outcomes():
                yield slot, chance, Node(state, node.dealt, (*node.moves, move))

    def _information_set(self, node: Node) -> InformationSet:
        choice = self._choice
        write_journal(self._journal, node)
        read = shared(self._setup.game, _read_choice)
        read(self._keys.record, at(node.state), at(self._journal), choice)
        if (key := int(choice.key)) not in self.sets:
            actions, seat = choice.moves[: choice.count].tolist(), int(node.state.public.turn)
            self.sets[key] = InformationSet(
                key, int(choice.view_key), seat, self._slots, actions, node
            )
            self._slots += len(actions)
        return self.sets[key]


def walk(setup: Setup, keys: Keys) -> Tree:
    """For two players. It raises `NotWalkableError` if the tree cannot be had."""
    _check_size(setup)
    walker, worth = _Walker(setup, keys), setup.game.outlook.worth
    deals = _Chance(setup, setup.blank_state(), setup.game.play.deal).outcomes()
    level = ((0, NO_ACTION, chance, Node(state, state, ())) for chance, state in deals)
    rows, levels = [(0, NO_ACTION, 1.0, 0.0)], []
    while True:
        first, unfinished = len(rows), []
        for parent, slot, chance, node in level:
            if len(rows) > MOST_NODES or len(node.moves) >= MOST_MOVES:
                raise NotWalkableError
            is_leaf = node.state.public.turn == OVER
            unfinished += [] if is_leaf else [(len(rows), node)]
            payoff = (worth(node.state, 0) - worth(node.state, 1)) / 2 if is_leaf else 0.0
            rows.append((parent, slot, chance, payoff))
        levels.append(slice(first, len(rows)))
        if not unfinished:
            parents, slots, chances, payoffs = map(np.array, zip(*rows, strict=True))
            sets = list(walker.sets.values())
            return Tree(setup, keys, levels, parents, chances, slots, payoffs, sets)
        level = ((place, *edge) for place, node in unfinished for edge in walker.edges(node))
