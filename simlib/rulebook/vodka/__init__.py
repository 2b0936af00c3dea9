"""Vodka: gin turned inside out."""
