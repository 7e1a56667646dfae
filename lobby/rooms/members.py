"""Who is in a room, who owns it, and who is kept out."""

from collections.abc import Iterable, Iterator

from lobby.people import Person, tell
from shared.errors import Refused
from shared.wire.replies import Chat

VISITORS_KEPT = 200
DEPUTY_AFTER_S = 10.0


def nobody() -> Person:
    """The owner of a tournament's heat, which the server runs."""
    return Person(0, "", "", b"")


class Members:
    def __init__(
        self, owner: Person, present: Iterable[Person] = (), banned: Iterable[str] = ()
    ) -> None:
        self.banned = set(banned)  # Player ids.
        self._present: dict[Person, None] = {}  # Longest here first.
        self._visitors: dict[int, str] = {}  # Recent members' player ids, to ban one who has left.
        # After a drop, however long, `owner` only stands in for the rightful one.
        self.owner = self.rightful_owner = owner
        self.ownerless = not owner.id
        for person in present:
            self.add(person)
        if not self.owned:
            self.owner = next(self._named(), owner)

    def __iter__(self) -> Iterator[Person]:
        return iter(self._present)

    def __len__(self) -> int:
        return len(self._present)

    def __contains__(self, person: object) -> bool:
        return person in self._present

    @property
    def owned(self) -> bool:
        """False once only visitors are left."""
        return self.owner in self

    def _named(self) -> Iterator[Person]:
        """Those who could own the room."""
        return (person for person in self if person.name and not self.ownerless)

    def say(self, text: str) -> None:
        tell(self, Chat("", text, in_room=True))

    def add(self, person: Person) -> None:
        self._present[person] = None
        self._visitors[person.id] = person.player_id
        if len(self._visitors) > VISITORS_KEPT:
            del self._visitors[next(iter(self._visitors))]

    def remove(self, person: Person) -> None:
        del self._present[person]
        heir = max(self._named(), key=lambda member: bool(member.connection), default=None)
        if person is self.owner and heir:
            self._pass_to(heir)
        if person is self.rightful_owner and person.connection:
            self.rightful_owner = self.owner

    def ban(self, person_id: int) -> tuple[str, list[Person]]:
        """Keep someone out for good. Returns their player id, and the members who must leave."""
        if person_id == self.owner.id:
            raise Refused("you cannot remove yourself: leave instead")
        if not (player_id := self._visitors.get(person_id)):
            raise Refused("that person has not been in this room")
        if player_id == self.owner.player_id:  # A second window of the owner's own.
            return player_id, [member for member in self if member.id == person_id]
        if player_id == self.rightful_owner.player_id:
            raise Refused(f"you only stand in for {self.rightful_owner.name}, whose room this is")
        self.banned.add(player_id)
        return player_id, [member for member in self if member.player_id == player_id]

    def succeed(self, earlier: Person, person: Person) -> None:
        """`person` is `earlier` come back in a new window."""
        if earlier is self.rightful_owner:
            self.rightful_owner = person
        if earlier is self.owner or person is self.rightful_owner:
            self.owner = person

    def connected(self, person: Person) -> None:
        """The rightful owner gets the room back, also in a new window."""
        if self.ownerless:
            return
        rightful = self.rightful_owner
        same = (person.player_id, person.name) == (rightful.player_id, rightful.name)
        if person is rightful or (same and not rightful.connection) or self._up_for(person):
            self.rightful_owner = person
            if self.owner is not person:
                self._pass_to(person)

    def _up_for(self, person: Person) -> bool:
        return bool(person.name) and not self.owned

    def find_deputy(self, now: float) -> bool:
        """So that a dropped owner does not hold everyone up. They get the room back."""
        if self.owner.connection or now - self.owner.dropped_at <= DEPUTY_AFTER_S:
            return False
        if deputy := next((member for member in self._named() if member.connection), None):
            self._pass_to(deputy)
        return deputy is not None

    def _pass_to(self, owner: Person) -> None:
        self.owner = owner
        self.say(f"{owner.name} now owns the room")
