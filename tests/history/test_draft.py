"""Advice, `what_if` and a move being put together all end a line in the same place."""

import pytest

import simlib
from simlib.advice.review import find_decisions
from simlib.engine.view import View
from simlib.history.draft import Draft

# The dealer may hold an ace, and then he plays between the jack and mine.
AT_TWENTY = {
    "game": "cribbage",
    "hand": "Ah Js 2c Jd Kh 9d",
    "cards": "10s",
    "moves": ["discard 9d Kh", "Jd Qc"],
}


def test_a_line_ends_where_another_player_might_move():
    advice = simlib.advise(position=AT_TWENTY, effort="quick", seed=1)
    assert sorted(advice.table["move"]) == ["play 2c", "play Ah", "play Js"]


def test_a_pass_ends_a_line_though_the_same_seat_moves_next():
    table = simlib.table("scribblage", seed=1)
    while "no call" not in table.moves:
        table.play(table.choose())
    history = table._hands[0]
    draft = Draft(history.setup, View.of(history.state, 0))
    draft.read("no call")
    table.play("no call")
    assert draft.is_complete and table.turn == 0


@pytest.mark.parametrize("game", ["vodka", "scribblage", "avinas"])
def test_what_if_and_a_review_cut_a_hand_into_the_same_lines(game):
    for seed in range(6):
        rows = simlib.what_if(game, hands=1, strategies="greedy", seed=seed, workers=1).rows
        table = simlib.table(game, seed=seed)
        while not table.over:
            table.play(table.choose("greedy"))
        decisions = find_decisions(table._hands[0], range(table.players))
        chosen = rows[rows["chosen"]]
        found = [(decision.step, decision.draft.text) for decision in decisions]
        assert found == list(zip(chosen["step"], chosen["move"], strict=True))
