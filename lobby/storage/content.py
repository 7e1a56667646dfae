"""The programs and levels of rooms and unfinished matches, each stored once while it is used."""

from collections.abc import Mapping

from lobby.storage.database import Database
from shared.errors import BadData
from shared.wire.records import File

Content = Mapping[str, bytes]  # By role.


def use(db: Database, holder: str, files: Mapping[str, File], content: Content) -> None:
    """From now on the room, match or tournament `holder` needs just these files."""
    had = {row[0] for row in db.rows("SELECT hash FROM uses WHERE holder = ?", holder)}
    wanted = {file.hash: content[role] for role, file in files.items()}
    if had != wanted.keys():
        db.lock()
    for key in wanted.keys() - had:
        db.add("content", key, wanted[key])
        db.add("uses", holder, key)
    for key in had - wanted.keys():
        db.execute("DELETE FROM uses WHERE holder = ? AND hash = ?", (holder, key))
        if not db.rows("SELECT 1 FROM uses WHERE hash = ? LIMIT 1", key):
            db.execute("DELETE FROM content WHERE hash = ?", (key,))


def stored(database: Database, files: Mapping[str, File]) -> dict[str, bytes]:
    content = {}
    for role, file in files.items():
        rows = database.rows("SELECT data FROM content WHERE hash = ?", file.hash)
        if not rows or File.of(rows[0][0]) != file:
            raise BadData(f"its {role} is damaged in the database")
        content[role] = rows[0][0]
    return content
