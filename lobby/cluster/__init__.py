"""The other servers of the same lobby. A lone server has none, and runs the same code."""
