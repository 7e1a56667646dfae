"""Copying a lone server's data folder into the database that several will share."""

import shutil
import tempfile
from contextlib import closing
from pathlib import Path

from lobby.net import certificate
from lobby.storage import quota, sqlite
from lobby.storage.database import Database, marks
from lobby.storage.folder import lock
from lobby.storage.migrations import migrate
from lobby.storage.replay_folder import ReplayFolder
from lobby.storage.sqlite import SqliteDatabase
from shared import files
from shared.errors import Refused
from shared.words import counted

ROWS_AT_ONCE = 100

_NOT_COPIED = {"changes", "counters", "replays", "servers"}


def import_folder(folder: Path, target: Database) -> str:
    """All or nothing. The folder stays as it is."""
    if not (folder / sqlite.FILE_NAME).is_file():
        raise Refused(f"{folder} is not a server's data folder: it has no {sqlite.FILE_NAME}")
    with closing(lock(folder)), tempfile.TemporaryDirectory() as scratch:
        for path in folder.glob(f"{sqlite.FILE_NAME}*"):
            shutil.copyfile(path, Path(scratch, path.name))
        with closing(SqliteDatabase(Path(scratch), durable=False)) as source:
            migrate(source, folder)
            migrate(target, folder)
            store = ReplayFolder(folder / "replays", durable=False)
            replays = store.listing()  # It can take longer than a transaction may stand idle.
            with target.transaction() as db:
                _check_empty(db)
                _copy_tables(source, db)
                _copy_files(folder, store, replays, db)
                (players,), (matches,) = (
                    db.rows(f"SELECT count(*) FROM {table}")[0] for table in ("names", "matches")
                )
    things = counted(players, "name"), counted(matches, "result"), counted(len(replays), "replay")
    return f"Copied {', '.join(things)}, and all else. Give each server the library's folder too."


def _check_empty(db: Database) -> None:
    if any(db.rows(f"SELECT 1 FROM {table} LIMIT 1") for table in ("players", "rooms", "matches")):
        raise Refused(f"{db.name} is in use already: a folder can only go into an empty one")
    if db.rows("SELECT 1 FROM servers"):
        raise Refused(f"a server is using {db.name}: stop it first")
    db.execute("DELETE FROM secrets")
    db.execute("DELETE FROM invitations")


def _copy_tables(source: Database, db: Database) -> None:
    for (table,) in source.rows("SELECT name FROM sqlite_master WHERE type = 'table'"):
        if table in _NOT_COPIED:
            continue
        cursor = source.execute(f"SELECT * FROM {table}")
        while rows := cursor.fetchmany(1 if table == "content" else ROWS_AT_ONCE):
            places = ", ".join(f"({marks(row)})" for row in rows)
            db.execute(f"INSERT INTO {table} VALUES {places}", [it for row in rows for it in row])
    for counter in "room", "tournament":
        db.count(counter, source.counter(counter))


def _copy_files(
    folder: Path, store: ReplayFolder, found: dict[str, tuple[int, float]], db: Database
) -> None:
    if (path := folder / certificate.FILE_NAME).exists():  # Or players would not know the lobby.
        db.add("secrets", certificate.FILE_NAME, files.read(path))
    for match_id in found:
        db.add("replay_parts", match_id, 0, store.path(match_id).read_bytes())
    quota.take_stock(db, found)
