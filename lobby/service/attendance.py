"""Which connections are open, and whom each speaks for: arriving, dropping and being put out."""

import logging

from lobby.addresses import source_of
from lobby.limits import Allowance, Limits
from lobby.people import Connection, People, Person
from lobby.rooms.room_service import RoomService
from lobby.service.transfers import ContentTransfers
from shared.errors import Refused
from shared.wire.framing import frame
from shared.wire.replies import Goodbye

log = logging.getLogger(__name__)


class Attendance:
    def __init__(
        self, people: People, rooms: RoomService, transfers: ContentTransfers, limits: Limits
    ) -> None:
        self._people, self._rooms, self._transfers, self._limits = people, rooms, transfers, limits
        self._connections: dict[Connection, None] = {}
        self._stopped_because = ""

    def __len__(self) -> int:
        return len(self._connections)

    @property
    def fill(self) -> float:
        return len(self) / self._limits.connections

    def __contains__(self, connection: Connection) -> bool:
        return connection in self._connections

    def connect(self, connection: Connection, now: float) -> None:
        try:
            self._check_room_for(connection)
            self._connections[connection] = None
            connection.messages = Allowance(self._limits.messages)
        except Refused as refusal:
            self.dismiss(connection, refusal.code, str(refusal), now)

    def _check_room_for(self, connection: Connection) -> None:
        limits = self._limits
        if self._stopped_because:
            raise Refused(self._stopped_because, "shutdown")
        if len(self) >= limits.connections:
            raise Refused(f"the server is full, at {limits.connections} connections", "full")
        if not (source := limits.source(connection.address)):
            return
        neighbours = sum(source_of(other.address) == source for other in self._connections)
        if neighbours >= limits.connections_per_address:
            raise Refused("the server has too many connections from your address", "full")

    def arrive(self, person: Person, connection: Connection, now: float) -> None:
        if old := person.connection:
            old.person = None  # So that its closing does not free the seat.
            self.dismiss(old, "displaced", "you have connected again from somewhere else", now)
        connection.person, person.connection = person, connection
        self._people.add(person)
        who = repr(person.name) if person.name else "a visitor"
        log.info("%s is here, from %s", who, connection.address)

    def disconnect(self, connection: Connection, now: float) -> None:
        if connection in self._connections:
            del self._connections[connection]
            connection.messages.clear()  # The connection itself may wait for the collector.
        person, connection.person = connection.person, None
        if not person:
            return
        person.connection, person.dropped_at = None, now
        self._transfers.forget(person)
        self._people.changed(person)
        if person.room is None:
            self._forget(person, now)
        else:
            self._rooms.link_changed(person, now)

    def dismiss(self, connection: Connection, code: str, text: str, now: float) -> None:
        """Close a connection, saying why."""
        log.info("%s dismissed (%s): %s", connection.address, code, text)
        connection.send(frame(Goodbye(code, text)))
        connection.close()
        self.disconnect(connection, now)

    def depart(self, person: Person, now: float) -> None:
        """Someone has said that they are going for good."""
        self._rooms.leave(person, now)
        if connection := person.connection:
            connection.close()
            self.disconnect(connection, now)

    def expel(self, person: Person, code: str, text: str, now: float) -> None:
        """Put someone off the server, holding no seat for them."""
        self._rooms.put_out(person, now, text)
        if person.connection:
            self.dismiss(person.connection, code, text, now)
        else:
            self._forget(person, now)

    def _forget(self, person: Person, now: float) -> None:
        self._rooms.leave(person, now)
        self._people.remove(person)

    def sweep(self, now: float) -> None:
        limits = self._limits
        for one in list(self._connections):
            if not one.person and now - one.opened_at > limits.handshake_s:
                self.dismiss(one, "timeout", f"no hello within {limits.handshake_s:g} s", now)
            elif now - one.heard_at > limits.silence_s:
                self.dismiss(one, "timeout", f"nothing heard for {limits.silence_s:g} s", now)
        for person in list(self._people):
            if not person.connection and now - person.dropped_at > limits.seat_hold_s:
                self._forget(person, now)

    def shut_down(self, reason: str, now: float) -> None:
        self._stopped_because = reason
        for connection in list(self._connections):
            self.dismiss(connection, "shutdown", reason, now)
