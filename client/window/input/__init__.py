"""How a match takes keys and clicks in the window, and the page for choosing keys."""
