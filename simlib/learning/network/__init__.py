"""A trained network as a strategy: its inputs, its arithmetic and its file."""
