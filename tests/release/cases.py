"""What past releases were asked to play and store. They run this file too, so use public names."""

import hashlib
import tomllib
from pathlib import Path
from typing import NamedTuple

import simlib

HERE = Path(__file__).parent
SEED = 7

# For each game: a few cards to hold, and another kind of table.
GAMES = {
    "vodka": ("2c 9d Kh", {"players": 3, "rules": {"whole_pile": "never", "pile_view": "top"}}),
    "scribblage": ("7c 7d", {"players": 4, "rules": {"partners": True, "call": "latest"}}),
    "fizzbin": ("Jc Jd Ks", {"players": 3, "rules": {"tuesday": True, "deal": "kirk"}}),
    "avinas": ("Qc Qs Jc", {"rules": {"bid": "trumps", "stopping": False}}),
    "vodkapolis": ("3bh 3bs", {"players": 4, "rules": {"variant": "hard"}}),
    "winnow": ("9cu Kco", {"rules": {"draw": "dealt", "runs": "consecutive"}}),
    "cribbage": ("5c 5d Jh", {"rules": {"target": 61, "corner_points": 1}}),
}
PLAIN_STRATEGIES = ("random", "greedy", "expert")
INFERRING_SEARCH = "search:rollouts=20:opponents=expert"
SEARCHES = ("search:rollouts=40", INFERRING_SEARCH, "search:rollouts=4:policy=master")
STRATEGIES = (*PLAIN_STRATEGIES, "master", *SEARCHES)

kit = simlib.toolkit("winnow")


def wayward(public, private, moves, mind, whim=0.25):
    if kit.chance(mind) < whim:
        return kit.pick(mind, moves)
    return kit.greedy(public, private, mind)


def position(game):
    return HERE / "positions" / f"{game}.toml"


def record(game, kind):
    """A `whole` hand, that hand from one `seat`, or a seat's `unfinished` one."""
    return HERE / "0.2.0" / "records" / f"{game}-{kind}.toml"


def simulations(game, strategy):
    """The arguments of each `simulate` whose rows are pinned."""
    holding, other_table = GAMES[game]
    common = {"game": game, "strategies": strategy, "cards": True, "moves": True, "seed": SEED}
    hands = {**common, "hands": 2 if strategy in SEARCHES else 200}
    matches = {**common, "matches": 1 if strategy in SEARCHES else 10}
    limits = {"max_hands": 2, "max_turns": 40} if strategy in SEARCHES else {"max_hands": 12}
    hand_dealt = {"draw": "dealt"} if game == "winnow" else {}
    asked = {
        "hands": {**hands, "rules": limits},
        "matches": {**matches, "rules": limits},
        "another table": {**hands, **other_table, "rules": other_table["rules"] | limits},
        "holding": {**hands, "holding": holding, "seat": 1, "rules": hand_dealt | limits},
        "position": {**hands, "position": position(game), "infer": False},
    }
    if strategy == INFERRING_SEARCH:
        inferred = {"position": record(game, "unfinished"), "strategies": "expert", "hands": 20}
        asked["inferred deals"] = {**common, **inferred}
    return asked


class StoredRun(NamedTuple):
    """A command, stored with its argument `count` at `size`, and extended to `larger`."""

    command: str
    arguments: dict
    count: str = "hands"
    size: object = 10
    larger: object = 15

    def run(self, longer=False, **more):
        sized = {**self.arguments, self.count: self.larger if longer else self.size}
        return getattr(simlib, self.command)(**sized | more, workers=1)


def _matches_of(game, **more):
    strategies = "expert,search:rollouts=20" if game == "winnow" else "expert,greedy"
    arguments = {"game": game, "strategies": strategies, "cards": True, "rules": {"max_hands": 4}}
    return StoredRun("simulate", arguments | more, "matches", 2, 3)


def _simulation(**arguments):
    return StoredRun("simulate", arguments)


def _contest(command, **arguments):
    return StoredRun(command, arguments, "hands", 40, 60)


_STORED_BY_BOTH = {
    "holding": _simulation(game="avinas", holding="Qc Qs", seat=1),
    "file": _simulation(game="winnow", strategies="bot.py:fickle,greedy"),  # relative to HERE
    "function": _simulation(game="winnow", strategies=[wayward, "random"]),
    "compare": StoredRun(
        "compare", {"game": "vodka", "first": "expert", "second": "greedy"}, "matches", 20, 30
    ),
    "versus-rule": _contest(
        "compare", game="winnow", first="greedy", versus_rule={"runs": "consecutive"}
    ),
    "tournament": _contest("tournament", game="cribbage", strategies="random,greedy,expert"),
    "tune": StoredRun(
        "tune", {"game": "vodka", "strategy": "expert", "hands": 10}, "generations", 1, 2
    ),
}
_WINNOW_DEALT = {
    "game": "winnow",
    "rules": {"draw": "dealt"},
    "seat": 0,
    "hand": "9cu Kco 2sw 3sw 5ba T1 T7",
}
_BALANCE = {
    "game": "winnow",
    "vary": {"runs": ["consecutive"]},
    "rules": {"match_hands": 2},
    "strategy": "greedy",
    "against": "random",
}
# By the release that stored them.
STORED = {
    "0.1.0": {
        **{game: _matches_of(game) for game in GAMES},
        **_STORED_BY_BOTH,
        "position": _simulation(position=position("vodka")),
        "position-cards": _simulation(position=position("winnow"), strategies="greedy", cards=True),
        "deal-cards": _simulation(position=_WINNOW_DEALT, strategies="greedy", cards=True),
    },
    "0.2.0": {
        **_STORED_BY_BOTH,
        "plain": _matches_of("vodka"),
        "moves": _matches_of("cribbage", moves=True),
        "inferred": _simulation(position=record("cribbage", "unfinished"), cards=True),
        "not-inferred": _simulation(position=position("vodka"), cards=True, infer=False),
        "versus-game": _contest("compare", game="winnow", first="greedy", versus_game="winnow"),
        "balance": StoredRun("balance", _BALANCE, "effort", "quick", "quick"),
    },
}


def _digest(text):
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def checksum(run, columns, has_moves=False):
    """Of a run's rows and its number of decisions. Columns added since the release are left out."""
    wanted = {"hands": True, "matches": run.unit == "matches", "moves": has_moves}
    rows = []
    for name in filter(wanted.get, wanted):
        table = getattr(run, name)
        kept = [column for column in columns[name].split() if column in table]
        rows.append((kept, table[kept].to_csv(index=False, lineterminator="\n")))
    return _digest(repr((rows, int(run.decisions))))


def checksums(game, strategy, columns):
    """Of each of `simulations`."""
    return {
        name: checksum(simlib.simulate(**arguments, workers=1), columns, has_moves=True)
        for name, arguments in simulations(game, strategy).items()
    }


def moves_of(replay):
    """Who moved, and from how many choices. The words for a move are free to change."""
    steps = replay.table[["hand", "player", "seat", "choices"]]
    return _digest(steps.to_csv(lineterminator="\n"))


def estimates(result):
    column = next(name for name in ("rating", "merit", "value") if name in result.table)
    return result.table[column].tolist()


def table_contents(file):
    """What a table opened from a record shows."""
    table = simlib.table(position=file)
    seat = table.turn if not table.over else 0
    return {"turn": table.turn, "moves": table.moves, "view": table.view(seat)}


def page_contents(client, key):
    """What the page is told of a saved table, leaving out its words and its layout."""
    state = client.at(key, "state")
    kept = ("kind", "choice", "is_match", "opponent", "seat", "hand", "step", "is_over", "can_undo")
    record = tomllib.loads(client.at(key, "record")["text"])
    return {"record": record, **{name: state[name] for name in kept if name in state}}
