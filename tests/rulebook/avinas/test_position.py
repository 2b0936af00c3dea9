"""Positions: written down from real hands and read back, and refused when they cannot be."""

import random
from contextlib import suppress

import pytest

import simlib
from simlib import rulebook
from simlib.core import bits
from simlib.core.setup import Setup
from simlib.engine.stepper import Stepper
from simlib.history.position import read_position
from simlib.inputs.errors import InputError
from simlib.inputs.toml import TomlDocument
from simlib.rulebook.avinas.scoring import PACK
from simlib.rulebook.avinas.state import Move, Phase

GAME = rulebook.find("avinas")

SEVENS = {"hand": "Qc Qs Qh Qd Jc Js Ah 7h", "shown": "Qd 7c 10s - 7h - 8s -"}
BIDDING = {"seat": 3, "hand": "Qd Jc Js Ad Kd 7d 8h 9d", "shown": "Kh 9s 8d 8s"}
HEARTS = {**BIDDING, "calls": ["bid 5", "pass", "pass", "pass", "name hearts"]}


def read(position, **rules):
    return read_position(Setup.of(GAME, rules), TomlDocument(position))


def written(table, seat, calls, tricks):
    """What `seat` would write down."""
    public, private = table.state.public, table.state.private[seat]
    shown = []
    for place in (3, 11, 19, 27, 7, 15, 23, 31):
        name = PACK.names[table.drawn[place]]
        shown.append(name if place // 8 % 2 == 0 or name[0] == "7" or seat == 3 else "-")
    tricks = [list(trick) for trick in tricks]
    if tricks and tricks[-1][:1] == ["down"] and 1 < len(tricks[-1]) < 5 and seat != public.leader:
        tricks[-1][1] = "?"
    position = {
        "seat": seat,
        "turn": table.turn,
        "hand": PACK.write(bits.members(private.hand)),
        "shown": " ".join(shown),
        "calls": calls,
        "tricks": [" ".join(trick) for trick in tricks],
    }
    if private.signal:
        position["signal"] = ["low", "high"][private.signal - 1]
    for key in ("rams", "pips") if public.in_match else ():
        position[key] = public.standing[key][[seat, seat ^ 1]].tolist()
    return position


def moments(seed, rules):
    """Every moment of a hand of haphazard but not hopeless moves."""
    rng, calls, tricks = random.Random(seed), [], []
    table = Stepper(Setup.of(GAME, rules), seed=seed, in_match=seed % 2 == 1)
    if seed % 2:
        table.opening.standing["pips"], table.opening.standing["rams"] = [3, 9] * 2, [0, 5] * 2
    table.deal()
    public = table.state.public
    while not table.over:
        yield table, calls, tricks
        moves = table.legal()
        unless = (Move.STOP, Move.KNOCK) if rng.random() < 0.9 else ()
        move = rng.choice([m for m in moves if m not in unless and m <= moves[:4][-1]])
        move = Move.FACE_DOWN if Move.FACE_DOWN in moves and seed % 4 else move
        if public.phase >= Phase.KNOCK:
            calls.append(table.name(move))
        elif move == Move.PLAY_ON:
            tricks.append([])
        elif move != Move.STOP:
            if public.phase == Phase.LEAD and (not tricks or tricks[-1]):
                tricks.append([])
            tricks[-1].append("down" if move == Move.FACE_DOWN else PACK.names[move])
        table.play(move)


@pytest.mark.slow
@pytest.mark.parametrize("rules", [{}, {"false_bids": False, "bid": "trumps", "stopping": False}])
def test_a_position_reads_back_as_the_view_that_was_written(rules):
    phases, signals = set(), 0
    for seed in range(400):
        for number, (table, calls, tricks) in enumerate(moments(seed, rules)):
            real = table.state
            hiding = real.public.hider >= 0 and real.public.tricks_played == 1
            for seat in range(4) if hiding else [(seed + number) % 4] * (seed < 25):
                public, private = read(written(table, seat, calls, tricks), **rules)
                assert public.tobytes() == real.public.tobytes()
                assert private.tobytes() == real.private[seat].tobytes()
                phases.add(public.phase)
                signals += private.signal > 0
            if seed >= 25 and real.public.tricks_played > 1:
                break
    assert signals
    assert phases >= set(Phase) - (set() if not rules else {Phase.STOP})


def test_a_spoilt_position_is_refused_or_can_be_played_out():
    rng, accepted = random.Random(1), 0
    for seed in range(120):
        *_, position = (
            written(table, seed % 4, list(calls), tricks)
            for (table, calls, tricks), _ in zip(
                moments(seed, {}), range(seed % 30 + 1), strict=False
            )
        )
        del position["turn"]
        old, new = (PACK.names[card] for card in rng.sample(PACK.cards, 2))
        key = rng.choice(["hand", "shown", "tricks"])
        if key == "tricks":
            position[key] = [trick.replace(old, new) for trick in position[key]]
        else:
            position[key] = position[key].replace(old, new)
        with suppress(InputError):
            run = simlib.simulate("avinas", position=position, hands=3, seed=1, workers=1)
            accepted += 1
            assert "capped" not in set(run.hands["outcome"])
    assert 0 < accepted < 120


def test_what_is_left_out_is_the_obvious():
    public, _ = read({**SEVENS, "shown": "Qd 7c 10s 7h 8s"})
    assert public.tobytes() == read(SEVENS).public.tobytes()
    assert (public.phase, public.declarer, public.sevens, public.in_match) == (Phase.KNOCK, 0, 2, 0)
    assert read(BIDDING).public.bids.tolist() == [0, 0, 0, -1]
    assert read({**SEVENS, "calls": ["knock"]}).public.phase == Phase.LEAD
    as_dealt = read({**SEVENS, "tricks": ["Qc Jh Jd Kh"]})
    assert as_dealt.private.hand == bits.mask_of(PACK.read("Qs Qh Qd Jc Js Ah 7h"))
    short = read({**BIDDING, "calls": [5, "Pass", "pass", "pass", "h"]})
    assert short.public.tobytes() == read(HEARTS).public.tobytes()


@pytest.mark.parametrize(
    ("position", "reason"),
    [
        ({"hand": SEVENS["hand"]}, "shown is missing"),
        ({**SEVENS, "hand": "Qd 7h"}, "8 cards, not 2"),
        ({**SEVENS, "shown": "Qd 7h"}, "4 to 8"),
        ({**SEVENS, "shown": "Qd Kc 10s - 7h - 8s -"}, "only sevens"),
        ({**SEVENS, "shown": "Kd 10s 7h 8s"}, "Kd falls to your seat"),
        ({**SEVENS, "shown": "Qd Qc 7h 8s"}, "Qc is in your hand"),
        ({**SEVENS, "shown": "Qd 7c 7d 7h 8s"}, "not clear whose"),
        ({**SEVENS, "shown": "Qd 8s 7h 8s"}, "repeated"),
        ({**SEVENS, "calls": ["bid 3"]}, "pass or knock, not 'bid 3'"),
        ({**SEVENS, "calls": ["pass"] * 3}, "after the last call"),
        ({**SEVENS, "tricks": ["Qc Jh", "Qs"]}, "trick 1 needs 4"),
        ({**SEVENS, "tricks": ["Qc Qs"]}, "Qs is seat 0's card"),
        ({**SEVENS, "tricks": ["Qc Ac Jd Kh", "Qs Jh"]}, "seat 1 cannot play Jh"),
        ({**SEVENS, "tricks": ["down Qc"]}, "only the second trick"),
        ({**SEVENS, "tricks": ["Qc Jh Jd Kh", "down Qs"]}, "could not lead face down"),
        ({**SEVENS, "tricks": ["Qc Ac Ks Ad"]}, "no way of dealing"),
        ({**SEVENS, "turn": 1, "tricks": ["Qc Jh"]}, "seat 2 is to move"),
        ({**SEVENS, "signal": "high"}, "only while"),
        ({**SEVENS, "rams": [1, 2]}, "cancel"),
        ({**SEVENS, "pips": [12, 2]}, "12"),
        ({**BIDDING, "calls": ["bid 4", "bid 4"]}, "not 'bid 4'"),
        ({**BIDDING, "calls": ["pass"] * 4}, "the hand is over"),
        ({**BIDDING, "calls": ["bid 4"], "tricks": ["Kh"]}, "must name trumps"),
        ({**BIDDING, "calls": [*["pass"] * 3, "bid 4", "clubs"]}, "could not name clubs"),
        ({**HEARTS, "tricks": ["Jd Qc Jh Ad"]}, "could not play Ad"),
        ({**HEARTS, "tricks": ["Jd Qc Jh 8h", "down Ac"]}, r"write \?"),
        ({**HEARTS, "tricks": ["Jd Qc Jh 8h", "down ? Qs"]}, "signal is missing"),
    ],
)
def test_what_cannot_be_is_refused(position, reason):
    with pytest.raises(InputError, match=reason):
        read(position)


def test_the_examples_and_the_flags():
    quick = {"effort": "quick", "seed": 1, "workers": 1}
    advice = simlib.advise(position=GAME.page.with_name("position.toml"), **quick)
    assert (advice.table["move"][0], advice.table["value"][0]) == ("bid 8", 1)
    opening = simlib.advise("avinas", holding=SEVENS["hand"], up="Qd 7c 10s 7h 8s", **quick)
    assert opening.table["move"][0] == "knock"
    assert "stops the play" in str(
        simlib.replay(position=GAME.page.with_name("deal.toml"), **quick)
    )
