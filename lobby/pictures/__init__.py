"""Matches for those who take pictures and sound in place of the log. See docs/pictures.md."""
