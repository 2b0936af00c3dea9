"""What each keyword of `score` takes, and means. It imports nothing, since `--help` reads it."""

KEYWORDS = {
    "penalty": ("nothing", "the cards were left in hand."),
}
