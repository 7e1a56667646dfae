"""Requests about tournaments: whether their sender may make them, and what they do."""

from collections import deque
from dataclasses import dataclass, field
from functools import partial
from typing import assert_never
from weakref import WeakSet

import msgspec

from lobby.cluster.everyone import Everyone
from lobby.limits import MIB, Limits
from lobby.people import Person
from lobby.rooms.setup import CheckedSetup
from lobby.service.pending import PendingRequests
from lobby.service.throttle import Throttle
from lobby.service.transfers import ContentTransfers
from lobby.storage.folder import Storage
from lobby.tournaments import attendees, organising, planning
from lobby.tournaments.director import Director
from lobby.tournaments.service import TournamentService
from shared.errors import Refused, ZedcadeError, code_of
from shared.text import TITLE_MAX, checked
from shared.wire import reports
from shared.wire import tournaments as asks
from shared.wire.records import File
from shared.wire.replies import Refusal
from shared.wire.tournaments import Plan, PlannedRound

PER_ORGANISER_MAX = 3
PLAN_BYTES_MAX = 32 * MIB


@dataclass(eq=False)
class _Draft:
    """A plan whose rounds are being fetched and tried."""

    organiser: Person
    plan: Plan
    fast: bool
    setups: list[CheckedSetup] = field(default_factory=list)


class TournamentRequests:
    def __init__(
        self,
        tournaments: TournamentService,
        people: Everyone,
        storage: Storage,
        transfers: ContentTransfers,
        pending: PendingRequests,
        throttle: Throttle,
        limits: Limits,
    ) -> None:
        self._tournaments, self._people, self._storage = tournaments, people, storage
        self._transfers, self._pending, self._limits = transfers, pending, limits
        self._throttle = throttle
        self._drafts: deque[_Draft] = deque()
        self._held: WeakSet[_Draft] = WeakSet()  # Those too that only an upload still refers to.

    def files(self) -> list[File]:
        """Those that are held for rounds still to come."""
        setups = [setup for draft in self._held for setup in draft.setups]
        return [*self._tournaments.files(), *(f for one in setups for f in one.files.values())]

    def handle(self, person: Person, request: asks.TournamentRequest, now: float) -> None:
        tournaments = self._tournaments
        match request:
            case asks.Organise():
                self._organise(person, request)
            case asks.Follow(number):
                tournaments.follow(person, number)
            case asks.Enter(number, True):
                director = tournaments.find(number)
                organising.enter(director, person, tournaments.here(director))
            case asks.Enter(number):
                director = tournaments.find(number)
                organising.withdraw(director, attendees.number_of(person, director.saved.entrants))
            case asks.Export(number, kind):
                record = tournaments.record(tournaments.find(number))
                as_json = msgspec.json.format(msgspec.json.encode(reports.as_json(record)))
                data = reports.as_csv(record) if kind == "csv" else as_json
                person.send(asks.Exported(f"tournament-{number}.{kind}", data))
            case _:
                self._direct(self._in_charge_of(person, request), request, now)

    def _in_charge_of(self, person: Person, request: asks.OrganiserRequest) -> Director:
        director = self._tournaments.find(request.tournament)
        saved = director.saved
        if person.player_id == saved.organiser.id or self._storage.guests.is_host(person.player_id):
            return director
        entered = attendees.number_of(person, saved.entrants) is not None
        absent = attendees.find([saved.organiser], self._people) == [None]
        if isinstance(request, asks.GoOn) and saved.paused and entered and absent:
            return director
        raise Refused(f"only the organiser, {saved.organiser.name}, can do that", "owner")

    def _direct(self, director: Director, request: asks.OrganiserRequest, now: float) -> None:
        match request:
            case asks.GoOn():
                organising.go_on(director)
            case asks.Hold():
                organising.hold(director, now)
            case asks.Rerun(_, round_number, heat):
                organising.rerun(director, round_number, heat)
            case asks.Correct(_, round_number, heat, marks):
                organising.correct(director, round_number, heat, marks)
            case asks.Strike(_, entrant):
                organising.withdraw(director, entrant, struck=True)
            case asks.HandOver(_, person_id):
                organising.hand_over(director, self._people.get(person_id))
            case asks.Finish():
                organising.finish(director)
            case _:
                assert_never(request)

    def _check_room_for(self, organiser: Person) -> None:
        unfinished = [one.saved for one in self._tournaments if not one.saved.finished]
        if sum(one.organiser.id == organiser.player_id for one in unfinished) >= PER_ORGANISER_MAX:
            raise Refused(f"you have {PER_ORGANISER_MAX} unfinished tournaments: end one", "full")
        if len(unfinished) >= self._limits.tournaments:
            raise Refused("the server has as many tournaments as it may", "full")

    def _organise(self, person: Person, request: asks.Organise) -> None:
        self._check_room_for(person)
        asked, rounds = request.plan or asks.EVENING, []
        name = checked(asked.name or asks.EVENING.name, "a tournament's name", TITLE_MAX)
        for number, planned in enumerate(asked.rounds, 1):
            try:
                rounds.append(planning.completed(planned, asked.format))
            except Refused as refusal:
                raise Refused(f"round {number}: {refusal}") from None
        files = list({file for one in rounds for file in one.setup.files.values()})
        if sum(file.size for file in files) > PLAN_BYTES_MAX:
            raise Refused(f"a tournament's programs can be {PLAN_BYTES_MAX // MIB} MiB in all")
        draft = _Draft(person, Plan(name, asked.format, rounds), request.fast)
        self._held.add(draft)
        found = partial(self._begin, draft)
        self._storage.tournaments.content(files, *self._pending.begin(person, request, found))

    def _begin(self, draft: _Draft, from_earlier_tournaments: list[bytes]) -> None:
        for data in from_earlier_tournaments:
            self._transfers.hold(data)
        self._drafts = deque(one for one in self._drafts if one.organiser is not draft.organiser)
        self._drafts.append(draft)

    def advance(self, now: float) -> None:
        """One round in a tick, since each is tried on a new machine."""
        if not self._drafts or not (draft := self._drafts.popleft()).organiser.connection:
            return
        done = len(draft.setups)
        try:
            if done < len(draft.plan.rounds):
                setup, tried = draft.plan.rounds[done].setup, partial(self._tried, draft)
                with self._throttle.charged(draft.organiser, now):
                    self._transfers.gather(draft.organiser, setup, tried, now)
            else:
                self._check_room_for(draft.organiser)
                self._tournaments.create(draft.organiser, draft.plan, draft.setups, draft.fast)
        except ZedcadeError as error:
            where = f"round {done + 1}: " if done < len(draft.plan.rounds) else ""
            draft.organiser.send(Refusal("organise", code_of(error), f"{where}{error}"))

    def _tried(self, draft: _Draft, setup: CheckedSetup, now: float) -> None:
        rounds, number = draft.plan.rounds, len(draft.setups)
        rounds[number] = PlannedRound(setup.record(setup.recipe.seats), rounds[number].minutes)
        draft.setups.append(setup)
        self._drafts.append(draft)
