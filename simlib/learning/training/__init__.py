"""Training a network by self-play, judging the result, and resuming."""
