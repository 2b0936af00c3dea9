"""Avinas: a Lithuanian point-trick game for two partnerships."""
