"""What each keyword of `score` takes, and means. It imports nothing, since `--help` reads it."""

KEYWORDS = {
    "against": ("hands", "another player's hand; repeatable."),
}
