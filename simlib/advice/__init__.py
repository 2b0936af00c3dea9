"""Positions and records from a real table, and what each move in them is worth."""
