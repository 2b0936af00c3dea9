"""The kinds of work that a pool can do."""
