"""Equilibria and best replies."""
