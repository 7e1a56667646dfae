"""Beyond the match in hand: servers nearby, leaderboards, past matches and their replays."""
