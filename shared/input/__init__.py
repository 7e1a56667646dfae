"""What keys, gamepads and typing mean to a game or machine. It needs no window."""
