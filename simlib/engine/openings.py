"""First hands that are not dealt wholly by chance: with one seat's cards fixed, or half played."""

from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from simlib.compiler.calling import address_of, call
from simlib.compiler.kernels import kernel
from simlib.compiler.memory import address, blank, copy, record_at, words_in
from simlib.core import wide
from simlib.core.game import Game
from simlib.core.records import Array, Record, array, at, field, new
from simlib.core.setup import Setup
from simlib.core.state import AnyState
from simlib.core.streams import derive, pick
from simlib.engine import contract, opaque
from simlib.engine.entry_points import table_for
from simlib.engine.opaque import GAME_TABLE

_STACKING = -100  # the stream under a hand's key that stacks its pack


class DrawnHand(Record):
    """The cards that one seat must be dealt."""

    stream: int = field("The random stream that stacks the pack")
    hand: Array = array(2, "Some or all of its hand")
    up: int = field("The card to turn up, where that is fixed too")


DRAWN_HAND = DrawnHand.dtype()


class HandDrawer(NamedTuple):
    """A kernel (plan, rules, drawn) that fills in a `DrawnHand`, and what it needs."""

    code: int
    plan: int
    up_slot: int  # how many cards come by chance before the up card; 0 if that is left to chance
    memory: object  # all that `plan` points to


class Start(Record):
    """What an opener needs: a view, or one seat's cards."""

    public: Any
    private: Any
    holding: Array = array(2, "The fixed cards")
    pack: Array = array(2, "All the others")
    first: int = field("How many cards are dealt before the holder's")
    length: int = field("How many the holder is dealt")
    total: int = field("How many all the seats are dealt")
    draw: int = field("This and the next two are a `HandDrawer`, or 0")
    plan: int = field("")
    up_slot: int = field("")
    world: int = field("The address of the next of a row of whole states")
    game: int = field("The address of the `GameTable`")


@cache
def _start_dtype(game: Game) -> np.dtype[Any]:
    state = game.layout.state_dtype
    return Start.dtype(public=state["public"], private=state["private"].base)


def blank_start(game: Game) -> Any:
    return new(_start_dtype(game))


@kernel
def _deal_with_hand(state: AnyState, start: Start) -> int:
    chance = state.hidden.chance
    dice = blank(DRAWN_HAND)
    dice.stream = derive(chance.key, _STACKING)
    own, pack = wide.load(start.holding), wide.load(start.pack)
    if start.draw:
        call(start.draw, (start.plan, state.public.rules, dice))
        own = wide.load(dice.hand)
        pack = wide.minus(pack, own)
    if start.up_slot:
        pack = wide.remove(pack, dice.up)
        chance.log[start.up_slot] = dice.up
    while wide.size(own) < start.length:
        card = pick(dice, pack)
        own = wide.add(own, card)
        pack = wide.remove(pack, card)
    for place in range(max(start.total, start.up_slot)):
        card = pick(dice, own if 0 <= place - start.first < start.length else pack)
        own, pack = wide.remove(own, card), wide.remove(pack, card)
        chance.log[place] = card
    chance.stacked = start.up_slot + 1 if start.up_slot else start.total
    contract.deal(state)
    return 0


@kernel
def _imagine_from_view(state: AnyState, start: Start) -> int:
    game = record_at(GAME_TABLE, start.game)
    view = opaque.view_at(game, address(start.public), address(start.private))
    key = state.hidden.chance.key
    opaque.imagine_with_retries(opaque.state_at(game, address(state)), view, key)
    return 0


@kernel
def _copy_next_world(state: AnyState, start: Start) -> int:
    key, in_match = state.hidden.chance.key, state.public.in_match
    copy(state, record_at(state, start.world))
    state.public.in_match = in_match
    opaque.reseed_chance(opaque.state_at(record_at(GAME_TABLE, start.game), address(state)), key)
    start.world += 8 * words_in(state)
    return 0


def _compile(game: Game, opener: Any, start: Start) -> tuple[int, Any]:
    start.game = at(table_for(game, opener))
    records = game.layout.state_dtype, _start_dtype(game)
    return address_of(contract.specialise(game, opener), *records), start


def opener_with_hand(
    setup: Setup, cards: Sequence[int], seat: int, drawer: HandDrawer | None = None
) -> tuple[int, Any]:
    """The opener and its start, for deals in which `seat` gets `cards`, or a drawer's hand."""
    start = blank_start(setup.game)
    if drawer:
        start.draw, start.plan, start.up_slot, _ = drawer
    sizes = setup.game.hand_sizes(setup.rules, setup.players)
    start.holding, start.pack = wide.mask_of(cards), wide.mask_of({*setup.pack.cards} - {*cards})
    start.first, start.length, start.total = sum(sizes[:seat]), sizes[seat], sum(sizes)
    return _compile(setup.game, _deal_with_hand, start)


def opener_from_view(game: Game, public: Any, private: Any) -> tuple[int, Any]:
    """The opener and its start, for hands that go on from what one seat sees."""
    start = blank_start(game)
    start.public, start.private = public, private
    return _compile(game, _imagine_from_view, start)


def opener_from_worlds(game: Game, worlds: np.ndarray) -> tuple[int, Any]:
    """The opener and its start, for hands that go on from each state in turn. Keep them alive."""
    start = blank_start(game)
    start.world = worlds.ctypes.data
    return _compile(game, _copy_next_world, start)
