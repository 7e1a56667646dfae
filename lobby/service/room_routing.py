"""Making or joining a room that may be on another server: the person goes to the room."""

from collections.abc import Callable
from functools import partial

from lobby.cluster.messages import ServerEntry
from lobby.cluster.peers import Peers
from lobby.people import Person
from lobby.service.directory import Directory
from lobby.service.moves import Moves
from lobby.service.room_requests import RoomRequests
from shared.wire.requests import Create, Join


class RoomRouting:
    def __init__(
        self,
        peers: Peers,
        moves: Moves,
        directory: Directory,
        requests: RoomRequests,
        own_entry: Callable[[], ServerEntry],
    ) -> None:
        self._peers, self._moves, self._directory = peers, moves, directory
        self._requests, self._own_entry = requests, own_entry

    def create(self, person: Person, request: Create, now: float) -> None:
        # A browser cannot send again what this server has read for it.
        tied = person.takes_pictures and bool(request.setup.files)
        server = self._peers.id if tied else self._moves.place(person, self._own_entry())
        if server == self._peers.id:
            self._requests.handle(person, request, now)
        else:
            self._moves.send(person, server, request)

    def join(self, person: Person, request: Join, now: float) -> None:
        locate = partial(self._directory.server_of, request.room)
        here = partial(self._requests.handle, person, request)
        self._moves.serve(person, request, locate, here, now)
