"""What the coach and the reference say, and what a review keeps."""

import tomllib
from itertools import chain
from random import Random

import pytest

from simlib import rulebook
from simlib.advice.card_locations import card_news
from simlib.advice.reasons import compare, compare_chances, compare_leads
from simlib.core.setup import Setup
from simlib.history.hand import cards_held, cards_seen
from simlib.history.observer import Observer
from simlib.inference.information_set import InformationSet
from simlib.rulebook.avinas.scoring import suits_in_order
from simlib.rulebook.parts import reminder_lines
from simlib.web import coach
from simlib.web.line_words import line_in_words
from tests.web.kit import Direct, finish_hand
from tests.web.test_scores_shown import bot_table, make_a_move
from tests.web.truth import words_in


def own_turns(game, seed, rules=None):
    """The table at each of the player's turns in one hand."""
    table, dice = bot_table(game, seed, rules or {}, is_match=False), Random(seed)
    while not table.hand().is_over:
        table.advance()
        if table.state()["draft"]:
            yield table
            make_a_move(table, dice)


@pytest.mark.parametrize("game", rulebook.GAMES)
def test_a_line_is_worded_as_the_log_has_it_and_names_no_unseen_card(game):
    *_, table = own_turns(game, seed=1)
    hand, compared = table.hand(), 0
    pack = hand.setup.pack
    for decision in hand.decisions():
        draft, step = decision.draft, decision.step
        text = line_in_words(draft)
        seen = {pack.names[card] for card in cards_seen(hand.setup.game, hand.states[step], 0)}
        assert words_in(text) & set(pack.names) <= seen
        log = [line for lines in hand.lines[step + 1 :][: len(draft.line)] for line in lines]
        if "unseen" in text:
            assert "lucky" not in text.rpartition("unseen")[2]
        else:
            assert words_in(text) <= words_in(log) and not text.startswith("South")
            compared += 1
    assert compared


def test_the_steps_of_a_move_are_told_as_one_deed():
    texts = []
    for table in own_turns("fizzbin", seed=1):
        hand = table.hand()
        draft = hand.draft(hand.now)
        if card := draft.legal_moves[0].card:
            draft.add(draft.legal[0])
            texts.append(line_in_words(draft))
            draft.read("put on pile 2")
            assert [texts[-1], line_in_words(draft)] == [
                f"discard {card}",
                f"discards {card} on pile 2",
            ]
    assert texts


@pytest.mark.parametrize("game", rulebook.GAMES)
def test_a_seen_card_is_put_in_anothers_hand_just_where_the_table_shows_it_there(game):
    *_, hand = (table.hand().snapshot() for table in own_turns(game, seed=1))
    known = InformationSet.of_observer(hand.setup, Observer(hand.history, hand.seat))
    certain = {(one.place.seat, one.card) for one in card_news(known, [], 0).certain}
    others = list(enumerate(hand.scene(hand.now).seats))[1:]
    assert certain == {(seat, card.name) for seat, one in others for card in one.hand if card.name}


def test_a_hint_has_the_top_trump_still_out_and_every_card_whose_place_is_certain():
    deduced = 0
    for table in chain(own_turns("avinas", seed=1), own_turns("avinas", seed=3)):
        hand = table.hand()
        state, game, names = hand.history.state, hand.setup.game, hand.setup.pack.names
        public = state.public
        if public.tricks_played not in (3, 5):
            continue
        found = coach.hint(hand, hand.now)["whereabouts"]
        holders = {card: seat for seat in (1, 2, 3) for card in cards_held(game, state, seat)}
        out = [card for card in suits_in_order(public.trump)[0] if card in holders]
        tops = [one["places"][0]["card"] for one in found["key_cards"]]
        assert tops == [names[card] for card in out[:1]]
        certain = {(c["card"], one["place"]) for one in found["certain"] for c in one["cards"]}
        assert certain <= {(names[card], hand.names[seat]) for card, seat in holders.items()}
        for card, seat in holders.items():
            is_alone = all(public.lacks[other] >> card & 1 for other in {1, 2, 3} - {seat})
            if is_alone or public.shown[seat] >> card & 1:
                assert (names[card], hand.names[seat]) in certain
                deduced += is_alone
    assert deduced
    assert "that the others take" in coach.Scale.of(hand).words()


@pytest.mark.parametrize(
    ("said", "words"),
    [
        (
            compare("they score {} points", -99.2, 31.2),
            "they score 130 fewer points (-99 against 31)",
        ),
        (compare("pegs {} points", 3.75, 3.69), "pegs 0.1 more points (3.8 against 3.7)"),
        (compare("pegs {} points", 2.0, 2.0), "pegs about as many points (2.0)"),
        (compare("goes out", 0.71, 0.58, True), "goes out more often (71% against 58%)"),
        (compare("tricks", 1.26, 2.04), "tricks 0.7 lower (1.3 against 2.0)"),
        (compare_leads(-1, -1, None), "you end the hand 1 behind after either move"),
        (compare_leads(2, 0, 6), "in 6 moves you are 2 ahead instead of level"),
        (compare_chances(0.5, 0), "your chance of the match is 50% instead of 0%"),
    ],
)
def test_a_reason_says_which_way_and_by_how_much(said, words):
    assert said.removeprefix("if all play their best, ") == words


@pytest.mark.parametrize("name", rulebook.GAMES)
def test_the_reference_follows_every_house_rule(name):
    game = rulebook.find(name)
    for key, option in game.layout.rules.options().items():
        if key in ("max_turns", "max_hands"):  # which only stop a game that would not end
            continue
        values = option.named or {option.default, option.low + 1, option.low + 2}
        players = 4 if key == "partners" else None
        setups = [Setup.of(game, {key: value}, players) for value in values]
        assert len({str(reminder_lines(setup)) for setup in setups}) == len(setups), key


def test_a_review_is_added_up_after_a_restart(tmp_path):
    room = Direct(tmp_path)
    key = room.new_table(game="cribbage", opponent="greedy")
    finish_hand(room, key, Random(2))
    steps = [one["step"] for one in room.at(key, "review", hand=0)["decisions"]]
    losses = [room.at(key, "judge", hand=0, step=step)["loss"]["value"] for step in steps]
    room.room._open.clear()
    assert room.at(key, "reckon", hand=0)["skill"]["value"] == pytest.approx(-sum(losses))


def test_an_opened_record_is_saved_as_it_is_seen(tmp_path):
    room = Direct(tmp_path)
    file = rulebook.find("scribblage").page.with_name("deal.toml")
    key = room.ask("records", content=file.read_bytes())["key"]
    for seat in (1, 0):
        room.change(key, "sit", seat=seat)
        text = room.at(key, "record")["text"]
        again = room.ask("records", content=text.encode())["key"]
        assert tomllib.loads(text).get("seat", 0) == seat
        assert room.at(again, "review")["frames"] == room.at(key, "review")["frames"]
