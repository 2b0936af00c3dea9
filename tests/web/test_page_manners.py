"""How the page behaves against bots: on a phone, at a double click, and while it has to wait."""

import pytest

from tests.web.kit import Server
from tests.web.visitor import Visitor

pytestmark = pytest.mark.page

# Whether the left edge of each of these is in sight, with nothing over it.
IN_SIGHT = """cards => cards.map(card => {
    const {x, y, height} = card.getBoundingClientRect();
    const isBare = down => card.contains(document.elementFromPoint(x + 6, y + down));
    return isBare(10) && isBare(height - 10);
})"""


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("data"), "--seed", "1") as started:
        yield started


@pytest.fixture
def me(browser, server):
    visitor = Visitor(browser, server, width=390, height=664)
    yield visitor
    visitor.page.close()
    assert not visitor.trouble


def count_tables(me):
    return len(me.server.ask("lobby")["tables"])


def click_twice_at_once(me, selector):
    """As two taps that the browser does not report as a double click."""
    me.page.locator(selector).evaluate("button => [button.click(), button.click()]")


def double_click_slowly(me, selector):
    """The page has answered the first click before the second comes."""
    me.page.locator(selector).first.hover(position={"x": 8, "y": 20})
    for count in (1, 2):
        me.page.mouse.down(click_count=count)
        me.page.mouse.up(click_count=count)
        me.page.wait_for_timeout(50)
        me.settle()


def test_a_double_click_does_a_thing_once_and_playing_again_keeps_the_seat(me):
    before = count_tables(me)
    me.click("[data-game=cribbage]")
    me.choose("Your seat", 1)
    click_twice_at_once(me, ".setup .primary")
    me.page.wait_for_selector(".bar")
    me.settle()
    assert count_tables(me) == before + 1
    me.move()
    felt = me.text(".felt")
    me.move()
    double_click_slowly(me, "[data-key=Undo]")
    assert me.text(".felt") == felt
    click_twice_at_once(me, "[data-key=Reference]")
    me.settle()
    assert me.page.locator("dialog").count() == 1
    me.press("Close")
    for played in (2, 3):  # the server's seeds would put him in each seat in turn
        me.play_out()
        click_twice_at_once(me, "[data-key='Play again']")
        me.page.wait_for_selector("main:not(.ended) .bar")
        me.settle()
        assert count_tables(me) == before + played and "dealer" in me.text(".own .plate")


def test_the_box_for_fairer_rules_follows_the_rules(me):
    box = me.page.get_by_label("Use fairer house rules")
    me.click("[data-game=vodka]")
    box.check()
    me.click("summary")
    for pile, is_fairer in [("5", False), ("4", True)]:
        me.page.fill("[data-key=pile]", pile)
        assert box.is_checked() == is_fairer
    me.choose("Pile view", "spread")
    assert not box.is_checked()


def test_on_a_phone_the_hand_stays_in_sight_and_what_can_be_picked_is_plain(me):
    key = me.server.new_table(game="vodkapolis", players=4, seat=3, opponent="greedy")
    me.page.goto(f"{me.address}#/table/{key}")
    me.page.wait_for_selector("[data-move]")
    me.settle()
    hand = me.page.locator(".hand .card")
    assert me.page.locator(".stage").bounding_box()["height"] > 664
    assert all(hand.evaluate_all(IN_SIGHT))
    chain = me.page.locator("[aria-label=Chain] .card")
    assert chain.count() and not me.has("[aria-label=Chain] .card:not(.legal, .barred)")
    me.press("Hint")
    assert all(hand.evaluate_all(IN_SIGHT)) and me.page.evaluate("scrollY") == 0
    assert "Best" in me.text(".bar")
    me.click("[data-move=draw]")
    me.page.keyboard.press("Tab")
    hand.nth(1).focus()
    assert hand.nth(1).evaluate("one => getComputedStyle(one).outlineColor") != "rgb(255, 255, 255)"


def test_a_hint_never_waits_in_silence(me):
    held = []
    me.begin("cribbage")
    me.page.clock.install()
    me.page.route("**/hint", lambda route: held.append(route))
    me.page.click("[data-key=Hint]")
    assert "The coach is thinking" in me.text(".bar")
    me.page.clock.fast_forward(3000)
    assert "working on it" in me.text("#waiting")
    held.pop().fulfill(status=202, json={"compiling": "the coach"})
    me.page.wait_for_selector("#waiting:has-text('Compiling the coach')")
    me.page.locator("[data-move]").first.click(position={"x": 8, "y": 20})
    me.page.wait_for_selector(".so-far")
    assert "Compiling the coach" in me.text("#waiting")  # though another request has been answered


def test_a_review_goes_on_after_the_server_stops_or_fails_in_the_middle_of_it(me):
    me.begin("cribbage")
    me.play_out()
    me.page.route("**/judge", lambda route: route.fulfill(status=500), times=2)
    me.page.route("**/index.html", lambda route: route.abort(), times=1)  # so the first is a stop
    me.page.get_by_role("link", name="Review", exact=True).click()
    me.page.wait_for_selector("#waiting:has-text('not answering')", timeout=30_000)
    me.press("Go on judging")
    assert "Luck" in me.text(".reckoning")
