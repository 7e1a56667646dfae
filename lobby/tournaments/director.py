"""One tournament, from its entries to its podium."""

import logging
import random
from collections.abc import Callable, Sequence

from lobby.people import Person
from lobby.results import MatchEnded
from lobby.rooms.members import Members, nobody
from lobby.rooms.room import Room
from lobby.rooms.room_service import RoomService
from lobby.rooms.seats import Seat, Seating
from lobby.storage.saved import RoomSettings
from lobby.storage.tournaments import SavedHeat, SavedTournament
from lobby.tournaments import marks, planning
from lobby.tournaments.heat import HeatRunner
from shared.errors import Refused
from shared.text import TITLE_MAX
from shared.tournament import rules
from shared.tournament.contest import Heat, Mark
from shared.wire.tournaments import State

log = logging.getLogger(__name__)

INTERVAL_S = 30.0
AWAY_S = 120.0  # After so long an entrant is left out of a league's draws, until they return.
DESERTED_S = 60.0  # After so long with no entrant there, it pauses itself.
STORED_EVERY_S = 15.0  # For the heats' clocks.
FAULTS_MAX = 2


class Director:
    def __init__(
        self,
        saved: SavedTournament,
        content: dict[str, bytes],
        rooms: RoomService,
        store: Callable[[], None],
        summon: Callable[[Person], None],
    ) -> None:
        """`store` is called after every change. `summon` brings someone from another server."""
        self.saved, self.contest, self.content = saved, saved.contest, content
        self.store, self._summon = store, summon
        self.interval_s = 0.0 if saved.fast else INTERVAL_S  # Left of it.
        self._rooms = rooms
        self.heats = {number: self._runner(number) for number in saved.heats}
        self._away_s: dict[int, float] = {}
        self._deserted_s = self._unstored_s = 0.0
        self._faults: dict[int, int] = {}  # By heat.

    @property
    def state(self) -> State:
        if self.saved.finished:
            return "finished"
        return "playing" if self.heats else "interval" if self.contest.rounds else "open"

    def _runner(self, number: int) -> HeatRunner:
        saved, latest = self.saved, self.contest.rounds[-1]
        limit_s = 60 * saved.plan.rounds[latest.plan].minutes
        entrants, where = latest.heats[number].entrants, saved.heats.setdefault(number, SavedHeat())
        # The heats of a round by score are all given the same course.
        dice = random.Random(f"{self.contest.seed} {len(self.contest.rounds)}")
        seed = dice.getrandbits(63) if self.contest.terms[latest.plan].by_score else None
        means = self._rooms, self.store, self._summon
        return HeatRunner(number, entrants, where, limit_s, seed, saved.fast, *means)

    def advance(self, people: Sequence[Person | None], elapsed_s: float, now: float) -> None:
        """`people` has each entrant who is connected. No clock runs while none is."""
        for one, person in enumerate(people):
            self._away_s[one] = 0.0 if person else self._away_s.get(one, 0.0) + elapsed_s
        if self.state in ("open", "finished") or self.saved.paused:
            return
        withdrawn = self.contest.withdrawn
        people = [None if one in withdrawn else person for one, person in enumerate(people)]
        self._deserted_s = 0.0 if any(people) else self._deserted_s + elapsed_s
        if self._deserted_s >= DESERTED_S:
            self.hold(now)
        elif self.state == "interval":
            self._wait(people, elapsed_s)
        elif any(people):
            self._run_heats(people, elapsed_s, now)

    def _wait(self, people: Sequence[Person | None], elapsed_s: float) -> None:
        if len(rules.contenders(self.contest)) < 2:
            self._finish()
        elif self.enough(people):
            self.interval_s -= elapsed_s
            if self.interval_s <= 0:
                self.draw()

    def enough(self, people: Sequence[Person | None]) -> bool:
        """Whether the next round can be drawn. A knockout does not wait for those who stay away."""
        here = sum(people[one] is not None for one in rules.contenders(self.contest))
        return here >= (2 if self.contest.format == "league" else 1)

    def draw(self) -> None:
        away = {one for one, seconds in self._away_s.items() if seconds > AWAY_S}
        if self.contest.format == "knockout":
            away = set()
        if len(set(rules.contenders(self.contest)) - away) < 2:
            raise Refused("a round needs at least two entrants who are here")
        self.contest.rounds.append(drawn := rules.next_round(self.contest, away))
        self.heats = {number: self._runner(number) for number in range(len(drawn.heats))}
        self._faults.clear()
        log.info("tournament %d: round %d is drawn", self.saved.id, len(self.contest.rounds))
        self.store()

    def _run_heats(self, people: Sequence[Person | None], elapsed_s: float, now: float) -> None:
        for runner in list(self.heats.values()):
            if not (room := runner.room or self._open_room(runner, now)):
                continue
            runner.call(room, people, now)
            too_few = runner.advance(room, self.contest.withdrawn, elapsed_s, now)
            if too_few is not None:
                self.settle(
                    runner.number, [Mark() if e in too_few else None for e in runner.entrants]
                )
        self._unstored_s += elapsed_s
        if self._unstored_s >= STORED_EVERY_S:
            self._unstored_s = 0.0
            self.store()

    def _open_room(self, runner: HeatRunner, now: float) -> Room | None:
        saved, rounds = self.saved, self.contest.rounds
        latest, players = rounds[-1], [saved.entrants[one] for one in runner.entrants]
        setup = planning.for_heat(saved.plan.rounds[latest.plan].setup, self.content)
        title = f"Round {len(rounds)}, heat {runner.number + 1}"
        if self.contest.format == "knockout" and not latest.through:
            title = "Final"
        settings = RoomSettings(f"{title}: {saved.plan.name}"[:TITLE_MAX], tournament=saved.id)
        seats = [Seat(name=player.name, player_id=player.id) for player in players]
        try:
            room = self._rooms.build(settings, setup, Members(nobody()), Seating(seats, drawn=True))
        except Refused:  # The server is full, and will be asked again.
            return None
        runner.saved.room = room.id
        runner.hold(now)
        self.store()
        self._rooms.open(room)
        return room

    def match_ended(self, ended: MatchEnded) -> None:
        room_id, outcome = ended.summary.room, ended.summary.outcome
        if not (runner := next((h for h in self.heats.values() if h.saved.room == room_id), None)):
            return
        if not outcome:
            runner.saved.room = None
            self._faults[runner.number] = self._faults.get(runner.number, 0) + 1
            if self._faults[runner.number] >= FAULTS_MAX:
                self.settle(runner.number, [Mark()] * len(runner.entrants))
            self.store()
            return
        latest = self.contest.rounds[-1]
        by_seat = marks.from_match(ended, outcome, self.contest.terms[latest.plan])
        by_entrant = dict(zip(runner.saved.seated, by_seat, strict=True))
        latest.heats[runner.number].match = ended.summary.id
        self.settle(runner.number, [by_entrant.get(one) for one in runner.entrants])

    def settle(self, number: int, results: Sequence[Mark | None]) -> None:
        """Give a heat of the latest round its result."""
        self.contest.rounds[-1].heats[number].marks = tuple(results)
        self.heats.pop(number, None)
        self.saved.heats.pop(number, None)
        if not self.heats:
            self.interval_s = 0.0 if self.saved.fast else INTERVAL_S
            if len(rules.contenders(self.contest)) < 2:
                self._finish()
        self.store()

    def reopen(self, number: int) -> None:
        """Play a heat of the latest round afresh."""
        heats = self.contest.rounds[-1].heats
        heats[number] = Heat(heats[number].entrants)
        self.saved.heats.pop(number, None)
        self.heats[number], self.saved.finished = self._runner(number), False
        self.store()

    def undo_draw(self) -> None:
        self.contest.rounds.pop()
        self.heats, self.saved.heats = {}, {}
        self.interval_s = 0.0 if self.saved.fast else INTERVAL_S

    def hold(self, now: float) -> None:
        self.saved.paused, self._deserted_s = True, 0.0
        for runner in self.heats.values():
            runner.hold(now)
        self.store()

    def _finish(self) -> None:
        self.saved.finished, self.saved.paused = True, False
        log.info("tournament %d is over", self.saved.id)
        self.store()

    def finish_early(self) -> None:
        """A round that is not over does not count."""
        if self.heats:
            self.undo_draw()
        self.saved.called_off = not self.contest.rounds
        self._finish()
