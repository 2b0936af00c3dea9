"""Cards and records as people write them."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import simlib
from simlib import InputError
from simlib.core.packs import RANKS, STANDARD
from simlib.rulebook.scribblage import made_up_suits
from tests import command_line

QUICK = {"effort": "quick", "seed": 1}
RECORD = {"game": "cribbage", "dealer": True, "hand": "4d 7h 8s 9c 2c 3h", "cards": "Kd"}
DEAL = {"game": "cribbage", "hands": ["Kc Qc Jc 10c Ac 2d", "4d 7h 8s 9c 2c 3h"], "cards": "Kd"}


@pytest.mark.parametrize(
    "written",
    [
        *("9h-2d-Qc", "9h – 2d – Qc", "H9 D2 CQ", "h9d2cq", "♥9 ♦2 ♣Q", '["9h", "2d", "Qc"]'),
        *("Nine of Hearts, two of diamonds, Q of clubs", "🂹🃂🃝"),
    ],
)
def test_each_way_gives_the_same_cards(written):
    assert STANDARD.write(STANDARD.read(written)) == "9h 2d Qc"


@pytest.mark.parametrize(
    ("written", "reason"),
    [
        ("🃜", "KNIGHT OF CLUBS"),
        ("1h", "an ace is Ah, and a ten is 10h"),
        ("2c-0h", "an ace is Ah, and a ten is 10h"),
        ("9hd2", "not a card"),
        ("♠AK♥", "not a card"),
        ("3-4-8-9-J-K", "no suit, and suits matter here"),
    ],
)
def test_what_is_unclear_is_refused(written, reason):
    with pytest.raises(InputError, match=reason):
        simlib.score("vodka", written)


@pytest.mark.parametrize(
    ("hand", "up", "total"), [("5-5-5-J", "5", 28), ("2 4 8 Q", "K", 0), ("4556", "6", 24)]
)
def test_a_show_with_no_suits(hand, up, total):
    shown = simlib.score("cribbage", hand, up=up)
    assert shown.total == shown.table["points"].sum() == total
    assert "flushes and the jack's point are left out" in str(shown)
    assert not shown.table["cards"].str.contains("[cdhs]").any()


@given(st.lists(st.sampled_from(STANDARD.cards), unique=True, min_size=5, max_size=5))
def test_made_up_suits_score_nothing(cards):
    *hand, up = ranks = [RANKS[card // 4] for card in cards]
    turned, held = made_up_suits.assign_suits(up, [[hand]])
    assert [RANKS[card // 4] for card in STANDARD.read([held, turned])] == ranks
    items = set(simlib.score("cribbage", held, up=turned).table["item"])
    assert "flush" not in items and ("his nobs" not in items or hand.count("J") == 4)


def test_advice_with_no_suits():
    bare = simlib.advise("cribbage", holding="3-4-8-9-J-K", show=True, **QUICK)
    suited = simlib.advise("cribbage", holding="3c 4d 8h 9s Jc Kd", show=True, **QUICK)
    assert bare.table["value"].tolist() == pytest.approx(suited.table["value"].tolist(), abs=0.08)
    later = {"game": "cribbage", "dealer": True, "hand": "4 7 8", "discards": "2 3", "up": "K"}
    advice = simlib.advise(position={**later, "played": ["7 6", "9"]}, **QUICK)
    assert "The count is 22" in advice.position
    assert all("No suits were given" in str(one) for one in (bare, advice))
    with pytest.raises(InputError, match="there are 5 of 5"):
        simlib.advise("cribbage", holding="5 5 5 5 5 J")
    with pytest.raises(InputError, match="no suit"):
        simlib.advise("cribbage", holding="3c 4d 8 9s Jc Kd")


@pytest.mark.parametrize("rest", ['"5c 5d 5h Js 5s"', '"5c 5d 5h Js" --starter 5s'])
def test_the_starter_is_asked_for_as_up(rest):
    code, _, err = command_line.run(f"score cribbage {rest}")
    assert code == 2 and " --up" in err and ("as --up" in err or "that --up" in err)


@pytest.mark.parametrize(
    ("record", "discards"), [(RECORD, "discard 2c 3h"), (DEAL, "discard Ac 2d 2c 3h")]
)
def test_go_and_the_count_are_checked(record, discards):
    def after(*moves):
        return simlib.table(position={**record, "moves": [discards, *moves]}).view(1)

    plain = after("Kc 4d Qc", "7h", "Jc")
    assert after("Kc (10) four of diamonds(14)", "Qc (24)", "7h (31)", "Jc (10)") == plain
    assert after("Kc 4d Qc 7h Jc 8s 10c", "Go") == after("Kc 4d Qc 7h Jc 8s 10c")
    with pytest.raises(InputError, match=r"says '\(15\)', but the count is 14"):
        after("Kc 4d (15)", "Qc")
    with pytest.raises(InputError, match="says 'go', but nobody is passed over at a count of 14"):
        after("Kc 4d go Qc")


@pytest.mark.parametrize("line", ["calls = 1", "played = true", "demanded = 2.5"])
@pytest.mark.parametrize("rest", ['hand = "7c 7d Jh 4s"', 'hand = "7c 7d Jh"\nup = "4s"'])
def test_a_value_of_the_wrong_kind_names_its_line(line, rest, tmp_path):
    (file := tmp_path / "p.toml").write_text(f'game = "scribblage"\n{line}\n{rest}')
    with pytest.raises(InputError, match="line 2"):
        simlib.advise(position=file)


def test_cards_dealt_from_the_middle_of_a_hand():
    position = {**RECORD, "moves": ["discard 2c 3h", "7c 9c 6d"], "scores": [100, 100]}
    settings = {"position": position, "matches": 70, "cards": True, "seed": 1}
    hands = simlib.simulate(**settings).hands
    first = hands[hands["hand"] == 0].groupby("player")["cards_dealt"]
    assert set(first.get_group(1)) == {"2c 3h 4d 7h 8s 9c"}
    assert all({"7c", "6d"} < set(cards.split()) for cards in first.get_group(0))
    assert (hands["cards_dealt"].str.count(" ") == 5).all()
    blind = simlib.simulate(infer=False, **settings).hands
    assert ((blind["cards_dealt"] == "") == (blind["hand"] == 0)).all()
