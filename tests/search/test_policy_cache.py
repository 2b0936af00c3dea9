"""`search` asks its policy once about each view of its own turn, and that changes no move."""

import numpy as np
import pytest

import simlib
from simlib import rulebook
from simlib.compiler.kernels import kernel
from simlib.core.records import new
from simlib.engine.hashing import hash_record

POLICY = """
from pathlib import Path
import simlib

kit = simlib.toolkit("vodka")

def policy(public, private, moves, mind):
    if public.turns == 0:
        with Path(__file__).with_name("asked").open("a") as asked:
            print(private.hand, public.phase, file=asked)
    {luck}
    return moves[-1]
"""


@kernel
def _hash(record):
    return hash_record(record, 1)


def test_every_bit_of_a_view_and_its_place_count_in_the_hash():
    public = new(rulebook.find("vodkapolis").layout.state_dtype["public"])
    words, found = np.frombuffer(public.base, np.uint64), {_hash(public)}
    for place in range(len(words)):
        for bit in range(64):
            words[place] = 1 << bit
            found.add(_hash(public))
        words[place] = 0
    assert len(found) == 1 + 64 * len(words)


@pytest.mark.parametrize("luck", ["", "kit.chance(mind)"])
def test_a_policy_is_asked_again_only_if_it_takes_luck(tmp_path, luck):
    (tmp_path / "bot.py").write_text(POLICY.format(luck=luck))
    searcher = f"search:rollouts=200:policy={tmp_path / 'bot.py'}:policy"
    table = simlib.table("vodka", seed=1)
    table.play("take the pile")
    table.choose(searcher)
    asked = (tmp_path / "asked").read_text().splitlines()
    assert len(asked) > 20
    # Two first moves may lead to one hand, in a few ways.
    assert (len(asked) > 3 * len(set(asked))) == bool(luck)
