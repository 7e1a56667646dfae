"""The server: connections, rooms and matches."""
