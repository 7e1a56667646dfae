"""Choosing games, files and settings, and results: what offline and online play share."""
