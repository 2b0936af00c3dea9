"""Strategies as users name or write them, made ready for the engine."""
