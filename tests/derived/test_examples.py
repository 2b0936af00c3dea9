"""The manual's one-file games are short, are what they claim to be, and get the commands."""

import re
from collections import Counter
from fractions import Fraction
from itertools import permutations
from pathlib import Path

import pytest

import simlib
from simlib import rulebook
from simlib.core.setup import Setup
from simlib.engine.stepper import Stepper
from simlib.inputs.errors import InputError
from tests.derived.kit import EXAMPLES, FOLDER
from tests.web import real_play
from tests.web.kit import Direct

LONGEST = {"topper": 50, "kuhn": 50, "leduc": 80, "thirty_one": 120}


@pytest.fixture(autouse=True)
def forget_games(monkeypatch):
    monkeypatch.setattr(rulebook, "_registered", {})


@pytest.mark.parametrize("name", EXAMPLES)
def test_it_is_short(name):
    lines = Path(EXAMPLES[name]).read_text().splitlines()
    assert len([line for line in lines if line.strip()]) <= LONGEST[name]


def test_the_tutorial_shows_the_file_that_is_shipped():
    assert Path(EXAMPLES["topper"]).read_text() in (FOLDER.parent / "adding-a-game.md").read_text()


@pytest.mark.slow
@pytest.mark.parametrize("name", EXAMPLES)
def test_it_conforms_and_any_hand_can_be_entered_from_any_seat(name, tmp_path):
    assert (simlib.conform(EXAMPLES[name]).table["passed"] >= 2).all()
    room, counts = Direct(tmp_path), Counter()
    for number in range(3):
        real_play.check_game(room, name, number, counts, advice_rate=0.2)
    assert counts["files"] >= 6


def our_results(stepper, chance, found):
    """Adds the chance of each sequence of turns and first seat's score, under random play."""

    def walk(table, chance, turns):
        if table.over:
            found[turns, int(table.state.public.score[0])] += chance
            assert table.state.public.score[:2].sum() == 0
        for move in (moves := [] if table.over else table.legal()):
            other = table.copy()
            other.play(move)
            walk(other, chance / len(moves), (*turns, table.turn))

    walk(stepper, chance, ())


def their_results(state, chance, turns, found):
    if state.is_terminal():
        found[turns, int(state.returns()[0])] += chance
    for action in (actions := state.legal_actions()):
        later = turns if state.is_chance_node() else (*turns, state.current_player())
        their_results(state.child(action), chance / len(actions), later, found)


@pytest.mark.parametrize(("name", "cards"), [("kuhn", 2), ("leduc", 3)])
def test_poker_is_exactly_openspiels_under_random_play(name, cards):
    pyspiel = pytest.importorskip("pyspiel")
    setup, ours, theirs = Setup.of(rulebook.find(EXAMPLES[name])), Counter(), Counter()
    deals = list(permutations(setup.pack.cards, cards))
    for deal in deals:
        (stepper := Stepper(setup)).deal(deal)
        our_results(stepper, Fraction(1, len(deals)), ours)
    their_results(pyspiel.load_game(f"{name}_poker").new_initial_state(), Fraction(1), (), theirs)
    assert ours == theirs
    table = simlib.simulate(EXAMPLES[name], hands=200_000, seed=1).table
    row = table.query("player == 0 and metric == 'score'").iloc[0]
    assert row["low"] < sum(score * chance for (_, score), chance in theirs.items()) < row["high"]


def count(hand):
    values = {"A": 11, "J": 10, "Q": 10, "K": 10}
    points = [(card[-1], values.get(card[:-1]) or int(card[:-1])) for card in hand]
    return max(sum(value for own, value in points if own == suit) for suit in "cdhs")


def lives_lost(counts, knocker, lives, blitzer):
    if blitzer is not None:
        return {player: 1 for player in counts if player != blitzer}
    lowest = [player for player in counts if counts[player] == min(counts.values())]
    if lowest == [knocker]:
        return {knocker: min(2, lives[knocker])}
    return {player: 1 for player in lowest if player != knocker}


@pytest.mark.parametrize("players", [2, 3, 4])
def test_thirty_one_is_scored_by_its_rules_to_the_last_life(players):
    for seed in range(6):
        table = simlib.table(EXAMPLES["thirty_one"], players=players, match=True, seed=seed)
        while not table.over:
            table.play(table.choose("greedy" if seed % 3 else "random"))
        lives = dict.fromkeys(range(players), 3)
        for text in table.transcript().split("Hand: ")[:-1]:
            assert sum(left > 0 for left in lives.values()) > 1
            hands = {int(p): set(c.split()) for p, c in re.findall(r"(\d) holds (.*)", text)}
            knocker = blitzer = None
            moves = re.findall(r"(\d) (draws|takes|discards|knocks) ?(\w*)", text)
            for player, verb, card in ((int(p), verb, card) for p, verb, card in moves):
                assert lives[player] and blitzer is None and player != knocker
                hands[player] ^= {card} - {""}
                knocker = player if verb == "knocks" else knocker
                blitzer = player if verb == "discards" and count(hands[player]) == 31 else None
            counts = {player: count(hands[player]) for player in hands if lives[player]}
            lost = {int(p): int(n) for p, n in re.findall(r"(\d) loses (\d)", text)}
            assert lost == lives_lost(counts, knocker, lives, blitzer)
            lives = {player: left - lost.get(player, 0) for player, left in lives.items()}
        assert sum(left > 0 for left in lives.values()) <= 1


@pytest.mark.parametrize(("last", "is_shown"), [("call", True), ("fold", False)])
def test_a_hand_is_shown_only_if_the_result_depends_on_it(last, is_shown):
    deal = {"game": "kuhn", "hands": ["Js", "Ks"], "moves": ["bet"]}
    table = simlib.table(EXAMPLES["kuhn"], position=deal)
    table.play(last)
    assert ("Player 1 shows Ks" in table.transcript(0)) == is_shown
    assert ("Ks" in str(table.record(0))) == is_shown


def test_what_a_game_has_not_defined_is_refused_with_the_reason():
    with pytest.raises(InputError, match="has no `score`"):
        simlib.score(EXAMPLES["kuhn"], "Ks")
    with pytest.raises(InputError, match="ask about an event"):
        simlib.odds(EXAMPLES["kuhn"])
    with pytest.raises(InputError, match="no strategy but random"):
        simlib.balance(EXAMPLES["kuhn"])
    assert simlib.odds(EXAMPLES["kuhn"], event="count(K) == 1").table["one_in"][0] == 3


@pytest.mark.slow
def test_the_shared_studies_fit_hands_that_have_only_a_loser():
    table = {"players": 3, "effort": "quick", "seed": 1}
    seats = simlib.study(EXAMPLES["thirty_one"], "seats", **table)
    assert "hands lost" in str(seats) and "hands won" not in str(seats)
    luck = simlib.study(EXAMPLES["thirty_one"], "luck", **table)
    assert "lives a hand" in luck.answer
    assert luck.table["then ahead_high"][0] >= 0.95
