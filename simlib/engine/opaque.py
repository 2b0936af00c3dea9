"""Any game, as the kernels that all games share see it: bytes, and a table of entry points.

Such a kernel is compiled once, and not again for each game. It takes the `GameTable` first, and
the addresses of whatever records are the game's own. `engine.entry_points` fills in the table.
"""

from typing import Any, NamedTuple

from simlib.compiler.calling import call_for
from simlib.compiler.kernels import expanded, inlined, kernel
from simlib.compiler.memory import copy_bytes, integer_at, record_at
from simlib.core import wide
from simlib.core.chance import Chance
from simlib.core.records import Record, field
from simlib.core.state import BasePrivate, BasePublic, Mind
from simlib.core.streams import derive
from simlib.core.wide import Wide
from simlib.engine import step
from simlib.engine.control import Control
from simlib.engine.hashing import hash_words

_TRIES = 100  # at imagining a deal


class GameTable(Record):
    """Where the parts of a game's state lie, and the addresses of its compiled code."""

    state_bytes: int = field("The size of a state, which begins with its `public`")
    public_bytes: int = field("The size of that")
    private_bytes: int = field("The size of each seat's `private`. They come next")
    common_offset: int = field("Where the fields of `BasePublic` begin")
    max_hands_offset: int = field("Where that rule lies")
    hidden_offset: int = field("Where `hidden` begins")
    prepare_deal: int = field("This and the rest are called by the kernels of the same names")
    deal: int = field("")
    legal: int = field("")
    play: int = field("")
    held: int = field("")
    imagine: int = field("")
    play_hand: int = field("")
    record_hand: int = field("")
    hand_value: int = field("")
    worth: int = field("")
    prospects: int = field("")
    match_lead: int = field("")
    settle: int = field("")
    share_of_win: int = field("")
    pass_the_deal: int = field("")


GAME_TABLE = GameTable.dtype()
_COMMON, _PRIVATE, _CHANCE = BasePublic.dtype(), BasePrivate.dtype(), Chance.dtype()


class OpaqueState(NamedTuple):
    """A state, or only the `public` with which one begins."""

    game: GameTable
    address: int
    public: BasePublic  # the fields that every game has, but for the rules and the standing


class OpaqueView(NamedTuple):
    """What one seat may see."""

    public_address: int
    private_address: int
    public: BasePublic
    seat: int


@expanded
def state_at(game: GameTable, address: int) -> OpaqueState:
    return OpaqueState(game, address, record_at(_COMMON, address + game.common_offset))


@expanded
def view_at(game: GameTable, public: int, private: int) -> OpaqueView:
    common = record_at(_COMMON, public + game.common_offset)
    return OpaqueView(public, private, common, record_at(_PRIVATE, private).seat)


@inlined
def private_of(state: OpaqueState, seat: int) -> int:
    """The address of a seat's `private`."""
    return state.address + state.game.public_bytes + seat * state.game.private_bytes


@expanded
def view_of(state: OpaqueState, seat: int) -> OpaqueView:
    return OpaqueView(state.address, private_of(state, seat), state.public, seat)


@inlined
def chance_of(state: OpaqueState) -> Chance:
    chance: Chance = record_at(_CHANCE, state.address + state.game.hidden_offset)
    return chance


@inlined
def is_last_hand(state: OpaqueState) -> bool:
    """Whether a match that this hand does not decide is capped."""
    max_hands: int = integer_at(state.address + state.game.max_hands_offset, 8)
    return state.public.hand_number + 1 >= max_hands


@inlined
def copy_state(target: OpaqueState, source: int) -> None:
    """Overwrite `target` with the state at an address."""
    copy_bytes(target.address, source, target.game.state_bytes)


@inlined
def reseed_chance(state: OpaqueState, key: int) -> None:
    """Let the cards still to come in an inferred deal come by the stream that `key` names."""
    chance = chance_of(state)
    chance.stacked, chance.key, chance.stream = 0, key, key


@kernel
def hash_state(state: OpaqueState) -> int:
    return hash_words(state.address, state.game.state_bytes // 8, 1)


@kernel
def hash_view(state: OpaqueState, seat: int) -> int:
    public = hash_words(state.address, state.game.public_bytes // 8, 1)
    return hash_words(private_of(state, seat), state.game.private_bytes // 8, public)


@inlined
def ask(state: OpaqueState, mind: Mind, moves: Wide) -> int:
    """`step.ask`, of the seat whose turn it is."""
    return step.ask(mind, state.address, private_of(state, state.public.turn), moves)


@kernel
def choose_move(state: OpaqueState, control: Control, mind: Mind, moves: Wide) -> int:
    """`step.choose_move`, for the seat whose turn it is."""
    private = private_of(state, state.public.turn)
    return step.choose_move(control, mind, state.address, private, moves)


@inlined
def prepare_deal(state: OpaqueState, opening: int, key: int) -> None:
    call_for(None, state.game.prepare_deal, (state.address, opening, key))


@inlined
def deal(state: OpaqueState) -> None:
    call_for(None, state.game.deal, (state.address,))


@inlined
def legal(state: OpaqueState) -> Wide:
    """The moves of the seat whose turn it is."""
    moves: Wide = call_for(wide.EMPTY, state.game.legal, (state.address,))
    return moves


@inlined
def play(state: OpaqueState, move: int) -> None:
    call_for(None, state.game.play, (state.address, move))


@inlined
def held(state: OpaqueState, seat: int) -> Wide:
    cards: Wide = call_for(wide.EMPTY, state.game.held, (state.address, seat))
    return cards


@inlined
def imagine(state: OpaqueState, view: OpaqueView, key: int) -> bool:
    """Fill `state` with the deal that `key` names, if that fits the view."""
    arguments = view.public_address, view.private_address, key, state.address
    return call_for(False, state.game.imagine, arguments)


@kernel
def imagine_with_retries(state: OpaqueState, view: OpaqueView, key: int) -> None:
    """`imagine`, for a view that some deal is known to fit."""
    for attempt in range(_TRIES):
        if imagine(state, view, derive(key, attempt)):
            return
    raise RuntimeError("no deal was found that fits the view")


@inlined
def play_hand(state: OpaqueState, minds: Any, first_player: int, control: Control) -> None:
    call_for(None, state.game.play_hand, (state.address, minds, first_player, control))


@inlined
def record_hand(state: OpaqueState, seat: int, facts: int) -> None:
    call_for(None, state.game.record_hand, (state.address, seat, facts))


@inlined
def hand_value(state: OpaqueState, seat: int) -> float:
    return call_for(0.0, state.game.hand_value, (state.address, seat))


@inlined
def worth(state: OpaqueState, seat: int) -> float:
    return call_for(0.0, state.game.worth, (state.address, seat))


@inlined
def prospects(state: OpaqueState, seat: int) -> float:
    return call_for(0.0, state.game.prospects, (state.address, seat))


@inlined
def match_lead(state: OpaqueState, seat: int) -> float:
    return call_for(0.0, state.game.match_lead, (state.address, seat))


@inlined
def settle(state: OpaqueState) -> bool:
    return call_for(False, state.game.settle, (state.address,))


@inlined
def share_of_win(state: OpaqueState, seat: int) -> float:
    return call_for(0.0, state.game.share_of_win, (state.address, seat))


@inlined
def pass_the_deal(opening: OpaqueState, state: OpaqueState) -> None:
    call_for(None, state.game.pass_the_deal, (opening.address, state.address))
