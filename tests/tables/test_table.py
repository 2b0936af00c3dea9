"""`simlib.table`, and the records that it gives and takes."""

import json
import random

import pytest

import simlib
from simlib import InputError, StrategyError, rulebook
from tests.inference.kit import HIDING, cards_in, midway

VODKA = {
    "game": "vodka",
    "dealer": True,
    "hand": "Ac Ad As 2d 2h 5c 5h 10c 10h Kc",
    "cards": "5d Jc 8s Ah 10d 7c 4h Kd",
    "moves": ["draw two; discard 9h 3d"],
}
CRIBBAGE = {
    "game": "cribbage",
    "dealer": True,
    "hand": "2c 3h 4d 8s 9c Qh",
    "cards": "10s",
    "moves": ["discard 8s 9c", "5c", "Qh", "7s"],
}


@pytest.mark.parametrize("game", rulebook.GAMES)
@pytest.mark.parametrize("strategy", ["expert", "random"])
def test_it_plays_the_match_that_simulate_does(game, strategy):
    settings = {"rules": {"max_hands": 3, "max_turns": 30}, "seed": 5}
    t = simlib.table(game, match=True, **settings)
    run = simlib.simulate(game, matches=1, strategies=strategy, **settings)
    for step in (played := run.replay(0)).table.itertuples():
        assert (t.turn, len(t.moves), t.choose(strategy)) == (step.player, step.choices, step.move)
        t.play(step.move)
    assert (t.over, t.turn, t.moves, t.scores) == (True, None, [], list(run.matches["score"]))
    assert (
        t.transcript() in played.transcript
        and t.transcript(1) in run.replay(0, player=1).transcript
    )


def test_a_line_is_made_whole_or_not_at_all_and_can_be_undone():
    t = simlib.table("vodka", seed=2)
    before, line = t.record(), simlib.advise(position=t.record(0), effort="quick").table["move"][0]
    for bad in (line.rpartition(" ")[0] + " 0x", f"{line}; draw one", "", "fold", 3):
        with pytest.raises(InputError):
            t.play(bad)
        assert t.record() == before
    other = t.copy()
    t.play(line)
    assert t.record()["moves"] == [f"seat 0: {line}"] and other.record() == before
    t.undo()
    assert t.record() == before
    with pytest.raises(InputError, match="no move to undo"):
        t.undo()


def test_a_users_strategy_chooses_and_is_blamed():
    t = simlib.table("cribbage")
    assert t.choose(lambda public, private, moves, mind: moves[-1]) == t.moves[-1]
    with pytest.raises(StrategyError, match="illegal move 99"):
        t.choose(lambda public, private, moves, mind: 99)


@pytest.mark.parametrize(
    ("game", "rules", "players", "match"),
    [
        *((game, HIDING.get(game), None, game == "avinas") for game in rulebook.GAMES),
        (
            "vodka",
            {"pile_view": "top", "pile": 2, "hand_size": 12, "whole_pile": "never"},
            4,
            False,
        ),
        ("vodka", {"pile_view": "top"}, 3, True),
        ("scribblage", {"partners": True}, 4, True),
        ("winnow", {"draw": "dealt", "opening": 3}, 2, False),
    ],
)
def test_a_record_gives_back_the_view_and_holds_nothing_more(game, rules, players, match):
    t, dice = simlib.table(game, rules, players, match, seed=3), random.Random(1)
    for _ in range(4):
        for _ in range(dice.randrange(1, 14)):
            t.play(t.choose(dice.choice(["random", "greedy"])))
            if t.over:  # a finished hand has no view to give back, so stay a move short of it
                t.undo()
        record = json.loads(json.dumps(t.record(player := dice.randrange(t.players))))
        seat, view = record["seat"], json.loads(json.dumps(t.view(player)))
        twins = [simlib.table(position=one, seed=n) for n, one in enumerate([t.record(), record])]
        for twin in twins:
            assert twin.record(seat) == record
            assert all(twin.view(seat)[key] == view[key] for key in ("hand", "public", "private"))
        assert twins[0].record() == t.record()
        assert twins[0].transcript(seat) == twins[1].transcript(seat)


@pytest.mark.parametrize("game", rulebook.GAMES)
def test_nothing_that_a_player_is_shown_has_anothers_hidden_card(game):
    t = simlib.table(game, HIDING.get(game), seed=2)
    hidden = {*t.view(1)["hand"]} - {*t.view(0)["face_up"]}
    for _ in range(3):
        if t.turn == 0:
            t.play(t.choose("random"))
    assert hidden and not hidden & cards_in(game, [t.view(0), t.record(0), t.transcript(0)])
    assert hidden <= cards_in(game, t.transcript()) and hidden <= cards_in(game, t.record())


@pytest.mark.parametrize("game", rulebook.GAMES)
def test_a_printed_table_has_the_movers_cards_and_not_the_next_players(game):
    t = simlib.table(game, HIDING.get(game), seed=2)
    own, theirs = ({*t.view(player % t.players)["hand"]} for player in (t.turn, t.turn + 1))
    hidden = theirs - {*t.view(t.turn)["face_up"]}
    assert own <= cards_in(game, t) and hidden and not hidden & cards_in(game, t)
    assert "title=" in t._repr_html_()


def test_a_thrown_discard_is_not_given_away():
    for seed in range(8):
        t = simlib.table("scribblage", players=4, seed=seed)
        for _ in range(4):
            t.play(t.choose())
        assert all("throws an unseen card away" in t.transcript(seat) for seat in range(4))


def test_a_finished_hand_of_a_match_keeps_its_record():
    t = simlib.table("cribbage", match=True)
    while t.view(0)["seat"] == 0:
        t.play(t.choose())
    first, second = t.record(0, hand=0), t.record(0)
    assert (first["scores"], second["scores"]) == ([0, 0], first["result"][::-1])
    review = simlib.replay(position=first, effort="quick", seed=1)
    assert set(review.table["seat"]) == {0} and review.unit == "chance of winning the match"
    assert not cards_in("cribbage", review.transcript) - cards_in("cribbage", first)
    assert "Hand: Player 0 {}, Player 1 {} (wins).".format(*first["result"]) in review.transcript


@pytest.mark.parametrize(
    "moves",
    [
        ["discard ? ?", "discard 8s 9c", "play 5c", "play Qh", "play 7s"],
        ["discard", "discard", "discard 8s 9c", "5c Qh 7s"],
        ["Seat 1: discard 8s 9c", "seat 0: 5c", "seat 1: Qh", "seat 0: play 7s"],
    ],
)
def test_unseen_cards_and_seats_may_be_written_or_left_out(moves):
    assert simlib.table(position={**CRIBBAGE, "moves": moves}).record(1) == simlib.table(
        position=CRIBBAGE
    ).record(1)


def test_passes_may_be_left_out():
    record = {"game": "scribblage", "dealer": True, "hand": "2s 6s Qd 8c", "cards": "4s"}
    t = simlib.table(position={**record, "moves": ["discard 8c", "play Kh"]})
    assert t.record(1)["moves"][2:] == ["seat 0: no call; play Kh"] and t.turn == 1


@pytest.mark.parametrize(
    ("record", "words"),
    [
        ({**VODKA, "moves": ["draw two; discard Ac 3d"]}, "move 1.*Ac is in the hand of seat 1"),
        ({**VODKA, "moves": [*VODKA["moves"], "draw one"]}, "move 2.*needs 1 more in cards"),
        ({**VODKA, "moves": [*VODKA["moves"], "discard Ac"]}, "seat 1 can draw one"),
        ({**VODKA, "cards": f"{VODKA['cards']} 6s"}, "do not show you 6s"),
        ({**VODKA, "cards": VODKA["cards"].replace("5d", "Ac")}, "no deal brings these cards"),
        ({**VODKA, "hand": "Ac Ad"}, "dealt 10 cards, not 2"),
        ({**VODKA, "turn": 0}, "that cannot be"),
        ({**VODKA, "scores": [101, 0]}, "0 to 100"),
        ({**VODKA, "moves": ["seat 2: draw one"]}, "names no seat"),
        ({**CRIBBAGE, "moves": ["discard 8s 9c", "5c", "Qh", "5c"]}, "move 4"),
        ({"game": "avinas", "hand": "7h Ah 10h Kh Qc Qs As Ac", "moves": []}, "shown in the deal"),
        (
            {"game": "scribblage", "players": 3, "dealer": True, "rules": {"call": "none"}}
            | {"hand": "Kc Kd Qs 2c", "cards": "4s", "moves": ["discard 2c", "Jh Kc 3d", "Ah"]},
            "could be the move of seat 0 or of seat 1",
        ),
    ],
)
def test_a_bad_or_unclear_record_is_refused(record, words):
    with pytest.raises(InputError, match=words):
        simlib.table(position=record)


def test_a_position_with_no_history_can_be_played_but_has_no_record():
    t = simlib.table(position=rulebook.find("fizzbin").page.with_name("position.toml"))
    assert t.view(t.turn)["hand"] == ["2s", "5c", "7h", "9d", "Jc", "Jd", "Kh"]
    with pytest.raises(InputError, match="no record"):
        t.record(1)
    while not t.over:
        t.play(t.choose())
    assert sum(t.scores) == 0 and "Hand: " in t.transcript(1)


def test_a_whole_deal_is_advised_from_the_movers_view():
    t = midway("cribbage", 7)
    whole, own = (
        simlib.advise(position=record, effort="quick", seed=1).table
        for record in (t.record(), t.record(t.turn))
    )
    assert whole.equals(own)
