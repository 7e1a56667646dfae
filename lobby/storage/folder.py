"""The data folder, opened: everything that the server keeps."""

import logging
import sqlite3
from pathlib import Path

from lobby.limits import MIB, REPLAYS_MIB
from lobby.storage.archive import Archive
from lobby.storage.database import Database
from lobby.storage.disk import DiskWorker
from lobby.storage.players import PlayerRegister
from lobby.storage.replays import Replays
from lobby.storage.saved_rooms import SavedRooms
from shared.errors import Refused, ZedcadeError, cause

log = logging.getLogger(__name__)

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


class Storage:
    def __init__(
        self, folder: Path, disk: DiskWorker, replay_mib: int = REPLAYS_MIB, durable: bool = True
    ) -> None:
        """Unless `durable`, it never waits for the disk to have a write safe."""
        self._folder, self._disk = folder, disk
        self._lock = _lock(folder)
        self._database = Database(folder, durable)
        self.players = PlayerRegister(self._database, disk)
        self.rooms = SavedRooms(self._database, disk)
        self.replays = Replays(folder / "replays", replay_mib * MIB, disk, durable)
        self.archive = Archive(self._database, self.replays, disk)
        self._retry_at: float | None = None
        self._warned_at = float("-inf")

    def advance(self, now: float) -> str:
        """Call back for finished work. Returns a warning for everyone if the disk is failing."""
        trouble = self._disk.collect()
        if self._retry_at is not None and now >= self._retry_at:
            self._retry_at = None
            self.archive.settle()
        if trouble and self._retry_at is None:
            self._retry_at = now + RETRY_S
        if not trouble or now - self._warned_at < WARN_S:
            return ""
        self._warned_at = now
        log.error("cannot write to %s: %s. Play goes on", self._folder, trouble)
        return "The server cannot save just now; its disk may be full. Play goes on"

    def close(self) -> None:
        self._disk.owe()
        self._disk.finish()
        self._database.close()
        self._lock.close()
