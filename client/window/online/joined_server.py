"""The server that this window has joined, as its pages use it."""

from collections.abc import Callable

from client.net.hosting import HostedServer
from client.net.session import Notice, Session
from shared.errors import Refused
from shared.wire.links import link_in
from shared.wire.records import Room
from shared.wire.requests import Beat, Join, Leave, Request, Resume
from shared.wire.shelf import ShelfRequest
from shared.wire.tournaments import TournamentRequest

Listener = Callable[[Notice], bool]  # Says whether it has told the user all there is to tell.


class JoinedServer:
    """It knows no screen: `leaving` is called, once, so that they can be closed."""

    def __init__(
        self, session: Session, hosted: HostedServer | None, leaving: Callable[[], object]
    ) -> None:
        self.session = session
        self.hosted = hosted  # Its process, if it runs on this computer.
        self.last_join: Join | None = None
        self._leaving = leaving
        self._listeners: list[Listener] = []
        self._left_room: int | None = None  # The server may not yet know that we have left it.
        self._was_online = self._left = False

    @property
    def room(self) -> Room | None:
        room = self.session.room
        return None if room and room.id == self._left_room else room

    @property
    def guests(self) -> int:
        return max(len(self.session.people) - 1, 0)

    @property
    def running_here(self) -> bool:
        return bool(self.hosted and self.hosted.running)

    def poll(self, now: float) -> list[Notice]:
        notices, online = self.session.poll(now), self.session.online
        if online and not self._was_online and self._left_room is not None:
            self.session.send(Leave())
        self._was_online = online
        if self.session.room is None:
            self._left_room = None
        return notices

    def add_listener(self, listener: Listener) -> None:
        self._listeners.append(listener)

    def remove_listener(self, listener: Listener) -> None:
        self._listeners.remove(listener)

    def tell_listeners(self, notice: Notice) -> bool:
        """Says whether any of them has told the user."""
        told = [listener(notice) for listener in self._listeners[:]]
        return any(told)

    def send(self, request: Request | TournamentRequest | ShelfRequest) -> None:
        """Unlike the session, this does not drop a request in silence."""
        if not self.session.online:
            raise Refused("there is no connection just now: try again when it is back")
        self.session.send(request)

    def join(self, room: int, watch: bool = False, password: str = "", knock: bool = False) -> None:
        link = link_in(self.session.login.address)
        self.last_join = Join(room, password, watch, link.key if link.room == room else "", knock)
        self.enter(self.last_join)

    def enter(self, request: Join | Resume | Beat) -> None:
        self._left_room = None
        self.send(request)

    def leave_room(self) -> None:
        if self.room:
            self._left_room = self.room.id
            self.session.send(Leave())

    def restarted(self, hosted: HostedServer) -> None:
        self.hosted = hosted
        if self._left:
            hosted.stop()

    def leave(self, stop_server: bool | None = None) -> None:
        """Unless told, a server started here stops only if nobody else is on it."""
        if self._left:
            return
        self._left = True
        self._leaving()
        if stop_server is None:
            stop_server = bool(self.hosted and self.hosted.started_here and not self.guests)
        self.session.close()
        if self.hosted and stop_server:
            self.hosted.stop()
