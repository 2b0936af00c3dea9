"""The page, in a real browser."""

import json
from pathlib import Path

import pytest

import simlib
from simlib import rulebook
from simlib.web.saved_tables import SavedTables
from tests.derived.kit import EXAMPLES
from tests.runs.test_stale_results import write_topper
from tests.web.kit import DEAL, ENTRIES, Server, real_table
from tests.web.truth import words_in
from tests.web.visitor import Visitor

pytestmark = pytest.mark.page


@pytest.fixture
def visit(browser, tmp_path):
    """Each test has its own server, so that its deals are always the same."""
    started = []

    def visit(*arguments, **size):
        server = Server(tmp_path, *arguments, "--seed", "1")
        started.append((server, me := Visitor(browser, server, **size)))
        return me

    yield visit
    for server, me in started:
        me.page.close()
        server.__exit__()
        assert not me.trouble


def true_table(folder, key):
    """With the player's seat."""
    saved = SavedTables(folder / "tables").read(key)
    table = simlib.table(saved.game, rules=saved.rules, players=saved.players, seed=saved.seed)
    for move in saved.moves:
        table.play(move)
    return table, saved.seat


def check_felt(me, scene, pack):
    """The felt says what it was sent, which test_scores_shown.py compares with the engine."""
    facts = me.page.locator(".facts li").all_inner_texts()
    assert facts == [f"{name} {value}" for name, value in scene["facts"]]
    badges = [badge for seat in scene["seats"] for badge in seat["badges"]]
    assert sorted(me.page.locator(".badge").all_inner_texts()) == sorted(badges)
    pegged = me.page.locator(".board b").all_inner_texts()
    assert pegged == [str(lane["now"]) for lane in scene["lanes"]]
    remark = me.page.locator(".remark").all_inner_texts()
    assert words_in(scene["remark"]) - pack <= words_in(remark)
    assert me.page.locator(".remark .chip").count() >= len(words_in(scene["remark"]) & pack)


@pytest.mark.parametrize("game", rulebook.GAMES)
def test_a_whole_hand_is_played_by_clicking_and_no_hidden_card_is_sent(visit, tmp_path, game):
    me, responses, pack, checked = visit(width=390), [], set(), 0
    me.page.on("response", lambda response: responses.append(response))
    me.begin(game, fairer=game == "vodka")
    me.press("Hint")
    while not me.is_over:
        table, seat = true_table(tmp_path, me.key)
        sent = [json.loads(one.body()) for one in responses if "/api/tables" in one.url]
        for one in sent:
            pack.update(one.get("pack", {}).get("names", ()))
            one.pop("whereabouts", None)  # which are guesses, as test_tables.py shows
        shown = words_in(sent) & pack
        seen = pack if game == "winnow" else words_in(table.record(seat))  # its pack lies open
        assert shown and shown <= seen and "seed" not in json.dumps(sent)
        assert me.page.evaluate("document.documentElement.scrollWidth") <= 390
        states = [one.get("state", one) for one in sent]
        drafts = [draft for one in states if "scene" in (draft := one.get("draft") or one)]
        check_felt(me, drafts[-1]["scene"], pack)
        checked += len(sent)
        responses.clear()
        me.pick()
    table, seat = true_table(tmp_path, me.key)
    assert table.over and checked > 3
    points = max(-table.scores[seat], 0) if game == "avinas" else table.scores[seat]  # a penalty
    assert me.text("[aria-label='The score'] tbody td") == str(points)


def test_a_hint_an_undo_a_reload_and_a_restart(visit, tmp_path):
    me = visit()
    me.begin("cribbage", "match")
    before = me.text(".felt")
    me.take_the_hint()
    after = me.text(".felt")
    me.press("Undo")
    assert me.text(".felt") == before != after
    me.take_the_hint()
    me.page.reload()
    me.settle()
    assert me.text(".felt") == after
    me.server.__exit__()
    me.page.click("[data-key=Undo]")
    me.page.wait_for_selector("#waiting:has-text('not answering')")
    with Server(tmp_path, port=me.server.port):
        me.settle()
        assert me.text(".felt") == before


def is_told_of_a_change(me):
    return "has changed in another tab or window, so that was not done" in me.text("#trouble")


def test_a_stale_tab_at_a_bot_table_catches_up_and_says_so(visit, tmp_path):
    me, stale = visit(), visit()
    me.begin("cribbage")
    stale.join(me)
    me.move()
    moves = SavedTables(tmp_path / "tables").read(me.key).moves
    stale.pick()
    assert is_told_of_a_change(stale) and stale.text(".felt") == me.text(".felt")
    assert SavedTables(tmp_path / "tables").read(me.key).moves == moves
    stale.move()
    assert not stale.text("#trouble") and stale.text(".felt") != me.text(".felt")
    me.press("Hint")
    assert is_told_of_a_change(me) and stale.text(".felt") == me.text(".felt")


def test_a_stale_tab_at_a_real_table_catches_up_and_says_so(visit):
    me, stale = visit(), visit()
    key = real_table(me.server, entries=2)
    for one in (me, stale):
        one.page.goto(f"{one.address}#/table/{key}")
        one.page.wait_for_selector(".decisions li")
    me.server.change(key, "enter", deal=DEAL, entries=ENTRIES)
    stale.press("Undo")
    assert is_told_of_a_change(stale)
    assert stale.page.locator(".decisions li").count() == len(ENTRIES)
    assert me.server.at(key, "state")["entries"] == ENTRIES
    stale.press("Undo")
    assert me.server.at(key, "state")["entries"] == ENTRIES[:-1]


def test_a_stale_list_deletes_nothing_and_a_deleted_table_stays_deleted(visit, tmp_path):
    me = visit()
    me.begin("cribbage")
    file = tmp_path / "tables" / f"{me.key}.json"
    other = visit()
    other.page.on("dialog", lambda dialog: dialog.accept())
    me.move()
    other.press("Delete")
    assert is_told_of_a_change(other) and file.exists()
    other.press("Delete")
    me.press("Undo")
    assert "deleted" in me.text("#trouble") and me.has(".lobby") and not file.exists()


def test_a_hint_overtaken_by_my_own_move_is_no_news(visit):
    me, held = visit(), []
    me.begin("cribbage")
    me.move()
    me.page.route("**/hint", lambda route: held.append(route))
    me.page.click("[data-key=Hint]")
    me.page.click("[data-key=Undo]")
    me.page.wait_for_selector("[data-key=Undo]:disabled")
    with me.page.expect_response("**/hint") as answer:
        held[0].continue_()
    me.settle()
    assert answer.value.status == 409 and not me.text("#trouble")


def test_the_seat_of_a_record_is_changed_only_from_a_tab_that_is_up_to_date(visit):
    me, stale = visit(), visit()
    me.begin("cribbage")
    me.play_out()
    record = me.server.at(me.key, "record")["text"]
    file = {"name": "hand.toml", "mimeType": "application/toml", "buffer": record.encode()}
    me.click("[data-key=home]")
    me.page.set_input_files("[type=file]", file)
    me.page.wait_for_selector(".reckoning")
    stale.join(me)
    me.choose("Seen from", 1)
    me.settle()
    assert not me.text("#trouble")
    stale.choose("Seen from", 0)
    stale.settle()
    assert is_told_of_a_change(stale) and stale.page.input_value("[data-key='Seen from']") == "1"


def test_a_warning_can_be_heeded_or_not(visit):
    me = visit()
    me.begin("cribbage")
    me.press("Warn me of a clear mistake")
    before = me.text(".felt")
    for answer, is_played in [("Think again", False), ("Play anyway", True)]:
        me.press("Hint")
        me.click(".hint li:last-child:not(.good) button")
        me.press("Confirm")
        assert "There is a better move" in me.text(".warning")
        me.press(answer)
        assert (me.text(".felt") != before) == is_played


def test_a_review_another_try_and_a_saved_record(visit):
    me = visit()
    me.begin("cribbage")
    me.play_out()
    me.follow("Review")
    assert "Luck" in me.text(".reckoning")
    decisions = me.text(".decisions")
    me.click(".decisions button:has(.mistake)")
    me.press("Try again")
    assert "The best move" not in me.text(".bar")
    me.press("Back to the review")
    me.press("Show the answer")
    best = me.page.locator(".bar .answer .chip")
    cards = [one.get_attribute("aria-label") for one in best.all()]
    me.press("Try again")
    for card in cards:
        me.page.locator(f"[data-move][aria-label$='{card}']").click(position={"x": 8, "y": 20})
        me.settle()
    if len(cards) > 1:
        me.press("Confirm")
    assert "Yes" in me.text(".bar .verdict")

    with me.page.expect_download() as download:
        me.press("Save hand")
    me.click("[data-key=home]")
    me.page.set_input_files("[type=file]", Path(download.value.path()))
    me.page.wait_for_selector(".reckoning")
    assert me.text(".decisions") == decisions


def test_the_keyboard_is_enough_and_every_control_has_a_name(visit):
    me = visit()
    me.begin("avinas")
    for _ in range(40):
        if not me.page.evaluate("'move' in document.activeElement.dataset"):
            me.page.keyboard.press("Tab")
    for _ in range(40):
        if not me.is_over:
            assert "- button\n" not in me.page.locator("main").aria_snapshot() + "\n"
            me.page.keyboard.press("Enter")
            me.settle()
    assert me.is_over and " of " in me.page.text_content("#spoken")
    me.press("Rules")
    assert "trump" in me.text("dialog")
    me.page.keyboard.press("Escape")
    me.page.wait_for_selector("dialog", state="detached")


def test_an_outside_game_is_laid_out_plainly_and_its_text_stays_text(visit, tmp_path):
    folder, markup = write_topper(tmp_path).parent, "<img src=x onerror=alert(1)><b>bold</b>"
    (folder / "rules.md").write_text(markup)
    game = folder / "__init__.py"
    game.write_text(game.read_text().replace("The higher card takes the trick", markup))
    me = visit(str(folder))
    assert markup in me.text("[data-game=topper]")
    me.begin("topper")
    me.press("Rules")
    assert markup in me.text("dialog") and not me.has("img")
    me.press("Close")
    me.play_out()
    assert sum(map(int, me.page.locator("[aria-label='The score'] td").all_inner_texts())) == 5


def test_a_one_file_game_shows_its_piles_and_is_reviewed(visit):
    me = visit(EXAMPLES["thirty_one"])
    me.begin("thirty_one")
    felt = me.text("main")
    assert all(words in felt for words in ("Stock", "45 cards", "Discards", "Knocker nobody"))
    me.play_out()
    me.follow("Review")
    assert "Luck" in me.text(".reckoning")
