"""The scores, facts and remarks that the page is sent, against the engine's own state."""

from random import Random

import pytest

import simlib
from simlib import rulebook
from simlib.core.setup import Setup
from simlib.history.hand import after_move, cards_held
from simlib.text.words import plural
from simlib.web.bot_table import BotTable
from simlib.web.draft import draft_json
from simlib.web.saved_tables import SavedTable

SHORT = {
    "cribbage": {"target": 31},
    "scribblage": {"target": 31},
    "fizzbin": {"match_hands": 2},
    "vodka": {"target": 150},
    "vodkapolis": {"target": 100},
    "winnow": {"match_hands": 2},
}


def bot_table(game, seed, rules=None, is_match=True):
    setup = Setup.of(rulebook.find(game), SHORT.get(game) if rules is None else rules)
    table = {"game": game, "rules": setup.settings, "players": setup.players}
    fields = {"seat": 0, "seed": seed, "is_match": is_match, "opponent": "greedy"}
    return BotTable(setup, SavedTable(kind="bots", **table, **fields))


def standing_in_words(game, standing):
    if game == "avinas":
        return f"{plural(standing.rams, 'ram')} and {plural(standing.pips, 'pip')}"
    return plural(standing.total, "peg") if game == "winnow" else str(standing.total)


def standings_on_felt(scene):
    """By seat."""
    facts = dict(scene["facts"])
    if "You have" in facts:
        return [
            facts["They have" if (seat - scene["viewer"]) % 2 else "You have"] for seat in range(4)
        ]
    return [seat["score"] for seat in scene["seats"]]


def check_remark(setup, scene, state):
    """Against `simlib.score`, for the cards that the player has in the true `state`."""
    game, seat = setup.game.name, scene["viewer"]
    cards = cards_held(setup.game, state, seat)
    if game == "vodka":
        kept = [card for card in sorted(cards) if not state.public.laid_off[seat] >> card & 1]
        items = setup.game.score(setup.rules, setup.pack.write(kept)).items if kept[4:] else None
        spoilers = [one for one in items or () if one.item in ("run", "set", "flush")]
        assert all(f"a {one.item}, {one.cards}" in scene["remark"] for one in spoilers)
        assert items is None or ("no run, set or flush" in scene["remark"]) == (not spoilers)
    elif game == "fizzbin":
        (item,) = setup.game.score(setup.rules, setup.pack.write(sorted(cards))).items
        assert scene["remark"] == f"Your hand is: {item.item}."
    else:
        assert bool(scene["remark"]) == bool(game == "avinas" and state.private[seat].signal)


def check_points(setup, scene, public):
    """What each game shows of the hand's points so far."""
    game, seat, facts = setup.game.name, scene["viewer"], dict(scene["facts"])
    badges = [one["badges"] for one in scene["seats"]]
    if game == "avinas":
        for name, side in [("Your side", seat % 2), ("Theirs", 1 - seat % 2)]:
            assert facts[name] == f"{public.points[side]} in {plural(public.tricks[side], 'trick')}"
    elif game == "winnow":
        assert badges == [[plural(points, "point")] for points in public.score[:2]]
    elif game == "vodkapolis":
        for shown, earned in zip(badges, public.rewards, strict=False):
            assert (f"earned {earned}" in shown) == bool(earned)
    elif game in ("cribbage", "scribblage"):
        totals = [public.standing[one].total + public.score[one] for one in (seat, 1 - seat)]
        assert [lane["now"] for lane in scene["lanes"]] == totals


def check_turn(table, shown):
    setup, hand = table.setup, table.hand()
    state, game = hand.history.state, setup.game.name
    for scene in (shown["frame"]["scene"], shown["draft"]["scene"]):
        check_remark(setup, scene, state)
        check_points(setup, scene, state.public)
        standings = state.public.standing[: setup.players].copy()
        if game in ("cribbage", "scribblage"):  # where points count as they are pegged
            standings["total"] += state.public.score[: setup.players]
        assert standings_on_felt(scene) == [standing_in_words(game, one) for one in standings]


def make_a_move(table, dice):
    """Mostly as `greedy` would. The remark at Confirm is on the cards that the move leaves."""
    setup, hand = table.setup, table.hand()
    draft, state = hand.draft(hand.now), hand.history.state
    held = cards_held(setup.game, state, hand.seat)
    while not draft.is_complete:
        draft.read(table._table.choose("greedy" if dice.random() < 0.9 else "random"))
        table._table.play(draft.names[-1])
        before, state = state, after_move(setup.game, state, draft.line[-1])
    for _ in draft.line:
        table._table.undo()
    has_drawn = cards_held(setup.game, state, hand.seat) - held and (
        state.hidden.chance.drawn > before.hidden.chance.drawn
    )
    if setup.game.name in ("vodka", "fizzbin"):
        check_remark(setup, draft_json(draft, hand.past)["scene"], before if has_drawn else state)
    table.play(draft)


def check_ending(table, shown):
    setup, hand, ending = table.setup, table.hand(), shown["ending"]
    game, players, engine = setup.game.name, setup.players, table._table
    state, scene = hand.history.state, shown["frame"]["scene"]
    check_remark(setup, scene, state)
    check_points(setup, scene, state.public)
    if ending["is_last"]:
        standings = engine._stepper.state.public.standing
    else:  # as the next hand has them, in which everybody has moved down a seat
        following = engine._hands[shown["hand"] + 1].opening.standing
        standings = [following[(seat - 1) % players] for seat in range(players)]
    true = [standing_in_words(game, standings[seat]) for seat in range(players)]
    points = state.public.score[:players].tolist()
    if game == "avinas":
        stepper = engine._stepper.copy()
        stepper.state = state
        points = stepper.facts()[ending["unit"]].tolist()
    rows = {name: rest for name, *rest in ending["rows"]}
    assert standings_on_felt(scene) == true
    assert [rows[name] for name in hand.names] == [
        [str(one), other] for one, other in zip(points, true, strict=True)
    ]


def endings_of_match(table, check=False):
    dice = Random(1)
    while True:
        table.advance()
        shown = table.state()
        if ending := shown["ending"]:
            if check:
                check_ending(table, shown)
            yield ending
            if ending["is_last"]:
                return
            table.deal()
        elif shown["draft"]:
            if check:
                check_turn(table, shown)
            make_a_move(table, dice)


@pytest.mark.parametrize("game", rulebook.GAMES)
def test_the_scores_and_remarks_of_a_match_are_the_engines(game):
    table = bot_table(game, seed=2)
    *earlier, last = endings_of_match(table, check=True)
    scores = table._table.scores
    assert earlier and table._table.over and last["reasons"]
    assert (last["headline"] in ("You win the match", "The match is tied")) == (
        scores[0] == max(scores)
    )


def test_at_confirm_a_winning_discard_is_not_called_a_failure():
    table = bot_table("vodka", seed=2, is_match=False)
    hand, engine = table.hand(), simlib.table("vodka", seed=2)
    draft = hand.draft(0)
    while not draft.is_complete:
        draft.read(move := engine.choose("expert"))
        engine.play(move)
    assert engine.over and engine.scores[0] > 0
    assert draft_json(draft, [])["scene"]["remark"] == "You hold no run, set or flush."


def test_avinas_says_when_rams_cancel_and_why_the_match_was_lost():
    table, cancelled = bot_table("avinas", seed=2), 0
    for ending in endings_of_match(table):
        public = table.hand().history.state.public
        losers = int(public.score[0] > 0)
        cancels = bool(public.sevens and public.standing[1 - losers].rams)
        assert any(line.startswith("Rams cancel") for line in ending["reasons"]) == cancels
        cancelled += cancels
    rams = {name: int(standing.split()[0]) for name, _, standing in ending["rows"]}
    first, second = (name for name in table.hand().names if rams[name])
    assert cancelled and ending["reasons"][-1].endswith(
        f"the side with rams loses: {first} and {second}, with {rams[first]}."
    )


def test_a_match_that_is_stopped_says_so():
    (ending,) = endings_of_match(bot_table("cribbage", seed=2, rules={"max_hands": 1}))
    assert ending["headline"] == "Nobody wins the match"
    assert ending["reasons"] == ["The match is stopped at its limit of 1 hand."]
