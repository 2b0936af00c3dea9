"""The search for a game's best rules."""
