"""What each keyword of `score` takes, and means. It imports nothing, since `--help` reads it."""

KEYWORDS = {
    "trump": ("suit", "the trump suit of a trick."),
    "points": ("value", "the declarers' card points."),
    "sevens": ("value", "sevens shown in the deal."),
    "knocks": ("value", "1 for a knock, 2 with a knock back."),
    "tricks": ("value", "tricks that the declarers took."),
    "defender_points": ("value", "the defenders' points, after a stop."),
}
