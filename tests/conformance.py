"""Checks that every game must pass, whatever its rules."""

import random
from collections import Counter

import numpy as np

from simlib.core import wide
from simlib.core.errors import InputError
from simlib.core.records import clone, new
from simlib.engine import contract
from simlib.engine.imagining import imagine
from simlib.engine.minds import RANDOM, mind_for
from simlib.engine.setup import Setup
from simlib.engine.table import Table


def setups(game):
    """Every player count, each named value and both ends of each short range, and some mixtures."""
    options = game.layout.rules.options()
    values = {
        name: list(option.named) or [option.low, option.high]
        for name, option in options.items()
        if option.named or option.high <= 100
    }
    wanted = [({}, players) for players in game.players]
    wanted += [({name: value}, None) for name in values for value in values[name]]
    wanted += [({"max_turns": 3, "max_hands": 2}, None)]
    rng = random.Random(1)
    for players in list(game.players) * 4:
        wanted.append(({name: rng.choice(values[name]) for name in values}, players))
    found = {}
    for settings, players in wanted:
        for count in [players] if players else [game.default_players, game.players[-1]]:
            try:
                setup = Setup.of(game, settings, count)
            except InputError:
                continue
            found.setdefault((str(setup.settings), count), setup)
            break
    return list(found.values())


def minds_of(game):
    """One mind for each of the game's strategies."""
    return [mind_for(game, strategy) for strategy in (RANDOM, *game.strategies.values())]


def table_for(setup, seed, in_match=False):
    """A table of random players, of one strategy, or of a mixture, by the seed."""
    minds = minds_of(setup.game)
    rng = random.Random(seed)
    chosen = [minds, minds[:1], minds[-1:]][seed % 3]
    return Table(setup, [rng.choice(chosen) for _ in range(setup.players)], seed, 0, in_match)


def view(state, seat):
    return state.public.tobytes(), state.private[seat].tobytes()


def check_cards(setup, state):
    assert Counter(setup.game.narration.places(state)) == Counter(setup.pack.cards)


def check_play(setup, seed):
    """Cards are conserved, there is always a legal move with a name of its own, and play ends."""
    table = table_for(setup, seed)
    table.deal()
    dealt = table.drawn
    for seat, size in enumerate(setup.game.hand_sizes(setup.rules, setup.players)):
        hand, dealt = dealt[:size], dealt[size:]
        assert not size or wide.members(setup.game.play.held(table.state, seat)) == sorted(hand)
    for _ in range(60 * int(setup.rules.max_turns) + 100):
        check_cards(setup, table.state)
        if table.over:
            assert table.state.public.turns <= setup.rules.max_turns
            return
        assert 0 <= table.turn < setup.players
        moves = table.legal()
        assert moves
        assert len({table.name(move) for move in moves}) == len(moves)
        table.play(table.choose())
    raise AssertionError("the hand did not end")


def _history(setup, seed, rng):
    """A table stopped at some moment of a hand, and each (turn, phase, move) that led there."""
    table = table_for(setup, seed)
    table.deal()
    moments, steps = [], []
    while not table.over and len(steps) < 80:
        moments.append(clone(table.state))
        steps.append((table.turn, int(table.state.public.phase), table.choose()))
        table.play(steps[-1][2])
    stop = rng.randrange(len(steps))
    table.state = moments[stop]
    return table, steps[:stop]


def _replayed(table, steps, swap):
    """The same moves on the deal with cards swapped; None if the table would see a difference."""
    other = Table(table.setup)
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


def check_no_leak(setup, seed, minds):
    """Cards that a seat has not seen change neither its view nor its move. Was it comparable?"""
    rng = random.Random(seed)
    table, steps = _history(setup, seed, rng)
    seat = table.turn
    seen = setup.game.narration.seen(table.state.public, table.state.private[seat])
    unseen = [card for card in setup.pack.cards if card not in seen]
    compared = False
    for size in (len(unseen), 6, 2):
        cards = rng.sample(unseen, min(size, len(unseen)))
        other = _replayed(table, steps, dict(zip(cards, cards[1:] + cards[:1], strict=True)))
        if other is None:
            continue
        compared = True
        assert view(other.state, seat) == view(table.state, seat), "the view leaks"
        for mind in minds:
            table.minds[:] = other.minds[:] = mind
            assert other.choose() == table.choose(), "the move leaks"
    return compared


def imagined(setup, state, seat, key):
    """A whole state that fits what `seat` knows in `state`."""
    game, other = setup.game, new(state.dtype)
    kernel = contract.bound(game, imagine, game.outlook)
    assert kernel(state.public, state.private[seat], key, other)
    return other


def check_imagination(setup, seed):
    """An imagined deal leaves the view as it was, holds the whole pack, and can be played out."""
    table, _ = _history(setup, seed, random.Random(seed))
    seat, real = table.turn, table.state
    table.state = imagined(setup, real, seat, seed)
    assert view(table.state, seat) == view(real, seat)
    held = setup.game.play.held
    for other in range(setup.players):
        assert wide.size(held(table.state, other)) == wide.size(held(real, other))
    table.minds[:] = mind_for(setup.game, RANDOM)
    while not table.over:
        check_cards(setup, table.state)
        table.play(table.choose())
    assert np.isfinite(setup.game.outlook.worth(table.state, seat))
    if not setup.game.play.settle(table.state):
        assert 0 <= setup.game.outlook.prospects(table.state, seat) <= 1
