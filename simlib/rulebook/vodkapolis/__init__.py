"""Vodkapolis 500: rummy in three variables."""
