"""Percy: an independent re-creation of Graham Lally's game of tanks and sealed orders."""
