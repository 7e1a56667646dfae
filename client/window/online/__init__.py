"""Hosting, joining, the lobby, rooms and a server's records."""
