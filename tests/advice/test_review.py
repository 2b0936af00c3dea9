"""Each part of a review, against another way to come by it."""

import pytest

import simlib
from simlib import rulebook
from simlib.advice.review import Reviewer, find_decisions, reckon

OPENING = {
    "game": "vodka",
    "hand": "2c 3d 4s 6h 6s 9c 9d 9h Qs Kh",
    "pile": "5d Jc 8s Ah 10d 7c 4h Kd",
}


def costs_of(table, seat, first_step=0):
    history = table._hands[0]
    reviewer = Reviewer()
    decisions = find_decisions(history, [seat])
    return [reviewer.price(decision) for decision in decisions if decision.step >= first_step]


def test_the_parts_of_a_result_agree_with_advice_and_with_the_scores():
    table = simlib.table("cribbage", seed=3)
    advised = []
    while not table.over:
        move = table.moves[0]
        if table.turn == 0 and len(table.moves) > 1:
            rows = simlib.advise(position=table.record(0), seed=5).table.set_index("move")
            move = rows.index[-1]
            advised.append(rows)
        table.play(move)
    promised = advised[0]["value"].max()
    lost = sum(rows["loss"].iloc[-1] for rows in advised)
    result = table.scores[0] - table.scores[1]

    parts = reckon(table._hands[0], 0, costs_of(table, 0))
    assert lost > 5 and parts.result == result
    assert parts.promised.value == pytest.approx(promised, abs=0.5)
    assert parts.skill.value == pytest.approx(-lost, abs=0.5)
    assert parts.luck.value == pytest.approx(result - promised + lost, abs=0.5)


def test_with_nothing_hidden_and_no_chance_luck_is_what_the_opponent_gave_up():
    table = simlib.table("winnow", seed=2)
    while not table.over:
        table.play(table.choose("random"))
    late = 8  # from here the solver sees to the end at once
    gifts = sum(cost.loss.value for cost in costs_of(table, 1, late))
    parts = reckon(table._hands[0], 0, costs_of(table, 0, late))
    assert gifts > 0 and parts.skill.value < 0
    assert parts.luck == (gifts, gifts, gifts)


def test_a_line_that_a_record_breaks_off_is_not_blamed_for_its_end():
    record = {"game": "vodka", "hand": OPENING["hand"], "cards": OPENING["pile"]}
    table = simlib.replay(position={**record, "moves": ["take the pile"]}, seed=1).table
    assert table[["move", "best", "loss"]].to_numpy().tolist() == [["take the pile"] * 2 + [0]]


def test_only_mistakes_are_marked():
    deal = rulebook.find("scribblage").page.with_name("deal.toml")
    review = simlib.replay(position=deal, strategies="expert", seed=1)
    table = review.table
    marked = [line.split(" loses ")[0].strip() for line in review.transcript.splitlines()]
    marked = [line for line in marked if line.startswith("? ")]
    assert marked and marked == [f"? {move}" for move in table["move"][table["mistake"]]]
    assert (~table["mistake"] & (table["low"] > 0)).any()  # a sure loss, but a trifle
