"""The arithmetic of a network that scores moves, forwards and backwards.

    wide    = relu(the `view_rows` of the view's numbers)
    middle  = relu(wide @ `context` + the `move_rows` of the move's numbers)
    narrow  = relu(middle @ `mixing` + `bias`)
    score   = narrow . `output` + wide . the move's row of `direct`

Most inputs and half the units are 0, so each layer sums only the rows of the others.
"""

from typing import Any

import numpy as np

from simlib.compiler.kernels import inlined, kernel
from simlib.compiler.memory import address, blank, clear
from simlib.compiler.vectors import LANES, positive_lanes, row_arithmetic
from simlib.core import bits
from simlib.core.records import Record

WIDE, MIDDLE, NARROW = 128, LANES, 32
MOVES = 128

_gather_wide, _, _scatter_wide, _add_wide, _dot_wide = row_arithmetic(WIDE)
_gather_middle, _, _scatter_middle, _add_middle, _dot_middle = row_arithmetic(MIDDLE)
_, _gather_narrow, _scatter_narrow, _add_narrow, _dot_narrow = row_arithmetic(NARROW)


def table_shapes(view_numbers: int, move_numbers: int) -> dict[str, tuple[int, int]]:
    """The shape of each table of weights, in the order in which they lie in memory."""
    return {
        "view_rows": (view_numbers, WIDE),
        "context": (WIDE, MIDDLE),
        "move_rows": (move_numbers, MIDDLE),
        "mixing": (MIDDLE, NARROW),
        "bias": (1, NARROW),
        "output": (1, NARROW),
        "direct": (MOVES, WIDE),
    }


TABLES = Record.dtype(**dict.fromkeys(table_shapes(0, 0), np.int64))  # the address of each


def _layer_dtype(width: int) -> np.dtype[Any]:
    """The dtype of a layer: its units, and a sparse list of those that are above 0."""
    floats = np.float32, (width,)
    return Record.dtype(units=floats, amounts=floats, places=(np.int32, (width,)), length=np.int64)


VIEW_UNITS = Record.dtype(wide=_layer_dtype(WIDE), context=(np.float32, (MIDDLE,)))
MOVE_UNITS = Record.dtype(middle=_layer_dtype(MIDDLE), narrow=(np.float32, (NARROW,)))
_MOVE_GRADIENTS = Record.dtype(middle=(np.float32, (MIDDLE,)), narrow=(np.float32, (NARROW,)))
VIEW_GRADIENTS = Record.dtype(wide=(np.float32, (WIDE,)), context=(np.float32, (MIDDLE,)))


@inlined
def _relu(layer: Any) -> None:
    """Apply ReLU to a layer's units, and list those that are above 0."""
    units, length = layer.units, 0
    for place in range(len(units)):
        units[place] = max(units[place], np.float32(0))
    for first in range(0, len(units), LANES):
        above = positive_lanes(address(units) + 4 * first)
        while above:
            place = first + bits.lowest(above) & len(units) - 1
            above = bits.without_lowest(above)
            layer.places[length & len(units) - 1] = place
            layer.amounts[length & len(units) - 1] = units[place]
            length += 1
    layer.length = length


@kernel
def forward_view(tables: Any, places: int, amounts: int, count: int, view_units: Any) -> None:
    """Compute into `view_units` the layers that depend on the view alone, from its sparse input."""
    clear(view_units)
    wide = view_units.wide
    _gather_wide(address(wide.units), tables.view_rows, places, amounts, count)
    _relu(wide)
    listed = address(wide.places), address(wide.amounts)
    _gather_middle(address(view_units.context), tables.context, listed[0], listed[1], wide.length)


@kernel
def forward_move(
    tables: Any, view_units: Any, move: int, places: int, amounts: int, count: int, units: Any
) -> float:
    """The score of one move, from its sparse input. What `backward_move` needs is in `units`."""
    middle, narrow = units.middle, units.narrow
    for place in range(MIDDLE):
        middle.units[place] = view_units.context[place]
    _gather_middle(address(middle.units), tables.move_rows, places, amounts, count)
    for place in range(NARROW):
        narrow[place] = 0
    _add_narrow(address(narrow), tables.bias, 1.0)
    # Leaving out the units that are not above 0 is their ReLU. Only training needs them listed.
    active = positive_lanes(address(middle.units))
    _gather_narrow(address(narrow), tables.mixing, active, address(middle.units))
    for place in range(NARROW):
        narrow[place] = max(narrow[place], np.float32(0))
    direct = _dot_wide(address(view_units.wide.units), tables.direct + 4 * WIDE * move)
    return float(_dot_narrow(address(narrow), tables.output) + direct)


@kernel
def backward_move(
    tables: Any,
    gradients: Any,
    view_units: Any,
    move: int,
    listed: tuple[int, int, int],
    units: Any,
    error: float,
    view_gradients: Any,
) -> None:
    """Backpropagate `error` from one move's score, adding to `gradients` and `view_gradients`."""
    own = blank(_MOVE_GRADIENTS)
    middle = units.middle
    _relu(middle)
    by = np.float32(error)
    _add_wide(gradients.direct + 4 * WIDE * move, address(view_units.wide.units), by)
    _add_wide(address(view_gradients.wide), tables.direct + 4 * WIDE * move, by)
    _add_narrow(gradients.output, address(units.narrow), by)
    narrow = address(own.narrow)
    _add_narrow(narrow, tables.output, by)
    for place in range(NARROW):
        own.narrow[place] = own.narrow[place] if units.narrow[place] > 0 else np.float32(0)
    _add_narrow(gradients.bias, narrow, 1.0)
    active = address(middle.places), address(middle.amounts)
    _scatter_narrow(narrow, gradients.mixing, active[0], active[1], middle.length)
    for number in range(middle.length):
        place = middle.places[number] & MIDDLE - 1
        own.middle[place] = _dot_narrow(narrow, tables.mixing + 4 * NARROW * place)
    _scatter_middle(address(own.middle), gradients.move_rows, listed[0], listed[1], listed[2])
    _add_middle(address(view_gradients.context), address(own.middle), 1.0)


@kernel
def backward_view(
    tables: Any, gradients: Any, view_units: Any, listed: tuple[int, int, int], view_gradients: Any
) -> None:
    """Backpropagate through the view's layers, once every move has added to `view_gradients`."""
    wide = view_units.wide
    context = address(view_gradients.context)
    active = address(wide.places), address(wide.amounts)
    _scatter_middle(context, gradients.context, active[0], active[1], wide.length)
    for number in range(wide.length):
        place = wide.places[number] & WIDE - 1
        view_gradients.wide[place] += _dot_middle(context, tables.context + 4 * MIDDLE * place)
    for place in range(WIDE):
        view_gradients.wide[place] = (
            view_gradients.wide[place] if wide.units[place] > 0 else np.float32(0)
        )
    _scatter_wide(
        address(view_gradients.wide), gradients.view_rows, listed[0], listed[1], listed[2]
    )
