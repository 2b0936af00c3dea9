"""What release 0.1.0 was asked to play. It runs this file too, so use only its public names."""

import hashlib
from pathlib import Path

import simlib

FIXTURES = Path(__file__).with_name("fixtures")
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
STRATEGIES = ("random", "greedy", "expert", "search")

kit = simlib.toolkit("winnow")


def wayward(public, private, moves, mind, whim=0.25):
    if kit.chance(mind) < whim:
        return kit.pick(mind, moves)
    return kit.greedy(public, private, mind)


def _sizes(strategy):
    """Few enough to be quick: the hands, and the matches."""
    return (3, 1) if strategy == "search" else (200, 10)


def from_the_deal(game, strategy):
    """The arguments of each `simulate` that starts with a deal."""
    holding, other_table = GAMES[game]
    hands, matches = _sizes(strategy)
    brief = "search:rollouts=60" if strategy == "search" else strategy
    common = {"game": game, "strategies": brief, "cards": True, "seed": SEED}
    hand_dealt = {"draw": "dealt"} if game == "winnow" else {}
    return {
        "hands": {**common, "hands": hands, "strategies": strategy},
        "matches": {**common, "matches": matches, "rules": {"max_hands": 12}},
        "another table": {**common, "hands": hands, **other_table},
        "holding": {**common, "hands": hands, "holding": holding, "seat": 1, "rules": hand_dealt},
    }


def from_a_position(game, strategy):
    """The arguments of each `simulate` that starts in the middle of a hand."""
    hands, _ = _sizes(strategy)
    common = {"strategies": strategy, "cards": True, "seed": SEED, "hands": hands}
    return {"position": {**common, "position": FIXTURES / "positions" / f"{game}.toml"}}


def _stored_game(game):
    strategies = "expert,search:rollouts=20" if game == "winnow" else "expert,greedy"
    arguments = {"game": game, "strategies": strategies, "cards": True, "rules": {"max_hands": 4}}
    return "simulate", arguments, "matches", 2, 3


# Each stored run: its command and arguments, then the count's name, its size, and a larger size.
# A file strategy's path is relative to this folder.
STORED = {
    **{game: _stored_game(game) for game in GAMES},
    "holding": ("simulate", {"game": "avinas", "holding": "Qc Qs", "seat": 1}, "hands", 10, 15),
    "file": ("simulate", {"game": "winnow", "strategies": "bot.py:fickle,greedy"}, "hands", 10, 15),
    "function": (
        "simulate",
        {"game": "winnow", "strategies": [wayward, "random"]},
        "hands",
        10,
        15,
    ),
}
STORED_POSITION = {
    "position": ("simulate", {"position": FIXTURES / "positions" / "vodka.toml"}, "hands", 10, 15),
}
CONTESTS = {
    "compare": (
        "compare",
        {"game": "vodka", "first": "expert", "second": "greedy"},
        "matches",
        20,
        30,
    ),
    "versus-rule": (
        "compare",
        {"game": "winnow", "first": "greedy", "versus_rule": {"runs": "consecutive"}},
        "hands",
        40,
        60,
    ),
    "tournament": (
        "tournament",
        {"game": "cribbage", "strategies": "random,greedy,expert"},
        "hands",
        40,
        60,
    ),
    "tune": ("tune", {"game": "vodka", "strategy": "expert", "hands": 10}, "generations", 1, 2),
}


def call(case, longer=False, **more):
    command, arguments, count, size, larger = case
    sized = {**arguments, count: larger if longer else size}
    return getattr(simlib, command)(**sized, workers=1, **more)


def checksum(run, columns):
    """Of a run's rows and its number of decisions. Columns added since the release are left out."""
    rows = []
    for name in ("hands", "matches") if run.unit == "matches" else ("hands",):
        table = getattr(run, name)
        kept = [column for column in columns[name].split() if column in table]
        rows.append((kept, table[kept].to_csv(index=False, lineterminator="\n")))
    return hashlib.sha256(repr((rows, int(run.decisions))).encode()).hexdigest()[:16]


def moves_of(replay):
    """Who moved, and from how many choices. The words for a move are free to change."""
    steps = replay.table[["hand", "player", "seat", "choices"]]
    return hashlib.sha256(steps.to_csv(lineterminator="\n").encode()).hexdigest()[:16]


def estimates(result):
    return result.table["rating" if "rating" in result.table else "value"].tolist()
