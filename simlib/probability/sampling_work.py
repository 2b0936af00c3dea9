"""The work of `odds`, where it samples."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from simlib import rulebook
from simlib.core import wide
from simlib.core.game import Deal
from simlib.core.options import Setting
from simlib.core.setup import read_rules
from simlib.engine import contract
from simlib.parallel.work import Halt, Piece, Work
from simlib.probability import sampler
from simlib.rulebook.editions import GameRef


@dataclass(frozen=True)
class SamplingWork(Work):
    """Samples hands, and tallies how many have each outcome."""

    game_ref: GameRef
    rules: Mapping[str, Setting]
    deal: Deal
    seed: int
    grain = sampler.BLOCK

    def run(self, span: range, halt: Halt) -> Piece:
        game = rulebook.find(self.game_ref)
        deal = self.deal
        rules = read_rules(game, self.rules)
        counts = np.zeros(len(game.odds.outcomes), np.int64)
        pack = wide.mask_of({*game.pack(rules).cards} - {*deal.holding, *deal.dead})
        hand = wide.mask_of(deal.holding), deal.size - len(deal.holding)
        question = rules, pack, *hand, game.odds.shows, int(deal.crib)
        sample = contract.specialise(game, sampler.sample)
        sample(*question, self.seed, span.start, span.stop, counts)
        return Piece(span, counts)
