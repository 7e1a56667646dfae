"""The SQLite database. Once the server runs, only the disk worker's thread calls this."""

import sqlite3
import time
from pathlib import Path
from typing import NamedTuple

from lobby.results import MatchEnded
from lobby.storage import ratings
from shared import catalogue
from shared.codec import pack, unpack
from shared.errors import BadData
from shared.game import TurnGame
from shared.wire.records import Board, Finished, Leader
from shared.wire.replies import Accepted

FILE_NAME = "zedcade.sqlite"
BOARD_ROWS = 10
HISTORY_ROWS = 200

# The database's user_version is how many of these it has had. Add to the end, and change none.
MIGRATIONS = (
    """
    CREATE TABLE names (folded TEXT PRIMARY KEY, name TEXT NOT NULL, player TEXT NOT NULL);
    CREATE TABLE bans (player TEXT PRIMARY KEY, name TEXT NOT NULL);
    CREATE TABLE matches (
        id TEXT PRIMARY KEY, ended REAL NOT NULL, locked INTEGER NOT NULL, summary BLOB NOT NULL
    );
    CREATE INDEX matches_by_time ON matches (ended);
    CREATE TABLE results (
        match TEXT NOT NULL, seat INTEGER NOT NULL, game TEXT NOT NULL,
        name TEXT NOT NULL, player TEXT NOT NULL,
        place INTEGER, stage INTEGER, points INTEGER,
        PRIMARY KEY (match, seat)
    );
    CREATE TABLE bests (
        game TEXT NOT NULL, name TEXT NOT NULL, player TEXT NOT NULL,
        points INTEGER NOT NULL, note TEXT NOT NULL,
        PRIMARY KEY (game, name, player)
    );
    CREATE TABLE ratings (
        game TEXT NOT NULL, name TEXT NOT NULL, player TEXT NOT NULL,
        rating REAL NOT NULL, played INTEGER NOT NULL,
        PRIMARY KEY (game, name, player)
    );
    CREATE TABLE running (match TEXT PRIMARY KEY, room BLOB NOT NULL);
    CREATE TABLE orders (
        match TEXT NOT NULL, seat INTEGER NOT NULL, accepted BLOB NOT NULL,
        PRIMARY KEY (match, seat)
    );
    """,
)


class Listed(NamedTuple):
    summary: Finished
    only_for: frozenset[str] | None  # The players, if the room was locked.


class Database:
    def __init__(self, folder: Path, durable: bool = True) -> None:
        path = folder / FILE_NAME
        try:
            path.touch(0o600)  # It holds tokens and sealed orders.
            self._db = sqlite3.connect(path, check_same_thread=False)
            self._db.execute("PRAGMA journal_mode = WAL")
            self._db.execute(f"PRAGMA synchronous = {'FULL' if durable else 'OFF'}")
            self._migrate(path)
        except (OSError, sqlite3.Error) as error:
            raise BadData(f"cannot use {path} ({error}): restore it from a backup") from None

    def _migrate(self, path: Path) -> None:
        (version,) = self._db.execute("PRAGMA user_version").fetchone()
        if version > len(MIGRATIONS):
            raise BadData(
                f"{path} has schema {version}, and this Zedcade knows up to {len(MIGRATIONS)}: "
                "upgrade it"
            )
        for number, script in enumerate(MIGRATIONS[version:], version + 1):
            self._db.executescript(f"BEGIN; {script}; PRAGMA user_version = {number}; COMMIT;")

    def close(self) -> None:
        self._db.close()

    def _change(self, statement: str, *values: object) -> None:
        with self._db:
            self._db.execute(statement, values)

    def names(self) -> dict[str, str]:
        return dict(self._db.execute("SELECT folded, player FROM names"))

    def claim(self, folded: str, name: str, player: str) -> None:
        self._change("INSERT OR REPLACE INTO names VALUES (?, ?, ?)", folded, name, player)

    def release(self, folded: str) -> None:
        self._change("DELETE FROM names WHERE folded = ?", folded)

    def bans(self) -> dict[str, str]:
        return dict(self._db.execute("SELECT player, name FROM bans"))

    def ban(self, player: str, name: str) -> None:
        self._change("INSERT OR REPLACE INTO bans VALUES (?, ?)", player, name)

    def unban(self, player: str) -> None:
        self._change("DELETE FROM bans WHERE player = ?", player)

    def running(self) -> list[tuple[str, bytes]]:
        return self._db.execute("SELECT match, room FROM running").fetchall()

    def keep_room(self, match: str, room: bytes) -> None:
        self._change("INSERT OR REPLACE INTO running VALUES (?, ?)", match, room)

    def orders(self, match: str) -> list[Accepted]:
        rows = self._db.execute("SELECT accepted FROM orders WHERE match = ?", (match,))
        return [unpack(data, Accepted, "a stored order") for (data,) in rows]

    def keep_order(self, match: str, order: Accepted) -> None:
        self._change(
            "INSERT OR REPLACE INTO orders VALUES (?, ?, ?)", match, order.seat, pack(order)
        )

    def drop_running(self, match: str) -> None:
        with self._db:
            self._drop_running(match)

    def _drop_running(self, match: str) -> None:
        self._db.execute("DELETE FROM running WHERE match = ?", (match,))
        self._db.execute("DELETE FROM orders WHERE match = ?", (match,))

    def record(self, result: MatchEnded) -> None:
        """All or nothing, so that a crash neither loses a result nor counts it twice."""
        summary, outcome = result.summary, result.summary.outcome
        with self._db as db:
            self._drop_running(summary.id)
            row = (summary.id, time.time(), result.private, pack(summary))
            db.execute("INSERT INTO matches VALUES (?, ?, ?, ?)", row)
            for seat, (name, player) in enumerate(result.credits):
                standing: tuple[int | None, ...] = (None, None, None)
                if outcome:
                    score = outcome.scores[seat]
                    standing = (outcome.ranking()[seat], score.stage, score.points)
                db.execute(
                    "INSERT INTO results VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                    (summary.id, seat, summary.game, name, player, *standing),
                )
            if isinstance(catalogue.find(summary.game), TurnGame):
                self._rate(result)
            else:
                self._note_bests(result)

    def _rate(self, result: MatchEnded) -> None:
        summary, outcome = result.summary, result.summary.outcome
        if not (outcome and outcome.winners) or summary.cut_short:
            return
        keys = [(summary.game, *who) for who in result.credits]
        query = "SELECT rating, played FROM ratings WHERE game = ? AND name = ? AND player = ?"
        before = [self._db.execute(query, key).fetchone() or (ratings.START, 0) for key in keys]
        after = ratings.rated([rating for rating, _ in before], outcome.ranking())
        for key, (_, played), rating in zip(keys, before, after, strict=True):
            if key[2]:
                row = (*key, rating, played + 1)
                self._db.execute("INSERT OR REPLACE INTO ratings VALUES (?, ?, ?, ?, ?)", row)

    def _note_bests(self, result: MatchEnded) -> None:
        summary = result.summary
        scores = summary.outcome.scores if summary.outcome else ()
        for (name, player), score in zip(result.credits, scores, strict=False):
            if player and score.points > 0:
                self._db.execute(
                    "INSERT INTO bests VALUES (?, ?, ?, ?, ?) ON CONFLICT (game, name, player) "
                    "DO UPDATE SET points = excluded.points, note = excluded.note "
                    "WHERE excluded.points > points",
                    (summary.game, name, player, score.points, score.note),
                )

    def boards(self) -> list[Board]:
        ratings_query = (
            "SELECT name, CAST(round(rating) AS INTEGER), played || ' played' FROM ratings "
            "WHERE game = ? ORDER BY rating DESC, name LIMIT ?"
        )
        bests_query = (
            "SELECT name, points, note FROM bests WHERE game = ? ORDER BY points DESC, name LIMIT ?"
        )
        boards = []
        for game in catalogue.GAMES:
            for measure, query in ("Rating", ratings_query), ("High score", bests_query):
                if rows := self._db.execute(query, (game.id, BOARD_ROWS)).fetchall():
                    leaders = tuple(Leader(*row) for row in rows)
                    boards.append(Board(game.id, game.title, measure, leaders))
        return boards

    def history(self) -> list[Listed]:
        """The latest matches, newest first."""
        rows = self._db.execute(
            "SELECT summary, locked, (SELECT group_concat(player) FROM results WHERE match = id) "
            "FROM matches ORDER BY ended DESC LIMIT ?",
            (HISTORY_ROWS,),
        )
        return [
            Listed(
                unpack(summary, Finished, "a stored result"),
                frozenset(players.split(",")) if locked else None,
            )
            for summary, locked, players in rows
        ]
