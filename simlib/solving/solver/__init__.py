"""Counterfactual regret minimisation: over a whole tree, or over sampled deals."""
