"""A real table, through the server: true games to their end, refusals and corrections."""

import tomllib
from collections import Counter
from dataclasses import replace
from random import Random

import pytest

from simlib import rulebook
from simlib.history.record_format import as_dict
from simlib.history.recording import record_of
from simlib.inference.working_deal import WorkingDeal
from simlib.inputs.errors import InputError
from simlib.web.seat_replay import SeatReplay
from tests.true_hands import true_game
from tests.web.kit import Direct
from tests.web.real_play import check_files, check_game, check_page, read_back

slow = pytest.mark.slow


@pytest.fixture
def room(tmp_path):
    return Direct(tmp_path)


class Sitting:
    """Enters text such as "1: play 5c" or, for a card that came, "Kd"."""

    def __init__(self, room, game, seat, cards, **choice):
        self.room = room
        self.key = room.new_table(game=game, kind="real", seat=seat, **choice)
        self.deal(cards)

    @property
    def state(self):
        return self.room.at(self.key, "state")

    def deal(self, cards):
        slots = [one["number"] for one in self.state["slots"] if one["is_needed"]]
        return self.change(deal=dict(zip(slots, cards.split(), strict=True)))

    def change(self, **changes):
        kept = {name: self.state[name] for name in ("deal", "entries")}
        return self.room.change(self.key, "enter", **kept | changes)

    def add(self, *texts):
        for text in texts:
            seat, _, move = text.rpartition(": ")
            entry = {"seat": int(seat) if seat else None, "text": move}
            state = self.change(entries=[*self.state["entries"], entry])
        return state

    def correct(self, place, text):
        entries = self.state["entries"]
        entries[place]["text"] = text
        return self.change(entries=entries)

    def press(self, action):
        return self.room.change(self.key, action)

    def likely(self, seat):
        offers = {one["seat"]: one["moves"] for one in self.state["offers"]}
        return {move["name"] for move in offers[seat] if move["is_likely"]}


@pytest.mark.parametrize(
    ("game", "number"),
    [
        pytest.param(game, number, marks=[] if game == "cribbage" else [slow])
        for game in rulebook.GAMES
        for number in range(1 if game in ("fizzbin", "vodkapolis") else 3)
    ],
)
def test_a_true_game_can_be_entered_from_every_seat(room, game, number):
    counts = Counter()
    check_game(room, game, number, counts)
    assert counts["hints"] and counts["files"] and not counts["not marked likely"]


@slow
def test_a_face_down_lead_is_shown_only_once_it_is_turned():
    true = true_game("avinas", 125).table._hands[0]
    for seat in range(4):
        replays = SeatReplay(true, seat), SeatReplay(read_back(record_of(true, seat)), seat)
        frames = [[one.frame(step) for step in range(one.now)] for one in replays]
        assert frames[0] == frames[1] and "face-down card is turned" in str(frames[1])
        check_files(true, seat, Random(0), Counter())


@slow
def test_a_card_that_was_shown_and_is_led_face_down_stays_a_secret():
    true = true_game("avinas", 435).table._hands[1]
    led = replace(true, moves=true.moves[:8])
    whole, seen = (as_dict(record_of(led, seat))["moves"][-1] for seat in (None, 1))
    assert "7d" in str(SeatReplay(led, 1).scene(0))
    assert whole.endswith("face down; play 7d") and seen.endswith("face down; play ?")


@slow
def test_a_face_down_card_is_not_asked_for_before_it_is_turned(room):
    counts = Counter()
    check_game(room, "avinas", 210, counts, advice_rate=0)  # in which the leader has shown cards
    assert counts["hands"] == 3


@slow
def test_a_card_of_ones_own_hand_may_be_turned_up_in_the_deal(room):
    hand = "Acu 2cu 3cu 4cu 5cu 6cu 7cu"
    me = Sitting(room, "winnow", 0, f"{hand} 3cu", rules={"draw": "dealt", "opening": "1"})
    assert me.likely(0) == {"play 3cu"}


@slow
def test_what_follows_an_unseen_draw_is_offered_though_no_deal_is_found_for_it(room, monkeypatch):
    search = WorkingDeal.fits_by_stop
    monkeypatch.setattr(WorkingDeal, "fits_by_stop", lambda deal: dict([*search(deal).items()][:1]))
    counts = Counter()
    # The other draws the last unseen lucky card, which even the whole search misses.
    check_page(room, true_game("fizzbin", 828), 1, counts, advice_rate=0)
    assert counts["not marked likely"] > 1


PLAY = ["5c", "Qh", "7s", "4d", "5d", "3h", "6h", "2c"]


def cribbage(room, scores=None, plays=8):
    me = Sitting(room, "cribbage", 0, "5c 5d 6h 7s Jc Kd", scores={"scores": scores or [50, 60]})
    assert (
        me.add("0: discard Jc", "0: discard Kd")["question"]["text"] == "Which card is the starter?"
    )
    me.add("10s", *(f"{at % 2}: play {card}" for at, card in enumerate(PLAY[:plays])))
    return me


def lanes(state):
    return [lane["now"] for lane in state["scene"]["lanes"]]


def test_cribbage_goes_through_the_shows_and_the_crib_to_the_next_hand(room):
    me = cribbage(room)
    state = me.state
    assert state["is_over"] and state["ending"] is None
    assert state["unshown"] == [{"seat": 1, "size": 4, "known": ["Jc", "Kd"], "pile": "crib"}]
    assert sum(" shows " in line for line in state["lines"]) == 2 and lanes(state)[0] == 64
    with pytest.raises(InputError, match="score is not known"):
        me.press("deal")
    state = me.change(shown={1: "Jc Kd 8s 9c"})
    assert lanes(state) == [64, 74] and [row[2] for row in state["ending"]["rows"]] == ["64", "74"]
    assert me.press("deal")["seat"] == 1
    assert lanes(me.deal("Ac 2c 3c 4c 5c 6c")) == [64, 74]
    assert tomllib.loads(room.at(me.key, "record", hand=0)["text"])["result"] == [14, 14]
    assert room.at(me.key, "review", hand=0)["decisions"]
    me.press("undo")
    assert me.press("undo")["ending"] == state["ending"]


def test_the_points_will_do_in_place_of_the_cards(room):
    me = cribbage(room)
    with pytest.raises(InputError, match="South made 14, not 15"):
        me.change(result=[15, 14])
    assert lanes(me.change(result=[14, 12])) == [64, 72]
    assert not any("crib," in line for line in me.state["ending"]["lines"])


def test_the_end_of_a_match_is_noticed(room):
    me = cribbage(room, scores=[110, 112])
    assert me.state["ending"]["headline"] == "You win the match" and not me.state["unshown"]
    with pytest.raises(InputError, match="the match is over"):
        me.press("deal")


def test_a_correction_can_put_the_end_of_a_match_off(room):
    me = Sitting(room, "cribbage", 1, "2c 3h 4d 8s 9c Qh", scores={"scores": [118, 119]})
    state = me.add("1: discard 8s", "1: discard 9c", "Jd")
    assert state["ending"]["headline"] == "You win the match"
    state["entries"][2]["text"] = "Qd"
    assert me.change(entries=state["entries"], is_over=True)["offers"]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("1: play Qh", "North played Qh at entry 5"),
        ("1: play 6h", "6h is in the hand of South"),
        ("1: play Kd", "South discarded Kd at entry 2"),
        ("1: play 10s", "10s lies on the table"),
        ("1: play Ks", "the rules do not allow it now, whatever cards North holds"),
    ],
)
def test_an_impossible_entry_has_its_cause_and_changes_nothing(room, text, words):
    me = cribbage(room, plays=3)
    before = me.state
    with pytest.raises(InputError, match=f"cannot be made: {words}$"):
        me.add(text)
    assert me.state == before


def test_one_correction_mends_a_misread_card_wherever_it_was_entered(room):
    me = cribbage(room, plays=4)
    before = me.state
    state = me.correct(3, "play 5h")
    assert state["notice"] == "5c is now 5h, wherever it was entered"
    assert "5h" in state["deal"].values() and len(state["entries"]) == 7
    assert me.press("undo")["entries"] == before["entries"] and me.state["deal"] == before["deal"]
    assert me.deal("5s 5d 6h 7s Jc Kd")["entries"][3]["text"] == "play 5s"
    with pytest.raises(InputError, match="7s is in the hand of South"):
        me.correct(2, "7s")


def test_going_back_can_be_undone_after_a_restart(room, tmp_path):
    me = cribbage(room, plays=4)
    entries = me.state["entries"]
    me.change(entries=entries[:1])
    me.room = Direct(tmp_path)
    assert me.press("undo")["entries"] == entries


def avinas(room):
    me = Sitting(room, "avinas", 0, "8d 9c 10s 10h 10c Ac 8c 9s Qd Jc")
    me.add("0: pass", "1: pass", "2: bid 5", "3: pass")
    return me


@slow
def test_every_suit_that_an_honest_bidder_could_hold_is_offered(room):
    assert avinas(room).likely(2) >= {"name diamonds", "name hearts", "admit a false bid"}


@slow
def test_a_card_of_an_earlier_trick_and_a_revoke_are_explained(room):
    me = avinas(room)
    me.add("2: name diamonds", "2: play Qd", "3: play 7c", "0: play 8d", "1: play 9d", "2: play on")
    with pytest.raises(InputError, match=r"West played 9d in trick 1 \(entry 9\)$"):
        me.add("2: play 9d")
    me.add("2: play Jc")
    with pytest.raises(InputError, match="East cannot hold Kd, as was plain once East played 7c"):
        me.add("3: play Kd")


def vodka(room, seat):
    return Sitting(room, "vodka", seat, "2c 3d 4s 6h 6s 9c 9d 9h Qs Kh 5d Jc 8s Ah 10d 7c 4h Kd")


@slow
def test_a_card_that_cannot_be_drawn_is_refused_at_once(room):
    me = vodka(room, 0)
    assert me.add("0: draw two")["question"]["text"].startswith("Which card did you draw?")
    with pytest.raises(InputError, match=r"^8s cannot have come .*: 8s lies on the table$"):
        me.add("8s")


@slow
def test_another_can_declare_and_show_his_cards(room):
    me = vodka(room, 1)
    discards = ["5d", "Jc", "8s", "Ah", "10d", "7c", "4h"]
    state = me.add("0: take the pile", *(f"0: discard {card}" for card in discards))
    assert state["claim"]["words"] == "North declares Vodka" and state["claim"]["known"] == ["Kd"]
    with pytest.raises(InputError, match="would not end the hand"):
        me.change(shown={0: "Kd Kc Ks 2d 2h 5c 5h 8c 8h Js Ad"})
    ending = me.change(shown={0: "Kd Kc Qd 2d 2h 5c 5h 8c 8h 10s 7s"})["ending"]
    assert ending["headline"] == "North wins the hand"
