"""A match as one computer sees it. The window and the headless bots both play through this."""
