"""The rows of matches that are running or adjourned."""

from lobby.storage import content
from lobby.storage.database import ORPHANED, Database
from lobby.storage.saved import SavedMatch
from shared.codec import pack


def keep_state(db: Database, match: SavedMatch, at: float) -> None:
    """Enough for a match that is kept already, with the same room, players and files."""
    statement = "UPDATE unfinished SET at = ?, state = ? WHERE match = ?"
    db.execute(statement, (at, pack(match), match.id))


def keep(
    db: Database, match: SavedMatch, room_id: int | None, files: content.Content, at: float
) -> None:
    """Without a room it is adjourned, and any server can take it up."""
    server = None if room_id is None else db.server
    db.put(
        "unfinished", "match", match=match.id, room=room_id, at=at, state=pack(match), server=server
    )
    had = {row[0] for row in db.rows("SELECT player FROM seat_holders WHERE match = ?", match.id)}
    players = {seat.player for seat in match.seats if seat.player}.difference(match.banned)
    for player in had - players:
        db.execute("DELETE FROM seat_holders WHERE match = ? AND player = ?", (match.id, player))
    for player in sorted(players - had):
        db.add("seat_holders", match.id, player)
    content.use(db, match.id, match.files, files)


def claim(db: Database, match_id: str) -> int:
    """Make it this server's, unless another has it. Returns the server that now has it."""
    statement = f"UPDATE unfinished SET server = ? WHERE match = ? AND {ORPHANED}"
    db.execute(statement, (db.server, match_id))
    return int(db.rows("SELECT server FROM unfinished WHERE match = ?", match_id)[0][0])


def drop(db: Database, match_id: str) -> None:
    db.execute("DELETE FROM unfinished WHERE match = ?", (match_id,))
    db.execute("DELETE FROM seat_holders WHERE match = ?", (match_id,))
    content.use(db, match_id, {}, {})
