"""The rows of matches that are running or adjourned."""

import sqlite3
import time

from lobby.storage import content
from lobby.storage.saved import SavedMatch
from shared.codec import pack


def keep(
    db: sqlite3.Connection, match: SavedMatch, room_id: int | None, files: content.Content
) -> None:
    """Without a room, it is adjourned."""
    row = (match.id, room_id, time.time(), pack(match))
    db.execute("INSERT OR REPLACE INTO unfinished VALUES (?, ?, ?, ?)", row)
    db.execute("DELETE FROM seat_holders WHERE match = ?", (match.id,))
    players = {seat.player for seat in match.seats if seat.player}.difference(match.banned)
    db.executemany("INSERT INTO seat_holders VALUES (?, ?)", [(match.id, one) for one in players])
    content.use(db, match.id, match.files, files)


def drop(db: sqlite3.Connection, match_id: str) -> None:
    db.execute("DELETE FROM unfinished WHERE match = ?", (match_id,))
    db.execute("DELETE FROM seat_holders WHERE match = ?", (match_id,))
    content.use(db, match_id, {}, {})
