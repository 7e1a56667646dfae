"""Who may come in, to the server or a room: by password, invitation, knock or pairing code."""
