"""What a server makes sure of before it becomes one of several."""

import time
from collections.abc import Callable, Collection

from shared.errors import Refused

WATCH_S = 2.5  # A running server renews its lease, and writes to the database, every second.
LOOK_EVERY_S = 0.1


def check_same_broker(
    writes: Callable[[], dict[int, int]],
    has_any: Callable[[Collection[int]], bool],
    sleep: Callable[[float], None] = time.sleep,
) -> None:
    """On another broker it would see no leases, and give up every server that is running."""
    before = now = writes()
    for _ in range(round(WATCH_S / LOOK_EVERY_S)):
        if not now or has_any(now):
            return
        sleep(LOOK_EVERY_S)
        now = writes()
    if any(now.get(server, count) != count for server, count in before.items()):
        raise Refused(
            "the servers that are running on this database are not on this Redis: "
            "give them all the same --redis"
        )
