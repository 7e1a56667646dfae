"""One heat in its room: calling its players to their seats, starting it, and keeping its time."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field, replace

from lobby.people import Person
from lobby.rooms.room import Room
from lobby.rooms.room_service import RoomService
from lobby.rooms.seats import Seat
from lobby.storage.tournaments import SavedHeat
from shared.errors import ZedcadeError
from shared.game import TurnGame
from shared.simulation import END, OWNER
from shared.wire.tournaments import OpenHeat

GATHER_S = 60.0
REGATHER_S = 20.0
DRAW_SHOWN_S = 8.0
ALONE_S = 15.0  # How long the last general of a war waits for a rival to return.
RACE_GRACE_S = 10.0  # A race keeps its own time, unless all its players are cut off.


@dataclass(eq=False)
class HeatRunner:
    number: int
    entrants: tuple[int, ...]
    saved: SavedHeat
    limit_s: float
    seed: int | None
    fast: bool
    rooms: RoomService
    store: Callable[[], None]
    summon: Callable[[Person], None]
    gathering: bool = True  # Before its start, and after a pause or a restart.
    _waited_s: float = 0.0
    _alone_s: float = 0.0
    _called: set[int] = field(default_factory=set)  # People.
    _trouble: str = ""

    @property
    def room(self) -> Room | None:
        return self.rooms.get(self.saved.room or 0)

    def record(self) -> OpenHeat:
        left_s = self._patience_s() - self._waited_s
        if not self.gathering:
            left_s = self.limit_s - self.saved.played_s
        return OpenHeat(self.number, self.saved.room, self.gathering, max(0, round(left_s)))

    def _patience_s(self) -> float:
        return REGATHER_S if self.room and self.room.series.match else GATHER_S

    def seats(self, room: Room) -> dict[int, Seat]:
        """By entrant."""
        entrants = self.saved.seated if room.series.match else self.entrants
        return dict(zip(entrants, room.seating, strict=True))

    def hold(self, now: float) -> None:
        self.gathering, self._waited_s = True, 0.0
        self._called.clear()
        if (room := self.room) and room.series.match and not room.series.match.paused:
            room.pause(True, now)

    def stop_waiting(self) -> None:
        self._waited_s = GATHER_S

    def call(self, room: Room, people: Sequence[Person | None], now: float) -> None:
        """Once each, so that whoever leaves is not dragged back, and never out of another match."""
        for number, (entrant, seat) in enumerate(self.seats(room).items()):
            person = people[entrant]
            if not person or person.id in self._called:
                continue
            if person.server:
                self.summon(person)
                continue
            if is_playing(person, self.rooms):
                continue
            earlier = seat.person
            if earlier and earlier.connection and not seat.awaits(person, now):
                continue
            if earlier:
                self.rooms.leave(earlier, now, "you have taken your seat from another window")
            self._called.add(person.id)
            if person in room.members:
                room.sit(person, number, now)
            else:
                self.rooms.enter(person, room, number, now)

    def advance(
        self, room: Room, withdrawn: Collection[int], elapsed_s: float, now: float
    ) -> list[int] | None:
        """Returns those who have come, if they are too few to play."""
        seats = self.seats(room)
        if not self.gathering:
            self._keep_time(room, elapsed_s)
            return None
        self._waited_s += elapsed_s
        expected = [seat for one, seat in seats.items() if one not in withdrawn]
        begun = room.series.match is not None
        if not begun and not self.fast and self._waited_s < DRAW_SHOWN_S:
            return None
        ready = all(seat.holder == "person" and (begun or seat.ready) for seat in expected)
        if not ready and self._waited_s < self._patience_s():
            return None
        if begun:
            room.pause(False, now)
            self.gathering = False
            return None
        present, setup = [one for one, seat in seats.items() if seat.person], room.series.setup
        if len(present) < setup.game.seats[setup.recipe.mode][0]:
            return present
        self._start(room, present, now)
        return None

    def _start(self, room: Room, present: list[int], now: float) -> None:
        in_turns = isinstance(room.series.setup.game, TurnGame)
        try:
            if room.series.setup.seed != self.seed:
                room.configure(replace(room.series.setup, seed=self.seed))
            room.start(self.fast, now, all_ready=False)
        except ZedcadeError as error:
            if self._trouble != str(error):
                self._trouble = str(error)
                room.members.say(f"The heat will start as soon as it can: {error}")
            return
        self.saved.seated = tuple(present) if in_turns else self.entrants
        self.saved.played_s, self.gathering = 0.0, False
        self.store()

    def _keep_time(self, room: Room, elapsed_s: float) -> None:
        if not (match := room.series.match):
            return
        if match.phase != "countdown":
            self.saved.played_s += elapsed_s
        sitting = sum(seat.person is not None for seat in room.seating)
        self._alone_s = self._alone_s + elapsed_s if sitting <= match.in_turns else 0.0
        overdue = self.saved.played_s >= self.limit_s + match.is_race * RACE_GRACE_S
        if match.outcome():
            return
        if self._alone_s >= ALONE_S:
            last = (number for number, seat in enumerate(room.seating) if seat.person)
            match.command(END, next(last, OWNER))
        elif overdue:
            match.call_time()


def is_playing(person: Person, rooms: RoomService) -> bool:
    """Or is about to, in another tournament."""
    room = rooms.room_of(person)
    if not room or room.seating.seat_of(person) is None:
        return False
    return bool(room.series.match) or (room.members.ownerless and room.series.state == "waiting")
