"""Cards, random streams, records and the contract that every game meets."""
