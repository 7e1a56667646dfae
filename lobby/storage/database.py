"""The database, SQLite or PostgreSQL. Once the server runs, only the disk worker's thread uses it.

Every statement is written once, in what the two have in common, with SQLite's `?` and `?1`.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence, Sized
from contextlib import AbstractContextManager, contextmanager
from typing import Any

from shared.errors import ZedcadeError

ALONE = 0  # The number of a server that shares the database with no other.

# For a row that a server has while it runs: that server has gone, or was alone.
ORPHANED = "(server IS NULL OR server NOT IN (SELECT id FROM servers))"


def marks(values: Sized) -> str:
    return ", ".join("?" * len(values))


class Unreachable(ZedcadeError):
    """Nothing is wrong with what was asked, so it is worth asking again."""


class Database(ABC):
    """Whatever it fails at raises ZedcadeError, with the cause."""

    def __init__(self, name: str) -> None:
        self.name = name  # For messages.
        self.server = ALONE
        self.retired = False  # The other servers have given this one up, and have its rooms.

    @abstractmethod
    def execute(self, statement: str, values: Sequence[object] = ()) -> Any:
        """Returns a cursor."""

    @abstractmethod
    def lock(self) -> None:
        """From here to the transaction's end, no other server changes what all of them share."""

    @abstractmethod
    def _atomically(self) -> AbstractContextManager[object]: ...

    @property
    @abstractmethod
    def schema(self) -> int:
        """How many migrations it has had."""

    @abstractmethod
    def set_schema(self, schema: int) -> None: ...

    @abstractmethod
    def close(self) -> None: ...

    @contextmanager
    def transaction(self, own_rows: bool = False) -> Iterator["Database"]:
        """All or nothing. One that changes only this server's `own_rows` waits for no other."""
        with self._atomically():
            # Retiring a server deletes this row, so that comes wholly before a write or after it.
            counted = "UPDATE servers SET writes = writes + 1 WHERE id = ?"
            if self.server != ALONE and not self.execute(counted, (self.server,)).rowcount:
                self.retired = True
                raise Unreachable("the other servers have taken over this one's rooms")
            if not own_rows:
                self.lock()
            yield self

    def change(self, statement: str, *values: object) -> None:
        with self.transaction():
            self.execute(statement, values)

    def rows(self, query: str, *values: object) -> list[Any]:
        rows: list[Any] = self.execute(query, values).fetchall()
        return rows

    def add(self, table: str, *row: object) -> bool:
        """In a transaction: add a row, unless one has its key. Returns whether it was added."""
        statement = f"INSERT INTO {table} VALUES ({marks(row)}) ON CONFLICT DO NOTHING"
        return bool(self.execute(statement, row).rowcount)

    def put(self, table: str, key: str, /, **row: object) -> None:
        """In a transaction: add a row, in place of any with the same `key` columns."""
        news = ", ".join(f"{column} = excluded.{column}" for column in row)
        self.execute(
            f"INSERT INTO {table} ({', '.join(row)}) VALUES ({marks(row)}) "
            f"ON CONFLICT ({key}) DO UPDATE SET {news}",
            list(row.values()),
        )

    def count(self, counter: str, more: int = 1) -> int:
        """In a transaction: add to a counter, and return its new value."""
        self.execute("UPDATE counters SET value = value + ? WHERE name = ?", (more, counter))
        return self.counter(counter)

    def counter(self, name: str) -> int:
        return int(self.rows("SELECT value FROM counters WHERE name = ?", name)[0][0])
