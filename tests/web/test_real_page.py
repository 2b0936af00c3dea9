"""A real table, in a real browser."""

from random import Random

import pytest

import simlib
from tests.web.test_page import visit  # noqa: F401
from tests.web.truth import Onlooker

pytestmark = pytest.mark.page

PHONE = {"width": 390, "height": 844}


def begin(me, game, seat, rules=(), **scores):
    me.click(f"[data-game={game}]")
    me.choose("Play", "real")
    me.choose("Your seat", seat)
    for key, numbers in scores.items():
        for place, number in enumerate(numbers):
            me.page.fill(f'[data-key="{key} {place}"]', str(number))
    if rules:
        me.click(".setup summary")
    for name, value in dict(rules).items():
        if isinstance(value, str):
            me.choose(name.capitalize(), value)
        else:
            me.page.fill(f'input[data-key="{name}"]', str(value))
    me.page.click(".setup .primary")
    me.page.wait_for_selector(".bar")
    me.settle()


def state_of(me):
    return me.server.at(me.key, "state")


def click_cards(me, cards):
    for card in cards:
        if me.page.locator(".pack .numbers").is_visible():
            me.click(f"button[data-number='{card[0]}']")
        me.click(f".pack [data-card='{card}']")


def deal(me, cards):
    """`cards` are by slot. Those that are not always shown have to be opened first."""
    for slot, card in cards.items():
        if not me.has(f"[data-slot='{slot}'][aria-current]"):
            me.click(f"[data-slot='{slot}']")
        click_cards(me, [card])
    me.press("Done")


def make(me, seat, move):
    offer = f".offer[data-seat='{seat}']"
    if me.has(button := f"{offer} [data-move='{move}']"):
        me.click(button)
    elif me.has(card := f".felt [data-move='{move}']") and seat == state_of(me)["seat"]:
        me.page.click(card, position={"x": 8, "y": 20})
        me.settle()
    else:
        if me.has(f"[data-key='pack of {seat}']"):
            me.press(f"pack of {seat}")
        me.click(f"{offer} [data-card='{move.split()[-1]}']:not(.unlikely)")


def follow(me, history, seat, misread=None):
    """With `misread`, (card, as what), that is noticed and mended once the card has been played."""
    onlooker = Onlooker(history, seat)
    true, false = misread or (None, None)
    deal(me, {n: false if c == true else c for n, c in onlooker.deal(state_of(me)).items()})
    while True:
        if question := state_of(me)["question"]:
            click_cards(me, [onlooker.answer(question)])
        elif not (step := onlooker.next_move()):
            break
        elif true and step[1].endswith(f" {true}"):
            make(me, seat, step[1].replace(true, false))
            place = [e["text"].endswith(f" {false}") for e in state_of(me)["entries"]].index(True)
            me.press(f"entry {place}")
            click_cards(me, [true])
            assert "wherever it was entered" in me.text(".notice")
        else:
            make(me, *step)
        assert not me.text("#trouble")
    if not state_of(me)["is_over"]:
        me.press("The hand has ended")
    for asked in state_of(me)["unshown"]:
        click_cards(me, [c for c in onlooker.cards_shown(asked) if c not in asked["known"]])
        me.press("Done")


def true_match(game, seed, **rules):
    table, dice = simlib.table(game, rules, match=True, seed=seed), Random(seed)
    while not table.over:
        table.play(table.choose("random" if dice.random() < 0.2 else "expert"))
    return table


def follow_match(me, table, misread):
    for number, history in enumerate(table._hands):
        if number:
            me.press("Next hand")
        follow(me, history, -number % table.players, None if number else misread)
    assert not me.has("[data-key='Next hand']")
    is_won = table.scores[0] == max(table.scores)
    assert ("You win the match" in me.text(".bar")) == is_won and "the match" in me.text(".bar")


def test_a_whole_match_of_cribbage_on_a_phone(visit):  # noqa: F811
    me, table = visit(**PHONE), true_match("cribbage", 3, target=61)
    begin(me, "cribbage", 0, {"target": 61}, scores=[0, 0])
    first = table.record(0, hand=0)
    true = first["moves"][0].split()[-1]
    false = next(true[:-1] + suit for suit in "cdhs" if true[:-1] + suit not in str(first))
    follow_match(me, table, (true, false))
    standing = table._hands[-1].state.public
    totals = sorted(standing.standing["total"][:2] + standing.score[:2])
    shown = me.page.locator("[aria-label='The score'] td:last-child").all_inner_texts()
    assert sorted(map(int, shown)) == totals
    assert me.page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    me.follow("Review")
    assert me.has(".decisions li")


def test_a_whole_match_of_avinas(visit):  # noqa: F811
    matches = (true_match("avinas", seed) for seed in range(200))
    table = next(one for one in matches if len(one._hands) <= 5 and misread_lead(one))
    me = visit()
    begin(me, "avinas", 0, rams=[0] * 4, pips=[0] * 4)
    follow_match(me, table, misread_lead(table))


def misread_lead(table):
    """The first card that seat 0 plays, and one like it that nobody is seen to have by then."""
    record = table.record(0, hand=0)
    plays = [(at, move) for at, move in enumerate(record["moves"]) if "0: play " in move]
    if not plays or (true := plays[0][1].split("play ")[1][:2])[0] not in "89":
        return None
    false = {"8": "9", "9": "8"}[true[0]] + true[1]
    earlier = str([record["hand"], record.get("hands"), record["moves"][: plays[0][0]]])
    return None if false in earlier else (true, false)


def test_a_half_entered_deal_outlives_a_reload_and_a_change_can_be_cancelled(visit):  # noqa: F811
    me = visit()
    begin(me, "cribbage", 0)
    click_cards(me, ["5c", "5d", "6h"])
    me.page.reload()
    me.settle()
    click_cards(me, ["7s", "Jc", "Kd"])
    me.press("Done")
    dealt = state_of(me)["deal"]
    assert list(dealt.values()) == ["5c", "5d", "6h", "7s", "Jc", "Kd"]
    me.press("Change the deal")
    me.click("[data-slot='0']")
    me.press("Cancel")
    me.press("Advice")
    assert state_of(me)["deal"] == dealt and "Best" in me.text("aside .hint")

    make(me, 0, "discard Jc")
    make(me, 0, "discard Kd")
    click_cards(me, ["10s"])
    make(me, 0, "play 5c")
    me.click(".pack .unlikely[data-card='5c']")
    assert "South played 5c at entry 4" in me.text("#trouble")
    me.press("entry 0")
    me.page.once("dialog", lambda question: question.dismiss())
    me.press("Go back to before it")
    assert len(state_of(me)["entries"]) == 4
    me.page.once("dialog", lambda question: question.accept())
    me.press("Go back to before it")
    assert not state_of(me)["entries"]
    me.press("Undo")
    assert len(state_of(me)["entries"]) == 4


@pytest.mark.parametrize(
    ("game", "rules", "words"),
    [("cribbage", {}, "You deal."), ("winnow", {"draw": "dealt"}, "North plays first.")],
)
def test_the_next_deal_names_a_dealer_only_if_the_game_has_one(visit, game, rules, words):  # noqa: F811
    me, table = visit(), simlib.table(game, rules, seed=1)
    while not table.over:
        table.play(table.choose("random"))
    begin(me, game, 0, rules)
    follow(me, table._hands[0], 0)
    me.press("Next hand")
    assert me.text(".bar .note").startswith(words)


def test_a_double_click_is_one_draw(visit):  # noqa: F811
    me, table = visit(), simlib.table("fizzbin", seed=1)
    begin(me, "fizzbin", 1)
    deal(me, Onlooker(table._hands[0], 1).deal(state_of(me)))
    me.page.dblclick(".offer [data-move='draw']", delay=120)
    me.settle()
    assert state_of(me)["entries"] == [{"seat": 0, "text": "draw"}]


def test_the_largest_pack_is_a_few_rows_on_a_phone(visit):  # noqa: F811
    me, table = visit(**PHONE), simlib.table("vodkapolis", seed=1)
    begin(me, "vodkapolis", 1)
    assert me.page.locator(".pack").bounding_box()["height"] < 300
    deal(me, Onlooker(table._hands[0], 1).deal(state_of(me)))
    assert me.has(".offer [data-move='draw']")
