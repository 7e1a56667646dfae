"""The built-in games: a folder each, with rules, art and bot."""
