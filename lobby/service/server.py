"""The whole server without its sockets: messages and the time go in, and messages come out."""

import logging
from collections.abc import Callable

from lobby.access.admission import Admission, ServerKeys
from lobby.limits import Limits
from lobby.people import Connection, People, Person, tell
from lobby.pictures.service import PictureService
from lobby.programs.previews import Previews
from lobby.programs.sandbox import Sandbox
from lobby.rooms.load import LoadMonitor
from lobby.rooms.match_service import MatchService
from lobby.rooms.recovery import recover
from lobby.rooms.room import Room
from lobby.rooms.room_service import RoomService
from lobby.service.access_requests import AccessRequests
from lobby.service.adjourned_requests import AdjournedRequests
from lobby.service.attendance import Attendance
from lobby.service.challenges import Challenges
from lobby.service.directory import Directory
from lobby.service.file_requests import FileRequests
from lobby.service.lesson_requests import LessonRequests
from lobby.service.pending import PendingRequests
from lobby.service.picture_requests import PictureRequests
from lobby.service.record_requests import RecordRequests
from lobby.service.requests import RequestHandler
from lobby.service.room_requests import RoomRequests
from lobby.service.shelf_requests import ShelfRequests
from lobby.service.throttle import Throttle
from lobby.service.tournament_requests import TournamentRequests
from lobby.service.transfers import ContentTransfers
from lobby.storage.folder import Storage
from lobby.storage.library import Library
from lobby.tournaments.service import TournamentService
from shared import VERSION
from shared.codec import unpack
from shared.errors import ZedcadeError, code_of
from shared.pacing.match import Entropy, fresh_entropy
from shared.wire import requests as asks
from shared.wire.framing import tag_of
from shared.wire.pictures import PictureRequest
from shared.wire.records import Board, File
from shared.wire.replies import Chat, Refusal, Welcome
from shared.wire.requests import PROTOCOL, AnyRequest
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
    ) -> None:
        self.name = name
        self._storage, self._library, self._load = storage, library, load
        self._sandbox, self.previews = sandbox, Previews(sandbox)
        self._people = people = People()
        matches = MatchService(storage.replays, storage.adjourned, load, entropy)
        self._rooms = rooms = RoomService(people, matches, storage.rooms, load, limits.rooms)
        self.tournaments = tournaments = TournamentService(
            people, rooms, storage.tournaments, entropy
        )
        # In this order, so that no crash can archive a heat whose result its tournament lacks.
        matches.on_end(tournaments.match_ended)
        matches.on_end(storage.archive.record)
        self._directory = Directory(people, rooms)
        self._transfers = transfers = ContentTransfers(rooms, self._planned_files, limits)
        self._admission = Admission(people, storage, limits, keys)
        self._attendance = attendance = Attendance(people, rooms, transfers, limits)
        self._throttle = Throttle(limits, load.budget.stopwatch)
        self._room_requests = RoomRequests(rooms, self._admission, attendance, transfers)
        self._pending = pending = PendingRequests(self._throttle)
        records = RecordRequests(storage, library, transfers, pending)
        adjourned = AdjournedRequests(storage.adjourned, rooms, self._room_requests, pending)
        self.access = AccessRequests(people, rooms, self._admission, storage)
        self._files = FileRequests(sandbox, library, transfers, pending, limits)
        self.pictures = PictureService(rooms, self._room_requests, load.budget)
        self._picture_requests = PictureRequests(
            self.pictures, storage.archive, pending, self._throttle, load.budget.stopwatch
        )
        self._tournament_requests = TournamentRequests(
            tournaments, people, storage, transfers, pending, self._throttle, limits
        )
        self._shelf = ShelfRequests(library, sandbox, rooms, storage, pending)
        challenges = Challenges(storage.archive, rooms, self._room_requests, transfers, pending)
        self._requests = RequestHandler(
            people, attendance, self._room_requests, transfers, self._throttle
        )
        route = self.route = self._requests.route
        route(asks.RoomRequest, self._room_requests.handle)
        route(asks.RecordRequest, records.handle)
        route(asks.AdjournedRequest, adjourned.handle)
        route(asks.AccessRequest, self.access.handle)
        route(asks.FileRequest, self._files.handle)
        route(asks.Beat, challenges.handle)
        route(PictureRequest, self._picture_requests.handle)
        route(ShelfRequest, self._shelf.handle)
        route(
            LessonRequest, LessonRequests(self._room_requests, sandbox, transfers, pending).handle
        )
        route(TournamentRequest, self._tournament_requests.handle)
        self._tick_listeners: list[Callable[[float], None]] = []
        self._swept_at = float("-inf")

    def _planned_files(self) -> list[File]:
        return self._tournament_requests.files()

    # For whatever carries a connection.

    def connect(self, connection: Connection, now: float) -> None:
        self._attendance.connect(connection, now)

    def receive(self, connection: Connection, body: bytes, now: float) -> None:
        """One whole message."""
        if connection not in self._attendance:
            return
        connection.heard_at = now
        try:
            self._throttle.count_message(connection, now)
            if connection.person:
                self._serve(connection.person, body, now)
            else:
                self._greet(connection, body, now)
        except ZedcadeError as error:
            self.reject(connection, error, now)

    def reject(self, connection: Connection, error: ZedcadeError, now: float) -> None:
        """Close a connection over what it has sent."""
        if connection in self._attendance:
            self._attendance.dismiss(connection, code_of(error), str(error), now)

    def disconnect(self, connection: Connection, now: float) -> None:
        self._attendance.disconnect(connection, now)

    def _greet(self, connection: Connection, body: bytes, now: float) -> None:
        person = self._admission.admit(connection, body, now)
        self._attendance.arrive(person, connection, now)
        host = self.access.is_host(person)
        person.send(
            Welcome(PROTOCOL, VERSION, self.name, person.id, person.token, person.name, host)
        )
        person.send(self._directory.everything())
        self._rooms.link_changed(person, now)
        if connection.pictures:
            self.pictures.greet(connection, now)
        self.tournaments.greet(person)
        self.access.greet(person)

    def _serve(self, person: Person, body: bytes, now: float) -> None:
        try:
            self._requests.handle(person, unpack(body, AnyRequest, "the message"), now)
        except ZedcadeError as error:
            person.send(Refusal(tag_of(body), code_of(error), str(error)))
        except Exception:
            log.exception("a %r from %r failed", tag_of(body), person.name)
            person.send(Refusal(tag_of(body), "fault", "the server failed at that: see its log"))

    # For whatever keeps time.

    def recover(self, now: float) -> None:
        self._storage.replays.take_stock()
        recover(self._rooms, self._people, self._storage.rooms, self._storage.replays, now)
        self.tournaments.recover(now)
        self._storage.replays.prune()

    def after_tick(self, listener: Callable[[float], None]) -> None:
        self._tick_listeners.append(listener)

    def advance(self, now: float) -> None:
        """Call fifty times a second."""
        self._pending.advance(now)
        self._library.advance(now)
        self._sandbox.advance(now)
        self._shelf.advance(now)
        if news := self._storage.advance(now):
            self.announce(news)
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
            self._transfers.expire(now)
            self._files.expire(now)
            self._throttle.forget_old(now)
            self._admission.forget_old(now)
            self.access.tell_of_knocks()
        self._directory.publish(now)
        for listener in self._tick_listeners:
            listener(now)

    def end_tick(self, now: float) -> None:
        """Call once all that a tick had to say has been sent."""
        self._load.end_tick(now)

    def shut_down(self, now: float) -> None:
        self._attendance.shut_down(now)
        self._rooms.shut_down()
        self._storage.give_back_numbers()

    # For the web port, the announcer and the host.

    @property
    def locked(self) -> bool:
        return bool(self._admission.lock)

    @property
    def connections(self) -> int:
        return len(self._attendance)

    @property
    def repairs(self) -> int:
        return self._room_requests.repairs

    def people(self) -> list[Person]:
        return self._people.named()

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

    def announce(self, text: str, by_host: bool = False) -> None:
        hearers = self._people if by_host else self._people.named()  # A television has no name.
        tell(hearers, Chat("", text, by_host=by_host))

    def expel(self, person: Person, code: str, text: str, now: float) -> None:
        if code == "banned":
            self._admission.bar_address_of(person, now)
        self._attendance.expel(person, code, text, now)

    def close_room(self, room: Room, reason: str, now: float) -> None:
        self._rooms.close(room, now, reason)
