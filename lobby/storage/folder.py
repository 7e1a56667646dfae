"""The data folder, opened: everything that the server keeps."""

import logging
import sqlite3
from contextlib import ExitStack, closing
from pathlib import Path

from lobby import config
from lobby.limits import MIB, REPLAYS_MIB
from lobby.storage.adjourned import AdjournedMatches
from lobby.storage.archive import Archive
from lobby.storage.changes import Changes
from lobby.storage.database import Database
from lobby.storage.disk import DiskWorker, Job
from lobby.storage.guests import Guests
from lobby.storage.invitations import Invitations
from lobby.storage.leaders import Leaderboards
from lobby.storage.migrations import migrate
from lobby.storage.players import PlayerRegister
from lobby.storage.replay_folder import ReplayFolder
from lobby.storage.replay_table import ReplayTable
from lobby.storage.replays import Replays
from lobby.storage.reserve import Reserve
from lobby.storage.roster import Roster
from lobby.storage.saved_rooms import SavedRooms
from lobby.storage.sqlite import SqliteDatabase, explained
from lobby.storage.tournaments import SavedTournaments
from shared.errors import Refused, ZedcadeError, cause
from shared.files import make_private

log = logging.getLogger(__name__)

REMIND_S = 60.0

_FAILING = (
    "The server cannot save just now: its disk may be full. "
    "Turns and results wait until it can, so that nothing is lost"
)
_UNREACHABLE = "The server cannot save just now. Matches go on, and their results wait until it can"


def lock(folder: Path, advice: str = "stop it first") -> sqlite3.Connection:
    """SQLite's file lock works on every system, and ends with the process however that ends."""
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        (replays := folder / "replays").mkdir(exist_ok=True)
    except OSError as error:
        raise ZedcadeError(f"cannot use {folder} as the data folder: {cause(error)}") from None
    for path in replays, folder / config.FILE_NAME:
        make_private(path)  # Some matches are private, and there may be a password.
    try:
        held = sqlite3.connect(folder / "lock", timeout=0, isolation_level=None)
        held.execute("PRAGMA journal_mode = OFF")
        held.execute("BEGIN EXCLUSIVE")
    except sqlite3.Error as error:
        if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
            raise Refused(f"another server is using {folder}: {advice}") from None
        raise explained(error, folder / "lock") from None
    return held


def shared_database(url: str) -> Database | None:
    """Raises ZedcadeError."""
    if not url:
        return None
    try:
        from lobby.storage.postgres import PostgresDatabase  # Most servers never need it.
    except ImportError:
        raise ZedcadeError("PostgreSQL's client library, libpq, is not installed") from None
    return PostgresDatabase(url)


class Storage:
    def __init__(
        self,
        folder: Path,
        disk: DiskWorker,
        replay_mib: int = REPLAYS_MIB,
        durable: bool = True,
        shared: Database | None = None,
    ) -> None:
        """Unless `durable`, it neither waits for the disk nor sets space aside.

        With a `shared` database, all is kept there and nothing in the folder.
        """
        self._folder, self.disk, self._durable = folder, disk, durable and not shared
        with ExitStack() as opened:
            if shared:
                opened.enter_context(closing(shared))
            held = lock(folder, "stop it, or give this one another --data-dir")
            opened.enter_context(closing(held))
            self._reserve = Reserve(folder)
            self._reserve.spend()
            disk.make_room = self._reserve.spend
            database = shared or opened.enter_context(closing(SqliteDatabase(folder, durable)))
            migrate(database, folder)
            self.roster = Roster(database, disk)
            self.changes = changes = Changes(database, disk)
            self.players = PlayerRegister(changes)
            self.guests, self.invitations = Guests(changes), Invitations(changes)
            self.leaders = Leaderboards(changes, self.players.name_of)
            self.players.on_rename = self.leaders.renamed
            self.rooms = SavedRooms(database, disk)
            self.tournaments = SavedTournaments(database, disk)
            store = ReplayTable(database) if shared else ReplayFolder(folder / "replays", durable)
            self.replays = Replays(store, replay_mib * MIB, database, disk)
            self.archive = Archive(changes, self.replays)
            self.adjourned = AdjournedMatches(database, disk, self.replays, self.archive)
            self._opened = opened.pop_all()
        self._failure = _UNREACHABLE if shared else _FAILING
        self._failing = self._low = False
        self._reminded_at = self._reserved_at = float("-inf")

    @property
    def trouble(self) -> str:
        """Why nothing can be stored just now, if that is so."""
        return self.disk.trouble

    def when_stored(self, then: Job) -> None:
        """Call back once every write asked for so far is safe."""
        self.disk.write(lambda: None, then)

    def advance(self, now: float) -> str:
        """Call back for finished work. Returns news of the disk for everyone, if there is any."""
        self.disk.collect(now)
        self.replays.advance(now)
        if self._durable and not self.trouble and now - self._reserved_at >= REMIND_S:
            self._reserved_at = now
            self.disk.write(self._reserve.set_aside)
        if trouble := self.trouble:
            if self._failing and now - self._reminded_at < REMIND_S:
                return ""
            self._failing, self._reminded_at = True, now
            log.error("cannot save: %s. The server keeps trying", trouble)
            return self._failure
        if self._failing:
            self._failing = False
            log.info("saving works again")
            return "The server can save again, and nothing was lost"
        was_low, self._low = self._low, self._reserve.spent
        if self._low and not was_low:
            log.error("the disk of %s is full: using the reserve. Free some space", self._folder)
            return "The server's disk is nearly full: the host should free some space"
        return ""

    def give_back_numbers(self) -> None:
        if not self.trouble:
            self.rooms.numbers.give_back()
            self.tournaments.numbers.give_back()

    def close(self) -> None:
        """Raises ZedcadeError if anything is still unwritten."""
        self.give_back_numbers()
        self.disk.finish()
        self._opened.close()
        if self.trouble and not self.roster.retired:
            raise ZedcadeError(f"the latest changes could not be saved: {self.trouble}")
