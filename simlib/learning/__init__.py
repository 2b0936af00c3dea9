"""Strategies that are learnt: networks, their training, tuned parameters, and the environment."""
