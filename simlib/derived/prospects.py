"""What a hand is worth and who is likely to win the match, judged by the pace of sample matches.

The samples are played when these kernels are compiled, under the usual rules.
"""

from collections.abc import Callable
from functools import cached_property
from random import Random
from typing import Any

import numpy as np

from simlib.compiler.constants import when_compiled
from simlib.compiler.kernels import made_for
from simlib.core.game import Game
from simlib.core.records import clone
from simlib.core.setup import Setup, read_rules
from simlib.core.state import MOST_SEATS, AnyState, lead
from simlib.core.totals import chance_from_totals, highest_total
from simlib.derived.results import settle_after_hands
from simlib.derived.samples import deal, is_over, play_out
from simlib.inputs.errors import InputError

# A pace has a row for each number of players. The spread is that of the gap between two sides in
# a hand, the gain is that of the leader's total in a hand, and the length is a match's.
_SPREAD, _GAIN, _LENGTH, _IS_ZERO_SUM = range(4)
_HANDS = 150  # at each table
_EVENLY = [1.0] * 128
_LEAST = 0.01  # of a spread or a gain


def _pace_at(setup: Setup) -> list[float]:
    dice, game = Random(0), setup.game
    opening = setup.blank_state(in_match=True).public
    changes, scores, tops = [], [], []
    for hand in range(_HANDS):
        state = deal(setup, dice.getrandbits(62), opening)
        for _ in play_out(game, state, dice, _EVENLY):
            pass
        scores.append(state.public.score[: setup.sides].copy())
        is_won = not is_over(state) or game.play.settle(state)
        standing = clone(state.public).standing
        changes.append((standing["total"] - opening.standing["total"])[: setup.sides])
        if is_won or hand == _HANDS - 1:
            tops.append(standing["total"][: setup.players].max())
            opening = setup.blank_state(in_match=True).public
        else:
            opening.standing[: setup.players] = np.roll(standing[: setup.players], -1)
            opening.hand_number += 1
    gaps = np.diff(changes, axis=1)
    spread, gain = np.sqrt(np.mean(gaps**2)), sum(tops) / _HANDS
    return [max(spread, _LEAST), max(gain, _LEAST), _HANDS / len(tops), not np.sum(scores, 1).any()]


class _Pace:
    def __init__(self, game: Game) -> None:
        self._game = game

    def _fingerprint_parts(self) -> tuple[object, ...]:
        game = self._game
        rules = game.play.deal, game.play.legal, game.play.play, game.play.settle
        return *rules, read_rules(game).tobytes(), game.players, game.sides, game.check

    @cached_property
    def _table(self) -> np.ndarray:
        rows = {}
        for players in self._game.players:
            try:
                rows[players] = _pace_at(Setup.of(self._game, None, players))
            except InputError:  # the usual rules need not suit every number of players
                if players == self._game.default_players:
                    raise
        usual = rows[self._game.default_players]
        return np.array([rows.get(players, usual) for players in range(MOST_SEATS + 1)], float)

    def table(self) -> np.ndarray:
        return self._table


def paced_outlook(game: Game) -> dict[str, Callable[..., Any]]:
    """The contract's `worth` and `prospects`, for a game whose standing has a `total`."""
    pace = when_compiled(_Pace(game).table)

    def worth(state: AnyState, seat: int) -> float:
        public = state.public
        is_zero_sum = pace()[public.players, _IS_ZERO_SUM]  # then a score is net already
        return float(public.score[seat]) if is_zero_sum else lead(public, seat)

    def prospects_at_target(state: AnyState, seat: int) -> float:
        public = state.public
        row = pace()[public.players]
        hands_left = max(public.rules.target - highest_total(public), 0) / row[_GAIN]
        return chance_from_totals(public, seat, max(hands_left, 1.0), row[_SPREAD])

    def prospects_after_hands(state: AnyState, seat: int) -> float:
        public = state.public
        hands_left = max(public.rules.match_hands - public.hand_number - 1, 1)
        return chance_from_totals(public, seat, float(hands_left), pace()[public.players, _SPREAD])

    def prospects_by_length(state: AnyState, seat: int) -> float:
        public = state.public
        row = pace()[public.players]
        hands_left = max(row[_LENGTH] - public.hand_number - 1, 1.0)
        return chance_from_totals(public, seat, hands_left, row[_SPREAD])

    prospects = prospects_by_length
    if game.play.settle is settle_after_hands:
        prospects = prospects_after_hands
    elif "target" in game.layout.rules.fields():
        prospects = prospects_at_target
    return {"worth": made_for(game.name, worth), "prospects": made_for(game.name, prospects)}
