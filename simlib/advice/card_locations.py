"""Where each unseen card probably is."""

from collections.abc import Iterable, Mapping, Sequence
from heapq import nlargest
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import special

from simlib.compiler.kernels import kernel
from simlib.core import wide
from simlib.core.game import Game
from simlib.core.records import each_at
from simlib.engine import opaque
from simlib.engine.entry_points import shared
from simlib.engine.opaque import GameTable
from simlib.engine.view import View
from simlib.inference.information_set import InformationSet
from simlib.parallel.work import Halt
from simlib.search.work import ImaginedPoints
from simlib.stats.intervals import ALPHA
from simlib.tables.position_summary import hand_of

_RANDOM_DEALS = 2048
_DEALS_FOR_SEEN = 64  # a card that was seen has few places to be
_MOST_IN_PACK = 8  # certain cards; more are only what is left over
_MOST_TRUST = 0.99  # so that no card is ever ruled out of a place where it could be
_MOST_TOLD = 4
_TELLING = 0.1  # how much likelier than at random


class Place(NamedTuple):
    """Where an unseen card can be: in a seat's hand, or else in a pile."""

    seat: int | None = None
    pile: str = ""  # the game's name for it
    is_pack: bool = False  # the pile of all the cards that are nowhere else

    def __str__(self) -> str:
        return self.pile if self.seat is None else f"seat {self.seat}"


class CardLocation(NamedTuple):
    """The chance that a card is in a place."""

    card: str
    place: Place
    probability: float
    low: float
    high: float
    at_random: float  # what it would be if the play told nothing

    @property
    def gain(self) -> float:
        return self.probability - self.at_random

    @property
    def is_certain(self) -> bool:
        """Whether no deal gives the card another place. A game's random deals may trust a bid."""
        return self.at_random == 1 and self.low == 1


class CardNews(NamedTuple):
    """What a player wants to know first of the cards that are not his."""

    key_cards: Mapping[str, Sequence[CardLocation]]  # by the game's name for each; likeliest first
    certain: Sequence[CardLocation]


@kernel
def _store_hands(game: GameTable, states: Any, hands: Any) -> None:
    for row in range(len(states)):
        state = opaque.state_at(game, states[row])
        for seat in range(hands.shape[1]):
            wide.store(hands[row, seat], opaque.held(state, seat))


def _unpack_by_card(masks: np.ndarray) -> np.ndarray:
    """Unpack masks, of one word or two for each state, into a column for each card."""
    words = np.zeros((len(masks), 2), "<i8")
    words[:, : masks[0].size] = masks.reshape(len(masks), -1)
    return np.unpackbits(words.view(np.uint8), axis=1, bitorder="little")


def places_of_cards(game: Game, states: np.ndarray, seat: int) -> dict[Place, np.ndarray]:
    """Whether each card is in each place that `seat` cannot see into, by state and card."""
    players = int(states[0]["public"]["players"])
    hands = np.zeros((len(states), players, 2), np.int64)
    shared(game, _store_hands)(each_at(states), hands)
    masks = {Place(seat=other): hands[:, other] for other in range(players) if other != seat}
    masks |= {Place(pile=name): mask for name, mask in game.commentary.piles(states).items()}
    places = {place: _unpack_by_card(mask) for place, mask in masks.items()}
    nowhere_else = 1 - np.max(list(places.values()), axis=0)
    return places | {Place(pile=game.commentary.pack, is_pack=True): nowhere_else}


def _random_deals(known: InformationSet, seed: int, count: int) -> np.ndarray:
    batches = ImaginedPoints(known.setup.game, known.view, seed).batches(range(count), Halt())
    return np.concatenate([points["state"] for points in batches])


def card_locations(
    information_set: InformationSet, worlds: np.ndarray | None, seed: int
) -> list[CardLocation]:
    """Locate the unseen cards, from inferred `worlds` by chain, or else from random deals.

    What the chains say is drawn towards the random deals, as far as it could be their noise.
    """
    game = information_set.setup.game
    pack = information_set.setup.pack
    seat = information_set.seat
    unseen = [card for card in pack.cards if card not in information_set.seen]
    if not unseen:
        return []
    places = places_of_cards(game, _random_deals(information_set, seed, _RANDOM_DEALS), seat)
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
    low = np.minimum(means - half, chances).clip(0, 1)
    high = np.maximum(means + half, chances).clip(0, 1)
    figures = np.stack([chances, low, high, at_random], axis=2).tolist()
    locations = [
        CardLocation(pack.names[card], place, *figures[row][column])
        for row, card in enumerate(unseen)
        for column, place in enumerate(places)
    ]
    return [one for one in locations if one.probability > 0]


def locations_table(locations: Sequence[CardLocation]) -> pd.DataFrame:
    """The `whereabouts` of `advise`, in which a place is text."""
    rows = [(card, str(place), *figures) for card, place, *figures in locations]
    table = pd.DataFrame(rows, columns=CardLocation._fields)
    # With no rows, pandas cannot tell that the figures are numbers.
    return table if rows else table.astype(dict.fromkeys(CardLocation._fields[2:], float))


def telling_locations(locations: Iterable[CardLocation], least_gain: float) -> list[CardLocation]:
    """The locations outside the pack that the play makes clearly likelier than at random."""
    return [
        one
        for one in locations
        if one.gain > least_gain and one.low > one.at_random and not one.place.is_pack
    ]


def _seen_in_hands(known: InformationSet, seed: int) -> list[CardLocation]:
    """The cards that the seat has seen, and that another player must still hold."""
    setup = known.setup
    states = _random_deals(known, seed, _DEALS_FOR_SEEN).view(np.recarray)
    found = []
    for seat in sorted(set(range(setup.players)) - {known.seat}):
        # Not `held`, in which a game may keep the cards that were played and will score again.
        cards = set(known.seen)
        for state in states:
            if not (cards := cards.intersection(hand_of(setup.game, View.of(state, seat)))):
                break
        names = [setup.pack.names[card] for card in sorted(cards)]
        found += [CardLocation(name, Place(seat), 1, 1, 1, 1) for name in names]
    return found


def card_news(known: InformationSet, locations: Sequence[CardLocation], seed: int) -> CardNews:
    """The game's key cards and the cards whose place is certain, given the unseen `locations`."""
    everything = [*_seen_in_hands(known, seed), *locations]
    likeliest = sorted(everything, key=lambda one: -one.probability)
    key_cards = {
        name: [one for one in likeliest if one.card == known.setup.pack.names[card]]
        for name, card in known.setup.game.commentary.key_cards(*known.view).items()
    }
    certain = [one for one in everything if one.is_certain]
    if sum(one.place.is_pack for one in certain) > _MOST_IN_PACK:
        certain = [one for one in certain if not one.place.is_pack]
    return CardNews({name: found for name, found in key_cards.items() if found}, certain)


def _at(place: Place) -> str:
    return f"{'in the' if place.seat is None else 'with'} {place}"


def describe_cards(news: CardNews, locations: Iterable[CardLocation]) -> list[str]:
    """In words: the key cards, the certain ones, and those that the play most clearly places."""
    notes = [
        f"{name}: {found[0].card}, "
        + ", ".join(
            _at(one.place) + f" {one.probability:.0%}" * (not one.is_certain) for one in found
        )
        + "."
        for name, found in news.key_cards.items()
    ]
    certain = [
        f"{' '.join(one.card for one in news.certain if one.place == place)} {_at(place)}"
        for place in sorted({one.place for one in news.certain}, key=str)
    ]
    clearest = nlargest(_MOST_TOLD, telling_locations(locations, _TELLING), lambda one: one.gain)
    likely = [
        f"{one.card} {_at(one.place)} {one.probability:.0%} ({one.at_random:.0%} at random)"
        for one in clearest
    ]
    parts = {"Certain": certain, "Likely": likely}
    return notes + [f"{name}: {'; '.join(told)}." for name, told in parts.items() if told]
