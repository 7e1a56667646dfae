"""Who is in a room, who owns it, and who is kept out."""

from collections.abc import Iterable, Iterator

from lobby.people import Person, tell
from shared.errors import Refused
from shared.wire.replies import Chat

VISITORS_KEPT = 200
DEPUTY_AFTER_S = 10.0


class Members:
    def __init__(
        self, owner: Person, present: Iterable[Person] = (), banned: Iterable[str] = ()
    ) -> None:
        self.owner = owner
        self.banned = set(banned)  # Player ids.
        self._absent_owner: Person | None = None  # Whom `owner` stands in for, after a drop.
        self._present: dict[Person, None] = {}  # Longest here first.
        self._visitors: dict[int, str] = {}  # Recent members' player ids, to ban one who has left.
        for person in present:
            self.add(person)

    def __iter__(self) -> Iterator[Person]:
        return iter(self._present)

    def __len__(self) -> int:
        return len(self._present)

    def __contains__(self, person: object) -> bool:
        return person in self._present

    @property
    def rightful_owner(self) -> Person:
        return self._absent_owner or self.owner

    def say(self, text: str) -> None:
        tell(self, Chat("", text, in_room=True))

    def add(self, person: Person) -> None:
        self._present[person] = None
        self._visitors[person.id] = person.player_id
        if len(self._visitors) > VISITORS_KEPT:
            del self._visitors[next(iter(self._visitors))]

    def remove(self, person: Person) -> None:
        del self._present[person]
        if person is self._absent_owner:
            self._absent_owner = None
        if person is self.owner and self._present:
            self._pass_to(max(self, key=lambda member: bool(member.connection)))

    def ban(self, person_id: int) -> list[Person]:
        """Keep someone out for good. Returns the members who must now leave."""
        if person_id == self.owner.id:
            raise Refused("you cannot remove yourself: leave instead")
        if not (player_id := self._visitors.get(person_id)):
            raise Refused("that person has not been in this room")
        if player_id == self.owner.player_id:  # A second window of the owner's own.
            return [member for member in self if member.id == person_id]
        self.banned.add(player_id)
        return [member for member in self if member.player_id == player_id]

    def succeed(self, earlier: Person, person: Person) -> None:
        """`person` is `earlier` come back in a new window."""
        if earlier in (self.owner, self._absent_owner):
            self.owner, self._absent_owner = person, None

    def reconnected(self, person: Person) -> None:
        if person is self._absent_owner:
            self._pass_to(person)

    def find_deputy(self, now: float) -> bool:
        """So that a dropped owner does not hold everyone up. They get the room back."""
        if self.owner.connection or now - self.owner.dropped_at <= DEPUTY_AFTER_S:
            return False
        if deputy := next((member for member in self if member.connection), None):
            self._absent_owner = self.rightful_owner
            self._pass_to(deputy)
        return deputy is not None

    def _pass_to(self, owner: Person) -> None:
        self.owner = owner
        if owner is self._absent_owner:
            self._absent_owner = None
        self.say(f"{owner.name} now owns the room")
