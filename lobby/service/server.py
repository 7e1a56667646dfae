"""The whole server without its sockets: messages and the time go in, and messages come out."""

import logging
from collections.abc import Callable

from lobby.access.admission import Admission, ServerKeys, read_hello
from lobby.cluster.broker import Broker
from lobby.cluster.everyone import Everyone
from lobby.cluster.messages import ServerEntry, Stored
from lobby.cluster.peers import Peers
from lobby.limits import Limits
from lobby.people import Connection, People, Person, tell
from lobby.pictures.service import PictureService
from lobby.programs.previews import Previews
from lobby.programs.sandbox import Sandbox
from lobby.rooms.load import LoadMonitor
from lobby.rooms.match_service import MatchService
from lobby.rooms.room import Room
from lobby.rooms.room_service import RoomService
from lobby.service.access_requests import AccessRequests
from lobby.service.adjourned_requests import AdjournedRequests
from lobby.service.attendance import Attendance
from lobby.service.challenges import Challenges
from lobby.service.directory import Directory
from lobby.service.file_requests import FileRequests
from lobby.service.lesson_requests import LessonRequests
from lobby.service.moves import Moves
from lobby.service.pending import PendingRequests
from lobby.service.picture_requests import PictureRequests
from lobby.service.record_requests import RecordRequests
from lobby.service.removals import Removals
from lobby.service.requests import RequestHandler
from lobby.service.returns import Returns
from lobby.service.room_requests import RoomRequests
from lobby.service.room_routing import RoomRouting
from lobby.service.shelf_requests import ShelfRequests
from lobby.service.takeover import Takeover
from lobby.service.throttle import Throttle
from lobby.service.tournament_requests import TournamentRequests
from lobby.service.tournament_routing import TournamentRouting
from lobby.service.transfers import ContentTransfers
from lobby.storage.folder import Storage
from lobby.storage.library import Library
from lobby.tournaments.service import TournamentService
from shared import VERSION
from shared.errors import Refused, ZedcadeError, code_of
from shared.pacing.match import Entropy, fresh_entropy
from shared.wire import records
from shared.wire import requests as asks
from shared.wire.pictures import PictureRequest
from shared.wire.records import Board, File, Server
from shared.wire.replies import Chat, Welcome
from shared.wire.requests import PROTOCOL, Hello
from shared.wire.shelf import LessonRequest, ShelfRequest
from shared.wire.tournaments import TournamentRequest

log = logging.getLogger(__name__)

SWEEP_EVERY_S = 0.5


class LobbyServer:
    def __init__(
        self,
        name: str,
        keys: ServerKeys,
        limits: Limits,
        storage: Storage,
        library: Library,
        sandbox: Sandbox,
        load: LoadMonitor,
        entropy: Entropy = fresh_entropy,
        broker: Broker | None = None,
    ) -> None:
        """With a `broker` it is one of several, which share `storage`'s database."""
        self.name = name
        self.stopped = self.handed_over = self.given_up = False  # The last two follow the first.
        self.reached = Server("", "")  # By those whom other servers send here.
        self.peers = peers = Peers(broker)
        self._storage, self._library, self._load = storage, library, load
        self._sandbox, self.previews = sandbox, Previews(sandbox)
        self._people = people = People()
        self.everyone = everyone = Everyone(people, peers)
        matches = MatchService(storage.replays, storage.adjourned, load, entropy)
        self._rooms = rooms = RoomService(people, matches, storage.rooms, load, limits.rooms)
        self.tournaments = tournaments = TournamentService(
            everyone, peers, rooms, storage.tournaments, entropy
        )
        # In this order, so that no crash can archive a heat whose result its tournament lacks.
        matches.on_end(tournaments.match_ended)
        matches.on_end(storage.archive.record)
        self.directory = directory = Directory(everyone, rooms, peers)
        self._transfers = transfers = ContentTransfers(rooms, self._planned_files, limits)
        self._admission = Admission(people, peers, storage, limits, keys)
        self._attendance = attendance = Attendance(people, rooms, transfers, limits)
        self._throttle = Throttle(limits, load.budget.stopwatch)
        self._room_requests = RoomRequests(rooms, self._admission, attendance, transfers)
        self._pending = pending = PendingRequests(self._throttle)
        kept = RecordRequests(storage, library, transfers, pending)
        self._moves = moves = Moves(peers, people, attendance, self._admission.passes, pending)
        self._returns = Returns(everyone, peers, moves, self._admit)
        self._takeover = Takeover(peers, storage, everyone, rooms, tournaments)
        self.removals = Removals(
            peers, everyone, attendance, self._admission, rooms, directory, storage.players
        )
        adjourned = AdjournedRequests(
            storage.adjourned, rooms, self._room_requests, pending, directory, moves
        )
        self.access = AccessRequests(people, rooms, self._admission, storage)
        self._files = FileRequests(sandbox, library, transfers, pending, limits)
        self.pictures = PictureService(rooms, self._room_requests, load.budget)
        self._picture_requests = PictureRequests(
            self.pictures, storage.archive, pending, self._throttle, load.budget.stopwatch
        )
        self._tournament_requests = TournamentRequests(
            tournaments, everyone, storage, transfers, pending, self._throttle, limits
        )
        self._shelf = ShelfRequests(library, sandbox, rooms, storage, pending)
        challenges = Challenges(storage.archive, rooms, self._room_requests, transfers, pending)
        self._requests = RequestHandler(
            everyone, directory, attendance, self._room_requests, transfers, self._throttle
        )
        to_rooms = RoomRouting(peers, moves, directory, self._room_requests, self._entry)
        self._to_tournaments = TournamentRouting(
            peers, everyone, moves, rooms, tournaments, self._tournament_requests, pending
        )
        route = self.route = self._requests.route
        route(asks.RoomRequest, self._room_requests.handle)
        route(asks.Create, to_rooms.create)
        route(asks.Join, to_rooms.join)
        route(asks.Find, directory.find)
        route(asks.RecordRequest, kept.handle)
        route(asks.AdjournedRequest, adjourned.handle)
        route(asks.AccessRequest, self.access.handle)
        route(asks.FileRequest, self._files.handle)
        route(asks.Beat, challenges.handle)
        route(PictureRequest, self._picture_requests.handle)
        route(ShelfRequest, self._shelf.handle)
        route(
            LessonRequest, LessonRequests(self._room_requests, sandbox, transfers, pending).handle
        )
        route(TournamentRequest, self._to_tournaments.handle)
        everyone.on_chat = lambda: self._throttle.note_lobby_chat(peers.now)
        storage.changes.after_write = lambda: peers.send(None, Stored())
        peers.on(Stored, lambda server, said: storage.changes.catch_up())
        self._tick_listeners: list[Callable[[float], None]] = []
        self._swept_at = float("-inf")

    def _planned_files(self) -> list[File]:
        return self._tournament_requests.files()

    def _entry(self) -> ServerEntry:
        fill = 1.0 if self.trouble else self.fill  # New rooms are better where they can be stored.
        return ServerEntry(self.reached, fill, len(self._rooms), leaving=self.stopped)

    # For whatever carries a connection.

    def connect(self, connection: Connection, now: float) -> None:
        self._attendance.connect(connection, now)

    def receive(self, connection: Connection, body: bytes, now: float) -> None:
        """One whole message."""
        if not (connection.person or connection in self._attendance):
            return
        connection.heard_at = now
        try:
            if not connection.messages.allow(now):
                raise Refused("you are sending too many messages", "rate")
            if connection.person:
                self._requests.answer(connection.person, body, now)
            elif not self._returns.holds(connection):
                self._greet(connection, body, now)
        except ZedcadeError as error:
            self.reject(connection, error, now)

    def reject(self, connection: Connection, error: ZedcadeError, now: float) -> None:
        """Close a connection over what it has sent."""
        if connection in self._attendance:
            self._attendance.dismiss(connection, code_of(error), str(error), now)

    def disconnect(self, connection: Connection, now: float) -> None:
        self._returns.forget(connection)
        self.directory.forget(connection)
        self._attendance.disconnect(connection, now)

    def _greet(self, connection: Connection, body: bytes, now: float) -> None:
        hello = read_hello(body)
        connection.pictures, connection.follows = hello.pictures, hello.follows
        if person := self._admission.by_pass(connection, hello):
            self._welcome(person, connection, hello, now)
        else:
            self._returns.greet(connection, hello, self._admission.player_of(hello), now)

    def _admit(self, connection: Connection, hello: Hello, now: float) -> None:
        try:
            if connection in self._attendance:
                self._welcome(self._admission.admit(connection, hello, now), connection, hello, now)
        except ZedcadeError as error:
            self.reject(connection, error, now)

    def _welcome(self, person: Person, connection: Connection, hello: Hello, now: float) -> None:
        self._attendance.arrive(person, connection, now)
        host = self.access.is_host(person)
        person.send(
            Welcome(PROTOCOL, VERSION, self.name, person.id, person.token, person.name, host)
        )
        self.directory.greet(person, hello.find)
        self._moves.tell_of_servers(connection)
        self._rooms.link_changed(person, now)
        if connection.pictures:
            self.pictures.greet(connection, now)
        self.tournaments.greet(person)
        self.access.greet(person)

    # For whatever keeps time.

    def recover(self, now: float) -> None:
        self._storage.replays.take_stock()
        self._takeover.start(now)
        self._storage.replays.prune()

    def after_tick(self, listener: Callable[[float], None]) -> None:
        self._tick_listeners.append(listener)

    def advance(self, now: float) -> None:
        """Call fifty times a second."""
        self._storage.disk.hold()
        self._pending.advance(now)
        if self.stopped:
            self._storage.advance(now)
            if self._storage.roster.retired and not (self.given_up or self.handed_over):
                log.error("the other servers have given this one up, before it had stored all")
                self.handed_over = True
            return
        self.peers.receive(now)
        self._library.advance(now)
        self._sandbox.advance(now)
        self._shelf.advance(now)
        if news := self._storage.advance(now):
            tell(self._people.named(), Chat("", news))
        if self._storage.roster.retired:
            log.error("the other servers have given this one up, and taken its rooms")
            self._let_go("the server lost touch with the lobby's others, and is restarting", now)
            self.given_up = True
            return
        self._load.begin_tick(now)
        self._tournament_requests.advance(now)
        self.tournaments.advance(now)
        self._rooms.advance(now)
        self.pictures.advance(now)
        self._picture_requests.advance(now)
        if now - self._swept_at >= SWEEP_EVERY_S:
            self._load.review(now - self._swept_at)
            self._swept_at = now
            self._attendance.sweep(now)
            self._rooms.sweep(now)
            self._transfers.expire(now)
            self._files.expire(now)
            self._throttle.forget_old(now)
            self._admission.forget_old(now)
            self.access.tell_of_knocks()
            self._to_tournaments.sweep()
            if not self.peers.alone:
                self._moves.list_servers(self.reached)
        self.directory.publish(now)
        if not self.peers.alone:
            self._keep_up_with_peers(now)
        for listener in self._tick_listeners:
            listener(now)

    def _keep_up_with_peers(self, now: float) -> None:
        self._takeover.advance(now)
        self._moves.advance(now)
        self._returns.advance(now)
        self.everyone.flush()
        self.peers.flush(self._entry)

    def end_tick(self, now: float) -> None:
        """Call once all that a tick had to say has been sent."""
        self._load.end_tick(now)
        self._storage.disk.release()

    def shut_down(self, now: float) -> None:
        """Its rooms go on at its next start or, if there are other servers, on those."""
        if self.stopped:
            return
        self._let_go("the host has stopped the server", now)
        self._rooms.shut_down()
        self._storage.give_back_numbers()
        if not self.peers.alone:
            self._storage.roster.retire(self.peers.id, self._note_handed_over)

    def _note_handed_over(self) -> None:
        self.handed_over = True

    def _let_go(self, reason: str, now: float) -> None:
        self.stopped = True
        self._takeover.stop()
        self.peers.flush(self._entry, at_once=True)
        self._moves.send_everyone(now)
        self._attendance.shut_down(reason, now)

    # For the web port, the announcer and the host.

    @property
    def locked(self) -> bool:
        return bool(self._admission.lock)

    @property
    def connections(self) -> int:
        return len(self._attendance)

    @property
    def fill(self) -> float:
        return max(self._rooms.fill, self._attendance.fill)

    @property
    def trouble(self) -> str:
        return self._storage.trouble

    @property
    def repairs(self) -> int:
        return self._room_requests.repairs

    def people(self) -> list[Person]:
        """On any server, whereas `rooms` and `room` give only this one's."""
        return [person for person in self.everyone if person.name]

    def listings(self) -> list[records.Room]:
        """The rooms of all servers."""
        self.directory.update()
        return list(self.directory.rooms.all.values())

    def rooms(self) -> list[Room]:
        return list(self._rooms)

    def room(self, room_id: int) -> Room | None:
        return self._rooms.get(room_id)

    def boards(self) -> list[Board]:
        return self._storage.leaders.all()

    def check_entry(self, address: str, password: str, now: float) -> None:
        self._admission.check_reader(address, password, now)

    def check_room_entry(self, room: Room, address: str, password: str, now: float) -> None:
        self._admission.guesses.check(address, password, room.settings.lock, "this room", now)

    def voucher_for(self, origin: str) -> str:
        return "" if self.peers.alone else self._admission.passes.voucher_for(origin)

    def page_of(self, server: int | None) -> str:
        """If that is another server."""
        entry = self.peers.servers.get(server or 0)
        return entry.reached.page if entry else ""

    def drain(self, now: float) -> None:
        """Raises Refused unless the rooms can go on at once."""
        if not (self.peers.in_touch and self.peers.answering()):
            raise Refused("no other server is there to take the rooms")
        if self.trouble:
            raise Refused(f"the rooms cannot be handed over just now: {self.trouble}")
        self.shut_down(now)

    def announce(self, text: str) -> None:
        self.everyone.say(Chat("", text, by_host=True))
