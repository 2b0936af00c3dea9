"""Many hands or matches: jobs, their tallies and rows, the store, and clusters."""
