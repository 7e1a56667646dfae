"""The server without its sockets: who is let in, and what their requests do."""
