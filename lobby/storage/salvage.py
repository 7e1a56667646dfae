"""Going on with a match from its replay, even one that a crash has torn or a disk has damaged."""

from dataclasses import dataclass, field

from shared.codec import inflate, unpack
from shared.errors import BadData
from shared.pacing.follower import Follower
from shared.replay import Header, Record, Saved, opening
from shared.simulation import TICKS_PER_SECOND
from shared.timeline import STATE_BYTES_MAX, Log, Timeline
from shared.wire.framing import LENGTH_BYTES

_CHECKPOINT = b"\x92\xaacheckpoint"  # How msgpack starts that record.
_LOG_TICKS_MAX = 60 * TICKS_PER_SECOND  # In one record. Half a second is usual.


@dataclass
class Salvaged:
    header: Header
    records: list[Log | Saved]  # One unbroken stretch, from the start or from a checkpoint.
    whole: bool  # Nothing before that stretch has had to be left out.
    size: int  # Of the replay as it was found.
    timeline: Timeline = field(init=False)  # What `go_on` gave, away from the tick.

    def go_on(self) -> Timeline:
        """At the last step that checks out under today's rules. Later records are dropped."""
        start = max((n for n, one in enumerate(self.records) if isinstance(one, Saved)), default=0)
        follower = Follower(Timeline(self.header.recipe))
        for record in self.records[start:]:
            if isinstance(record, Saved):
                follower.restore(record.checkpoint)
            else:
                follower.receive(record)
        try:
            while follower.behind:
                follower.step()
            if follower.differs_at is None:
                return follower.timeline
        except BadData:
            pass
        follower.timeline.close()
        agreed = follower.agreed_at
        self.records = [one for one in self.records if isinstance(one, Saved) or one.upto <= agreed]
        return self.go_on()


def salvage(data: bytes, header: Header) -> Salvaged:
    """`header` is a sound copy of the file's own. Raises BadData if nothing of the file is."""
    start = len(opening(header))
    records, at = _stretch(data, start, 0)
    found = Salvaged(header, records, True, len(data))
    while (mark := data.find(_CHECKPOINT, at + LENGTH_BYTES + 1)) >= 0:
        records, at = _stretch(data, mark - LENGTH_BYTES, None)
        if records:
            found = Salvaged(header, records, False, len(data))
    if not found.records and data[:start] != opening(header):
        raise BadData("its replay is damaged beyond use")
    return found


def _stretch(data: bytes, at: int, tick: int | None) -> tuple[list[Log | Saved], int]:
    """The sound records from `at` on, and where they end. Without a `tick`, a checkpoint leads."""
    records: list[Log | Saved] = []
    while True:
        body = at + LENGTH_BYTES
        end = body + int.from_bytes(data[at:body], "big")
        try:
            record: Record = unpack(data[body:end], Record, "a record")
        except BadData:
            return records, at
        if isinstance(record, Saved):
            if (not records or record.checkpoint.tick == tick) and _inflates(record):
                records.append(record)
                tick = record.checkpoint.tick
        elif isinstance(record, Log):
            if tick is None or not 0 < record.upto - tick <= _LOG_TICKS_MAX:
                return records, at
            records.append(record)
            tick = record.upto
        at = end


def _inflates(record: Saved) -> bool:
    """zlib has a checksum, which the records themselves lack."""
    try:
        return bool(inflate(record.checkpoint.state, STATE_BYTES_MAX, "the checkpoint"))
    except BadData:
        return False
