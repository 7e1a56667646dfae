"""The people of all servers. What is sent to someone who is elsewhere is relayed there."""

import hashlib
from collections.abc import Callable, Iterator

from lobby.cluster.messages import PersonEntry, Relayed, Said, Summoned
from lobby.cluster.peers import Peers
from lobby.people import Connection, People, Person, tell
from shared.codec import unpack
from shared.wire.framing import body_of
from shared.wire.replies import AnyReply, Chat

_Unsent = dict[int, list[Relayed]]  # By server.


def _hashed(token: bytes) -> bytes:
    return hashlib.sha256(token).digest()[:16]


class _Relay(Connection):
    def __init__(self, address: str, server: int, person_id: int, unsent: _Unsent) -> None:
        super().__init__(address, 0.0)
        self._server, self._person_id, self._unsent = server, person_id, unsent

    def send(self, message: bytes) -> None:
        unsent, reply = self._unsent.setdefault(self._server, []), body_of(message)
        if not unsent or unsent[-1].reply != reply:
            unsent.append(Relayed([], reply))
        unsent[-1].people.append(self._person_id)

    def close(self) -> None:
        raise NotImplementedError("only their own server can close it")


class Everyone:
    def __init__(self, here: People, peers: Peers) -> None:
        self.here, self.elsewhere = here, People()
        self.on_arrival: Callable[[Person], None] = lambda person: None  # At another server.
        self.on_chat: Callable[[], None] = lambda: None
        self._peers, self._listing = peers, peers.listing("person", PersonEntry)
        self._listing.on_change = self._update
        self._unsent: _Unsent = {}
        peers.on(Relayed, self._deliver)
        peers.on(Said, lambda server, said: self._say_here(said.chat))
        peers.on_resync = self._greet_again

    def __iter__(self) -> Iterator[Person]:
        yield from (person for person in self.elsewhere if not self.here.get(person.id))
        yield from self.here

    def get(self, person_id: int) -> Person | None:
        return self.here.get(person_id) or self.elsewhere.get(person_id)

    def of_player(self, player_id: str) -> list[Person]:
        """Those who are here come last, and the newest last of all."""
        away = [one for one in self.elsewhere.of_player(player_id) if not self.here.get(one.id)]
        return [*away, *self.here.of_player(player_id)]

    def elsewhere_with(self, player_id: str, token: bytes) -> Person | None:
        theirs = self.elsewhere.of_player(player_id)
        return next((one for one in theirs if one.token == _hashed(token)), None)

    def take_changes(self) -> list[int]:
        """The ids of those who have come, changed or gone since the last call."""
        changed = self.here.take_changes()
        for person_id in () if self._peers.alone else changed:
            person = self.here.get(person_id)
            self._listing.put(person_id, _entry(person) if person else None)
        return changed + self.elsewhere.take_changes()

    def say(self, chat: Chat) -> None:
        """To the whole lobby."""
        self._say_here(chat)
        self._peers.send(None, Said(chat))

    def _say_here(self, chat: Chat) -> None:
        tell([*self.here] if chat.by_host else self.here.named(), chat)  # A television has no name.
        self.on_chat()

    def summon(self, person: Person) -> None:
        """Have their server send them here, unless they are playing."""
        self._peers.send(person.server, Summoned(person.id))

    def flush(self) -> None:
        for server, unsent in self._unsent.items():
            for relayed in unsent:
                self._peers.send(server, relayed)
        self._unsent.clear()

    def _deliver(self, server: int, relayed: Relayed) -> None:
        people = filter(None, map(self.here.get, relayed.people))
        tell(people, unpack(relayed.reply, AnyReply, "a relayed message"))

    def _update(self, person_id: int) -> None:
        entry, server = self._listing.get(person_id), self._listing.server_of(person_id)
        person = self.elsewhere.get(person_id)
        if person and not (entry and (server, entry.token_hash) == (person.server, person.token)):
            self.elsewhere.remove(person)
            person.connection, person = None, None
        if not (entry and server):
            return
        person = person or Person(person_id, entry.name, entry.player, entry.token_hash)
        person.server, person.room = server, entry.room
        self.elsewhere.add(person)
        if entry.address is None:
            person.connection = None
        elif not person.connection:
            person.connection = _Relay(entry.address, server, person_id, self._unsent)
            self.on_arrival(person)

    def _greet_again(self, server: int) -> None:
        for person in self.elsewhere:
            if person.server == server and person.connection:
                self.on_arrival(person)


def _entry(person: Person) -> PersonEntry:
    address = person.connection.address if person.connection else None
    return PersonEntry(person.name, person.player_id, _hashed(person.token), person.room, address)
