"""When a log grows, and how a client keeps up. All of it takes the time as an argument."""
