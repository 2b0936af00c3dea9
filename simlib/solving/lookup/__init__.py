"""A solution as a strategy: its keys, its table and its file."""
