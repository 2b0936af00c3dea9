"""Roll-outs, and the strategy that searches by them."""
