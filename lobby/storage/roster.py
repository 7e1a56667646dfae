"""Which servers share the database, and the rooms and tournaments of those that have gone."""

from collections.abc import Callable
from typing import NamedTuple

from lobby.storage.database import ORPHANED, Database
from lobby.storage.disk import DiskWorker, Job


class Orphan(NamedTuple):
    """A tournament with its heats' rooms, or else one room."""

    tournament: int | None
    room: int | None


class Roll(NamedTuple):
    servers: frozenset[int]
    last_server: int
    orphans: list[Orphan]
    finished_orphans: bool  # Tournaments that are over, and can wait.


class Claimed(NamedTuple):
    rooms: list[int]
    tournaments: list[int]


_LONE_ROOMS = f"""
    SELECT id FROM rooms WHERE {ORPHANED} AND NOT EXISTS
    (SELECT 1 FROM tournaments WHERE id = rooms.tournament AND finished = 0 AND {ORPHANED})
    ORDER BY id
"""


class Roster:
    def __init__(self, database: Database, disk: DiskWorker) -> None:
        self._database, self._disk = database, disk

    @property
    def retired(self) -> bool:
        """Whether the others have given this server up."""
        return self._database.retired

    def join(self) -> int:
        """At the start. Returns this server's number, which no other has ever had."""
        with self._database.transaction() as db:
            db.add("servers", number := db.count("server"), 0)
        self._database.server = number
        return number

    def retire(self, server: int, then: Job) -> None:
        """From then on it can write nothing, and what it had is for the others to claim."""

        def write() -> None:
            if not self.retired:
                with self._database.transaction(own_rows=True) as db:
                    db.execute("DELETE FROM servers WHERE id = ?", (server,))

        self._disk.write(write, then)

    def secret(self, name: str, offered: bytes) -> bytes:
        """At the start. What the first server offered stands for all."""
        with self._database.transaction() as db:
            db.add("secrets", name, offered)
            return bytes(db.rows("SELECT data FROM secrets WHERE name = ?", name)[0][0])

    def writes(self) -> dict[int, int]:
        """At the start. A running server's count goes up at every `read`, if not sooner."""
        return dict(self._database.rows("SELECT id, writes FROM servers"))

    def read(self, then: Callable[[Roll], None], failed: Callable[[str], None]) -> None:
        self._disk.read(self._read, then, failed)

    def _read(self) -> Roll:
        db = self._database
        db.execute("UPDATE servers SET writes = writes + 1 WHERE id = ?", (db.server,))
        last = db.counter("server")  # First, so that no server up to it is missed.
        servers = frozenset(row[0] for row in db.rows("SELECT id FROM servers"))
        db.retired = db.server not in servers
        tournaments = db.rows(f"SELECT id, finished FROM tournaments WHERE {ORPHANED} ORDER BY id")
        orphans = [Orphan(number, None) for number, finished in tournaments if not finished]
        orphans += [Orphan(None, number) for (number,) in db.rows(_LONE_ROOMS)]
        return Roll(servers, last, orphans, any(finished for _, finished in tournaments))

    # The rest is for the disk worker. Both can be repeated.

    def claim(self, orphans: list[Orphan]) -> Claimed:
        """Those for which no other server has been quicker."""
        rooms: list[int] = []
        tournaments: list[int] = []
        with self._database.transaction() as db:
            for orphan in orphans:
                if orphan.tournament is None:
                    rooms += self._take("rooms", "id", orphan.room)
                elif self._take("tournaments", "id", orphan.tournament):
                    tournaments.append(orphan.tournament)
                    rooms += self._take("rooms", "tournament", orphan.tournament)
            for room in rooms:
                statement = f"UPDATE unfinished SET server = ? WHERE room = ? AND {ORPHANED}"
                db.execute(statement, (db.server, room))
        return Claimed(rooms, tournaments)

    def claim_finished(self) -> Claimed:
        """With those that this server has already."""
        with self._database.transaction():
            return Claimed([], self._take("tournaments", "finished", 1))

    def _take(self, table: str, column: str, value: int | None) -> list[int]:
        db = self._database
        statement = f"UPDATE {table} SET server = ? WHERE {column} = ? AND {ORPHANED}"
        db.execute(statement, (db.server, value))
        query = f"SELECT id FROM {table} WHERE server = ? AND {column} = ? ORDER BY id"
        return [row[0] for row in db.rows(query, db.server, value)]
