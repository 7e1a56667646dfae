"""A replay that is being written, and where replays are kept. Only the disk worker touches them."""

import math
from abc import ABC, abstractmethod
from collections.abc import Collection, Sequence

from lobby.storage.database import Database
from lobby.storage.salvage import Salvaged, salvage
from shared.replay import Header, Record, Saved, opening
from shared.timeline import Log
from shared.wire.framing import frame

DAMAGED = "-damaged"  # After the name of a replay that a match could not go on with whole.


class ReplayStore(ABC):
    patience_s = math.inf  # How long a turn waits to be stored, before it is shown all the same.

    @abstractmethod
    def writer(self, match_id: str, header: Header) -> "ReplayWriter": ...

    @abstractmethod
    def read(self, match_id: str, bytes_max: int) -> bytes | None:
        """So much of its start, or None if it is gone. Raises OSError or ZedcadeError."""

    @abstractmethod
    def write(self, match_id: str, data: bytes) -> None:
        """A whole replay."""

    @abstractmethod
    def delete(self, db: Database, match_id: str) -> None:
        """In a transaction. Raises OSError."""

    @abstractmethod
    def existing(self, match_ids: Collection[str]) -> set[str]: ...

    def listing(self) -> dict[str, tuple[int, float]] | None:
        """The size and date of each, if people can add and delete them behind the server's back."""
        return None

    def flush(self) -> None:  # noqa: B027
        """Store what has been gathered."""


class ReplayWriter(ABC):
    def __init__(self, store: ReplayStore, match_id: str, header: Header) -> None:
        self.size, self.patience_s = 0, store.patience_s
        self._store, self._id, self._header = store, match_id, header

    @abstractmethod
    def append(self, data: bytes, firmly: bool, checkpoint: bool = False) -> None:
        """`firmly` puts it, and all before it, beyond the reach of a power cut."""

    @abstractmethod
    def close(self) -> None: ...

    @abstractmethod
    def _written(self) -> bytes: ...

    @abstractmethod
    def _replace(self, data: bytes) -> None: ...

    def create(self) -> None:
        self._replace(opening(self._header))

    def take_up(self, found: Salvaged) -> None:
        sound = self._encoded(found.records)
        if not found.whole and (data := self._store.read(self._id, found.size)):
            self._store.write(self._id + DAMAGED, data)  # Its beginning still plays.
        self._replace(sound)

    def thin(self) -> None:
        """Keep about half of the checkpoints, evenly spread, and all of the log."""
        found = salvage(self._written(), self._header)
        ticks = [one.checkpoint.tick for one in found.records if isinstance(one, Saved)]
        if not found.whole or len(ticks) < 2:
            return
        spacing, kept = 2 * ticks[-1] / len(ticks), [ticks[0]]
        for tick in ticks[1:]:
            if tick - kept[-1] >= spacing or tick == ticks[-1]:
                kept.append(tick)
        wanted = set(kept)
        records = [r for r in found.records if isinstance(r, Log) or r.checkpoint.tick in wanted]
        self._replace(self._encoded(records))

    def _encoded(self, records: Sequence[Record]) -> bytes:
        return opening(self._header) + b"".join(map(frame, records))
