"""Putting people off the server and closing rooms, wherever they are."""

from lobby.access.admission import Admission
from lobby.cluster.everyone import Everyone
from lobby.cluster.messages import Expelled, PassesWithdrawn, RoomClosed
from lobby.cluster.peers import Peers
from lobby.people import Person
from lobby.rooms.room_service import RoomService
from lobby.service.attendance import Attendance
from lobby.service.directory import Directory
from lobby.storage.players import PlayerRegister
from shared.errors import Refused


class Removals:
    def __init__(
        self,
        peers: Peers,
        everyone: Everyone,
        attendance: Attendance,
        admission: Admission,
        rooms: RoomService,
        directory: Directory,
        players: PlayerRegister,
    ) -> None:
        self._peers, self._here, self._attendance = peers, everyone.here, attendance
        self._admission, self._rooms, self._directory = admission, rooms, directory
        players.on_ban, players.on_name_lost = self._banned, self._name_lost
        peers.on(Expelled, self._hear_expelled)
        peers.on(PassesWithdrawn, lambda _, said: admission.passes.withdraw(said.player))
        peers.on(RoomClosed, lambda _, said: self._close_here(said.room, said.reason, peers.now))

    def expel(self, person: Person, code: str, text: str, now: float) -> None:
        if person.server:
            self._send(person.server, Expelled(person.id, code, text))
        else:
            # These would let them back in.
            self._admission.pairings.withdraw(person.player_id, now)
            self._admission.passes.withdraw(person.player_id)
            self._peers.send(None, PassesWithdrawn(person.player_id))
            self._attendance.expel(person, code, text, now)

    def close_room(self, room_id: int, reason: str, now: float) -> None:
        if (server := self._directory.server_of(room_id)) and server != self._peers.id:
            self._send(server, RoomClosed(room_id, reason))
        else:
            self._close_here(room_id, reason, now)

    def _send(self, server: int, message: Expelled | RoomClosed) -> None:
        if not (self._peers.in_touch and self._peers.answers(server)):
            raise Refused("that is on another server, which cannot be reached just now")
        self._peers.send(server, message)

    def _hear_expelled(self, server: int, said: Expelled) -> None:
        if person := self._here.get(said.person):
            self.expel(person, said.code, said.text, self._peers.now)

    def _close_here(self, room_id: int, reason: str, now: float) -> None:
        if room := self._rooms.get(room_id):
            self._rooms.close(room, now, reason)

    def _banned(self, player_id: str) -> None:
        """Each server finds it in the database, and puts out its own."""
        for person in self._here.of_player(player_id):
            self._admission.bars.add(person)
            self.expel(
                person, "banned", "the host has banned you from this server", self._peers.now
            )

    def _name_lost(self, player_id: str, name: str) -> None:
        text = f"someone else has just taken the name {name}: choose another"
        for person in self._here.of_player(player_id):
            if person.name == name:
                self.expel(person, "name", text, self._peers.now)
