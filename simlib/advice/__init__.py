"""What each move is worth: in a position, in a record, and over many deals."""
