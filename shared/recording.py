"""Turning a growing log into the records of a `.zcr` file. The caller appends them to it."""

from shared.replay import Ending, Saved
from shared.simulation import TICKS_PER_SECOND, Outcome
from shared.timeline import Entry, Log, Timeline
from shared.wire.framing import frame

WRITE_TICKS = TICKS_PER_SECOND // 2
CHECKPOINT_TICKS = 20 * TICKS_PER_SECOND
CHECKPOINT_TURNS = 10


class Recorder:
    __slots__ = ("_entries", "_timeline", "_written", "checkpoint_tick", "tick")

    def __init__(self, timeline: Timeline) -> None:
        """For a file that holds the log up to the timeline's step."""
        self._timeline = timeline
        self.tick = self._written = self.checkpoint_tick = timeline.tick
        self._entries: list[Entry] = []

    def note(self, entries: list[Entry]) -> None:
        """The log up to the timeline's step."""
        self._entries += entries
        self.tick = self._timeline.tick

    def add(self, entries: list[Entry]) -> bytes:
        """Note them, and return the records that are due."""
        self.note(entries)
        if self.tick - self._written < (WRITE_TICKS if self._timeline.on_clock else 1):
            return b""
        return self.flush() if self.steps_to_checkpoint > 0 else self.checkpoint()

    @property
    def steps_to_checkpoint(self) -> int:
        interval = CHECKPOINT_TICKS if self._timeline.on_clock else CHECKPOINT_TURNS
        return self.checkpoint_tick + interval - self.tick

    def flush(self) -> bytes:
        """The log that is still held back."""
        data = frame(Log.of(self.tick, self._entries)) if self.tick > self._written else b""
        self._entries, self._written = [], self.tick
        return data

    def checkpoint(self) -> bytes:
        """That log, and the state that it leads to."""
        self.checkpoint_tick = self.tick
        return self.flush() + frame(Saved(self._timeline.checkpoint()))

    def ending(self, outcome: Outcome | None) -> bytes:
        return self.flush() + (frame(Ending(outcome)) if outcome else b"")
