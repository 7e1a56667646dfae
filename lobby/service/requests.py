"""Who answers each request, once its sender has been let in."""

import logging
from collections.abc import Callable
from types import UnionType
from typing import Any, get_args

from lobby.cluster.everyone import Everyone
from lobby.people import Person, tell
from lobby.service.attendance import Attendance
from lobby.service.directory import Directory
from lobby.service.room_requests import RoomRequests
from lobby.service.throttle import Throttle
from lobby.service.transfers import ContentTransfers
from shared.codec import unpacker
from shared.errors import Refused, ZedcadeError, code_of
from shared.text import CHAT_MAX, checked
from shared.wire import requests as asks
from shared.wire.content import Chunk, Fetch
from shared.wire.framing import tag_of
from shared.wire.pictures import PictureRequest
from shared.wire.replies import Chat, Pong, Refusal
from shared.wire.shelf import Learn, Teach
from shared.wire.tournaments import Correct, Export, Follow, Organise, Rerun

log = logging.getLogger(__name__)

_unpack_request = unpacker(asks.AnyRequest)

# These build a machine, compress its memory, make a QR code, search or work out a tournament.
_COSTLY = (
    asks.Create,
    asks.Configure,
    asks.Start,
    asks.Rematch,
    asks.Join,
    asks.Sit,
    asks.Repair,
    asks.Insert,
    asks.Resume,
    asks.Beat,
    asks.Invite,
    asks.Withdraw,
    asks.Pair,
    asks.Find,
    Organise,
    Rerun,
    Correct,
    Export,
    Teach,
    Learn,
)


def _only_looks(request: asks.AnyRequest) -> bool:
    """What a visitor with no name may ask."""
    watching = isinstance(request, asks.Join) and request.watch
    reading = isinstance(request, asks.Leaders | asks.History | asks.Find | Follow | Export)
    return watching or reading or isinstance(request, asks.Leave | asks.Invite)


Handler = Callable[[Person, Any, float], None]


class RequestHandler:
    def __init__(
        self,
        everyone: Everyone,
        directory: Directory,
        attendance: Attendance,
        rooms: RoomRequests,
        transfers: ContentTransfers,
        throttle: Throttle,
    ) -> None:
        self._everyone, self._directory = everyone, directory
        self._attendance, self._throttle = attendance, throttle
        self._rooms, self._transfers = rooms, transfers
        self._handlers: dict[type, Handler] = {}

    def route(self, kinds: type | UnionType, handler: Handler) -> None:
        self._handlers |= dict.fromkeys(
            get_args(kinds) if isinstance(kinds, UnionType) else [kinds], handler
        )

    def answer(self, person: Person, body: bytes, now: float) -> None:
        """A request that is refused has changed nothing."""
        try:
            request = _unpack_request(body, "the message")
            if type(request) is asks.Ping:  # These two are nearly all, and `match` is slow.
                self._ping(person, request, now)
            elif type(request) is asks.Keys and person.name:
                self._rooms.press(person, request, now)
            else:
                self._handle(person, request, now)
        except ZedcadeError as error:
            person.send(Refusal(tag_of(body), code_of(error), str(error)))
        except Exception:
            log.exception("a %r from %r failed", tag_of(body), person.name)
            person.send(Refusal(tag_of(body), "fault", "the server failed at that: see its log"))

    def _handle(self, person: Person, request: asks.AnyRequest, now: float) -> None:
        match request:
            case asks.Order() if person.name:
                self._rooms.order(person, request)
            case asks.Bye():
                self._attendance.depart(person, now)
            case _ if isinstance(request, PictureRequest):
                self._act(person, request, now)
            case _ if not (person.name or _only_looks(request)):
                raise Refused("say hello with a name to do more than look")
            case Fetch():
                self._transfers.serve(person, request)
            case Chunk():
                with self._throttle.charged(person, now):
                    self._transfers.take(person, request, now)
            case asks.Part():
                self._act(person, request, now)
            case asks.Say():
                self._say(person, request, now)
            case _:
                self._throttle.count_action(person, isinstance(request, _COSTLY), now)
                with self._throttle.charged(person, now):
                    self._act(person, request, now)

    def _act(self, person: Person, request: asks.AnyRequest, now: float) -> None:
        if not (handler := self._handlers.get(type(request))):
            raise Refused("you have said hello already")
        handler(person, request, now)

    def _ping(self, person: Person, ping: asks.Ping, now: float) -> None:
        person.ping_ms = ping.round_trip_ms
        if ping.stamp is not None:
            person.send(Pong(ping.stamp))
        if ping.tick is not None:
            self._rooms.heartbeat(person, ping.tick, now)

    def _say(self, person: Person, say: asks.Say, now: float) -> None:
        text = checked(say.text, "a chat line", CHAT_MAX)
        room = self._rooms.room_of(person) if say.in_room else None
        if not room and self._directory.crowded:
            self._throttle.check_crowd(now)
        self._throttle.count_chat(person, now)
        if room:
            tell(room.members, Chat(person.name, text, in_room=True))
        else:
            self._everyone.say(Chat(person.name, text))
