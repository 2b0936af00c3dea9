"""Fizzbin: the game that Captain Kirk made up, made playable."""
