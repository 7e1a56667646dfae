"""A tournament on another server: requests go to it, and its entrants only for a heat."""

from functools import partial

from lobby.cluster.everyone import Everyone
from lobby.cluster.messages import Forwarded, Summoned
from lobby.cluster.peers import Peers
from lobby.people import Person
from lobby.rooms.room_service import RoomService
from lobby.service.moves import Moves
from lobby.service.pending import PendingRequests
from lobby.service.tournament_requests import TournamentRequests
from lobby.tournaments.heat import is_playing
from lobby.tournaments.service import TournamentService
from shared.errors import Refused
from shared.wire.tournaments import Follow, Organise, TournamentRequest


class TournamentRouting:
    def __init__(
        self,
        peers: Peers,
        everyone: Everyone,
        moves: Moves,
        rooms: RoomService,
        tournaments: TournamentService,
        requests: TournamentRequests,
        pending: PendingRequests,
    ) -> None:
        self._peers, self._everyone, self._moves, self._rooms = peers, everyone, moves, rooms
        self._tournaments, self._requests, self._pending = tournaments, requests, pending
        self._followed: dict[Person, Follow] = {}
        self._followed_at: dict[Person, int] = {}  # The server that has been told so.
        peers.on(Forwarded, self._serve_forwarded)
        peers.on(Summoned, self._answer_summons)

    def handle(self, person: Person, request: TournamentRequest, now: float) -> None:
        if isinstance(request, Follow):
            self._unfollow(person)
        if isinstance(request, Organise) or request.tournament is None:
            self._requests.handle(person, request, now)
        else:
            locate = partial(self._tournaments.server_of, request.tournament)
            self._moves.when_found(person, request, locate, partial(self._send, person, request))

    def _send(self, person: Person, request: TournamentRequest, server: int) -> None:
        if server == self._peers.id:
            self._requests.handle(person, request, self._pending.now)
        elif self._peers.in_touch:
            self._peers.send(server, Forwarded(person.id, request))
        elif not isinstance(request, Follow):
            raise Refused("that tournament is on another server, which cannot be reached just now")
        if isinstance(request, Follow) and not self._peers.alone:
            self._followed[person] = request
            self._followed_at[person] = server if self._peers.in_touch else 0

    def _unfollow(self, person: Person) -> None:
        self._followed.pop(person, None)
        if (server := self._followed_at.pop(person, 0)) == self._peers.id:
            self._tournaments.follow(person, None)
        elif server:
            self._peers.send(server, Forwarded(person.id, Follow(None)))

    def sweep(self) -> None:
        """Whoever follows a tournament goes on doing so when it changes hands."""
        for person, request in list(self._followed.items()):
            server = self._tournaments.server_of(request.tournament or 0)
            if not person.connection:
                del self._followed[person], self._followed_at[person]
            elif server and server != self._followed_at[person] and self._peers.in_touch:
                self._pending.serve(person, request, partial(self._send, person, request, server))

    def _serve_forwarded(self, server: int, said: Forwarded) -> None:
        if (person := self._everyone.get(said.person)) and person.connection:
            serve = partial(self._requests.handle, person, said.request, self._pending.now)
            self._pending.serve(person, said.request, serve)

    def _answer_summons(self, server: int, said: Summoned) -> None:
        person = self._everyone.here.get(said.person)
        free = person and not is_playing(person, self._rooms) and self._peers.answers(server)
        if free and person and person.connection and person.connection.follows:
            self._moves.send(person, server)
