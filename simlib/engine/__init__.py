"""The compiled loop that plays any game, and the stepper that plays it from Python."""
