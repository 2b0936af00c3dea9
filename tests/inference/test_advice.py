"""Advice gets what it promises, and sees only what the player saw."""

import numpy as np
import pytest

import simlib
from simlib import InputError, rulebook
from simlib.studies.measures import metric
from tests import command_line
from tests.inference.kit import midway
from tests.runs.kit import assert_same_rows

QUICK = {"effort": "quick", "seed": 1}
DEALER = {"game": "cribbage", "dealer": True, "hand": "As 2h 3d 4c Qs Kh"}
TRICKS = {
    "game": "avinas",
    "seat": 1,
    "hand": "Qs Jh Ah 10h As 9d",
    "trump": "hearts",
    "tricks": ["Qc 8h 9h Jd", "7h Kh Jc Qd", "Ac"],
}
LOWEST = "def lowest(public, private, moves, mind):\n    return moves[0]\n"


def test_the_dealers_discard():
    # `master` pegs so much more than `expert` with A 2 3 4 that for it the two are about level.
    best = simlib.advise(position=DEALER, seed=1).table[:2]
    assert set(best["move"]) == {"discard 2h 3d", "discard Qs Kh"} and best["loss"].max() < 0.2
    table = simlib.advise(position=DEALER, strategy="expert", seed=1).table.set_index("move")
    assert table.index[0] == "discard 2h 3d"
    assert table.loc["discard Qs Kh", "loss"] == pytest.approx(1.3, abs=0.25)
    # `simulate` with a holding plays the whole hand, and so infers nothing.
    run = simlib.simulate("cribbage", holding=DEALER["hand"], dealer=True, hands=20_000, seed=2)
    lead = metric(run, "score", 1).value - metric(run, "score", 0).value
    assert table.loc["discard Qs Kh", "value"] == pytest.approx(lead, abs=0.3)
    assert table.loc["discard Qs Kh", "win"] == pytest.approx(metric(run, "win", 1).value, abs=0.02)
    blind = simlib.advise(position=DEALER, infer=False, strategy="expert", **QUICK)
    assert blind.table["move"][0] == "discard Qs Kh"
    assert all(word in table["why"].iloc[0] for word in ("hand", "your crib", "pegging"))


@pytest.mark.parametrize(("scores", "policy"), [([20, 30], "master"), ([20, 100], "expert")])
def test_master_plays_on_where_it_has_a_solution(scores, policy):
    assert simlib.advise(position={**DEALER, "scores": scores}, **QUICK).opponents == policy


def test_of_close_moves_the_solution_comes_first():
    """With so little effort, the best-looking discard is often only the luckiest."""
    overruled = 0
    for seed in range(50):
        table = simlib.table("scribblage", seed=seed)
        advice = simlib.advise(position=table.record(0), effort="quick", seed=seed)
        best, second = advice.table[:2].itertuples()
        if best.value < second.value:
            overruled += 1
            assert best.move[:-1] == table.choose("master")[:-1]  # but for the suit
            assert second.loss_low <= 0 == second.loss
    assert overruled and "the solution's own comes first" in " ".join(str(advice).split())


def test_the_other_reference_positions():
    ending = {**DEALER, "hand": "2c 5d 6h 8s 9c Qd", "scores": [113, 113]}
    assert simlib.advise(position=ending, seed=1).table["value"][0] == pytest.approx(0.34, abs=0.03)
    advice = simlib.advise("scribblage", holding="7c 7d Jh 4s", dealer=True, seed=1)
    assert advice.table["value"][0] == pytest.approx(9.2, abs=0.3)


@pytest.mark.slow
@pytest.mark.parametrize(("infer", "is_calibrated"), [(True, True), (False, False)])
def test_promises_are_kept_only_with_inference(infer, is_calibrated):
    errors = []
    for seed in range(90):
        t = midway("cribbage", 2, seed)
        best = simlib.advise(position=t.record(1), infer=infer, effort="quick", seed=seed).table
        t.play(best["move"][0])
        while not t.over:
            t.play(t.choose())
        errors.append(best["value"][0] - (t.scores[1] - t.scores[0]))
    assert (abs(np.mean(errors)) < 2.5 * np.std(errors) / np.sqrt(len(errors))) == is_calibrated


@pytest.mark.parametrize("game", rulebook.GAMES)
def test_two_deals_with_one_record_get_the_same_advice(game):
    t = midway(game, 9, seed=3, strategy="random" if game == "vodka" else "expert")
    deals = [simlib.table(position=t.record(t.turn), seed=seed).record() for seed in (1, 2)]
    assert deals[0] != deals[1]
    one, other = (
        simlib.advise(position=deal, workers=n, **QUICK) for n, deal in enumerate(deals, 1)
    )
    assert one.inferred and one.table.equals(other.table)
    assert one.whereabouts.equals(other.whereabouts)
    assert one.whereabouts.groupby("card")["probability"].sum().to_numpy() == pytest.approx(1)
    assert one.table.eval("0 <= win_low <= win <= win_high <= 1").all() and all(one.table["why"])
    moves = [
        simlib.table(position=deal).choose("search:rollouts=60:opponents=expert") for deal in deals
    ]
    assert moves[0] == moves[1]


def position_of_first_round(t):
    view = t.view(1)
    public, names = view["public"], simlib.toolkit("vodka").write
    pile = " ".join(names(1 << card) for card in public["pile"][: public["pile_size"]])
    hand = {"hand": " ".join(view["hand"]), "sizes": public["hand_size"][:2]}
    return {
        "game": "vodka",
        "seat": 1,
        "pile": pile,
        "known": [names(public["known"][0]), ""],
        **hand,
    }


@pytest.mark.slow
def test_a_first_round_implies_its_moves():
    tables = (simlib.table("vodka", seed=seed) for seed in range(200))
    found = []
    for t in tables:
        while t.turn == 0:
            t.play(t.choose())
        if not t.over and len(found) < 4:
            moments = [t.record(1), position_of_first_round(t)]
            found.append([simlib.advise(position=one, seed=1) for one in moments])
            found[-1].append(simlib.advise(position=moments[1], infer=False, **QUICK))
    recorded, implied, blind = np.mean([[one.table["value"][0] for one in row] for row in found], 0)
    assert all(row[1].inferred for row in found)
    assert abs(implied - recorded) < abs(blind - recorded) / 3


@pytest.mark.parametrize(
    ("position", "record"),
    [
        (
            {**DEALER, "hand": "4d 7h 8s", "discards": "2c 3h", "up": "Kd"}
            | {"played": ["7c 6d", "9c"]},
            {**DEALER, "hand": "4d 7h 8s 9c 2c 3h", "cards": "Kd"}
            | {"moves": ["discard 2c 3h", "7c 9c 6d"]},
        ),
        (
            {"game": "avinas", "seat": 1, "hand": "Qc Qs Jh Ah 10h 7h As 9d", "calls": ["bid 4"]}
            | {"shown": "Kc 8s 9c Ad"},
            {"game": "avinas", "seat": 1, "hand": "Qc Qs Jh Ah 10h 7h As 9d", "moves": ["bid 4"]}
            | {"hands": ["? ? ? Kc ? ? ? 9c", "", "? ? ? 8s ? ? ? Ad", ""]},
        ),
    ],
)
def test_a_position_that_implies_its_history_is_as_good_as_the_record(position, record):
    one, other = (simlib.advise(position=p, seed=1).whereabouts for p in (position, record))
    both = one.merge(other, on=["card", "place"])
    apart = (both["probability_x"] - both["probability_y"]).abs().sum()
    assert apart < (both["probability_x"] - both["at_random_x"]).abs().sum() / 2


def test_what_is_assumed_and_understood_is_said():
    later = rulebook.find("fizzbin").page.with_name("position.toml")
    for result in (
        simlib.advise(position=later, **QUICK),
        simlib.simulate(position=later, hands=9),
    ):
        assert "taken as random. To infer them, give a record" in str(result)
    text = str(simlib.advise(position={**DEALER, "scores": [119, 113]}, **QUICK))
    assert "you 113, opponent 119" in " ".join(text.split())
    assert "inferred from their play" in text
    assert (
        "inference is off"
        in command_line.run(
            "advise cribbage --holding As2h3d4cQsKh --dealer --no-infer --effort quick"
        ).out
    )


def test_avinas_without_the_shown_cards():
    advice = simlib.advise(position=TRICKS, **QUICK)
    assert (advice.unit, advice.inferred) == ("rams", True)
    assert (
        "Seat 0 declares in hearts" in advice.position
        and "beats the contract" in advice.table["why"][0]
    )
    with pytest.raises(InputError, match="7h is seat 2's card"):
        simlib.advise(position={**TRICKS, "declarer": 2, "tricks": ["Qc 8h 9h Jd", "Kh 7h"]})


@pytest.mark.slow
def test_simulate_agrees_with_advise_and_its_intervals_allow_for_chains():
    t = midway("fizzbin", 50)
    record, move = t.record(seat := t.turn), t.choose()
    advice = simlib.advise(position=record, seed=1).table
    promised = advice[advice["move"].str.startswith(move)].iloc[0]
    got = metric(simlib.simulate(position=record, hands=4000, seed=1), "score", seat)
    assert (
        abs(got.value - promised["value"]) < got.half_width + promised["high"] - promised["value"]
    )
    runs = [simlib.simulate(position=DEALER, hands=1500, seed=seed) for seed in range(24)]
    scores = [metric(run, "show_points") for run in runs]
    spread = 2 * np.std([one.value for one in scores], ddof=1)
    assert np.mean([one.half_width for one in scores]) == pytest.approx(spread, rel=0.35)
    assert (
        np.mean([one.half_width for one in scores])
        > 1.1 * 2 * runs[0].hands["show_points"][::2].sem()
    )


def test_a_stored_run_is_extended_from_the_middle_of_a_chain(tmp_path):
    settings = {"position": {**DEALER, "scores": [80, 70]}, "seed": 1}
    simlib.simulate(matches=301, out=tmp_path, workers=1, **settings)
    longer = simlib.simulate(matches=700, out=tmp_path, workers=2, **settings)
    unbroken = simlib.simulate(matches=700, **settings)
    assert_same_rows(longer, unbroken)
    assert_same_rows(simlib.load(tmp_path), unbroken)
    assert simlib.replay(tmp_path, 333).transcript == unbroken.replay(333).transcript
    with pytest.raises(InputError, match="infer True, not False"):
        simlib.simulate(matches=700, out=tmp_path, infer=False, **settings)


def test_any_strategy_can_be_assumed(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "Bot.py").write_text(LOWEST)
    table = simlib.advise(position=DEALER, strategy="Bot.py:lowest", **QUICK).whereabouts
    crib = table[table["place"] == "crib"].set_index("card")["probability"]
    assert crib["Ac"] > 0.08 and crib["Kc"] < 0.01  # it gives away its two lowest
    nested = "search:rollouts=4:policy=(search:rollouts=3:policy=greedy):opponents=Bot.py:lowest"
    for number, name in enumerate([nested, "search:policy=Bot.py:lowest:rollouts=9"]):
        run = simlib.simulate("cribbage", hands=6, strategies=name, seed=1, out=f"run{number}")
        again = simlib.replay(f"run{number}", 3, strategies="Bot.py:lowest")
        assert again.transcript == run.replay(3).transcript
    assert simlib.advise(position=DEALER, strategy="search:rollouts=4", **QUICK).inferred


def test_a_strategy_that_fails_while_it_is_assumed_is_named():
    def fails(public, private, moves, mind):
        return moves[99]

    with pytest.raises(simlib.StrategyError, match="fails failed with IndexError"):
        simlib.advise(position=DEALER, strategy=fails, **QUICK)


def test_search_infers_alike_in_a_run_and_at_a_table():
    name, rival = "search:rollouts=150:policy=greedy", "expert"
    run = simlib.simulate(
        "cribbage", hands=12, strategies=[f"{name}:opponents={rival}", rival], seed=1, workers=2
    )
    t = simlib.table("cribbage", seed=1)
    for step in run.replay(0).table.itertuples():
        assert t.choose(rival if t.turn else f"{name}:opponents={rival}") == step.move
        t.play(step.move)
    blind, inferring = (
        simlib.simulate("cribbage", hands=12, strategies=[one, rival], seed=1).hands["score"]
        for one in ("search:rollouts=150", "search:rollouts=150:opponents=expert")
    )
    assert not blind.equals(inferring)
