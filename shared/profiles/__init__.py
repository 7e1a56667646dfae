"""Keeping the score of any program. See docs/profiles.md."""
