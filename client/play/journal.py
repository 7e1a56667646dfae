"""An offline game as the bytes of a `.zcr` file, which grow with it and shrink when it rewinds."""

from collections.abc import Iterable
from typing import NamedTuple

from shared.codec import unpack
from shared.recording import Recorder
from shared.replay import Ending, Header, Record, Saved, opening
from shared.timeline import Entry, Log, Timeline
from shared.wire.framing import LENGTH_BYTES, REPLY_BYTES_MAX, Frames, frame

# Each time a file has grown by this much, every other checkpoint goes. So weeks of play fit.
THIN_EVERY_BYTES = 8 * 1024 * 1024


class Change(NamedTuple):
    """From `offset` on, the file is now `data`."""

    offset: int
    data: bytes


class Journal:
    def __init__(self, timeline: Timeline, header: Header, records: Iterable[Record] = ()) -> None:
        """`records` lead up to the timeline's step. With none, the file starts there."""
        self._timeline = timeline
        self._data = bytearray(opening(header))
        self._starts: list[int] = []  # Of the records.
        self._unchanged = 0
        self._append(records or [Saved(timeline.checkpoint())])
        self._thin_at = len(self._data) + THIN_EVERY_BYTES
        self._recorder = Recorder(timeline)

    def add(self, entries: list[Entry]) -> None:
        """Note the log up to the timeline's step."""
        self._take(self._recorder.add(entries))
        # The last step always has a digest.
        if entries and entries[-1].digest and (outcome := self._timeline.outcome()):
            self._take(self._recorder.ending(outcome))
        if len(self._data) > self._thin_at:
            self._thin()

    def flush(self) -> None:
        self._take(self._recorder.flush())

    def checkpoint(self) -> None:
        """So that going on from here needs no log, and works under later rules too."""
        if self._timeline.tick > self._recorder.checkpoint_tick and not self._timeline.outcome():
            self._take(self._recorder.checkpoint())

    def rewound(self) -> None:
        """Forget what came after the timeline's step."""
        self.flush()
        tick, entries = self._timeline.tick, []
        while _is_after(self._record(-1), tick):
            if isinstance(last := self._pop(), Log):
                entries = [entry for entry in last.entries() if entry.tick <= tick]
        self._append([Log.of(tick, entries)] if _tick_of(self._record(-1)) < tick else [])
        self._recorder = Recorder(self._timeline)
        self._recorder.checkpoint_tick = next(
            record.checkpoint.tick
            for record in map(self._record, reversed(range(len(self._starts))))
            if isinstance(record, Saved)
        )

    def entries(self) -> list[Entry]:
        """The whole log so far."""
        self.flush()
        records = map(self._record, range(len(self._starts)))
        return [entry for it in records if isinstance(it, Log) for entry in it.entries()]

    def take_change(self) -> Change:
        """Since the last call."""
        offset, self._unchanged = self._unchanged, len(self._data)
        return Change(offset, bytes(self._data[offset:]))

    def _take(self, data: bytes) -> None:
        for body in Frames(REPLY_BYTES_MAX).feed(data):
            self._append([unpack(body, Record, "the record")])

    def _append(self, records: Iterable[Record]) -> None:
        for record in records:
            self._starts.append(len(self._data))
            self._data += frame(record)

    def _record(self, index: int) -> Record:
        start = self._starts[index] + LENGTH_BYTES
        size = int.from_bytes(self._data[start - LENGTH_BYTES : start], "big")
        record: Record = unpack(bytes(self._data[start : start + size]), Record, "the record")
        return record

    def _pop(self) -> Record:
        record = self._record(-1)
        del self._data[self._starts.pop() :]
        self._unchanged = min(self._unchanged, len(self._data))
        return record

    def _thin(self) -> None:
        records = [self._pop() for _ in range(len(self._starts))][::-1]
        saved = [n for n, record in enumerate(records) if isinstance(record, Saved)]
        dropped = set(saved[1:-1:2])
        self._append(record for n, record in enumerate(records) if n not in dropped)
        self._unchanged, self._thin_at = 0, len(self._data) + THIN_EVERY_BYTES


def _tick_of(record: Record) -> int:
    assert not isinstance(record, Ending)
    return record.upto if isinstance(record, Log) else record.checkpoint.tick


def _is_after(record: Record, tick: int) -> bool:
    return isinstance(record, Ending) or _tick_of(record) > tick
