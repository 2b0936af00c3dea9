"""What each keyword of `score` takes, and means. It imports nothing, since `--help` reads it."""

KEYWORDS = {
    "up": ("cards", "the up cards, or the starter at cribbage."),
    "crib": ("nothing", "the cards are the scribble, or the crib."),
    "play": ("nothing", "score the last card of this count."),
}
