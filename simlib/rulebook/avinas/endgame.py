"""The last tricks with every card on the table, solved by alpha-beta.

The search makes its moves with the game's own `play`, so knocks and stopping need no second
telling. Seat 0's side seeks the highest value, and the other side the lowest.
"""

from collections.abc import Sequence

import numpy as np

from simlib.authoring import (
    OVER,
    Array,
    Endgame,
    Record,
    array,
    bits,
    blank,
    copy,
    field,
    inlined,
    kernel,
)
from simlib.rulebook.avinas.greedy import follow_card, lead_card
from simlib.rulebook.avinas.match_score import match_verdict, settle
from simlib.rulebook.avinas.outlook import prospects
from simlib.rulebook.avinas.play import legal, play
from simlib.rulebook.avinas.scoring import ALL_POINTS, ENOUGH_POINTS, pips_for, rams_for
from simlib.rulebook.avinas.state import HAND_SIZE, LAYOUT, SEATS, Phase, Public, State, side_of

TRICKS = 5  # one fewer in a no-sevens game, whose six results take ten times as long
_MOVES = TRICKS * (SEATS + 1)  # the cards, and a choice to stop before each trick
_WORST = 32  # the most rams in one hand


class _Node(Record):
    """A position on the path that is being searched."""

    state: State
    untried: int = field("Its moves that have not been searched")
    move: int = field("The move that is being searched")
    alpha: float = field("What seat 0's side is already sure of", np.float64)
    beta: float = field("What the other side is already sure of", np.float64)
    best: float = field("The value of the best move so far", np.float64)
    length: int = field("How many moves there are in `line`")
    line: Array = array(_MOVES, "That move and the best replies, last first", np.int8)


class _Search(Record):
    path: Sequence[_Node]
    values: Array = array(2 * _WORST + 1, "By seat 0's score, from the lowest", np.float64)


_SEARCH = _Search.dtype(path=(_Node.dtype(state=LAYOUT.state_dtype), (_MOVES + 1,)))


@kernel
def _result_value(state: State, score: int) -> float:
    """The value to seat 0 of ending the hand with `score`: that score, or the match's chance."""
    if not state.public.in_match:
        return float(score)
    ended = blank(state)
    copy(ended, state)
    ended.public.score[0] = score
    if settle(ended):
        return 1.0 if match_verdict(ended.public, 0)[1] else 0.0
    last_hand = state.public.hand_number + 1 >= state.public.rules.max_hands
    return 0.5 if last_hand else prospects(ended, 0)


@inlined
def _score_for_seat_0(public: Public, made: bool, losers_points: int) -> int:
    rams = rams_for(made, public.sevens, public.knocks)
    penalty = rams if public.sevens else pips_for(made, losers_points)
    return penalty if side_of(public.declarer) != made else -penalty


@kernel
def _list_values(search: _Search, state: State) -> None:
    """Value each way that the hand can end, and set the root's window to the extremes."""
    root = search.path[0]
    root.alpha, root.beta = np.inf, -np.inf
    for made in (False, True):
        for losers_points in (0, 30, 31):
            score = _score_for_seat_0(state.public, made, losers_points)
            search.values[_WORST + score] = value = _result_value(state, score)
            root.alpha, root.beta = min(root.alpha, value), max(root.beta, value)


@inlined
def _certain_score(public: Public) -> int:
    """Seat 0's score, if nothing can change it now; otherwise 0."""
    if public.turn == OVER:
        return public.score[0]
    side = side_of(public.declarer)
    made = public.points[side] >= ENOUGH_POINTS
    decided = made or public.points[side ^ 1] > ALL_POINTS - ENOUGH_POINTS
    return (
        _score_for_seat_0(public, made, 0) if decided and public.sevens and not public.knocks else 0
    )


@inlined
def _open_node(node: _Node) -> None:
    """List a node's moves, with `greedy`'s first, since a good first move prunes the most."""
    public = node.state.public
    private = node.state.private[public.turn & 3]
    moves = legal(public, private)[0]
    node.best, node.move = np.inf if side_of(public.turn) else -np.inf, bits.lowest(moves)
    if bits.without_lowest(moves) and public.phase == Phase.FOLLOW:
        node.move = follow_card(public, private, moves)
    elif bits.without_lowest(moves) and public.phase == Phase.LEAD:
        node.move = lead_card(public, private, moves)
    node.untried = moves


@inlined
def _back_up(node: _Node, child: _Node) -> None:
    """Update a node with the value of the child just searched, and choose its next move."""
    lowest = side_of(node.state.public.turn)
    if child.best < node.best if lowest else child.best > node.best:
        node.best, node.length = child.best, child.length + 1
        for place in range(child.length):
            node.line[place] = child.line[place]
        node.line[child.length] = node.move
        if lowest:
            node.beta = min(node.beta, node.best)
        else:
            node.alpha = max(node.alpha, node.best)
    node.untried = node.untried ^ 1 << node.move if node.alpha < node.beta else 0
    node.move = bits.lowest(node.untried)


@kernel
def _solve(search: _Search) -> None:
    """Run alpha-beta from the root, with `search.path` as its stack."""
    depth = 0
    _open_node(search.path[0])
    while depth or search.path[0].untried:
        node = search.path[depth]
        if not node.untried:
            depth -= 1
            _back_up(search.path[depth], node)
            continue
        child = search.path[depth + 1]
        copy(child.state.public, node.state.public)
        for seat in range(SEATS):
            child.state.private[seat].hand = node.state.private[seat].hand
        play(child.state, node.move)
        score = _certain_score(child.state.public)
        if score:
            child.best, child.length = search.values[_WORST + score], 0
            _back_up(node, child)
        else:
            child.alpha, child.beta, depth = node.alpha, node.beta, depth + 1
            _open_node(child)


@kernel
def finish(state: State) -> int:
    """Play the rest of the hand as well as both sides can."""
    public = state.public
    search = blank(_SEARCH)
    root = search.path[0]
    if public.turn != OVER:
        for depth in range(_MOVES + 1):
            for seat in range(SEATS):
                search.path[depth].state.private[seat].seat = seat
        copy(root.state, state)
        _list_values(search, state)
        _solve(search)
    while public.turn != OVER:
        root.length -= 1  # where the line runs out, any card gives the same result
        moves = legal(public, state.private[public.turn])[0]
        play(state, root.line[root.length] if root.length >= 0 else bits.lowest(moves))
    return 0


def applies(public: Public) -> bool:
    """Whether few enough tricks are left to solve, and `max_turns` cannot cut them short."""
    late = HAND_SIZE - public.tricks_played <= TRICKS - (public.sevens == 0)
    return bool(late and public.turns + _MOVES <= public.rules.max_turns)


ENDGAME = Endgame(
    applies,
    finish,
    "Each deal was then solved by alpha-beta, as if all four could see every card.",
    rollouts=15_000,
)
