"""SQLite, which is all that one server needs."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from lobby.storage.database import Database
from lobby.storage.reserve import is_full
from shared.errors import BadData, ZedcadeError, cause
from shared.files import make_private
from shared.system import replace_file

FILE_NAME = "zedcade.sqlite"

_AFTER_DAMAGE = (
    "stop the server, move it and the files named like it somewhere safe, and then put back the "
    "one in your latest backup, or start afresh without it"
)


def explained(error: OSError | sqlite3.Error, path: Path) -> ZedcadeError:
    """The true cause of a failure with `path`, and a next step that loses nothing."""
    name = getattr(error, "sqlite_errorname", "")
    if name.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
        return BadData(f"{path} is damaged ({error}): {_AFTER_DAMAGE}")
    if name == "SQLITE_FULL" or is_full(path.parent):
        return ZedcadeError(
            f"the disk of {path.parent} is full: free some space. Nothing is damaged"
        )
    if name.startswith(("SQLITE_BUSY", "SQLITE_LOCKED")):
        return ZedcadeError(f"another program is using {path}: close that program")
    if name.startswith("SQLITE_IOERR"):
        return ZedcadeError(f"the disk failed at {path} ({name}): check the disk, and try again")
    return ZedcadeError(
        f"cannot write to {path} ({cause(error)}): check that the folder is not read-only, "
        "and that it and its files belong to this user"
    )


class SqliteDatabase(Database):
    def __init__(self, folder: Path, durable: bool = True) -> None:
        self._path = path = folder / FILE_NAME
        super().__init__(str(path))
        with self._explaining():
            if not path.exists():
                self._create()
            elif not path.stat().st_size:  # SQLite would take it for a new one.
                raise BadData(f"{path} is empty, so something has cut it short: {_AFTER_DAMAGE}")
            self._db = sqlite3.connect(path, check_same_thread=False, isolation_level=None)
        try:
            self._prepare(durable)
        except ZedcadeError:
            self._db.close()
            raise

    def _create(self) -> None:
        """Under another name, so that a crash cannot leave an empty one."""
        draft = self._path.with_suffix(".part")
        draft.unlink(missing_ok=True)
        draft.touch(0o600)
        with closing(sqlite3.connect(draft)) as db:
            db.execute("PRAGMA synchronous = OFF")
            db.execute("PRAGMA journal_mode = WAL")
        replace_file(draft, self._path)

    def _prepare(self, durable: bool) -> None:
        path = self._path
        for file in path.parent.glob(f"{FILE_NAME}*"):
            make_private(file)  # It holds tokens and sealed orders.
        if (verdict := self.rows("PRAGMA quick_check(1)")[0][0]) != "ok":
            raise BadData(f"{path} is damaged ({verdict.splitlines()[-1]}): {_AFTER_DAMAGE}")
        self.rows("PRAGMA journal_mode = WAL")
        self.rows(f"PRAGMA synchronous = {'FULL' if durable else 'OFF'}")
        self.rows("PRAGMA fullfsync = ON")  # Only macOS needs it.
        self.rows("PRAGMA wal_autocheckpoint = 100")  # A short log needs little of a full disk.

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.IntegrityError, sqlite3.ProgrammingError):
            raise
        except (OSError, sqlite3.Error) as error:
            raise explained(error, self._path) from None

    def execute(self, statement: str, values: Sequence[object] = ()) -> Any:
        with self._explaining():
            return self._db.execute(statement, values)

    def rows(self, query: str, *values: object) -> list[Any]:
        with self._explaining():  # It reads as the rows are fetched.
            return self._db.execute(query, values).fetchall()

    def lock(self) -> None:
        """Every transaction has the whole file."""

    @contextmanager
    def _atomically(self) -> Iterator[None]:
        with self._explaining(), self._db:
            self._db.execute("BEGIN IMMEDIATE")
            yield

    @property
    def schema(self) -> int:
        return int(self.rows("PRAGMA user_version")[0][0])

    def set_schema(self, schema: int) -> None:
        self.execute(f"PRAGMA user_version = {schema}")

    def close(self) -> None:
        self._db.close()
