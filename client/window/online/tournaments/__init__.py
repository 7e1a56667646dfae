"""Tournaments: planning one, following it, playing its heats and running it."""
