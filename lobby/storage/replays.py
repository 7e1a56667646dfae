"""The server's replays: recording them, reading them, and keeping them within their quota."""

import logging
import time
from collections.abc import Collection, Mapping
from contextlib import suppress
from functools import partial

from msgspec import structs

from lobby.limits import MIB
from lobby.storage import quota
from lobby.storage.database import Database
from lobby.storage.disk import DiskWorker
from lobby.storage.journal import Journal
from lobby.storage.replay_writer import DAMAGED, ReplayStore, ReplayWriter
from lobby.storage.salvage import Salvaged, salvage
from lobby.storage.saved import SavedMatch
from shared.errors import Refused, ZedcadeError, cause
from shared.replay import FILE_BYTES_MAX, Header
from shared.simulation import Recipe
from shared.timeline import Timeline
from shared.wire.records import LOAN_BYTES_MAX

log = logging.getLogger(__name__)

CHECKPOINT_BYTES_MAX = 12 * MIB  # In one replay.
FLUSH_EVERY_S = 0.5
STOCK_FRESH_S = 600.0


def _size(recipe: Recipe) -> int:
    return sum(map(len, recipe.content.values()))


class Replays:
    def __init__(
        self, store: ReplayStore, bytes_max: int, database: Database, disk: DiskWorker
    ) -> None:
        self.store, self._bytes_max, self._database, self._disk = store, bytes_max, database, disk
        self._recording: dict[str, tuple[ReplayWriter, int]] = {}  # With the size of its content.
        self._spared_bytes = 0  # Of replays that are neither being recorded nor can be deleted.
        self._flushed_at = self._stock_taken_at = float("-inf")

    def take_stock(self) -> None:
        """At the start."""
        self._take_stock(())

    def check_room_for(self, recipe: Recipe) -> None:
        """A replay holds its match's program, and some cannot be pruned."""
        used = self._spared_bytes + sum(size for _, size in self._recording.values())
        if used and recipe.content and used + _size(recipe) > self._bytes_max:
            raise Refused(
                "the server has no room to record another program: discard an adjourned match, "
                "or ask the host to raise replays_mib",
                "full",
            )

    def journal(
        self, match_id: str, header: Header, timeline: Timeline, found: Salvaged | None = None
    ) -> Journal:
        """Of a new match, or of one that goes on from what was `found`."""
        writer = self.store.writer(match_id, header)
        self._recording[match_id] = writer, _size(header.recipe)
        if found:
            self._disk.write(partial(self._count, match_id, None))
        journal = Journal(writer, timeline, self._disk, self._allowance, found)
        if found and not found.whole:
            self._disk.write(partial(self._count_damaged, match_id, found.size))
        return journal

    def _allowance(self) -> int:
        return min(CHECKPOINT_BYTES_MAX, self._bytes_max // len(self._recording))

    def stopped(self, match_id: str) -> None:
        writer, _ = self._recording.pop(match_id)
        self._disk.write(partial(self._count, match_id, writer))

    def advance(self, now: float) -> None:
        if self._recording and not self._disk.trouble and now - self._flushed_at >= FLUSH_EVERY_S:
            self._flushed_at = now
            self._disk.write(self.store.flush)

    def prune(self) -> None:
        """Once all that has happened is stored, delete the oldest until the rest fit the quota."""
        self._disk.write(partial(self._prune, {one: it[0] for one, it in self._recording.items()}))

    # The rest is for the disk worker.

    def _count(self, match_id: str, finished: ReplayWriter | None) -> None:
        with self._database.transaction() as db:
            if finished:
                quota.add(db, match_id, finished.size)
            else:
                quota.remove(db, match_id)

    def _count_damaged(self, match_id: str, size: int) -> None:
        with self._database.transaction() as db:
            quota.add(db, match_id + DAMAGED, size)
            quota.review(db, [match_id + DAMAGED])

    def _take_stock(self, recording: Collection[str]) -> None:
        if (found := self.store.listing()) is not None:
            with self._database.transaction() as db:
                quota.take_stock(db, {one: it for one, it in found.items() if one not in recording})

    def _prune(self, recording: dict[str, ReplayWriter]) -> None:
        database = self._database
        allowed = self._bytes_max - sum(writer.size for writer in recording.values())
        stale = time.monotonic() - self._stock_taken_at > STOCK_FRESH_S
        if stale and database.counter(quota.ALL) > allowed:  # The host may have made room.
            self._stock_taken_at = time.monotonic()
            self._take_stock(recording)
        self._spared_bytes = database.counter(quota.SPARED)
        while database.counter(quota.ALL) > allowed:
            with database.transaction() as db:
                if not (match_id := quota.oldest(db)):
                    return
                quota.remove(db, match_id)
                with suppress(OSError):  # Windows keeps a file that is open. A start counts it.
                    self.store.delete(db, match_id)
                    log.info("replay %s.zcr deleted, to keep within replays_mib", match_id)

    def read(self, match_id: str) -> bytes:
        try:
            data = self.store.read(match_id, LOAN_BYTES_MAX + 1)
        except OSError as error:
            raise Refused(f"the server cannot read that replay just now: {cause(error)}") from None
        if data is None:
            raise Refused("that replay is gone from the server")
        if not 0 < len(data) <= LOAN_BYTES_MAX:
            raise Refused("that replay is empty, or too large to send")
        return data

    def salvage(self, match: SavedMatch, content: Mapping[str, bytes]) -> Salvaged:
        """Raises ZedcadeError."""
        recipe = structs.replace(match.header.recipe, content=dict(content))
        try:
            data = self.store.read(match.id, FILE_BYTES_MAX)
        except OSError as error:
            raise ZedcadeError(f"cannot read {match.id}.zcr: {cause(error)}") from None
        if data is None:
            raise ZedcadeError(f"cannot read {match.id}.zcr: it is gone")
        found = salvage(data, structs.replace(match.header, recipe=recipe))
        found.timeline = found.go_on()
        return found
