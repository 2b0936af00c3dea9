"""Monte-Carlo analysis and strategy for six little-known card games."""

__version__ = "0.1.0"
