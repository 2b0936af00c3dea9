"""Compiled loops that serve every game."""
