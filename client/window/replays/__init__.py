"""The user's saved replays, and watching one."""
