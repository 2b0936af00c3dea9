"""What follows from a game's fields and its `deal`, `legal` and `play`: the contract's defaults."""
