"""The page's tables, asked directly, against `simlib.table` and the command line."""

from itertools import chain
from random import Random

import pytest

import simlib
from simlib import rulebook
from simlib.inputs.errors import InputError
from simlib.web.seat_replay import SeatReplay
from tests import command_line
from tests.web.kit import Direct, finish_hand, move_at_random, to_my_turn

SHORT = {"vodka": {"whole_pile": "never"}}  # or else the hand is over at the first move


@pytest.fixture
def room(tmp_path):
    return Direct(tmp_path / "tables")


def played_by_experts(game, seed):
    table = simlib.table(game, rules=SHORT.get(game), seed=seed)
    while not table.over:
        table.play(table.choose())
    return table


def test_a_match_goes_as_on_a_table_and_outlives_its_room(room, tmp_path):
    key = room.new_table(game="cribbage", is_match=True, opponent="greedy", rules={"target": "31"})
    dice = Random(1)
    while not (state := finish_hand(room, key, dice))["ending"]["is_last"]:
        room.at(key, "deal", version=state["version"])
        before, room = to_my_turn(room, key), Direct(tmp_path / "tables")
        assert room.at(key, "state") == before
    saved = room.room._files.read(key)
    table = simlib.table("cribbage", rules={"target": 31}, seed=saved.seed, match=True)
    for move in saved.moves:
        table.play(move)
    assert table.over and state["hand"] > 0
    has_won = table.scores[saved.seat] == max(table.scores)
    assert (state["ending"]["headline"] == "You win the match") == has_won


def test_undo_takes_back_my_move_and_the_replies(room):
    key = room.new_table(game="avinas", opponent="expert")
    before = to_my_turn(room, key)
    after = move_at_random(room, key, Random(1))
    assert not before["can_undo"] and after["step"] > before["step"]
    assert room.at(key, "undo", version=after["version"]) == before
    with pytest.raises(InputError, match="has changed"):
        room.at(key, "undo", version=after["version"])


@pytest.mark.slow
@pytest.mark.parametrize("game", ["cribbage", "avinas"])
def test_a_hint_is_the_same_from_only_what_the_seat_has_seen(room, game):
    key = room.new_table(game=game, opponent="expert")
    for _ in range(2):
        move_at_random(room, key, Random(1))
    text = room.at(key, "record")["text"]
    opened = room.ask("records", content=text.encode())["key"]
    hint = room.at(key, "hint")
    assert len(hint["moves"]) > 1 and room.at(opened, "hint") == hint


def test_a_review_finds_mistakes_and_its_record_is_read_by_the_command_line(room, tmp_path):
    key = room.new_table(game="cribbage", opponent="expert")
    with pytest.raises(InputError, match="once it is over"):
        room.at(key, "review", hand=0)
    finish_hand(room, key, Random(2))
    steps = [one["step"] for one in room.at(key, "review", hand=0)["decisions"]]
    judged = [room.at(key, "judge", hand=0, step=step) for step in steps]
    mistakes = [
        (s, one) for s, one in zip(steps, judged, strict=True) if one["verdict"] == "mistake"
    ]
    assert mistakes  # the moves were made at random
    for step, one in mistakes:
        assert room.at(key, "judge", step=step, steps=one["steps"])["verdict"] != "mistake"
    sums = {k: v["value"] for k, v in room.at(key, "reckon", hand=0).items() if k != "unit"}
    assert sums["skill"] == pytest.approx(-sum(one["loss"]["value"] for one in judged))
    mine, theirs = (int(row[1]) for row in room.at(key, "state")["ending"]["rows"])
    assert sums["result"] == mine - theirs

    (file := tmp_path / "hand.toml").write_text(room.at(key, "record", hand=0)["text"])
    assert command_line.run(f"replay --position {file.as_posix()} --effort quick").code == 0
    opened = room.ask("records", content=file.read_bytes())["key"]
    assert room.at(opened, "review")["frames"] == room.at(key, "review", hand=0)["frames"]


@pytest.mark.parametrize("game", ["vodka", "scribblage"])
@pytest.mark.parametrize("seat", [0, 1])
def test_the_page_and_replay_give_one_review_of_a_record(room, game, seat):
    file = rulebook.find(game).page.with_name("deal.toml")
    key = room.ask("records", content=file.read_bytes())["key"]
    room.change(key, "sit", seat=seat)
    on_page, steps = [], []
    for decision in room.at(key, "review")["decisions"]:
        judged = room.at(key, "judge", step=decision["step"])
        is_mistake = judged["verdict"] == "mistake"
        on_page.append([decision["text"], judged["best"], judged["loss"]["value"], is_mistake])
        steps.append(decision["step"])
    table = simlib.replay(position=file, player=seat, seed=0).table
    for column in ("move", "best"):  # in the page's words
        lines = zip(steps, table[column], strict=True)
        table[column] = [room.at(key, "pick", step=at, steps=[line])["text"] for at, line in lines]
    assert on_page and on_page == table[["move", "best", "loss", "mistake"]].to_numpy().tolist()


@pytest.mark.slow
@pytest.mark.parametrize("game", rulebook.GAMES)
def test_every_scene_has_real_cards_and_hands_of_the_true_size(game):
    for seed in range(20):
        hand = SeatReplay(played_by_experts(game, seed)._hands[0], 0)
        for step in range(hand.now + 1):
            scene, face_up = hand.scene(step), hand.scene(step, face_up=True)
            zones = [*chain(*scene.rows), *chain(*(seat.zones for seat in scene.seats))]
            names = {card.name for zone in zones for card in zone.cards}
            assert names <= {*hand.setup.pack.names, None}
            assert [len(one.hand) for one in scene.seats] == [
                len(one.hand) for one in face_up.seats
            ]
