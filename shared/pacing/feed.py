"""Cutting a growing log into messages."""

from shared.timeline import Entry, Log

CONFIRM_TICKS = 5  # Players hear of every change at once, and of nothing new after 100 ms.
BATCH_TICKS = 16  # Spectators of a clock game hear about three times a second.


class Feed:
    """The log for one audience, so that each message is made once however many listen."""

    def __init__(self, tick: int, batched: bool) -> None:
        self._sent = tick
        self._batched = batched
        self._entries: list[Entry] = []

    def take(self, tick: int, entries: list[Entry], flush: bool = False) -> Log | None:
        """Add the log up to `tick`. Returns a message if one is due."""
        self._entries += entries
        waited = tick - self._sent
        due = waited >= BATCH_TICKS if self._batched else entries or waited >= CONFIRM_TICKS
        if not (due or (flush and waited)):
            return None
        log = Log.of(tick, self._entries)
        self._sent, self._entries = tick, []
        return log
