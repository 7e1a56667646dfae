"""Who sits where in a room."""

from dataclasses import dataclass

from lobby.people import Person
from shared.pacing.match import Holder
from shared.wire.records import Place

GONE_AFTER_S = 3.0  # A live client is heard every second; a dead link can take 15 to close.


@dataclass(eq=False)
class Seat:
    person: Person | None = None
    bot: bool = False
    ready: bool = False
    # The name and player of whoever sits here or, during a match, last did.
    name: str = ""
    player: str = ""

    @property
    def holder(self) -> Holder:
        if self.person:
            return "person" if self.person.peer else "dropped"
        return "bot" if self.bot else "free"

    def awaits(self, person: Person, now: float) -> bool:
        """Whether `person` is the one who dropped out of this seat or left it, come back anew."""
        link = self.person and self.person.peer
        gone = not link or now - link.heard_at > GONE_AFTER_S
        return gone and (self.player, self.name) == (person.player, person.name)

    def record(self, number: int) -> Place:
        name = f"Bot {number + 1}" if self.bot else self.name
        return Place(
            name, self.person.id if self.person else None, self.bot, self.ready or self.bot
        )


def seat_for(person: Person) -> Seat:
    return Seat(person, name=person.name, player=person.player)


def names_at(seats: list[Seat]) -> tuple[str, ...]:
    return tuple(seat.record(number).name for number, seat in enumerate(seats))


def resized(seats: list[Seat], count: int) -> list[Seat]:
    """Free seats go first, then bots, then those who sit last."""
    kept = list(seats)
    for expendable in ("free",), ("bot",), ("person", "dropped"):
        for seat in reversed(seats):
            if len(kept) > count and seat.holder in expendable:
                kept.remove(seat)
    return kept + [Seat() for _ in range(count - len(kept))]
