"""The leaderboards. Of equals, whoever got there first leads."""

import hashlib
import sqlite3
from itertools import groupby

from lobby.storage.variants import Variant
from shared import catalogue
from shared.bot_names import BOT_GLOB, BOTS
from shared.simulation import TICKS_PER_SECOND, Score, stopwatch
from shared.wire.records import Board, Leader

BOARD_ROWS = 10
MEASURES = {"highest": "High score", "lowest": "Lowest score", "fastest": "Fewest seconds"}

_RATINGS = f"""
    SELECT name, CAST(round(rating) AS INTEGER), played || ' played'
    FROM ratings JOIN players ON id = player
    WHERE game = ? ORDER BY rating DESC, at LIMIT {BOARD_ROWS}
"""
_RECORDS = f"""
    SELECT * FROM (
        SELECT *, row_number() OVER (board ORDER BY merit DESC, at) AS place,
            max(at) OVER board AS latest
        FROM bests WINDOW board AS (PARTITION BY game, variant)
    ) WHERE place <= {BOARD_ROWS}
"""
# The match and seat behind a row, unless its room was private.
_OPEN_RUN = f"""
    coalesce((SELECT id FROM matches WHERE id = best.match AND NOT locked), ''),
    coalesce((
        SELECT seat FROM results
        WHERE match = best.match AND best.player = player
            || CASE WHEN results.name GLOB '{BOT_GLOB}' THEN '{BOTS}' ELSE '' END
        ORDER BY place, points DESC
    ), 0)
"""
RECORD_MATCHES = f"SELECT match FROM ({_RECORDS})"


def note_score(
    db: sqlite3.Connection,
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
        "at = excluded.at, merit = excluded.merit WHERE excluded.merit > merit",
        (game, variant.key(), player_id, value, note, match_id, at, merit),
    )


def program_key(fingerprint: str) -> str:
    """Names a program in public. Its fingerprint is a hash by which it could be fetched."""
    return fingerprint and hashlib.sha256(fingerprint.encode()).hexdigest()


def read(db: sqlite3.Connection) -> list[Board]:
    """By game, and within a game the table that changed last comes first."""
    boards = []
    records = db.execute(
        f"SELECT game, variant, name, points, note, {_OPEN_RUN} "
        f"FROM ({_RECORDS}) AS best JOIN players ON id = player "
        "ORDER BY latest DESC, variant, place"
    ).fetchall()
    for game in catalogue.GAMES:
        if rows := db.execute(_RATINGS, (game.id,)).fetchall():
            boards.append(Board(game.id, game.title, "Rating", tuple(Leader(*row) for row in rows)))
        for key, table in groupby((row for row in records if row[0] == game.id), lambda r: r[1]):
            leaders = tuple(Leader(*row[2:]) for row in table)
            variant = Variant.parse(key)
            title, measure = variant.title or game.title, MEASURES[variant.goal.wins]
            program = program_key(variant.content.get("program", ""))
            boards.append(Board(game.id, title, measure, leaders, variant.described(game), program))
    return boards
