"""Matches that have been put away, for their players to take up again."""

import time
from collections.abc import Callable, Sequence
from functools import partial

from lobby.results import Credit, Duel, MatchEnded
from lobby.storage import content, ratings, unfinished
from lobby.storage.archive import Archive, insert_result
from lobby.storage.database import ALONE, ORPHANED, Database
from lobby.storage.disk import DiskWorker, Job
from lobby.storage.replays import Replays
from lobby.storage.salvage import Salvaged
from lobby.storage.saved import SavedMatch
from shared.codec import unpack
from shared.errors import Refused
from shared.wire.records import Adjourned, Finished

Failed = Callable[[str], None]
Opened = tuple[SavedMatch, Salvaged] | int  # Or the other server that has it.

_ELSEWHERE = f"SELECT 1 FROM unfinished WHERE match = ? AND server != ? AND NOT {ORPHANED}"
_CHANGING_HANDS = (
    f"SELECT 1 FROM rooms WHERE id = (SELECT room FROM unfinished WHERE match = ?) AND {ORPHANED}"
)
_RUNNING_HERE = "SELECT 1 FROM unfinished WHERE match = ? AND server = ? AND room IS NOT NULL"


class AdjournedMatches:
    def __init__(
        self, database: Database, disk: DiskWorker, replays: Replays, archive: Archive
    ) -> None:
        self._database, self._disk, self._replays, self._archive = database, disk, replays, archive

    def add(
        self, match: SavedMatch, files: content.Content, duels: Sequence[Duel], then: Job
    ) -> None:
        """`duels` are the losses of those who walked out of it."""
        at, tried = time.time(), False

        def write() -> None:
            nonlocal tried
            with self._database.transaction() as db:
                # Only the answer to an earlier try may have been lost, and duels count once.
                if tried and not db.rows(_RUNNING_HERE, match.id, db.server):
                    return
                unfinished.keep(db, match, None, files, at)
                ratings.apply(db, match.header.recipe.game, duels)
                tried = True

        self._archive.write(write, then)

    def of_player(
        self, player_id: str, then: Callable[[list[Adjourned]], None], failed: Failed
    ) -> None:
        """Every unfinished match in which they have a seat, running or not."""

        def read() -> list[Adjourned]:
            rows = self._database.rows(
                "SELECT state, at, room FROM unfinished JOIN seat_holders USING (match) "
                "WHERE player = ? ORDER BY at DESC",
                player_id,
            )
            return [_listed(_match(state), at, room) for state, at, room in rows]

        self._disk.read(read, then, failed)

    def open(
        self,
        match_id: str,
        player_id: str,
        then: Callable[[Opened], None],
        failed: Failed,
    ) -> None:
        """It is this server's until it is adjourned again, or released."""

        def read() -> Opened:
            if self._disk.trouble:  # What is on the disk may not be all of it yet.
                raise Refused("the server cannot save just now: try again when it can")
            with self._database.transaction() as db:
                if not (match := self._held_by(match_id, player_id)):
                    raise Refused("you have no such adjourned match")
                if db.server != ALONE and db.rows(_CHANGING_HANDS, match_id):
                    raise Refused("that match is moving to another server: try again in a moment")
                if (server := unfinished.claim(db, match_id)) != db.server:
                    return server
            return match, self._replays.salvage(match, content.stored(self._database, match.files))

        self._disk.read(read, then, failed)

    def release(self, match_id: str) -> None:
        """It has been opened, but no room has come of that."""
        statement = "UPDATE unfinished SET server = NULL WHERE match = ? AND server = ?"
        self._disk.write(partial(self._database.change, statement, match_id, self._database.server))

    def discard(self, match_id: str, player_id: str) -> None:
        self._archive.write(partial(self._discard, match_id, player_id))

    def _discard(self, match_id: str, player_id: str) -> None:
        """Once nobody wants it, it is a past match that was broken off."""
        with self._database.transaction() as db:
            elsewhere = db.rows(_ELSEWHERE, match_id, db.server)
            if elsewhere or not (match := self._held_by(match_id, player_id)):
                return
            db.execute(
                "DELETE FROM seat_holders WHERE match = ? AND player = ?", (match_id, player_id)
            )
            if not db.execute("SELECT 1 FROM seat_holders WHERE match = ?", (match_id,)).fetchone():
                insert_result(db, _broken_off(match))

    def _held_by(self, match_id: str, player_id: str) -> SavedMatch | None:
        rows = self._database.rows(
            "SELECT state FROM unfinished JOIN seat_holders USING (match) "
            "WHERE match = ? AND player = ?",
            match_id,
            player_id,
        )
        return _match(rows[0][0]) if rows else None


def _match(state: bytes) -> SavedMatch:
    return unpack(state, SavedMatch, "a stored match")


def _listed(match: SavedMatch, at: float, room: int | None) -> Adjourned:
    recipe, title = match.header.recipe, match.header.title
    played = match.id, recipe.game, title, recipe.mode, match.names(), match.ticks
    return Adjourned(*played, int(at), room)


def _broken_off(match: SavedMatch) -> MatchEnded:
    recipe, title, now = match.header.recipe, match.header.title, int(time.time())
    names = match.names()
    summary = Finished(match.id, recipe.game, title, recipe.mode, names, match.ticks, now, None)
    credits = [Credit(one.seat, one.name, one.player, 0) for one in match.credits.entrants]
    return MatchEnded(summary, recipe, credits, (), match.settings.private)
