"""The size of every replay that is not being written, and which of them the quota must spare."""

import time
from collections.abc import Iterable, Mapping

from lobby.storage import boards
from lobby.storage.database import Database

ALL, SPARED = "replay bytes", "spared bytes"  # Counters.

_NEEDED = """
    SELECT 1 FROM unfinished WHERE match = ?1
    UNION ALL SELECT 1 FROM results WHERE match = ?1 AND kept = 1
    UNION ALL SELECT 1 FROM heats WHERE match = ?1
"""


def add(db: Database, match_id: str, size: int, at: float | None = None) -> None:
    """It is spared until it is reviewed."""
    remove(db, match_id)
    row = match_id, size, time.time() if at is None else at
    db.execute("INSERT INTO replays VALUES (?, ?, ?, 1)", row)
    db.count(ALL, size)
    db.count(SPARED, size)


def remove(db: Database, match_id: str) -> None:
    for size, spared in db.rows("SELECT size, spared FROM replays WHERE match = ?", match_id):
        db.execute("DELETE FROM replays WHERE match = ?", (match_id,))
        db.count(ALL, -size)
        db.count(SPARED, -size * spared)


def review(db: Database, match_ids: Iterable[str]) -> None:
    """After anything that may change whether their replays are needed."""
    for match_id in match_ids:
        for size, spared in db.rows("SELECT size, spared FROM replays WHERE match = ?", match_id):
            needed = int(bool(db.rows(_NEEDED, match_id)) or boards.holds_record(db, match_id))
            if needed != spared:
                db.execute("UPDATE replays SET spared = ? WHERE match = ?", (needed, match_id))
                db.count(SPARED, size * (needed - spared))


def take_stock(db: Database, found: Mapping[str, tuple[int, float]]) -> None:
    """Agree with the size and date of each replay that is really there."""
    known = dict(db.rows("SELECT match, size FROM replays"))
    for match_id in known.keys() - found.keys():
        remove(db, match_id)
    for match_id, (size, written) in found.items():
        if known.get(match_id) != size:
            # A restored backup's files are all of one age, but the database knows better.
            ended = db.rows("SELECT ended FROM matches WHERE id = ?", match_id)
            add(db, match_id, size, ended[0][0] if ended else written)
            review(db, [match_id])


def oldest(db: Database) -> str | None:
    """Of those that may go. The newest always stays."""
    rows = db.rows(
        "SELECT match FROM replays WHERE spared = 0 AND at < (SELECT max(at) FROM replays) "
        "ORDER BY at LIMIT 1"
    )
    return rows[0][0] if rows else None
