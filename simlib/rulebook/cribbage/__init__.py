"""Cribbage, the yardstick: Scribblage's kernels under the standard rules."""
