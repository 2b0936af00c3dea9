"""A hand or match that Python steps through, and how it is shown to a player."""
