"""What travels between a client and the server. docs/protocol.md describes it."""
