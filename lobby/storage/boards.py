"""The rows of the leaderboards. Of equals, whoever got there first leads."""

import hashlib

from lobby.storage.database import Database
from lobby.storage.variants import Variant
from shared.simulation import TICKS_PER_SECOND, Score, stopwatch

BOARD_ROWS = 10
TOP = f"FROM bests WHERE game = ? AND variant = ? ORDER BY merit DESC, at LIMIT {BOARD_ROWS}"


def note_score(
    db: Database,
    game: str,
    variant: Variant,
    player_id: str,
    score: Score,
    match_id: str,
    at: float,
    finish_ticks: int = 0,
) -> None:
    if not variant.goal.met(score, finish_ticks):
        return
    value, note, merit = score.points, score.note, score.points
    if variant.goal.wins == "lowest":
        merit = -value
    elif variant.goal.wins == "fastest":
        value, merit = finish_ticks // TICKS_PER_SECOND, -finish_ticks
        note = ", ".join(filter(None, (stopwatch(finish_ticks), note)))
    db.execute(
        "INSERT INTO bests VALUES (?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (game, variant, player) "
        "DO UPDATE SET points = excluded.points, note = excluded.note, match = excluded.match, "
        "at = excluded.at, merit = excluded.merit WHERE excluded.merit > bests.merit",
        (game, variant.key(), player_id, value, note, match_id, at, merit),
    )


def records(db: Database, game: str, variant_key: str) -> list[str]:
    """The matches behind the rows of one table."""
    return [row[0] for row in db.rows(f"SELECT match {TOP}", game, variant_key)]


def holds_record(db: Database, match_id: str) -> bool:
    tables = db.rows("SELECT DISTINCT game, variant FROM bests WHERE match = ?", match_id)
    return any(match_id in records(db, *table) for table in tables)


def program_key(fingerprint: str) -> str:
    """Names a program in public. Its fingerprint is a hash by which it could be fetched."""
    return fingerprint and hashlib.sha256(fingerprint.encode()).hexdigest()
