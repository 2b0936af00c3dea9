"""The encoder against a slow, obvious one, and the environment against PettingZoo's own tests."""

import pickle
import subprocess
import sys
from copy import deepcopy
from dataclasses import replace

import numpy as np
import pytest
from pettingzoo.test import api_test, seed_test

import simlib
from simlib import rulebook
from simlib.authoring import array, holds
from simlib.core.records import Kind
from simlib.core.setup import read_rules
from tests.marks import every_game

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")  # about dicts, which it asks for
SHORT = {"max_hands": 3, "max_turns": 40}


@every_game
@pytest.mark.parametrize("match", [False, True])
def test_pettingzoos_own_tests(game, match):
    api_test(simlib.env(game, SHORT, match=match), 200)
    seed_test(lambda: simlib.env(game, SHORT, match=match), 100)


@every_game
@pytest.mark.parametrize("match", [False, True])
def test_episodes_are_those_of_simulate(game, match):
    env, unit = simlib.env(game, SHORT, match=match), "matches" if match else "hands"
    played = simlib.simulate(game, rules=SHORT, strategies="greedy", seed=6, **{unit: 3})
    for episode in range(3):
        env.reset(seed=None if episode else 6)
        rewards = {}
        for agent in env.agent_iter():
            seen, rewards[agent], ended, cut, _ = env.last()
            assert seen["action_mask"].sum() == len(env.table.moves)
            env.step(None if ended or cut else env.action_of(env.table.choose("greedy")))
        rows = getattr(played, unit).query("match == @episode")
        assert env.table.scores == rows["score"].tolist()
        assert cut == (rows["outcome"] == "capped").all()
        for row in rows.query("outcome == 'win'").itertuples():
            assert rewards[f"player_{row.player}"] == max(rewards.values()) > 0


def said_by(name, spec, value, seat, players, cards, size):
    """The numbers of one value that are not 0, by name."""
    kind, low, high, levels, _ = spec.holds

    def relative(other):
        return f"you+{(other - seat) % players}".removesuffix("+0")

    if kind == Kind.CARDS:
        mask = value if high == 1 else value[0] % 2**64 + (value[1] % 2**64 << 64)
        return {f"{name} has {card}": 1 for n, card in enumerate(cards) if mask >> n & 1}
    if kind == Kind.PILE:
        pile = value[: [*value, -1].index(-1) if size is None else size][::-1]
        tops = {
            f"{name} at depth {d + 1} is {cards[c]}": 1 for d, c in enumerate(pile[:high]) if c >= 0
        }
        return {f"{name} has {cards[card]}": 1 for card in pile if card >= 0} | tops
    if kind in (Kind.CARD, Kind.SEAT):
        return (
            {}
            if value < 0
            else {f"{name} is {cards[value] if kind == Kind.CARD else relative(value)}": 1}
        )
    if kind == Kind.SEATS:
        return {
            f"{name} has {relative(other)}": 1 for other in range(players) if value >> other & 1
        }
    if kind == Kind.CATEGORY:
        return {f"{name} is {levels[value - low] if levels else value}": 1}
    if kind == Kind.DIGITS:
        digits = [value // 2 ** (low * place) % 2**low for place in range(high)]
        return {
            f"{name} digit {place} is {digit}": 1 for place, digit in enumerate(digits) if digit
        }
    if kind == Kind.COUNT:
        value, values = min(max(value, low), high), high - low + 1
        band = f"is {value}" if values <= 16 else f"in band {(value - low) * 16 // values}"
        found = {name: (value - low) / (high - low), f"{name} {band}": int(band != "in band 0")}
        return {key: amount for key, amount in found.items() if amount and value > low}
    named = {f"{name} is {value}": 1} if 0 <= value < 64 else {}
    if value < 0:
        named, value = {f"{name} is negative": 1}, -1 - value
    return {f"{name} bit {bit}": 1 for bit in range(63) if value >> bit & 1} | named


def obvious_numbers(game, view):
    layout, public, seat = game.layout, view["public"], view["seat"]
    players, cards, found = public["players"], game.pack(read_rules(game)).names, {}

    def add(name, spec, value, size, axes):
        if axes:
            for index, item in enumerate(value):
                add(f"{name}[{index}]", spec, item, size and size[index], axes - 1)
        else:
            found.update(said_by(name, spec, value, seat, players, cards, size))

    for part in ("public", "standing", "private"):
        for field, spec in getattr(layout, part).documented_fields().items():
            if spec.holds.kind == Kind.NOTHING_NEW:
                continue
            value = (
                [one[field] for one in public[part]] if part == "standing" else view[part][field]
            )
            runs_on = spec.holds.kind == Kind.PILE or spec.holds == holds.cards(2)
            axes, size = len(spec.shape) - runs_on - bool(spec.by), public.get(spec.holds.size)
            count = public["sides"] if spec.by == "side" else players
            for place in range(count) if spec.by or part == "standing" else ():
                whose = f"you+{place}".removesuffix("+0")
                add(f"{part}.{field}[{whose}]", spec, value[(seat + place) % count], size, axes)
            if not spec.by and part != "standing":
                add(f"{part}.{field}", spec, value, size, axes)
    return found


@every_game
def test_an_observation_is_the_players_view_and_no_more(game):
    found, dice = rulebook.find(game), np.random.default_rng(1)
    env = simlib.env(game, SHORT, players=min(found.players[-1], 4), match=True)
    env.reset(seed=2)
    assert len(set(env.observation_names)) == len(env.observation_names)
    for _ in env.agent_iter(150):
        player = int(dice.integers(len(env.possible_agents)))
        numbers = env.observe(f"player_{player}")["observation"]
        named = {env.observation_names[place]: numbers[place] for place in numbers.nonzero()[0]}
        assert named == pytest.approx(obvious_numbers(found, env.table.view(player)))
        if env.table.over:
            break
        env.step(dice.choice(env.last()[0]["action_mask"].nonzero()[0]))


@pytest.mark.parametrize("name", rulebook.GAMES)
def test_the_built_in_games_declare_every_field(name):
    layout = rulebook.find(name).layout
    specs = [
        *layout.public.documented_fields().values(),
        *layout.private.documented_fields().values(),
    ]
    assert Kind.UNDECLARED not in {spec.holds.kind for spec in specs}


@pytest.mark.parametrize("game", ["kuhn"], indirect=True)
@pytest.mark.parametrize(
    ("declared", "reason"),
    [
        ({"holds": holds.cards(2)}, "not a mask"),
        ({"holds": holds.pile("absent")}, "no field 'absent'"),
        ({"holds": holds.count(0, 5)}, "empty range"),
        ({"by": "player"}, "cannot go by 'player'"),
    ],
)
def test_a_field_that_cannot_hold_what_it_declares(game, declared, reason):
    found = rulebook.find(game)
    public = type("Public", (found.layout.public,), {"odd": array(3, "Odd", **declared)})
    simlib.register(replace(found, layout=replace(found.layout, public=public)))
    with pytest.raises(simlib.InputError, match=f"public.odd of kuhn .*{reason}"):
        simlib.env(game)


def test_an_illegal_action_changes_nothing():
    env = simlib.env("cribbage", render_mode="ansi")
    env.reset(seed=1)
    before = env.render()
    for action in (127, None, "discard", 1.5):
        with pytest.raises(simlib.InputError, match=r"it can take \d+ \(discard"):
            env.step(action)
    assert env.render() == before and "Player 0 is to move" in before


def play(env, steps):
    """All that is seen in so many steps of random play, through as many episodes as it takes."""
    seen = []
    for _ in range(steps):
        if not env.agents:
            env.reset()
        view, reward, ended, cut, _ = env.last()
        seen.append((env.agent_selection, view["observation"].tobytes(), reward, env.render()))
        env.step(None if ended or cut else env.action_of(env.table.choose("random")))
    return seen


def through_pickle(value):
    return pickle.loads(pickle.dumps(value))


copiers = pytest.mark.parametrize("copy_of", [deepcopy, through_pickle])


@every_game
@pytest.mark.parametrize(("match", "copy_of"), [(False, through_pickle), (True, deepcopy)])
def test_a_copy_plays_on_alone_and_alike(game, match, copy_of):
    env = simlib.env(game, SHORT, match=match, render_mode="ansi")
    other = copy_of(env)
    env.reset()
    other.reset()
    assert other.render() == env.render()
    env.reset(seed=3)
    for _ in range(4):
        other = copy_of(env)
        assert play(other, 23) == play(env, 23)


def test_a_pickle_plays_on_in_another_process():
    envs = [simlib.env(game, SHORT, match=True, render_mode="ansi") for game in rulebook.GAMES]
    for env in envs:
        env.reset(seed=1)
        play(env, 30)
    program = (
        "import pickle, sys; from tests.learning.test_environment import play;"
        "pickle.dump([play(env, 30) for env in pickle.load(sys.stdin.buffer)], sys.stdout.buffer)"
    )
    done = subprocess.run(
        [sys.executable, "-c", program], input=pickle.dumps(envs), capture_output=True, check=True
    )
    assert pickle.loads(done.stdout) == [play(env, 30) for env in envs]


@copiers
def test_a_copy_of_a_table_keeps_its_past_and_shares_no_future(copy_of):
    table, untouched = (simlib.table("cribbage", seed=4) for _ in range(2))
    for one in (table, untouched):
        one.play(one.choose(lambda public, private, moves, mind: moves[0]))
    other = copy_of(table)
    move = other.choose("random")
    other.play(move)
    for one in (table, untouched):
        one.play(move)
        while not one.over:
            one.play(one.choose("random"))
    assert table.record() == untouched.record()
    other.undo()
    other.undo()
    assert other.record() == simlib.table("cribbage", seed=4).record()


@pytest.mark.parametrize("game", ["kuhn"], indirect=True)
def test_a_pickle_of_another_version_of_the_game_is_refused(game):
    stored, found = pickle.dumps(simlib.table(game)), rulebook.find(game)
    public = type("Public", (found.layout.public,), {"more": array(3, "More")})
    simlib.register(replace(found, layout=replace(found.layout, public=public)))
    with pytest.raises(simlib.InputError, match="another version of kuhn"):
        pickle.loads(stored)


def test_a_seed_may_be_of_any_size():
    env = simlib.env("cribbage")

    def deal(seed):
        env.reset(seed=seed)
        return env.table.transcript()

    for seed in (0, 5, 2**53 - 1):
        assert (
            deal(seed) == deal(np.int64(seed)) == simlib.table("cribbage", seed=seed).transcript()
        )
    seeds = [high + low for high in (0, 2**53, 2**63, 2**64, 2**127, 10**5000) for low in (0, 5)]
    assert len(set(map(deal, seeds))) == len(seeds)
    assert deal(np.uint64(2**64 - 1)) == deal(2**64 - 1)
    for seed in (-1, 1.5, "many"):
        with pytest.raises(simlib.InputError, match="seed must be a whole number"):
            env.reset(seed=seed)
