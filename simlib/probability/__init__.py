"""The odds of a dealt hand: events, exact counts and sampling."""
