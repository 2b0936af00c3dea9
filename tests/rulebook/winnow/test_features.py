"""The notes that Winnow gives a network, against plain sums over every card."""

import pytest

from simlib import rulebook
from simlib.core import wide
from simlib.core.records import new
from simlib.core.setup import Setup
from simlib.engine.stepper import Stepper
from simlib.rulebook.winnow import features
from simlib.strategies.spec import read_strategy


def heft(card):
    return card % 14 + 1 if card < 56 else 0


def points(own, rival):
    pocket = own[-3:]
    weight, is_whole = sum(map(heft, pocket)), len(pocket) == 3
    is_suited = max(pocket) < 56 and len({card // 14 for card in pocket}) == 1
    return is_whole * (2 * (weight == 27) + is_suited) + (weight > sum(map(heft, rival[-3:])))


@pytest.mark.parametrize("seed", range(4))
def test_the_notes_say_what_a_card_scores_and_what_it_leaves(seed):
    game = rulebook.find("winnow")
    minds = [read_strategy(game, name).mind(game) for name in ("expert", "random")]
    table, rows = Stepper(Setup.of(game), minds, seed), ([], [])
    table.deal()
    while not table.over:
        public, seat = table.state.public, table.turn
        own, rival, cards = rows[seat], rows[1 - seat], wide.members(public.unspent)
        notes = new(features.Notes.dtype())
        features.describe(public, table.state.private[seat], wide.mask_of(cards), notes)
        for card in cards:
            after, rest = [*own, card], [other for other in cards if other != card]
            assert notes.now[card] == points(after, rival)
            assert notes.reply[card] == max(points([*rival, other], after) for other in rest)
            toros = [one for one in rest if own and sum(map(heft, [*after[-2:], one])) == 27]
            assert notes.toros[card] == len({min(one, 56) for one in toros})
        rows[seat].append(move := table.choose())
        table.play(move)
