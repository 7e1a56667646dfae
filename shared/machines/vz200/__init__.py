"""The VZ200: its board, and our BASIC or a user's ROM to run on it."""
