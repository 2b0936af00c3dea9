"""Training a network: the rounds of practice, judging what they give, and resuming."""
