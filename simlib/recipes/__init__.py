"""Recipes: many runs from one file, checked together, kept, and reported together."""
