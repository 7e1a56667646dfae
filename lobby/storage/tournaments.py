"""Tournaments, each stored whole whenever it changes. New fields need defaults."""

import logging
from collections.abc import Callable, Iterable, Mapping
from functools import partial

from msgspec import Struct

from lobby.storage import content, quota
from lobby.storage.database import Database
from lobby.storage.disk import DiskWorker, Job
from lobby.storage.numbers import Numbers
from shared.codec import pack, unpack
from shared.errors import BadData
from shared.tournament.contest import Contest
from shared.wire.records import File
from shared.wire.tournaments import Plan

log = logging.getLogger(__name__)

PLANS_KEPT = 20  # So many finished tournaments keep their programs, to be played again.


class Player(Struct, frozen=True):
    """One identity can enter under several names, as bots do."""

    id: str
    name: str


class SavedHeat(Struct):
    """Where a heat that is not over is being played."""

    room: int | None = None
    seated: tuple[int, ...] = ()  # The entrant at each seat of its match.
    played_s: float = 0.0


class SavedTournament(Struct):
    id: int
    plan: Plan
    contest: Contest
    organiser: Player
    fast: bool
    created: int
    entrants: list[Player] = []
    struck: set[int] = set()  # Withdrawn by the organiser.
    heats: dict[int, SavedHeat] = {}  # By their number in the latest round.
    paused: bool = False
    finished: bool = False
    called_off: bool = False  # Nothing is left of it but its number.

    def files(self) -> dict[str, File]:
        setups = (planned.setup for planned in self.plan.rounds)
        return {file.hash.hex(): file for setup in setups for file in setup.files.values()}


# With its content, by hash in hex, unless it is finished.
StoredTournament = tuple[SavedTournament, dict[str, bytes]]


class SavedTournaments:
    def __init__(self, database: Database, disk: DiskWorker) -> None:
        self._database, self._disk = database, disk
        self.numbers = Numbers(database, disk, "tournament")

    def all(self) -> list[int]:
        """At the start, before anything is given to the disk worker."""
        return [row[0] for row in self._database.rows("SELECT id FROM tournaments ORDER BY id")]

    def read(self, numbers: Iterable[int]) -> list[StoredTournament]:
        """Likewise, or on the disk worker's thread."""
        found = []
        for number in numbers:
            ((data,),) = self._database.rows("SELECT state FROM tournaments WHERE id = ?", number)
            try:
                saved = unpack(data, SavedTournament, "its stored state")
                files = {} if saved.finished else saved.files()
                found.append((saved, content.stored(self._database, files)))
            except BadData as error:
                log.error("tournament %d cannot be opened: %s", number, error)
        return [one for one in found if not one[0].called_off]

    def create(self, saved: SavedTournament, files: Mapping[str, bytes]) -> None:
        self._disk.write(partial(self._use, saved.id, saved.files(), files))

    def forget_files(self, tournament_id: int) -> None:
        self._disk.write(partial(self._use, tournament_id, {}, {}))

    def _use(self, tournament_id: int, files: dict[str, File], data: Mapping[str, bytes]) -> None:
        with self._database.transaction() as db:
            content.use(db, f"tournament {tournament_id}", files, data)

    def store(self, saved: SavedTournament, then: Job) -> None:
        heats = (heat for played in saved.contest.rounds for heat in played.heats)
        matches = {heat.match for heat in heats if heat.match}
        self._disk.write(partial(self._store, saved.id, pack(saved), saved.finished, matches), then)

    def _store(self, tournament_id: int, state: bytes, over: bool, matches: set[str]) -> None:
        with self._database.transaction() as db:
            db.put(
                "tournaments", "id", id=tournament_id, state=state, server=db.server, finished=over
            )
            rows = db.rows("SELECT match FROM heats WHERE tournament = ?", tournament_id)
            changed = sorted(matches ^ {row[0] for row in rows})
            for match_id in changed:
                if match_id in matches:
                    db.put("heats", "match", match=match_id, tournament=tournament_id)
                else:
                    db.execute("DELETE FROM heats WHERE match = ?", (match_id,))
            quota.review(db, changed)

    def content(
        self, files: list[File], then: Callable[[list[bytes]], None], failed: Callable[[str], None]
    ) -> None:
        """Those of `files` that some tournament still has."""

        def read() -> list[bytes]:
            query = (
                "SELECT data FROM content WHERE hash = ?1 AND EXISTS "
                "(SELECT 1 FROM uses WHERE hash = ?1 AND holder LIKE 'tournament %')"
            )
            return [row[0] for file in files for row in self._database.rows(query, file.hash)]

        self._disk.read(read, then, failed)
