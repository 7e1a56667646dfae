"""Who waits for a seat in a room."""

from dataclasses import dataclass, field

from lobby.people import Person

READY_S = 20.0


@dataclass
class Queue:
    waiting: list[Person] = field(default_factory=list)  # First in line first.
    played: dict[Person, int] = field(default_factory=dict)  # Matches in a row, of those seated.
    places: dict[Person, int] | None = None  # In the last match, until the room has rotated.
    rotates_at: float = 0.0
    starts_at: float | None = None  # When a room that rotates stops waiting for Ready.

    def put(self, person: Person, waiting: bool) -> None:
        """Whoever is in it already keeps their place."""
        if waiting and person not in self.waiting:
            self.waiting.append(person)
        elif not waiting and person in self.waiting:
            self.waiting.remove(person)
        self.played.pop(person, None)

    def match_over(self, places: dict[Person, int], rotates_at: float) -> None:
        self.played = {person: self.played.get(person, 0) + 1 for person in places}
        self.places, self.rotates_at = places, rotates_at

    def rotated(self, now: float) -> None:
        self.places, self.starts_at = None, now + READY_S

    def stop_clock(self) -> None:
        self.places = self.starts_at = None
