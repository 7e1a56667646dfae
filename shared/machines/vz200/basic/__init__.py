"""Our own BASIC, which keeps the real one's memory layout and pace. It starts at `interpreter`."""
