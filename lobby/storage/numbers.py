"""Numbers that are never given twice, by any server or after any crash."""

from collections import deque

from lobby.storage.database import Database
from lobby.storage.disk import DiskWorker
from shared.errors import Refused

BLOCK = 100


class Numbers:
    """They are reserved a block at a time, so that giving one does not wait for the database."""

    def __init__(self, database: Database, disk: DiskWorker, what: str) -> None:
        self._database, self._disk, self._what = database, disk, what
        self._free = deque(self._reserve())
        self._reserving = False

    def _reserve(self) -> range:
        with self._database.transaction() as db:
            last = db.count(self._what, BLOCK)
        return range(last - BLOCK + 1, last + 1)

    def next(self) -> int:
        if len(self._free) <= BLOCK // 2 and not self._reserving:
            self._reserving = True
            block: list[range] = []
            self._disk.write(lambda: block.append(self._reserve()), lambda: self._add(block))
        if not self._free:
            raise Refused(f"the server cannot save another {self._what} just now", "full")
        return self._free.popleft()

    def _add(self, blocks: list[range]) -> None:
        self._free.extend(number for block in blocks for number in block)
        self._reserving = False

    def give_back(self) -> None:
        """At a stop, unless another server has reserved some since."""
        free, self._free = self._free, deque()
        if free and free[-1] - free[0] == len(free) - 1:
            statement = "UPDATE counters SET value = ? WHERE name = ? AND value = ?"
            values = free[0] - 1, self._what, free[-1]
            self._disk.write(lambda: self._database.change(statement, *values))
