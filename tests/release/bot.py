"""A stored run holds a hash of this file, so it must stay as it is, byte for byte."""

import simlib

kit = simlib.toolkit("winnow")


def fickle(public, private, moves, mind, whim=0.3):
    if kit.chance(mind) < whim:
        return kit.pick(mind, moves)
    return kit.greedy(public, private, mind)
