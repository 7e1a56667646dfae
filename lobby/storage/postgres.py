"""PostgreSQL, which several servers share."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from itertools import count
from typing import Any

import psycopg
from psycopg.conninfo import conninfo_to_dict

from lobby.storage.database import Database, Unreachable
from shared.errors import BadData
from shared.text import one_line

FROZEN_MS = 3000  # A server that stops inside a transaction holds up the others for so long.
LOCK_WAIT_MS = 5000  # Or, if it stopped in the middle of a statement, for so long.

_TYPES = {"INTEGER": "BIGINT", "REAL": "DOUBLE PRECISION", "BLOB": "BYTEA"}
_LOCK = "SELECT pg_advisory_xact_lock(hashtext('zedcade ' || current_schema()))"
# PostgreSQL itself ends only a session that stalls between two statements.
_END_STALLED = """
    SELECT pg_terminate_backend(pid) FROM pg_stat_activity
    WHERE (datname, usename, application_name) = (current_database(), current_user, 'zedcade')
    AND wait_event IN ('ClientRead', 'ClientWrite') AND xact_start IS NOT NULL
    AND state_change < now() - $1 * interval '1 millisecond'
"""
_PATIENCE = {"connect_timeout": 5, "keepalives_idle": 5, "tcp_user_timeout": 15_000}


@lru_cache(maxsize=512)
def _translated(statement: str) -> str:
    numbers = count(1)
    marked = re.sub(r"\?(\d*)", lambda mark: f"${mark[1] or next(numbers)}", statement)
    return re.sub("|".join(_TYPES), lambda word: _TYPES[word[0]], marked)


class PostgresDatabase(Database):
    def __init__(self, url: str) -> None:
        try:
            self._settings: dict[str, Any] = _PATIENCE | conninfo_to_dict(url)
        except psycopg.Error:  # Its message might quote a password.
            raise BadData("the database's URL is not like postgresql://USER@HOST/NAME") from None
        super().__init__(f"the database {self._settings.get('dbname', '')}".strip())
        self._connection: psycopg.Connection[Any] | None = None
        self._in_transaction = self._locked_out = False
        self.execute("SELECT 1")

    def _connected(self) -> psycopg.Connection[Any]:
        if not self._connection or (self._connection.closed and not self._in_transaction):
            self._connection = psycopg.connect(
                autocommit=True, cursor_factory=psycopg.RawCursor, **self._settings
            )
            self._connection.execute(
                f"SET application_name = zedcade; SET lock_timeout = {LOCK_WAIT_MS}; "
                f"SET idle_in_transaction_session_timeout = {FROZEN_MS}"
            )
        return self._connection

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except (psycopg.IntegrityError, psycopg.DataError):  # Trying again would not help.
            raise
        except psycopg.Error as error:
            self._locked_out = isinstance(error, psycopg.errors.LockNotAvailable)
            raise Unreachable(f"{self.name} fails: {one_line(str(error))}") from None

    def execute(self, statement: str, values: Sequence[object] = ()) -> Any:
        with self._explaining():
            return self._connected().execute(_translated(statement), list(map(_stored, values)))

    def lock(self) -> None:
        self.execute(_LOCK)

    @contextmanager
    def _atomically(self) -> Iterator[None]:
        if self._locked_out:
            self._locked_out = False
            self.execute(_END_STALLED, (FROZEN_MS,))
        with self._explaining(), self._connected().transaction():
            self._in_transaction = True
            try:
                yield
            finally:
                self._in_transaction = False

    @property
    def schema(self) -> int:
        if not self.rows("SELECT to_regclass('zedcade')")[0][0]:
            return 0
        return int(self.rows("SELECT max(version) FROM zedcade")[0][0])

    def set_schema(self, schema: int) -> None:
        self.execute("CREATE TABLE IF NOT EXISTS zedcade (version INTEGER NOT NULL)")
        self.execute("INSERT INTO zedcade VALUES (?)", (schema,))

    def close(self) -> None:
        if self._connection:
            self._connection.close()


def _stored(value: object) -> object:
    """As SQLite has it, a truth is a number. PostgreSQL's text cannot hold a zero."""
    if isinstance(value, str):
        return value.replace("\0", "\ufffd")
    return int(value) if isinstance(value, bool) else value
