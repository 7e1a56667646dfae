"""The data folder, as the running lobby sees it: it asks memory, and tells the scribe."""

import logging
import os
import sqlite3
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from lobby.archive.journal import Journal
from lobby.archive.scribe import Scribe
from lobby.archive.store import Listed, Result, Store
from lobby.limits import MIB, REPLAYS_MIB
from shared import files
from shared.errors import Refused, ZedcadeError, cause
from shared.replay import Header
from shared.simulation import Recipe
from shared.timeline import Timeline
from shared.wire.records import LOAN_BYTES_MAX, Board, File, Finished
from shared.wire.replies import Accepted
from shared.wire.text import folded

log = logging.getLogger(__name__)

GROWTH_MAX = 32 * MIB  # Of one replay, beyond its recipe.
RETRY_S = 10.0
WARN_S = 60.0


def _lock(folder: Path) -> sqlite3.Connection:
    """SQLite's file lock works on every system, and ends with the process however that ends."""
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        (folder / "replays").mkdir(exist_ok=True)
        lock = sqlite3.connect(folder / "lock", timeout=0, isolation_level=None)
        lock.execute("PRAGMA journal_mode = OFF")
        lock.execute("BEGIN EXCLUSIVE")
    except (OSError, sqlite3.Error) as error:
        if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_BUSY:
            raise Refused(
                f"another server is using {folder}: stop it, or give this one another --data-dir",
            ) from None
        raise ZedcadeError(f"cannot use {folder} as the data folder: {cause(error)}") from None
    return lock


def _size(recipe: Recipe) -> int:
    return sum(map(len, recipe.content.values()))


class Archive:
    def __init__(
        self, folder: Path, replay_mib: int = REPLAYS_MIB, simulated: bool = False
    ) -> None:
        """A simulated archive works at once, without a thread, and never waits for the disk."""
        self.folder = folder
        self._lock = _lock(folder)
        self.store = Store(folder, durable=not simulated)
        self.names, self.bans = self.store.names(), self.store.bans()
        self.boards: list[Board] = []
        self._history: list[Listed] = []
        self._quota = replay_mib * MIB
        self._durable = not simulated
        self._running: dict[str, int] = {}  # By match, the size of its content.
        self._owed: list[Callable[[], None]] = []  # The scribe's: tried until they succeed.
        self._retry_at: float | None = None
        self._warned_at = float("-inf")
        self._scribe = Scribe(threaded=not simulated)

    def replay_path(self, match: str) -> Path:
        return self.folder / "replays" / f"{match}.zcr"

    def advance(self, now: float) -> str:
        """Call back for finished work. Returns a warning for everyone if the disk is failing."""
        trouble = self._scribe.collect()
        if self._retry_at is not None and now >= self._retry_at:
            self._retry_at = None
            self.settle()
        if trouble and self._retry_at is None:
            self._retry_at = now + RETRY_S
        if not trouble or now - self._warned_at < WARN_S:
            return ""
        self._warned_at = now
        log.error("cannot write to %s: %s. Play goes on", self.folder, trouble)
        return "The server cannot save just now; its disk may be full. Play goes on"

    def settle(self) -> None:
        """Write whatever the disk refused, prune the replays, and read the lists anew."""
        self._scribe.do(partial(self._settle, frozenset(self._running)), self._show)

    def _owe(self, *jobs: Callable[[], None]) -> None:
        self._scribe.do(partial(self._pay, *jobs))

    def close(self) -> None:
        self._owe()
        self._scribe.finish()
        self.store.close()
        self._lock.close()

    def claim(self, name: str, player: str) -> None:
        """Raises Refused if the name is another player's."""
        key = folded(name)
        if key not in self.names:
            self.names[key] = player
            self._owe(partial(self.store.claim, key, name, player))
        elif self.names[key] != player:
            raise Refused(
                f"the name {name} is someone else's on this server: choose another", "name"
            )

    def release(self, name: str) -> None:
        del self.names[folded(name)]
        self._owe(partial(self.store.release, folded(name)))

    def ban(self, player: str, name: str) -> None:
        self.bans[player] = name
        self._owe(partial(self.store.ban, player, name))

    def unban(self, player: str) -> None:
        del self.bans[player]
        self._owe(partial(self.store.unban, player))

    def check_room_for(self, recipe: Recipe) -> None:
        """Each running match's replay holds its program, and cannot be pruned."""
        used = sum(self._running.values())
        if used and recipe.content and used + _size(recipe) > self._quota:
            raise Refused("the server has no room to record another program just now", "full")

    def journal(self, match: str, header: Header, timeline: Timeline, size: int = 0) -> Journal:
        self._running[match] = _size(header.recipe)
        path = self.replay_path(match)
        return Journal(path, header, timeline, self._scribe, self._allowance, self._durable, size)

    def _allowance(self) -> int:
        return min(GROWTH_MAX, self._quota // len(self._running))

    def keep_room(self, match: str, room: bytes) -> None:
        self._scribe.do_latest(match, partial(self.store.keep_room, match, room))

    def keep_order(self, match: str, order: Accepted, then: Callable[[], None]) -> None:
        keep = partial(self.store.keep_order, match, order)
        self._scribe.do_latest((match, order.seat), keep, lambda _: then())

    def give_up(self, match: str) -> None:
        """Stop trying to go on with a match. Its replay stays."""
        self._running.pop(match, None)
        self._scribe.do(partial(self.store.drop_running, match))

    def record(self, result: Result, journal: Journal) -> None:
        journal.close(result.summary.outcome)
        self._running.pop(result.summary.id, None)
        self._owe(partial(self.store.record, result), journal.write_backlog)
        self.settle()

    def _settle(self, running: frozenset[str]) -> tuple[list[Board], list[Listed]]:
        try:
            self._pay()
        finally:
            kept = self._prune(running)
        history = [listed for listed in self.store.history() if listed.summary.id in kept]
        return self.store.boards(), history

    def _pay(self, *more: Callable[[], None]) -> None:
        """In order, and stopping at the first that the disk refuses."""
        self._owed += more
        while self._owed:
            job = self._owed.pop(0)
            try:
                job()
            except (OSError, sqlite3.OperationalError, ZedcadeError):
                self._owed.insert(0, job)
                raise

    def _prune(self, running: frozenset[str]) -> set[str]:
        """Delete finished replays that do not fit the quota. Returns the ids of the rest."""
        with os.scandir(self.folder / "replays") as listing:  # Paths are slow by the thousand.
            found = [
                (entry.stat().st_mtime_ns, entry.name.removesuffix(".zcr"), entry.stat().st_size)
                for entry in listing
                if entry.name.endswith(".zcr")
            ]
        used = sum(size for _, match, size in found if match in running)
        kept = set()
        for _, match, size in sorted(found, reverse=True):
            if match in running:
                continue
            if used + size <= self._quota:
                used += size
                kept.add(match)
            else:
                with suppress(OSError):  # Windows keeps a file that is open. Next time will do.
                    self.replay_path(match).unlink()
                    log.info("replay %s.zcr deleted, to keep within replays_mib", match)
        return kept

    def _show(self, lists: tuple[list[Board], list[Listed]] | None) -> None:
        if lists:
            self.boards, self._history = lists

    def finished(self, player: str) -> list[Finished]:
        """The matches whose replays a player may have. A locked room's are for its players."""
        return [one.summary for one in self._history if player in (one.only_for or {player})]

    def read_replay(
        self, match: str, player: str, then: Callable[[tuple[File, bytes] | None], None]
    ) -> None:
        if not any(summary.id == match for summary in self.finished(player)):
            raise Refused("the server has no such replay")

        def read() -> tuple[File, bytes] | None:
            try:
                data = files.read(self.replay_path(match), LOAN_BYTES_MAX)
            except ZedcadeError:
                return None
            return File.of(data), data

        self._scribe.do(read, then)
