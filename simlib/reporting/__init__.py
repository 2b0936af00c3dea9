"""One document model, rendered to HTML and PDF."""
