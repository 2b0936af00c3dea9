"""Vodkapolis's expert, positions and helpers."""

import random
from itertools import combinations

import pytest

import simlib
from simlib import rulebook
from simlib.commands import conform
from simlib.core import wide
from simlib.core.packs import TRIPLE_TOPPER
from simlib.core.setup import Setup
from simlib.engine.minds import RANDOM, mind_for
from simlib.engine.stepper import Stepper
from simlib.engine.view import imagine_state
from simlib.history.position import read_position
from simlib.inputs.errors import InputError
from simlib.inputs.toml import TomlDocument
from simlib.rulebook.vodkapolis.expert import EXPERT, PARAMETERS
from simlib.rulebook.vodkapolis.outlook import unseen_cards
from simlib.rulebook.vodkapolis.state import Phase
from tests.rulebook.vodkapolis import oracle as oracle

GAME = rulebook.find("vodkapolis")

NAMES, read = TRIPLE_TOPPER.names, TRIPLE_TOPPER.read
NINE = "1rc 1rh 2yt 2gs 3bc 3gh 4yc 4bs 4rt"
LATER = {
    "seat": 1,
    "hand": NINE,
    "chain": "2bh",
    "melds": ["3yc 3yh 3yt"],
    "owners": [0],
    "sizes": [6, 9],
}


def written(mask):
    return TRIPLE_TOPPER.write(wide.members(mask))


def view_of(entries, players=2, **settings):
    return read_position(Setup.of(GAME, settings, players), TomlDocument.of(entries))


def turn_of(entries, settings=None, **parameters):
    """The names of expert's moves, from a position to the end of its turn or a draw."""
    table = Stepper(Setup.of(GAME, settings), [mind_for(GAME, EXPERT, parameters)] * 2)
    table.state = imagine_state(GAME, view_of(entries, **settings or {}), 1)
    names = []
    while not names or names[-1].split()[0] not in ("draw", "discard"):
        names.append(table.name(move := table.choose()))
        table.play(move)
    return names


def notes(table, seat):
    """What the player in a seat would write down."""
    public, seats = table.state.public, range(table.setup.players)
    return {
        "seat": seat,
        "turn": table.turn,
        "hand": written(table.state.private[seat].hand),
        "chain": TRIPLE_TOPPER.write(public.chain[: public.chain_size]),
        "melds": [written(meld) for meld in public.melds[: public.meld_count]],
        "rewards": [int(public.rewards[one]) for one in seats],
        "sizes": [int(public.hand_size[one]) for one in seats],
        "known": [written(public.known[one]) for one in seats],
        "phase": Phase(public.phase).name,
        "laying": written(public.laying),
        "card": NAMES[public.card] if public.card >= 0 else "",
    }


def information_set(public, private):
    same = "chain melds fits wanted laying card hand_size known rewards stock_size phase turn"
    fields = [public[name].tolist() for name in same.split()]
    return (
        fields,
        private.lines.tolist(),
        unseen_cards(public, private),
        GAME.play.legal(public, private),
    )


def test_any_moment_can_be_written_down_and_read_back():
    rng, phases = random.Random(1), set()
    for seed, setup in enumerate(conform.setups(GAME)):
        table = conform.table_for(setup, seed)
        table.deal()
        while not table.over:
            public = table.state.public
            if public.turns < 3 or rng.random() < 0.03:
                seat = rng.choice([table.turn, rng.randrange(setup.players)])
                entries = notes(table, seat) | ({"turns": int(public.turns)} if seed % 2 else {})
                view = read_position(setup, TomlDocument.of(entries))
                assert information_set(*view) == information_set(public, table.state.private[seat])
                assert view.public.turns <= public.turns
                phases.add((public.phase, seat == table.turn))
            table.play(table.choose())
    assert len(phases) == 2 * len(Phase)


def test_a_damaged_position_is_refused_or_can_be_played_out():
    rng, accepted, refused = random.Random(2), 0, 0
    for seed, setup in enumerate(conform.setups(GAME)):
        table, moments = conform.table_for(setup, seed), []
        table.deal()
        while not table.over and len(moments) < 40:
            moments.append(notes(table, table.turn))
            table.play(table.choose())
        for _ in range(8):
            entries, key = dict(rng.choice(moments)), rng.choice(list(moments[0]))
            entries[key] = rng.choice(moments)[key]
            try:
                table.state = imagine_state(
                    GAME, read_position(setup, TomlDocument.of(entries)), seed
                )
            except InputError:
                refused += 1
                continue
            conform.check_cards(setup, table.state)
            accepted += 1
            for _ in range(12):
                if not table.over:
                    table.play(table.choose())
    assert min(accepted, refused) > 30


@pytest.mark.parametrize(
    ("entries", "message"),
    [
        ({"hand": NINE}, "chain is missing: give --up"),
        ({"hand": NINE, "chain": "1rc"}, "1rc is in both hand and chain"),
        ({"hand": NINE, "chain": ""}, "at least one card in the chain"),
        ({"hand": "1rc 1rh", "chain": "2bh"}, "holds 2 cards and not 9"),
        ({"hand": NINE + " 1yc 1yh", "chain": "2bh"}, "holds more than it was dealt"),
        ({"hand": NINE, "chain": "2bh", "dealer": True}, "which is 2, not 1"),
        ({"hand": NINE, "chain": "2bh", "melds": ["3yc 3yh 3yt"]}, "sizes is missing"),
        ({**LATER, "melds": ["3yc 3yh 1gt"]}, "'3yc 3yh 1gt' is not a meld"),
        ({**LATER, "owners": [1]}, "seat 0 holds 6 cards and not 9"),
        ({**LATER, "rewards": [20, 0]}, "have earned 15 in all"),
        ({**LATER, "sizes": [6, 8]}, "your hand has 9 cards, not 8"),
        ({**LATER, "sizes": [112, 9]}, "none for the stock"),
        ({**LATER, "turns": 2}, "seat 0 is to move"),
        ({**LATER, "turns": 9}, "too few cards"),
        ({**LATER, "chain": "2bh 2bt 2bs 2bc", "turns": 1}, "at least 3 turns"),
        ({**LATER, "known": ["", "2bt"]}, "must be in your hand"),
        ({**LATER, "scores": [510, 20]}, "the match is over"),
        ({**LATER, "phase": "use"}, "card is one card"),
        (
            {**LATER, "sizes": [6, 10], "hand": NINE + " 1gt", "card": "1gt"},
            "must make a meld or fit one",
        ),
        ({**LATER, "laying": "2bt"}, "cannot finish this meld"),
        (
            {**LATER, "sizes": [6, 10], "hand": NINE + " 1gt", "phase": "add"},
            "no card that it can add",
        ),
    ],
)
def test_a_position_that_cannot_be_is_refused(entries, message):
    with pytest.raises(InputError, match=message):
        view_of(entries)


def test_what_is_left_out_is_worked_out():
    public = view_of({**LATER, "scores": [500, 500]}).public
    assert (public.turns, public.rewards[0], public.stock_size, public.in_match) == (1, 15, 106, 1)
    assert view_of({"hand": NINE + " 1gt", "chain": "2bh"}).public.phase == Phase.ACT
    assert view_of({"hand": NINE, "chain": "2bh 2bt 1gt", "seat": 2}, 3).public.turns == 2


def test_the_examples_run():
    shared = {"effort": "quick", "seed": 1, "workers": 1}
    moves = simlib.advise(position=GAME.page.with_name("position.toml"), **shared).table["move"]
    assert {move.split(";")[0] for move in moves} == {"draw", "take 3gt"}
    assert "is out" in str(simlib.replay(position=GAME.page.with_name("deal.toml"), **shared))


def test_expert_lays_the_meld_that_lets_it_go_out():
    # 4bc 4bh 4bs earns the most, but would strand 4rc and 4yc.
    entries = {"hand": "4bc 4bh 4bt 4bs 4rc 4yc 1gt", "chain": "2yh"}
    settings = {"variant": "squares", "hand_size": 6}
    names = turn_of(entries, settings)
    assert (names.count("meld"), names[-1]) == (2, "discard 1gt")
    assert turn_of(entries, settings, planning=0).count("meld") == 1


def test_expert_holds_melds_back_only_in_a_harvest():
    entries = {"hand": NINE + " 1rt", "chain": "2bh"}
    assert len(turn_of(entries, {"variant": "hard"})) == 1
    assert turn_of(entries, {"variant": "hard"}, hoarding=0)[0] == "meld"
    assert turn_of(entries, {"variant": "hard", "length": "long"})[0] == "meld"
    assert turn_of(entries)[0] == "meld"
    assert len(turn_of(entries, patience=1)) == 1
    triple = turn_of({**entries, "hand": NINE.replace("4rt", "?rc 1kc")}, patience=1)
    assert set(triple[:-1]) == {"meld", "lay 1rc", "lay 1kc", "lay ?rc"}


def test_expert_is_legal_after_any_moves_with_any_parameters():
    rng = random.Random(3)
    for seed, setup in enumerate(conform.setups(GAME)):
        values = {name: rng.choice(one[:3]) for name, one in PARAMETERS.items()}
        table = Stepper(setup, [mind_for(GAME, EXPERT, values)] * setup.players, seed)
        other = Stepper(setup, [mind_for(GAME, RANDOM)] * setup.players)
        table.deal()
        other.state = table.state
        while not table.over:
            if rng.random() < 0.3:
                table.minds["plan"] = 0
            move = table.choose()
            assert move in table.legal()
            table.play(move if rng.random() < 0.6 else other.choose())


@pytest.mark.parametrize("variant", ["wild", "squares", "hard"])
@pytest.mark.parametrize("players", [2, 4])
def test_expert_beats_greedy(variant, players):
    shared = {"rules": {"variant": variant}, "players": players, "seed": 1000, "workers": 1}
    assert simlib.compare("vodkapolis", "expert", "greedy", hands=200, **shared).verdict == "first"


@pytest.mark.parametrize("variant", ["wild", "hard"])
def test_helpers_match_the_oracle(variant):
    kit, setup = simlib.toolkit("vodkapolis"), Setup.of(GAME, {"variant": variant})
    rules, settings, public = setup.rules, setup.settings, view_of(LATER, variant=variant).public
    for card, name in enumerate(NAMES):
        values = kit.number_of(card), kit.colour_of(card), kit.suit_of(card)
        assert name == "".join(map(str.__getitem__, ["1234?", "rygbk", "chtsb"], values))
        assert kit.penalty_of(card, rules) == oracle.penalty([name], settings)
        grown = ["3yc", "3yh", "3yt", name]
        fits = name not in grown[:3] and oracle.is_meld(grown, settings)
        assert kit.add_reward(public, card, 0) == fits * oracle.reward(name, grown, settings)
    for cards in combinations(read("3bh ?bh 3kh 3bs 3bb 4rc ?kb"), 3):
        names = [NAMES[card] for card in cards]
        assert kit.meld_reward(*cards, rules) == oracle.total_reward(names, settings)
        assert kit.is_pair(*cards[:2], rules) == (oracle.matches(names[:2], settings) >= 2)
    for bad in (-(2**63), -1, 125, 2**40):
        assert kit.number_of(bad) == kit.colour_of(bad) == kit.suit_of(bad) == -1
        assert not kit.penalty_of(bad, rules) + kit.is_pair(bad, 0, rules)
        assert not kit.meld_reward(0, 1, bad, rules) + kit.meld_reward(0, 1, 1, rules)
        assert not kit.add_reward(public, bad, 0) + kit.add_reward(public, 58, bad)
