"""How many units to put in a piece of work, from how long the last pieces took."""

from collections import deque

_MOST_GROWTH = 16
_REMEMBERED = 16  # pieces
_OVERHEADS = 5  # a piece takes at least so many times its fixed cost, so that most of it is work


class PieceSizer:
    """Aims at pieces of `seconds`, or at longer ones where even the smallest costs nearly that."""

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._overhead = 0.0  # the seconds that a piece takes, however small it is
        self._recent: deque[tuple[int, float]] = deque(maxlen=_REMEMBERED)

    def next_size(self, units: int, seconds: float) -> float:
        """The size for the next piece, after one of `units` took `seconds`."""
        self._recent.append((units, seconds))
        few, short = min(self._recent)
        many, long = max(self._recent)
        if many >= 2 * few > 0:
            per_unit = max(long - short, 0) / (many - few)
            self._overhead = max(short - few * per_unit, 0)
        aim = max(self._seconds, _OVERHEADS * self._overhead)
        if few == many and seconds > aim / 2:
            return 2 * units  # only a piece of another size can tell slow units from a fixed cost
        return units * min(aim / max(seconds, 1e-9), _MOST_GROWTH)
