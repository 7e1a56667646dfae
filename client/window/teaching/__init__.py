"""Teaching a program's profile, and choosing to play with one."""
