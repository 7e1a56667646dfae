"""Every tournament on the server: keeping them going, storing them, and telling people."""

import logging
import time
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from lobby.cluster.everyone import Everyone
from lobby.cluster.peers import Peers
from lobby.people import Person, tell
from lobby.results import MatchEnded
from lobby.rooms.room_service import RoomService
from lobby.rooms.setup import CheckedSetup
from lobby.storage.tournaments import (
    PLANS_KEPT,
    Player,
    SavedTournament,
    SavedTournaments,
    StoredTournament,
)
from lobby.tournaments import attendees, planning, records
from lobby.tournaments.director import Director
from shared.errors import Refused
from shared.pacing.match import Entropy
from shared.tournament import rules
from shared.tournament.contest import Contest
from shared.wire.records import File
from shared.wire.tournaments import Listing, News, Plan, Tournament, Tournaments

log = logging.getLogger(__name__)

EVERY_S = 0.2
RESULT_SHOWN_S = 8.0
CLOSEST_EVERY_S = 15.0
FINISHED_LISTED = 50


@dataclass
class _Told:
    """What people last heard of one tournament."""

    listing: Listing
    unstored: int = 0  # Writes under way. Nobody is told of a change before it is safe.
    stale: bool = True
    shape: object = None  # Whatever changes without being stored.
    closest: int | None = None
    chosen_at: float = float("-inf")


class TournamentService:
    def __init__(
        self,
        everyone: Everyone,
        peers: Peers,
        rooms: RoomService,
        saved: SavedTournaments,
        entropy: Entropy,
    ) -> None:
        self._people, self._rooms, self._saved, self._entropy = everyone, rooms, saved, entropy
        self._peers, self._elsewhere = peers, peers.listing("tournament", Listing)
        self._elsewhere.on_change = self._note_listing
        everyone.on_arrival = self._greet_entrant
        self._relist = False
        self._directors: dict[int, Director] = {}
        self._told: dict[int, _Told] = {}
        self._following: dict[int, int] = {}  # By person.
        self._idle_s: dict[int, float] = {}  # Of the rooms whose heats are over.
        self._listed: list[Listing] = []
        self._advanced_at: float | None = None

    def __iter__(self) -> Iterator[Director]:
        return iter(self._directors.values())

    def find(self, tournament_id: int) -> Director:
        if not (director := self._directors.get(tournament_id)) or director.saved.called_off:
            raise Refused(f"there is no tournament {tournament_id}", "missing")
        return director

    def files(self) -> list[File]:
        return [
            file for one in self if not one.saved.finished for file in one.saved.files().values()
        ]

    def server_of(self, tournament_id: int) -> int | None:
        here = tournament_id in self._directors
        return self._peers.id if here else self._elsewhere.server_of(tournament_id)

    def restore(self, stored: list[StoredTournament], now: float) -> None:
        for saved, content in stored:
            for runner in self._add(saved, content).heats.values():
                runner.hold(now)
            self._elsewhere.put(saved.id, self._told[saved.id].listing)
        self._tell_listings()

    def create(self, organiser: Person, plan: Plan, setups: list[CheckedSetup], fast: bool) -> None:
        contest = Contest(plan.format, list(map(planning.terms_of, setups)), self._entropy() // 2)
        player = Player(organiser.player_id, organiser.name)
        saved = SavedTournament(
            self._saved.numbers.next(), plan, contest, player, fast, int(time.time())
        )
        content = {
            file.hash.hex(): setup.recipe.content[role]
            for setup in setups
            for role, file in setup.files.items()
        }
        self._saved.create(saved, content)
        self._add(saved, content).store()
        self._following[organiser.id] = saved.id
        for old in [one for one in self if one.saved.finished][-2 * PLANS_KEPT : -PLANS_KEPT]:
            self._saved.forget_files(old.saved.id)
        for finished in (one for one in self if one.saved.finished):
            finished.content.clear()

    def _add(self, saved: SavedTournament, content: dict[str, bytes]) -> Director:
        director = Director(
            saved, content, self._rooms, partial(self._store, saved), self._people.summon
        )
        self._directors[saved.id] = director
        self._told[saved.id] = _Told(records.listing(director, rules.table(saved.contest)))
        return director

    def _store(self, saved: SavedTournament) -> None:
        told = self._told[saved.id]
        told.unstored += 1

        def stored() -> None:
            told.unstored, told.stale = told.unstored - 1, True

        self._saved.store(saved, stored)
        if saved.called_off:
            self._saved.forget_files(saved.id)

    def match_ended(self, ended: MatchEnded) -> None:
        room = self._rooms.get(ended.summary.room or 0)
        if room and (director := self._directors.get(room.settings.tournament or 0)):
            director.match_ended(ended)

    def advance(self, now: float) -> None:
        elapsed_s = now - (self._advanced_at or now - EVERY_S)
        if elapsed_s < EVERY_S - 0.001:
            return
        self._advanced_at, elapsed_s = now, min(elapsed_s, 1.0)  # A stall is nobody's time.
        self._following = {
            person_id: number
            for person_id, number in self._following.items()
            if (person := self._people.get(person_id)) and person.connection
        }
        for director in list(self):
            if director.saved.finished and not self._told[director.saved.id].stale:
                continue
            try:
                here = self.here(director)
                self._tell(director, here, now)  # First, since the last writes are done by now.
                director.advance(here, elapsed_s, now)
            except Exception:
                log.exception("tournament %d failed, and is paused", director.saved.id)
                director.saved.paused = True
                director.store()
        self._close_rooms(elapsed_s, now)
        if self._relist:
            self._tell_listings()

    def _close_rooms(self, elapsed_s: float, now: float) -> None:
        """Those that no heat needs any more, once their result has been seen."""
        heats = [room for room in self._rooms if room.settings.tournament]
        needed = (
            {runner.saved.room for one in self for runner in one.heats.values()} if heats else ()
        )
        idle = [room for room in heats if room.id not in needed]
        self._idle_s = {room.id: self._idle_s.get(room.id, 0.0) + elapsed_s for room in idle}
        for room in idle:
            if room.series.state != "finished" or self._idle_s[room.id] >= RESULT_SHOWN_S:
                self._rooms.close(room, now, "")

    # Telling people.

    def here(self, director: Director) -> list[Person | None]:
        return attendees.find(director.saved.entrants, self._people)

    def record(self, director: Director) -> Tournament:
        (organiser,) = attendees.find([director.saved.organiser], self._people)
        closest = self._told[director.saved.id].closest
        return records.record(director, self.here(director), organiser, closest)

    def listings(self) -> list[Listing]:
        """Newest first."""
        every = {one.id: one for one in self._elsewhere}
        every |= {number: told.listing for number, told in self._told.items()}
        return sorted(every.values(), key=lambda one: (one.created, one.id), reverse=True)

    def _note_listing(self, tournament_id: int) -> None:
        self._relist = True

    def _tell_listings(self) -> None:
        latest = self._latest()
        # One that is only changing hands must not seem to have been called off.
        missing = {one.id for one in self._listed} - {one.id for one in latest}
        self._relist = bool(missing) and not self._peers.settled
        if latest != self._listed and not self._relist:
            self._listed = latest
            tell(self._people.here, Tournaments(latest))

    def _latest(self) -> list[Listing]:
        finished = [one for one in self.listings() if one.state == "finished"][:FINISHED_LISTED]
        return [one for one in self.listings() if one.state != "finished"] + finished

    def greet(self, person: Person) -> None:
        if self._listed:
            person.send(Tournaments(self._listed))
        self._greet_entrant(person)

    def _greet_entrant(self, person: Person) -> None:
        theirs = [one for one in self if person.player_id in _concerned(one)]
        for director in theirs:
            # The last may have finished while they were cut off.
            if director is theirs[-1] or not director.saved.finished:
                self._send(director, person)

    def _send(self, director: Director, person: Person) -> None:
        if not self._told[director.saved.id].unstored and not director.saved.called_off:
            person.send(News(self.record(director)))

    def follow(self, person: Person, tournament_id: int | None) -> None:
        if tournament_id is None:
            self._following.pop(person.id, None)
            return
        self._send(self.find(tournament_id), person)
        self._following[person.id] = tournament_id

    def _tell(self, director: Director, here: list[Person | None], now: float) -> None:
        number, told = director.saved.id, self._told[director.saved.id]
        live = {runner.saved.room for runner in director.heats.values() if not runner.gathering}
        if told.closest not in live or now - told.chosen_at >= CLOSEST_EVERY_S:
            told.closest, told.chosen_at = records.closest_room(director), now
        shape = (live, told.closest, here, attendees.find([director.saved.organiser], self._people))
        if told.unstored or (shape == told.shape and not told.stale):
            return
        told.shape, told.stale = shape, False
        if director.saved.called_off:
            del self._directors[number], self._told[number]
            self._elsewhere.put(number, None)
        else:
            record, concerned = self.record(director), _concerned(director)
            told.listing = record.listing
            self._elsewhere.put(number, record.listing)
            hearers = [
                one for player in sorted(concerned) for one in self._people.of_player(player)
            ]
            following = (one for one, followed in self._following.items() if followed == number)
            hearers += filter(None, map(self._people.get, following))
            tell(dict.fromkeys(hearers), News(record))
        self._tell_listings()


def _concerned(director: Director) -> set[str]:
    return {player.id for player in (*director.saved.entrants, director.saved.organiser)}
