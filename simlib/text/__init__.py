"""Numbers and words as people read them. Text is made here, last."""
