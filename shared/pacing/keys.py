"""One seat's changes of keys, waiting for their ticks."""

from collections import deque
from collections.abc import Iterable


class KeyQueue:
    """At most one change leaves in a tick. So a late one is next, and a tap lasts at least one."""

    __slots__ = ("changes",)

    def __init__(self, changes: Iterable[tuple[int, int]] = ()) -> None:
        self.changes = deque(changes)  # (Tick, bits).

    def put(self, tick: int, bits: int) -> None:
        self.changes.append((tick, bits))

    def take(self, tick: int) -> int | None:
        if self.changes and self.changes[0][0] <= tick:
            return self.changes.popleft()[1]
        return None
