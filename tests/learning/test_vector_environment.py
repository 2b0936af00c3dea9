"""`vector_env` and `policy`, against `simulate` and the environment that steps a table."""

import numpy as np
import pytest
from gymnasium.vector import VectorEnv
from gymnasium.wrappers.vector import RecordEpisodeStatistics

import simlib

WEIGHTS = np.random.default_rng(1).integers(0, 100, (4000, 128))
LATE = {"position": {"scores": [100, 105]}, "given": "count(5) >= 1", "seat": 1}


def fickle(observation, action_mask):
    """A choice that any change in what is seen would alter."""
    merits = WEIGHTS[np.flatnonzero(observation)].sum(axis=0) % 97 + 1
    return (merits * action_mask).argmax()


def episodes(envs, steps, seed=1):
    """By deal: the learner, the reward, and whether it was cut short."""
    seen, info = envs.reset(seed=seed)
    found = {}
    for _ in range(steps):
        assert seen in envs.observation_space and (seen["action_mask"].sum(axis=1) > 1).all()
        actions = list(map(fickle, seen["observation"], seen["action_mask"]))
        seen, rewards, ended, capped, info = envs.step(actions)
        assert not rewards[~(ended | capped)].any()
        for table in np.flatnonzero(ended | capped):
            found[info["deal"][table]] = info["player"][table], rewards[table], capped[table]
    return found


def played(player, others, **settings):
    strategies = [others, others]
    strategies[player] = simlib.policy(fickle)
    return simlib.simulate("cribbage", strategies=strategies, seed=1, **settings)


@pytest.mark.parametrize("others", ["expert", "random"])
def test_an_episode_is_the_hand_that_simulate_plays_with_that_policy(others, capsys):
    envs = simlib.vector_env("cribbage", 7, opponents=others)
    assert isinstance(envs, VectorEnv)
    found = episodes(RecordEpisodeStatistics(envs), 30)
    assert found == episodes(envs, 30) != episodes(envs, 30, seed=2)
    assert {*range(20)} < {*found}
    scores = [played(player, others, hands=max(found) + 1).hands["score"] for player in (0, 1)]
    for deal, (player, reward, _) in found.items():
        pair = scores[player].to_numpy()[2 * deal : 2 * deal + 2]
        assert (player, reward) == (deal % 2, pair[player] - pair[1 - player])
    assert "plain Python" not in capsys.readouterr().err


@pytest.mark.parametrize("rules", [{}, {"max_hands": 1}])
def test_matches_from_a_score_and_a_condition(rules):
    found = episodes(simlib.vector_env("cribbage", 5, **LATE, rules=rules), 60)
    run = played(1, "expert", matches=max(found) + 1, **LATE, rules=rules)
    outcomes = run.matches.query("player == 1")["outcome"].tolist()
    expected = {"win": (1, 0.5, False), "loss": (1, -0.5, False), "capped": (1, 0, True)}
    assert found == {deal: expected[outcomes[deal]] for deal in found}
    assert {*found.values()} == {expected["win"], expected["capped" if rules else "loss"]}


def test_both_environments_show_the_same():
    envs, env = simlib.vector_env("cribbage", 1, **LATE), simlib.env("cribbage", **LATE)
    seen, _ = envs.reset(seed=5)
    env.reset(seed=5)
    assert envs.observation_names == env.observation_names
    for agent in env.agent_iter():
        own, reward, ended, *_ = env.last()
        if ended:
            break
        action = env.action_of(env.table.choose("expert"))
        if agent == "player_1" and own["action_mask"].sum() > 1:
            assert all((own[key] == seen[key][0]).all() for key in own)
            seen, rewards, over, *_ = envs.step([action])
        env.step(action)
    assert over[0] and rewards[0] == (reward if agent == "player_1" else -reward)


def test_an_episode_with_no_choice_still_gives_its_reward():
    start = {"position": {"scores": [0, 120]}, "given": "up(J) == 1"}
    envs = simlib.vector_env("cribbage", 3, **start)
    assert {*episodes(envs, 9).values()} == {(0, -0.5, False)}
    table = simlib.table("cribbage", seed=1)
    while len(table.view(0)["hand"]) > 1:
        table.play(table.choose())
    envs = simlib.vector_env(num_envs=2, position={**table.record(), "seat": 0})
    assert envs.reset(seed=1)[0]["action_mask"].all()
    assert envs.step([0, 0])[2].all() and not envs.step([0, 0])[2].any()


def test_bad_input():
    envs = simlib.vector_env("cribbage", 2)
    with pytest.raises(simlib.InputError, match="call reset first"):
        envs.step([0, 0])
    legal = envs.reset(seed=1)[0]["action_mask"].argmax(axis=1)
    for actions, reason in [
        ([legal[0], 127], "table 1 cannot take the action 127: it can take .*discard"),
        (legal + 128, "table 0 cannot"),
        (legal - 128, "table 0 cannot"),
        (legal / 1, "a whole number for each of the 2 tables"),
        (legal[:1], "shape"),
    ]:
        with pytest.raises(simlib.InputError, match=reason):
            envs.step(actions)
    envs.step(legal)
    for arguments, reason in [
        ({"num_envs": 0}, "num_envs"),
        ({"num_envs": 1e12}, "fit in the free memory"),
        ({"opponents": "greedy,random"}, "at most 1"),
        ({"seat": 2}, "seat"),
    ]:
        with pytest.raises(simlib.InputError, match=reason):
            simlib.vector_env("cribbage", **arguments)
    wild = simlib.policy(lambda observation, action_mask: 127)
    with pytest.raises(simlib.StrategyError, match="<lambda> made the illegal move 127 at seat 0"):
        simlib.vector_env("cribbage", 2, opponents=wild).reset()
    with pytest.raises(simlib.InputError, match="policy takes a function of"):
        simlib.policy(lambda observation: 0)
    with pytest.raises(simlib.StrategyError, match=r"it returned 0\.5, which is not a move"):
        simlib.table("cribbage").choose(simlib.policy(lambda observation, action_mask: 0.5))


def test_a_policy_goes_wherever_a_strategy_does(tmp_path):
    (file := tmp_path / "bot.py").write_text(
        "import simlib\nlowest = simlib.policy(lambda seen, mask: mask.argmax())"
    )
    lowest = simlib.policy(lambda seen, mask: mask.argmax())
    tables = [
        simlib.compare("cribbage", one, "greedy", hands=50, seed=1).table
        for one in (lowest, f"{file}:lowest")
    ]
    assert tables[0].equals(tables[1])
    mine = simlib.policy(fickle)
    rated = simlib.tournament("cribbage", [mine, "expert"], hands=100, seed=1, out=tmp_path / "run")
    assert rated.table["strategy"].tolist() == ["expert", "fickle"]
    advice = simlib.advise("cribbage", holding="5c 5d Jh 2s 9c Kd", strategy=mine, effort="quick")
    assert len(advice.table) == 15
