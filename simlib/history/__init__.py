"""A hand as it was played: its moves, records, positions and transcripts."""
