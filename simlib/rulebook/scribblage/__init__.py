"""Scribblage: cribbage with sevens for fifteens. Cribbage runs on these kernels too."""
