"""What users type and save: errors, counts, text and TOML."""
