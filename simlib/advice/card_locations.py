"""Where each unseen card probably is."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from simlib.compiler.kernels import kernel
from simlib.core import wide
from simlib.core.game import Game
from simlib.engine import contract
from simlib.inference.information_set import InformationSet
from simlib.parallel.work import Halt
from simlib.search.work import ImaginedPoints
from simlib.stats.intervals import ALPHA

_RANDOM_DEALS = 2048
_MOST_TRUST = 0.98  # so that no card is ever ruled out of a place where it could be
_MOST_TOLD = 4
_TELLING = 0.1  # how much likelier than at random


@kernel
def _note_hands(states: Any, hands: Any) -> None:
    for row in range(len(states)):
        for seat in range(hands.shape[1]):
            wide.store(hands[row, seat], contract.held(states[row], seat))


def _by_card(masks: np.ndarray) -> np.ndarray:
    """From one word or two for each state, a column for each card."""
    words = np.zeros((len(masks), 2), "<i8")
    words[:, : masks[0].size] = masks.reshape(len(masks), -1)
    return np.unpackbits(words.view(np.uint8), axis=1, bitorder="little")


def places_of_cards(game: Game, states: np.ndarray, seat: int) -> dict[str, np.ndarray]:
    """For each place that `seat` cannot see into: by state and card, whether the card is there."""
    states, players = np.ascontiguousarray(states), int(states[0]["public"]["players"])
    hands = np.zeros((len(states), players, 2), np.int64)
    contract.specialise(game, _note_hands)(states, hands)
    masks = {f"seat {other}": hands[:, other] for other in range(players) if other != seat}
    places = {
        name: _by_card(one) for name, one in (masks | {**game.commentary.piles(states)}).items()
    }
    return places | {game.commentary.pack: 1 - np.max(list(places.values()), axis=0)}


def card_locations(
    information_set: InformationSet, worlds: np.ndarray | None, seed: int
) -> pd.DataFrame:
    """From inferred `worlds`, by chain, or else from random deals that fit the view.

    What the chains say is drawn towards the random deals, as far as it could be their noise.
    """
    game, pack, seat = information_set.setup.game, information_set.setup.pack, information_set.seat
    unseen = [card for card in pack.cards if card not in information_set.seen]
    columns = ["card", "place", "probability", "low", "high", "at_random"]
    if not unseen:
        return pd.DataFrame(columns=columns).astype(dict.fromkeys(columns[2:], float))
    batches = ImaginedPoints(game, information_set.view, seed).batches(range(_RANDOM_DEALS), Halt())
    places = places_of_cards(game, np.concatenate([points["state"] for points in batches]), seat)
    shares = np.stack(list(places.values()), axis=2)[:, unseen]  # by deal, card and place
    at_random = shares.mean(axis=0)
    trust = 1.0
    if worlds is not None:
        found = np.stack(list(places_of_cards(game, worlds.ravel(), seat).values()), axis=2)
        shares = found[:, unseen].reshape(*worlds.shape, *at_random.shape).mean(axis=1)
    means = shares.mean(axis=0)
    variances = shares.var(axis=0, ddof=1) / len(shares)
    if worlds is not None:
        signal = max(float(np.square(means - at_random).sum()), 1e-12)
        trust = float(np.clip(1 - variances.sum() / signal, 0, _MOST_TRUST))
    chances = at_random + trust * (means - at_random)
    half = special.stdtrit(len(shares) - 1, 1 - ALPHA / 2) * np.sqrt(variances)
    low = np.minimum(means - half, chances)
    high = np.maximum(means + half, chances)
    cards, names = np.meshgrid([pack.names[card] for card in unseen], list(places), indexing="ij")
    cells = (cards, names, chances, low.clip(0, 1), high.clip(0, 1), at_random)
    table = pd.DataFrame({name: cell.ravel() for name, cell in zip(columns, cells, strict=True)})
    return table[table["probability"] > 0].reset_index(drop=True)


def likely_cards(table: pd.DataFrame, pack: str) -> list[str]:
    """The cards that the play most clearly puts somewhere."""
    gains = table.assign(gain=table["probability"] - table["at_random"])
    clear = gains[(gains["gain"] > _TELLING) & (gains["low"] > gains["at_random"])]
    clear = clear[clear["place"] != pack]
    return [
        f"{row.card} {'with' if row.place.startswith('seat') else 'in the'} {row.place} "
        f"{row.probability:.0%} ({row.at_random:.0%} at random)"
        for row in clear.nlargest(_MOST_TOLD, "gain").itertuples()
    ]
