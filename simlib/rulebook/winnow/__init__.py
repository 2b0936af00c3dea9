"""Winnow: name tarot cards, and score the last three."""
