"""Past matches: their results, their replays, and the leaderboards that follow from them."""

import math
import sqlite3
import time
from collections.abc import Callable
from functools import partial
from typing import NamedTuple, TypeVar

from msgspec import structs

from lobby.results import MatchEnded
from lobby.storage import boards, ratings, unfinished
from lobby.storage.database import Database
from lobby.storage.disk import DiskWorker
from lobby.storage.replays import Replays
from lobby.storage.variants import Variant
from shared import catalogue
from shared.bot_names import ranked_as
from shared.challenge import challenge
from shared.codec import pack, unpack
from shared.errors import Refused
from shared.game import ClockGame
from shared.ghost import ROLE as GHOST
from shared.replay import Replay
from shared.simulation import Recipe, Score
from shared.standings import seat_name
from shared.wire.records import Board, Finished, Result
from shared.wire.replies import Matches
from shared.wire.requests import History

PAGE_ROWS = 200

T = TypeVar("T")
Failed = Callable[[str], None]


class Challenge(NamedTuple):
    recipe: Recipe
    title: str
    private: bool  # As the room of the run was.


# A private room's match is only for its players.
_VISIBLE = (
    "SELECT summary, (SELECT max(kept) FROM results WHERE match = id AND player = ?1) AS own, "
    "locked FROM matches WHERE (NOT locked OR own IS NOT NULL)"
)


def insert_result(db: sqlite3.Connection, ended: MatchEnded) -> None:
    """With the end of its unfinished self, so that it is neither lost nor counted twice."""
    summary, outcome, at = ended.summary, ended.summary.outcome, time.time()
    unfinished.drop(db, summary.id)
    row = (summary.id, at, ended.private, pack(summary), summary.room)
    if not db.execute("INSERT OR IGNORE INTO matches VALUES (?, ?, ?, ?, ?)", row).rowcount:
        return
    scored = isinstance(catalogue.find(summary.game), ClockGame)
    variant = Variant.of(ended.recipe, summary.names)
    for seat, name, player_id, points, _ in ended.credits:
        standing: tuple[int | None, ...] = (None, None, None)
        if outcome:
            score = outcome.scores[seat]
            standing = (outcome.ranking()[seat], score.stage, points)
            if scored:
                # A lane is never handed over, and so all its points are its racer's.
                own = score.points if summary.mode == "race" else points
                known = "known seed" if GHOST in ended.recipe.content else ""
                run = Score(own, note=", ".join(filter(None, (score.note, known))))
                ticks = ended.finish_ticks[seat] if ended.finish_ticks else 0
                scorer = ranked_as(player_id, name)
                boards.note_score(db, summary.game, variant, scorer, run, summary.id, at, ticks)
        db.execute(
            "INSERT INTO results VALUES (?, ?, ?, ?, ?, ?, ?, ?, 0)",
            (summary.id, seat, summary.game, name, player_id, *standing),
        )
    ratings.apply(db, summary.game, ended.duels)


class Archive:
    def __init__(self, database: Database, disk: DiskWorker, replays: Replays) -> None:
        self.boards: list[Board] = []  # Only ever of what is stored.
        self._database, self._disk, self._replays = database, disk, replays
        self._renaming = False

    def record(self, ended: MatchEnded) -> None:
        def write() -> None:
            with self._database.transaction() as db:
                insert_result(db, ended)

        self._disk.write(write)
        self.refresh()

    def rename(self) -> None:
        """A player has changed their name, and the boards must follow."""
        if not self._renaming:  # Once will do for any number.
            self._renaming = True
            self._disk.write(self._read_boards)

    def _read_boards(self) -> None:
        self._renaming = False
        with self._database.reading() as db:
            self.boards = boards.read(db)

    def refresh(self) -> None:
        """Once all that has happened is stored: read the boards, and keep to the quota."""
        self._disk.write(partial(self._refresh, self._replays.recording()))

    def _refresh(self, recording: frozenset[str]) -> None:
        self._read_boards()
        spared = self._database.rows(
            "SELECT match FROM unfinished UNION SELECT match FROM results WHERE kept "
            "UNION SELECT match FROM heats "
            f"UNION {boards.RECORD_MATCHES}"
        )
        self._replays.prune(recording, {row[0] for row in spared}, self._endings)

    def _endings(self) -> dict[str, float]:
        return dict(self._database.rows("SELECT id, ended FROM matches"))

    def history(
        self, player_id: str, asked: History, then: Callable[[Matches], None], failed: Failed
    ) -> None:
        before = asked.before
        narrowed = "id = ?4" if asked.match else "room = ?4" if asked.room else "?4 IS NULL"

        def read() -> Matches:
            last = self._database.rows("SELECT ended, id FROM matches WHERE id = ?", before)
            rows = self._database.rows(
                f"{_VISIBLE} AND (ended, id) < (?2, ?3) AND {narrowed} "
                f"ORDER BY ended DESC, id DESC LIMIT {PAGE_ROWS + 1}",
                player_id,
                *(last[0] if last else (0 if before else math.inf, "")),
                asked.match or asked.room,
            )
            page = [self._listed(summary, own) for summary, own, _ in rows[:PAGE_ROWS]]
            return Matches(page, before, len(rows) > PAGE_ROWS)

        self._disk.read(read, then, failed)

    def _listed(self, stored: bytes, own: int | None) -> Finished:
        summary = unpack(stored, Finished, "a stored result")
        replay = self._replays.path(summary.id).exists()
        result = Result.of(summary.outcome, summary.names) if summary.outcome else None
        mine, kept = own is not None, bool(own)
        return structs.replace(summary, replay=replay, mine=mine, kept=kept, result=result)

    def read_replay(
        self,
        match_id: str,
        player_id: str,
        prepare: Callable[[bytes], T],
        then: Callable[[T], None],
        failed: Failed,
    ) -> None:
        """`prepare` is given the file, away from the tick."""

        def read() -> T:
            if not self._database.rows(f"{_VISIBLE} AND id = ?2", player_id, match_id):
                raise Refused("the server has no such replay")
            return prepare(self._replays.read(match_id))

        self._disk.read(read, then, failed)

    def read_challenge(
        self,
        match_id: str,
        seat: int,
        player_id: str,
        then: Callable[[Challenge], None],
        failed: Failed,
    ) -> None:
        """A race against that seat's ghost."""

        def read() -> Challenge:
            rows = self._database.rows(f"{_VISIBLE} AND id = ?2", player_id, match_id)
            if not (rows and (path := self._replays.path(match_id)).exists()):
                raise Refused("the server has no such replay")
            names, replay = unpack(rows[0][0], Finished, "a stored result").names, Replay.read(path)
            recipe = challenge(replay, seat, name=seat_name(names, seat))
            return Challenge(recipe, replay.header.title, bool(rows[0][2]))

        self._disk.read(read, then, failed)

    def keep(
        self,
        match_id: str,
        player_id: str,
        keep: bool,
        then: Callable[[None], None],
        failed: Failed,
    ) -> None:
        """Mark a replay of the player's own as one that the quota must spare, or take that back."""
        own = "match = ? AND player = ?"

        def check() -> None:
            if not self._database.rows(f"SELECT 1 FROM results WHERE {own}", match_id, player_id):
                raise Refused("only the players of a past match can keep its replay")
            if keep and not self._replays.path(match_id).exists():
                raise Refused("that replay is gone from the server")

        mark = f"UPDATE results SET kept = ? WHERE {own}"
        write = partial(self._database.change, mark, keep, match_id, player_id)
        # Checked afterwards, so that nothing can be pruned between the check and the mark.
        self._disk.write(write, partial(self._disk.read, check, then, failed))
