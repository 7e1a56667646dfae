"""Who sits where in a room, and who may."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Protocol

from lobby.people import Person
from lobby.rooms.setup import CheckedSetup
from shared.errors import Refused
from shared.game import ClockGame
from shared.pacing.match import Holder
from shared.seat_looks import seat_colours, short_names
from shared.wire.records import Place, Proposal

GONE_AFTER_S = 3.0  # A live client is heard every second; a dead link can take 15 to close.


@dataclass(eq=False)
class Seat:
    person: Person | None = None
    bot: bool = False
    ready: bool = False
    # Of whoever sits here or, during a match, last did.
    name: str = ""
    player_id: str = ""
    proposal: Proposal = ""
    ghost: bool = False  # A bot that plays a recording.

    @classmethod
    def of(cls, person: Person) -> "Seat":
        return cls(person, name=person.name, player_id=person.player_id)

    @property
    def holder(self) -> Holder:
        if self.person:
            return "person" if self.person.connection else "dropped"
        return "bot" if self.bot else "free"

    def awaits(self, person: Person, now: float) -> bool:
        """Whether `person` is the one who dropped out of this seat or left it, come back anew."""
        if self.player_id != person.player_id:
            return False
        if not self.person:
            return True
        connection = self.person.connection
        gone = not connection or now - connection.heard_at > GONE_AFTER_S
        return gone and self.name == person.name


def names_at(seats: list[Seat]) -> tuple[str, ...]:
    return tuple(
        f"Bot {n + 1}" if seat.bot and not seat.ghost else seat.name for n, seat in enumerate(seats)
    )


class SeatedMatch(Protocol):
    """What the seating needs of the match that is being played."""

    @property
    def is_race(self) -> bool: ...

    @property
    def in_turns(self) -> bool: ...

    def seated(self, number: int, seat: Seat, now: float) -> None: ...

    def drop_order(self, number: int) -> None: ...


class Seating:
    __slots__ = ("_drawn", "_match", "_numbers", "_seats")

    def __init__(self, seats: list[Seat], drawn: bool = False) -> None:
        self._seats = seats
        self._drawn = drawn  # Each is kept for one entrant of a tournament.
        self._match: SeatedMatch | None = None
        self._renumber()

    @classmethod
    def empty(cls, setup: CheckedSetup) -> "Seating":
        seating = cls([])
        seating.reset(setup)
        return seating

    def __iter__(self) -> Iterator[Seat]:
        return iter(self._seats)

    def __len__(self) -> int:
        return len(self._seats)

    def seat_of(self, person: Person) -> int | None:
        return self._numbers.get(person)

    def names(self) -> tuple[str, ...]:
        return names_at(self._seats)

    def places(self, setup: CheckedSetup) -> tuple[Place, ...]:
        names, colours = self.names(), seat_colours(setup.game, setup.recipe.mode)
        return tuple(
            Place(
                name,
                seat.person.id if seat.person else None,
                seat.bot,
                seat.ready or seat.bot,
                seat.proposal,
                colour,
                short,
                seat.ghost,
            )
            for seat, name, colour, short in zip(
                self, names, colours, short_names(names), strict=False
            )
        )

    def awaiting(self, person: Person, now: float) -> int | None:
        """One player may have several seats, under several names."""
        theirs = [number for number, seat in enumerate(self) if seat.awaits(person, now)]
        return min(theirs, key=lambda n: self._seats[n].name != person.name, default=None)

    def first_free(self) -> int | None:
        free = (number for number, seat in enumerate(self) if seat.holder == "free")
        return None if self._match or self._drawn else next(free, None)

    def sit(self, person: Person, number: int, now: float) -> Person | None:
        """Returns the dead window of their own that had the seat, if one did."""
        seat, own = self._seat(number), self.seat_of(person)
        returning = seat.awaits(person, now)
        if seat.person and not returning:
            raise Refused(f"{seat.name} has that seat")
        if self._drawn and (own is not None or not returning):
            raise Refused(f"that seat is kept for {seat.name}")
        if self._match and own is not None:
            raise Refused("you cannot change seats during a match")
        if self._match and not returning:
            if self._match.is_race:
                raise Refused("you cannot join a race during a match")
            if seat.player_id and self._match.in_turns:
                raise Refused(f"that seat is kept for {seat.name}")
        self.vacate(person, now)
        self._put(number, Seat.of(person), now)
        return seat.person

    def vacate(self, person: Person, now: float) -> None:
        if (number := self.seat_of(person)) is not None:
            self._empty(number, now)

    def hand_over(self, person: Person, heir: Person, now: float) -> None:
        number = self._numbers[person]
        if self._drawn:
            raise Refused("you cannot hand over a seat in a tournament")
        if self._match:
            if self._match.is_race:
                raise Refused("you cannot hand over a race during a match")
            self._match.drop_order(number)
        self._put(number, Seat.of(heir), now)

    def refresh(self, person: Person, now: float) -> None:
        """Tell the match again who has a seat: they have dropped, or are back."""
        if (number := self.seat_of(person)) is not None:
            self._put(number, self._seats[number], now)

    def set_bot(self, number: int, bot: bool, now: float) -> None:
        if (seat := self._seat(number)).person:
            raise Refused(f"{seat.name} has that seat")
        if bot and seat.player_id and self._match and self._match.is_race:
            raise Refused(f"that lane is kept for {seat.name}, whose score it is")
        self._empty(number, now, bot)

    def set_ready(self, person: Person, ready: bool) -> None:
        if (number := self.seat_of(person)) is None:
            raise Refused("only players get ready: take a seat first")
        self._seats[number].ready = ready

    def propose(self, person: Person, what: Proposal) -> None:
        if (number := self.seat_of(person)) is None:
            raise Refused("only the players can propose that", "spectator")
        self._seats[number].proposal = what

    def agreed(self, apart_from: Person | None = None) -> Proposal:
        """What everyone who is seated has proposed, if that is one thing."""
        made = {seat.proposal for seat in self if seat.person not in (None, apart_from)}
        return made.pop() if len(made) == 1 else ""

    def not_ready(self, owner: Person) -> list[str]:
        return [
            seat.name
            for seat in self
            if seat.person not in (None, owner) and not (seat.ready and seat.holder == "person")
        ]

    def line_up(self, setup: CheckedSetup) -> list[Seat]:
        """The seats that a match would start with. Raises Refused if too few are taken."""
        taken = [seat for seat in self if seat.holder != "free"]
        game = setup.game
        if sum(not seat.ghost for seat in taken) < (least := game.seats[setup.recipe.mode][0]):
            raise Refused(f"{game.title} needs {least} in its seats: add a bot, or wait for more")
        late_comers = setup.drop_in or (self._drawn and isinstance(game, ClockGame))
        return list(self) if late_comers else taken

    def begin_match(self, seats: list[Seat], match: SeatedMatch, now: float) -> None:
        self._seats, self._match = seats, match
        for number, seat in enumerate(seats):
            self._put(number, seat, now)

    def reset(self, setup: CheckedSetup) -> None:
        """For the next match. Free seats go first, then bots, then those who sit last."""
        if self._drawn:
            self._match = None
            return
        count, kept = setup.recipe.seats - bool(setup.ghost), [s for s in self if not s.ghost]
        for expendable in ("free",), ("bot",), ("person", "dropped"):
            for seat in kept[::-1]:
                if len(kept) > count and seat.holder in expendable:
                    kept.remove(seat)
        fresh = [Seat.of(seat.person) if seat.person else Seat(bot=seat.bot) for seat in kept]
        self._seats, self._match = fresh + [Seat() for _ in range(count - len(kept))], None
        if setup.ghost:
            self._seats.append(Seat(bot=True, name=setup.ghost, ghost=True))
        self._renumber()

    def _seat(self, number: int) -> Seat:
        if not 0 <= number < len(self):
            raise Refused(f"the seats are numbered 0 to {len(self) - 1}, not {number}")
        if self._seats[number].ghost:
            raise Refused(f"{self._seats[number].name} has that seat")
        return self._seats[number]

    def _empty(self, number: int, now: float, bot: bool = False) -> None:
        was = self._seats[number]
        kept = Seat(bot=bot, name=was.name, player_id=was.player_id)
        self._put(number, kept if self._match or self._drawn else Seat(bot=bot), now)

    def _put(self, number: int, seat: Seat, now: float) -> None:
        self._seats[number] = seat
        self._renumber()
        if self._match:
            self._match.seated(number, seat, now)

    def _renumber(self) -> None:
        self._numbers = {seat.person: n for n, seat in enumerate(self) if seat.person}
