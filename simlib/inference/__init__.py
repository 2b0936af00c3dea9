"""What a seat knows, and sampling the deals that fit it."""
