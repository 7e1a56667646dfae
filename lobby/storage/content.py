"""The programs and levels of rooms and unfinished matches, each stored once while it is used."""

import sqlite3
from collections.abc import Mapping

from lobby.storage.database import Database
from shared.errors import BadData
from shared.wire.records import File

Content = Mapping[str, bytes]  # By role.


def use(
    db: sqlite3.Connection, user: int | str, files: Mapping[str, File], content: Content
) -> None:
    """From now on the room or match `user` needs just these files."""
    had = {row[0] for row in db.execute("SELECT hash FROM uses WHERE user = ?", (user,))}
    wanted = {file.hash: content[role] for role, file in files.items()}
    for key in wanted.keys() - had:
        db.execute("INSERT OR IGNORE INTO content VALUES (?, ?)", (key, wanted[key]))
        db.execute("INSERT INTO uses VALUES (?, ?)", (user, key))
    for key in had - wanted.keys():
        db.execute("DELETE FROM uses WHERE user = ? AND hash = ?", (user, key))
        if not db.execute("SELECT 1 FROM uses WHERE hash = ?", (key,)).fetchone():
            db.execute("DELETE FROM content WHERE hash = ?", (key,))


def stored(database: Database, files: Mapping[str, File]) -> dict[str, bytes]:
    content = {}
    for role, file in files.items():
        rows = database.rows("SELECT data FROM content WHERE hash = ?", file.hash)
        if not rows or File.of(rows[0][0]) != file:
            raise BadData(f"its {role} is damaged in the database")
        content[role] = rows[0][0]
    return content
