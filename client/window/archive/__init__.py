"""Beyond the match in hand: leaderboards, past matches and their replays."""
