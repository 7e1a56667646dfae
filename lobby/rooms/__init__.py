"""Rooms and the matches played in them. Nothing here knows of requests or connections."""
