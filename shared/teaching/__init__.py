"""Learning a profile from what a player says they see."""
