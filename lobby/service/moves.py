"""Sending people to the server that has their room, or has most room for a new one."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

from msgspec import Struct

from lobby.access.passes import Passes
from lobby.cluster.messages import ServerEntry
from lobby.cluster.peers import Peers
from lobby.people import Connection, People, Person, tell
from lobby.service.attendance import Attendance
from lobby.service.pending import PendingRequests
from shared.codec import pack
from shared.errors import Refused
from shared.wire.framing import frame
from shared.wire.records import Server
from shared.wire.replies import Moved, Servers

UNLISTED_S = 1.0  # Something new takes a moment to reach the directory.
TAKEOVER_S = 20.0
JUST_MOVED_S = 10.0
FILL_STEPS = 10  # Servers that differ by less are told apart by their rooms.

# Where something is: None if nowhere, or else a server's number.
Locate = Callable[[], int | None]


@dataclass
class _Waiting:
    locate: Locate
    then: Callable[[int | None], None]
    since: float


class Moves:
    def __init__(
        self,
        peers: Peers,
        people: People,
        attendance: Attendance,
        passes: Passes,
        pending: PendingRequests,
    ) -> None:
        self._peers, self._people, self._attendance = peers, people, attendance
        self._passes, self._pending = passes, pending
        self._waiting: list[_Waiting] = []
        self._sent: Counter[int] = Counter()  # To make rooms, since each last listed itself.
        self._told = Servers([])
        peers.servers.on_change = self._forget_sent

    def _forget_sent(self, server: int) -> None:
        del self._sent[server]

    def advance(self, now: float) -> None:
        waiting, self._waiting = self._waiting, []
        for one in waiting:
            if self._found(server := one.locate()) or now - one.since > self._patience_s(server):
                one.then(server)
            else:
                self._waiting.append(one)

    def list_servers(self, own: Server) -> None:
        servers = Servers([own, *(entry.reached for entry in self._peers.answering().values())])
        if servers != self._told:
            self._told = servers
            tell(
                (one for one in self._people if one.connection and one.connection.follows), servers
            )

    def tell_of_servers(self, connection: Connection) -> None:
        if connection.follows and self._told.servers:
            connection.send(frame(self._told))

    def when_found(
        self, person: Person, request: Struct, locate: Locate, then: Callable[[int], None]
    ) -> None:
        """`then` is given the server that has it, or this one if none has."""

        def finish(server: int | None) -> None:
            if server is not None and not self._found(server):
                raise Refused("that is on another server, which does not answer: try again soon")
            if person.connection:
                then(self._peers.id if server is None else server)

        if self._found(server := locate()) or self._peers.alone:
            finish(server)
        else:
            done, _ = self._pending.begin(person, request, finish)
            self._waiting.append(_Waiting(locate, done, self._peers.now))

    def serve(
        self,
        person: Person,
        request: Struct,
        locate: Locate,
        here: Callable[[float], None],
        now: float,
    ) -> None:
        """Serve it here, or send them to ask again where it is."""

        def serve(server: int) -> None:
            if server == self._peers.id:
                here(max(now, self._pending.now))
            else:
                self.send(person, server, request)

        self.when_found(person, request, locate, serve)

    def _found(self, server: int | None) -> bool:
        return server is not None and (server == self._peers.id or self._peers.answers(server))

    def _patience_s(self, server: int | None) -> float:
        return UNLISTED_S if server is None and self._peers.settled else TAKEOVER_S

    def place(self, person: Person, own: ServerEntry) -> int:
        """The server for their new room."""
        connection, peers = person.connection, self._peers
        assert connection
        just_moved = connection.moved and peers.now - connection.opened_at < JUST_MOVED_S
        if just_moved or person.room is not None or not (connection.follows and peers.in_touch):
            return peers.id
        server = self.roomiest({peers.id: own} | peers.answering())
        assert server is not None
        return server

    def roomiest(self, servers: dict[int, ServerEntry]) -> int | None:
        def crowding(server: int) -> tuple[int, int]:
            entry = servers[server]
            return int(entry.fill * FILL_STEPS), entry.rooms + self._sent[server]

        if (best := min(servers, key=crowding, default=None)) not in (None, self._peers.id):
            self._sent[best] += 1
        return best

    def send(self, person: Person, server: int, request: Struct | None = None) -> None:
        """They leave any room, and ask that server for `request`."""
        entry, connection = self._peers.servers.get(server), person.connection
        assert entry and connection
        if not connection.follows:
            where = entry.reached.address or entry.reached.page
            raise Refused(f"that is on another server of this lobby: connect to {where}", "moved")
        again = pack(request) if request else b""
        person.send(Moved(entry.reached, self._passes.write(person, server), again))
        self._attendance.depart(person, self._pending.now)

    def send_everyone(self, now: float) -> None:
        """As this server stops. Whoever is in a room is awaited wherever that is taken up."""
        servers = self._peers.answering()
        for person in list(self._people):
            connection = person.connection
            if connection and connection.follows and (server := self.roomiest(servers)):
                ticket = self._passes.write(person, server) if person.room is None else b""
                person.send(Moved(servers[server].reached, ticket))
                connection.close()
                self._attendance.disconnect(connection, now)
