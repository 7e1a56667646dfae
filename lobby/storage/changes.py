"""Keeping what a server holds in memory in step with the database, whichever server writes."""

from collections.abc import Callable, Collection
from functools import partial

from lobby.storage.database import Database
from lobby.storage.disk import DiskWorker, Job

CHANGES_KEPT = 10_000  # A server that is further behind reads everything again.

# Reads what has these keys, or with None all, and returns what puts that in memory.
Reader = Callable[[Collection[str] | None], Job]


def note(db: Database, kind: str, key: str) -> None:
    """In the transaction that makes the change. Its lock keeps the numbers in order."""
    number = db.count("change")
    db.execute("INSERT INTO changes VALUES (?, ?, ?)", (number, kind, key))
    db.execute("DELETE FROM changes WHERE number = ?", (number - CHANGES_KEPT,))


class Changes:
    def __init__(self, database: Database, disk: DiskWorker) -> None:
        self.database, self.disk = database, disk
        self.after_write: Job = lambda: None  # The time to tell other servers.
        self._readers: dict[str, Reader] = {}
        self._catching_up = False
        self._seen = database.counter("change")

    def follow(self, kind: str, reader: Reader) -> None:
        """At the start."""
        self._readers[kind] = reader
        reader(None)()

    def write(self, job: Job, then: Job | None = None) -> None:
        """Of a job that may `note` changes. They are in memory before `then` is called."""
        self.disk.write(job)
        self.read_back(then)

    def read_back(self, then: Job | None = None) -> None:
        """Once all that has been given to the disk so far is written."""
        updates: list[Job] = []

        def written() -> None:
            self._apply(updates)
            if updates:
                self.after_write()
            if then:
                then()

        self.disk.write(lambda: updates.extend(self._read()), written)

    def catch_up(self) -> None:
        """With the other servers."""
        if not self._catching_up and not self.disk.trouble:
            self._catching_up = True
            self.disk.read(self._read, self._apply, lambda why: None)

    def _apply(self, updates: list[Job]) -> None:
        for update in updates:
            update()

    def _read(self) -> list[Job]:
        self._catching_up = False
        query = "SELECT number, kind, key FROM changes WHERE number > ? ORDER BY number"
        if not (rows := self.database.rows(query, self._seen)):
            return []
        keys: dict[str, set[str]] = {}
        for _, kind, key in rows:
            keys.setdefault(kind, set()).add(key)
        if rows[0][0] == self._seen + 1:
            reads = [partial(self._readers[kind], keys[kind]) for kind in keys]
        else:
            reads = [partial(reader, None) for reader in self._readers.values()]
        updates = [read() for read in reads]
        self._seen = rows[-1][0]
        return updates
