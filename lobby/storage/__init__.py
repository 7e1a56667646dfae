"""What outlives the server: names, results, bans, replays and the matches still being played."""
