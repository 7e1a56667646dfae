"""Cutting a growing log into messages."""

from shared.timeline import Entry, Log

CONFIRM_TICKS = 5  # Players hear of every change at once, and of nothing new after 100 ms.
BATCH_TICKS = 16  # Spectators of a clock game hear about three times a second.


class Feed:
    """The log for one audience, so that each message is made once however many listen."""

    __slots__ = ("_batched", "_entries", "_every", "_sent", "due_tick")

    def __init__(self, tick: int, batched: bool) -> None:
        self._sent, self._batched = tick, batched
        self._every = BATCH_TICKS if batched else CONFIRM_TICKS
        self.due_tick = tick + self._every
        self._entries: list[Entry] = []

    def take(self, tick: int, entries: list[Entry], flush: bool = False) -> Log | None:
        """Add the log up to `tick`. Returns a message if one is due."""
        self._entries += entries
        at_once = (entries and not self._batched) or (flush and tick > self._sent)
        if tick < self.due_tick and not at_once:
            return None
        log = Log.of(tick, self._entries)
        self._sent, self.due_tick, self._entries = tick, tick + self._every, []
        return log
