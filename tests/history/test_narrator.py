"""The events of real hands, and what each seat is told of them."""

import random

import pytest

from simlib import rulebook
from simlib.commands.conform import table_for
from simlib.core.events import Event, read_events, who, write_events
from simlib.core.records import clone
from simlib.core.setup import Setup
from simlib.core.state import OVER
from simlib.engine.view import View
from simlib.history.hand import History, cards_held, cards_seen
from simlib.history.narrator import SeatNarrator, deal_events, move_events

TABLES = [
    ("vodka", 3, {"pile_view": "top"}),
    ("scribblage", 3, {}),
    ("scribblage", 4, {}),
    ("cribbage", 2, {}),
    ("fizzbin", 3, {}),
    ("avinas", 4, {}),
    ("vodkapolis", 2, {}),
    ("winnow", 2, {"draw": "dealt"}),
]
at_each_table = pytest.mark.parametrize(("game", "players", "rules"), TABLES)


def setup_of(game, players, rules):
    return Setup.of(rulebook.find(game), {"max_turns": 40, **rules}, players)


def dealt(table, stacked=None):
    table.deal(stacked)
    return History(table.setup, clone(table.opening), clone(table.state))


def played(setup, seed):
    """A whole hand, and its cards in the order drawn."""
    table = table_for(setup, seed)
    history = dealt(table)
    while not table.over:
        table.play(move := table.choose())
        history = history.then(move)
    return history, table.drawn


def cards_in(events):
    return {card for event in events for cards in event.card_groups.values() for card in cards}


def twin_of(history, drawn, seed, seat, swap):
    """The hand with two cards changed over, for as long as it looks the same from the seat."""
    setup = history.setup
    table = table_for(setup, seed)
    twin = dealt(table, [swap.get(card, card) for card in drawn])
    if View.of(twin.dealt, seat).tobytes() != View.of(history.dealt, seat).tobytes():
        return None
    for before, move, after in history:
        if setup.move(before.public, move, seat).is_unseen:
            move = swap.get(move, move)
        if after.public.turn == OVER or move not in table.legal():
            break
        table.play(move)
        if View.of(table.state, seat).tobytes() != View.of(after, seat).tobytes():
            break
        twin = twin.then(move)
    return twin


def events_seen(history, seat):
    narrator = SeatNarrator(history, seat)
    return [narrator.deal_events(), *map(narrator.follow, history)]


def test_every_game_is_at_a_table():
    assert {game for game, *_ in TABLES} == set(rulebook.GAMES)


@at_each_table
def test_hands_that_look_the_same_to_a_seat_give_it_the_same_events(game, players, rules):
    setup = setup_of(game, players, rules)
    compared = 0
    for seed in range(16):
        dice = random.Random(seed)
        history, drawn = played(setup, seed)
        seat, other = dice.sample(range(players), 2)
        seen = cards_seen(setup.game, history.dealt, seat)
        held = dice.choice(sorted(cards_held(setup.game, history.dealt, other) - seen))
        anywhere = dice.choice(sorted(set(setup.pack.cards) - seen - {held}))
        if twin := twin_of(history, drawn, seed, seat, {held: anywhere, anywhere: held}):
            told = events_seen(twin, seat)
            assert told == events_seen(history, seat)[: len(told)]
            compared += len(told)
    assert compared > 30


@at_each_table
def test_a_seat_is_told_no_card_that_it_did_not_see(game, players, rules):
    setup = setup_of(game, players, rules)
    for seed in range(6):
        history, _ = played(setup, seed)
        seat = seed % players
        at_deal, *by_move = events_seen(history, seat)
        seen = {None, -1} | cards_seen(setup.game, history.dealt, seat)
        assert cards_held(setup.game, history.dealt, seat) | {None} <= cards_in(at_deal) <= seen
        for made, events in zip(history, by_move, strict=True):
            seen |= cards_seen(setup.game, made.after, seat)
            if made.after.public.turn != OVER or not setup.game.commentary.showdown:
                assert cards_in(events) <= seen


@at_each_table
def test_plain_lines_are_told_and_hidden_as_their_events_are(game, players, rules):
    setup = setup_of(game, players, rules)
    pack = setup.pack
    names = "ABCD"[:players]
    history, _ = played(setup, 1)
    known = set(pack.cards[::2])
    for events in [deal_events(setup, history.dealt), *(move_events(setup, m) for m in history)]:
        plain = read_events(write_events(events, list(map(who, range(players))), pack), pack)
        assert write_events(plain, names, pack) == write_events(events, names, pack)
        if all(event.seen_by is None for event in events):
            hidden = [[event.for_viewer(0, known) for event in form] for form in (plain, events)]
            assert write_events(hidden[0], names, pack) == write_events(hidden[1], names, pack)


@at_each_table
def test_the_built_in_games_give_no_plain_lines(game, players, rules):
    history, _ = played(setup_of(game, players, rules), 2)
    narration = history.setup.game.narration
    told = [narration.opening(history.dealt), *(narration.narrate(*made) for made in history)]
    assert {type(event) for events in told for event in events} == {Event}


@pytest.mark.parametrize("game", ["cribbage", "scribblage", "winnow"])
def test_the_points_of_the_events_add_up_to_the_score(game):
    setup = Setup.of(rulebook.find(game), players=2)
    for seed in range(10):
        history, _ = played(setup, seed)
        points = [0, 0]
        for event in (event for made in history for event in move_events(setup, made)):
            if event.what == "score":
                points[event.seat] += event.points
        assert points == history.state.public.score[:2].tolist()
