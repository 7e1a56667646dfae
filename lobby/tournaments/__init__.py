"""Running tournaments: their clocks, their heats' rooms, and telling people how they stand."""
