"""The names that `zedcade bot` goes by. Its connections have the identity of whoever runs it."""

import re

TAG_DIGITS = 5
# After a player's id, it makes the id under which their bots are on the leaderboards.
BOTS = "/bots"


def bot_name(kind: str, tag: str, number: int) -> str:
    """`kind` is "Bot" or "Watcher", and `tag` is in hex."""
    return f"{kind} {tag[:TAG_DIGITS]}-{number}"


def is_bot_name(name: str) -> bool:
    return bool(re.fullmatch(rf"(Bot|Watcher) [0-9a-f]{{{TAG_DIGITS}}}-\d+", name))


def ranked_as(player_id: str, name: str) -> str:
    """The id on the leaderboards of a player who goes by that name."""
    return player_id + BOTS * is_bot_name(name)
