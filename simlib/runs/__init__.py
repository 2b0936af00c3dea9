"""A job, split into chunks and played on all cores."""
