"""Past matches: their results and their replays."""

import math
import time
from collections.abc import Callable
from functools import partial
from typing import NamedTuple, TypeVar

from msgspec import structs

from lobby.results import MatchEnded
from lobby.storage import boards, leaders, quota, ratings, unfinished
from lobby.storage.changes import Changes
from lobby.storage.database import Database
from lobby.storage.disk import Job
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
from shared.wire.records import Finished, Result
from shared.wire.replies import Matches
from shared.wire.requests import History

PAGE_ROWS = 100

T = TypeVar("T")
Failed = Callable[[str], None]


class Challenge(NamedTuple):
    recipe: Recipe
    title: str
    private: bool  # As the room of the run was.


# A private room's match is only for its players.
_OWN = "(SELECT max(kept) FROM results WHERE match = id AND player = ?1)"
_VISIBLE = f"SELECT summary, {_OWN}, locked FROM matches WHERE (locked = 0 OR {_OWN} IS NOT NULL)"


def insert_result(db: Database, ended: MatchEnded) -> None:
    """With the end of its unfinished self, so that it is neither lost nor counted twice."""
    summary, outcome, at = ended.summary, ended.summary.outcome, time.time()
    unfinished.drop(db, summary.id)
    if db.add("matches", summary.id, at, ended.private, pack(summary), summary.room):
        for seat, name, player_id, points, _ in ended.credits:
            standing: tuple[int | None, ...] = (None, None, None)
            if outcome:
                standing = (outcome.ranking()[seat], outcome.scores[seat].stage, points)
            db.add("results", summary.id, seat, summary.game, name, player_id, *standing, 0)
        if outcome and ended.credits and isinstance(catalogue.find(summary.game), ClockGame):
            _note_scores(db, ended, outcome.scores, at)
        ratings.apply(db, summary.game, ended.duels)
    quota.review(db, [summary.id])


def _note_scores(db: Database, ended: MatchEnded, scores: tuple[Score, ...], at: float) -> None:
    summary, variant = ended.summary, Variant.of(ended.recipe, ended.summary.names)
    known = "known seed" if GHOST in ended.recipe.content else ""
    before = boards.records(db, summary.game, variant.key())
    for seat, name, player_id, points, _ in ended.credits:
        # A lane is never handed over, and so all its points are its racer's.
        own = scores[seat].points if summary.mode == "race" else points
        run = Score(own, note=", ".join(filter(None, (scores[seat].note, known))))
        ticks = ended.finish_ticks[seat] if ended.finish_ticks else 0
        scorer = ranked_as(player_id, name)
        boards.note_score(db, summary.game, variant, scorer, run, summary.id, at, ticks)
    if (after := boards.records(db, summary.game, variant.key())) != before:
        leaders.changed(db, summary.game, variant.key())
        quota.review(db, sorted(set(before).difference(after)))


class Archive:
    def __init__(self, changes: Changes, replays: Replays) -> None:
        self._changes, self._replays = changes, replays
        self._database, self._disk = changes.database, changes.disk

    def record(self, ended: MatchEnded) -> None:
        def write() -> None:
            with self._database.transaction() as db:
                insert_result(db, ended)

        self.write(write)

    def write(self, job: Job, then: Job | None = None) -> None:
        """Of a job that may change the leaderboards, or which replays are needed."""
        self._changes.write(job, then)
        self._replays.prune()

    def history(
        self, player_id: str, asked: History, then: Callable[[Matches], None], failed: Failed
    ) -> None:
        before = asked.before
        narrowed = "AND id = ?4" if asked.match else "AND room = ?4" if asked.room else ""

        def read() -> Matches:
            last = self._database.rows("SELECT ended, id FROM matches WHERE id = ?", before)
            rows = self._database.rows(
                f"{_VISIBLE} AND (ended, id) < (?2, ?3) {narrowed} "
                f"ORDER BY ended DESC, id DESC LIMIT {PAGE_ROWS + 1}",
                player_id,
                *(last[0] if last else (0.0 if before else math.inf, "")),
                *([asked.match or asked.room] if narrowed else []),
            )
            page = [_listed(summary, own) for summary, own, _ in rows[:PAGE_ROWS]]
            kept = self._replays.store.existing([one.id for one in page])
            page = [structs.replace(one, replay=one.id in kept) for one in page]
            return Matches(page, before, len(rows) > PAGE_ROWS)

        self._disk.read(read, then, failed)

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
            if not (rows and self._replays.store.existing([match_id])):
                raise Refused("the server has no such replay")
            names = unpack(rows[0][0], Finished, "a stored result").names
            replay = Replay.parse(self._replays.read(match_id), "the replay")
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
            if keep and not self._replays.store.existing([match_id]):
                raise Refused("that replay is gone from the server")

        def write() -> None:
            with self._database.transaction() as db:
                db.execute(f"UPDATE results SET kept = ? WHERE {own}", (keep, match_id, player_id))
                quota.review(db, [match_id])

        # Checked afterwards, so that nothing can be pruned between the check and the mark.
        self._disk.write(write, partial(self._disk.read, check, then, failed))


def _listed(stored: bytes, own: int | None) -> Finished:
    summary = unpack(stored, Finished, "a stored result")
    result = Result.of(summary.outcome, summary.names) if summary.outcome else None
    return structs.replace(summary, mine=own is not None, kept=bool(own), result=result)
