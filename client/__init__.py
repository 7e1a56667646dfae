"""The connection, the window and the headless commands."""
