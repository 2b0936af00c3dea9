"""How many sevens are among the cards that are looked at in the deal."""

from math import comb

from simlib.authoring import Deal, Wide, bits, inlined
from simlib.rulebook.avinas.scoring import CARDS, SEVENS
from simlib.rulebook.avinas.state import Rules

OUTCOMES = ("0", "1", "2", "3", "4")
LOOKED_AT = 8  # the fourth and eighth card of each hand

ODDS_OF_A_HAND = False  # so that `given` cannot take an outcome for that of a seat's cards
ODDS_HEADING = "sevens shown among the {cards} looked at in the deal"
ODDS_LABELS = {
    "0": "no seven shown",
    "1": "1 seven shown",
    **{count: f"{count} sevens shown" for count in OUTCOMES[2:]},
}
ODDS_NOTE = (
    "These are not the odds for a player's hand. The cards looked at are the fourth "
    "and eighth of each hand, and --size, --holding and --dead refer to those. "
    "With a seven shown the hand is played for rams, and with none for pips."
)


@inlined
def outcome(rules: Rules, hand: Wide, up: int, crib: int) -> int:
    return bits.size(hand[0] & SEVENS)


def count(rules: Rules, deal: Deal) -> list[int]:
    pack = CARDS & ~bits.mask_of([*deal.holding, *deal.dead])
    sevens = (pack & SEVENS).bit_count()
    others = (pack & ~SEVENS).bit_count()
    held = (bits.mask_of(deal.holding) & SEVENS).bit_count()
    drawn = deal.size - len(deal.holding)
    cases = [0] * len(OUTCOMES)
    for more in range(min(sevens, drawn) + 1):
        cases[held + more] = comb(sevens, more) * comb(others, drawn - more)
    return cases
