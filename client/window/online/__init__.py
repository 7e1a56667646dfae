"""Hosting, joining, the lobby and rooms."""
