"""What simlib is measured against. Each function does a short stint and gives its rate."""

import random
import time
from collections.abc import Callable
from typing import Any, NamedTuple

import colver
import numpy as np
import pyspiel

STINT = 0.5  # seconds
_ROLLOUTS = 2000  # from each of colver's deals


class Pace(NamedTuple):
    games: float  # a second
    decisions: float  # a second


def _floyd(dice: np.random.Generator, hands: int, size: int) -> Any:
    masks, one = np.zeros(hands, np.uint64), np.uint64(1)
    for last in range(52 - size, 52):
        card = one << dice.integers(0, last + 1, hands, dtype=np.uint64)
        masks |= np.where(masks & card, one << np.uint64(last), card)
    return masks


def numpy_dealing(size: int) -> float:
    """Hands a second by Floyd's sampling into masks, at whichever block size suits NumPy best."""
    dice, rates = np.random.default_rng(1), []
    for block in (2**12, 2**13, 2**14, 2**16):
        began, hands = time.perf_counter(), 0
        while (spent := time.perf_counter() - began) < STINT / 4:
            hands += len(_floyd(dice, block, size))
        rates.append(hands / spent)
    return max(rates)


def _played(name: str, bot: Callable[[Any, int], Any]) -> Pace:
    """Only `evaluate_bots` is timed, and every player's move counts, even a forced one."""
    game = pyspiel.load_game(name)
    root = game.new_initial_state()
    bots = [bot(game, player) for player in range(game.num_players())]
    spent, games, moves = 0.0, 0, 0
    while spent < STINT:
        state = root.clone()
        began = time.perf_counter()
        pyspiel.evaluate_bots(state, bots, games)
        spent += time.perf_counter() - began
        games += 1
        moves += sum(step.player >= 0 for step in state.full_history())
    return Pace(games / spent, moves / spent)


def random_play(name: str) -> Pace:
    return _played(name, lambda game, player: pyspiel.make_uniform_random_bot(player, player))


def belote_rollouts() -> float:
    """Decisions with a choice a second, in colver's random play of the eight tricks.

    It deals nothing while it is timed. The choices in a hand are counted on other random hands.
    """
    dice, spent, choices, deal = random.Random(1), 0.0, 0, 0
    while spent < STINT:
        hand = colver.Env.deal(deal % 4, deal)
        hand.set_contract(deal % 4, 80, 0, 0)
        hand.set_phase_playing()
        began = time.perf_counter()
        hand.rollout(_ROLLOUTS)
        spent, deal = spent + time.perf_counter() - began, deal + 1
        while not hand.is_terminal():
            choices += len(legal := hand.legal_actions()) > 1
            hand.step(dice.choice(legal))
    return choices * _ROLLOUTS / spent


def simple_gin() -> Pace:
    def bot(game: Any, player: int) -> Any:
        return pyspiel.make_simple_gin_rummy_bot(game.get_parameters(), player)

    return _played("gin_rummy", bot)


def ismcts(simulations: int) -> float:
    """Simulations a second in euchre, with random roll-outs, over every choice of whole hands."""
    game, dice = pyspiel.load_game("euchre"), np.random.default_rng(1)
    policy = pyspiel.ISMCTSFinalPolicyType.MAX_VISIT_COUNT
    evaluator = pyspiel.RandomRolloutEvaluator(1, 1)
    bot = pyspiel.ISMCTSBot(1, evaluator, 2.0, simulations, -1, policy, False, False)
    spent, done = 0.0, 0
    while spent < STINT:
        state = game.new_initial_state()
        while not state.is_terminal():
            if state.is_chance_node() or len(state.legal_actions()) == 1:
                state.apply_action(dice.choice(state.legal_actions()))
                continue
            began = time.perf_counter()
            action = bot.step(state)
            spent, done = spent + time.perf_counter() - began, done + simulations
            state.apply_action(action)
    return done / spent
