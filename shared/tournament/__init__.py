"""The rules of a tournament: results in, next heats and standings out. See docs/games-night.md."""
