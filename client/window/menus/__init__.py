"""The screens that need no server."""
