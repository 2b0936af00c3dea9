"""Runs kept in a folder: Parquet parts, and a manifest that describes them."""
