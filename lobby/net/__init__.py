"""The game port: sockets, TLS, the timer, and being found on the LAN."""
