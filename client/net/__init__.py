"""Finding, starting and talking to a server."""
