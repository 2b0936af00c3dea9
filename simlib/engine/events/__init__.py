"""Events of a user's own: read from text, and then counted or judged hand by hand."""
