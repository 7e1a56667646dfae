"""Staying connected to a server: pinning, the handshake, heartbeats and reconnecting."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, get_args

from msgspec import Struct

from client.net import identity
from client.net.move import Move
from client.net.server_choice import ServerChoice
from shared import VERSION
from shared.codec import unpack
from shared.errors import BadData, Refused, ZedcadeError
from shared.text import one_line
from shared.wire.credentials import secret_for
from shared.wire.framing import (
    REPLY_BYTES_MAX,
    REQUEST_BYTES_MAX,
    Frames,
    Link,
    frame,
    tag_of,
)
from shared.wire.links import ServerAddress, Site, link_in, pairing_code
from shared.wire.pinning import short_form
from shared.wire.replies import AnyReply, Goodbye, Moved, Pong, Refusal, Servers, Welcome
from shared.wire.requests import PROTOCOL, Bye, Hello, Keys, Ping

HANDSHAKE_S = 10.0
SILENCE_S = 8.0  # A server is pinged after a second of silence, so this much is a dead link.
RECONNECT_S = 600.0  # Long enough for a host to reboot.
HEARTBEAT_S = 0.25  # From a seat on the clock, whose keys a second of silence would release.
MEASURE_S = 1.0
RELAXED_MEASURE_S = 2.0  # With no keys to time, while the server is heard from anyway.
# Where another server would take up the room, waiting costs more than giving up too soon.
SHORT_HANDSHAKE_S, SHORT_SILENCE_S = 3.0, 5.0
HANDSHAKE_TRIPS = 8

_KNOWN_TAGS = {kind.__struct_config__.tag for kind in get_args(AnyReply)}
_PASSING = {"shutdown", "timeout", "slow"}  # Goodbyes after which it is worth trying again.
_CROWDED = {"full", "rate"}  # Likewise, for someone who was in before.
_TRYING_OTHERS = "the server does not answer, but this lobby has others"
_MOVING = "the room is moving to another server"


@dataclass(frozen=True)
class Opened:
    fingerprint: str  # SHA-256 of the server's certificate.


@dataclass(frozen=True)
class Received:
    data: bytes
    at: float


@dataclass(frozen=True)
class Closed:
    advice: str


LinkEvent = Opened | Received | Closed
# Opens a link, whose events go to the callback, from any thread.
Dial = Callable[[ServerAddress, Callable[[LinkEvent], None]], Link]

State = Literal["connecting", "online", "reconnecting", "closed"]


def silent_advice(address: ServerAddress) -> str:
    if isinstance(address, Site):
        return (
            f"no answer from {address}: check the address, that the host's server is open to you, "
            f"and that their firewall lets in TCP port {address.port}"
        )
    return (
        f"no answer from {address}: check the address, that you are on the host's network, "
        f"and that the host's firewall lets in TCP port {address.port}"
    )


class Channel:
    def __init__(
        self,
        address: ServerAddress,
        name: str,
        password: str,
        dial: Dial,
        now: float,
        secret: bytes | None = None,
        *,
        ticket: str = "",
        pictures: bool = False,
        find: str | None = None,
    ) -> None:
        self.address, self.name, self.password = address, name, password
        # These two count until the server has let us in, which it then remembers.
        self.ticket, self.knock = ticket or link_in(address).pair or link_in(address).invite, False
        self.pictures = pictures  # In place of the log.
        self.find = find  # If given, long lists come cut short, but with what matches it.
        self.received_bytes = 0
        self.state: State = "connecting"
        # Why it closed. The codes "certificate", "password" and "name" are the user's to settle,
        # by `trust` and then `connect`, or by a `connect` with another password or name.
        self.failure: Refused | None = None
        self.lost_because = ""  # While reconnecting.
        self.round_trip_s = 0.0
        self._secret = secret or identity.own_secret()
        self._dial = dial
        self._link: Link | None = None
        self._welcomed = False  # On this link.
        self._token = b""
        self._offered = ""
        self._keys_sent = False
        self._round_trips: deque[float] = deque(maxlen=7)
        self._lost_at = self._pinged_at = self._measured_at = now
        self.connect(now)

    def connect(self, now: float, name: str | None = None, password: str | None = None) -> None:
        self.name = self.name if name is None else name
        self.password = self.password if password is None else password
        self.state, self.failure = "connecting", None
        self._servers, self._move = ServerChoice(self.address), Move()
        self._open(now)

    def trust(self) -> None:
        """Accept the changed certificate that the server last showed."""
        identity.pin(self.address, self._offered)

    def _open(self, now: float) -> None:
        self._drop_link()
        # Each link has its own inbox, so that an old one's late events are never seen.
        self._inbox: deque[LinkEvent] = deque()
        self._frames = Frames(REPLY_BYTES_MAX)
        self._heard_at = now
        self._link = self._dial(self._servers.current, self._inbox.append)

    def _drop_link(self) -> None:
        if self._link:
            self._link.close()
        self._link, self._welcomed = None, False

    def send(self, request: Struct) -> None:
        """Does nothing unless online. Raises Refused if the server would find it too large."""
        data = frame(request)
        if len(data) - 4 > REQUEST_BYTES_MAX:
            raise Refused(f"that is too large to send: the limit is {REQUEST_BYTES_MAX:,} bytes")
        if self._link and self._welcomed:
            self._link.write(data)
            self._keys_sent |= isinstance(request, Keys)
        elif self.state == "online" and not isinstance(request, Keys | Ping):
            self._move.unsent.append(data)

    def close(self) -> None:
        self.send(Bye())
        self._drop_link()
        self.state = "closed"

    def fail(self, failure: Refused) -> None:
        self.close()
        self.failure = failure

    def take_failure(self) -> Refused | None:
        failure, self.failure = self.failure, None
        return failure

    def poll(self, now: float, tick: int | None, steering: bool) -> list[tuple[AnyReply, float]]:
        """The messages that have come, each with its time. `tick` goes into the heartbeat."""
        messages: list[tuple[AnyReply, float]] = []
        try:
            while self._link and self._inbox:
                self._handle(self._inbox.popleft(), now, messages)
        except Refused as failure:
            self.fail(failure)
        except ZedcadeError as error:
            self.fail(Refused(str(error), "malformed"))
        if self._link:
            if now - self._heard_at > self._patience_s():
                self._lose(silent_advice(self._servers.current), now)
        elif self.state == "reconnecting" and now >= self._retry_at:
            self._open(now)
        if self.state == "online":
            self._beat(now, tick, steering)
        return messages

    def _patience_s(self) -> float:
        if not self._servers.any_other:
            return SILENCE_S if self._welcomed else HANDSHAKE_S
        slow_s = HANDSHAKE_TRIPS * self.round_trip_s
        return SHORT_SILENCE_S if self._welcomed else min(SHORT_HANDSHAKE_S + slow_s, HANDSHAKE_S)

    def _beat(self, now: float, tick: int | None, steering: bool) -> None:
        if self._keys_sent:  # They are as good a sign of life.
            self._keys_sent, self._pinged_at = False, now
        relaxed = not steering and now - self._heard_at < MEASURE_S
        measuring = now - self._measured_at >= (RELAXED_MEASURE_S if relaxed else MEASURE_S)
        if measuring or (steering and now - self._pinged_at >= HEARTBEAT_S):
            stamp = round(now * 1000) if measuring else None
            self.send(Ping(stamp, min(round(self.round_trip_s * 1000), 60_000), tick))
            self._pinged_at = now
            if measuring:
                self._measured_at = now

    def _handle(self, event: LinkEvent, now: float, out: list[tuple[AnyReply, float]]) -> None:
        match event:
            case Opened(fingerprint) if self._servers.current == self.address:
                self._check_certificate(fingerprint)
                self._greet(fingerprint)
            case Opened(fingerprint) if fingerprint == self._offered:
                self._greet(fingerprint)
            case Opened():
                self._lose(f"{self._servers.current} is not a server of this lobby", now)
            case Closed(advice):
                self._lose(advice, now)
            case Received(data, at):
                self.received_bytes += len(data)
                self._heard_at = now
                link = self._link
                for body in self._frames.feed(data):
                    if self._link is link and (message := self._decode(body)):
                        self._note(message, at, now)
                        out.append((message, at))
                        if isinstance(message, Welcome):
                            self._finish_move(at, out)

    def _decode(self, body: bytes) -> AnyReply | None:
        try:
            message: AnyReply = unpack(body, AnyReply, f"a message from {self.address}")
        except BadData:
            if (tag := tag_of(body)) and tag not in _KNOWN_TAGS:
                return None  # A later server may say more than this client knows of.
            raise
        return message

    def _check_certificate(self, fingerprint: str) -> None:
        known, self._offered = identity.pinned(self.address), fingerprint
        vouched = link_in(self.address).cert
        if vouched and vouched != short_form(fingerprint):
            raise Refused(
                f"the server at {self.address} is not the one that made this link, or the link "
                "is cut short: ask for a new one",
                "link",
            )
        if known == fingerprint:
            return
        # Under HTTPS an authority has vouched for the name, whichever server now has it.
        if known is None or vouched or (isinstance(self.address, Site) and self.address.secure):
            self.trust()
        else:
            raise Refused(
                f"the certificate of {self.address} has changed from {known[:16]} to "
                f"{fingerprint[:16]}. Its host may have set it up afresh, or another computer "
                "may be posing as it: ask the host before you trust the new one",
                "certificate",
            )

    def _greet(self, server: str) -> None:
        assert self._link
        # Text from a command line may hold surrogates, which cannot be packed.
        password = self.password.encode(errors="replace").decode()
        name, secret = (
            one_line(identity.name_at(server, self.name)),
            secret_for(self._secret, server),
        )
        proofs = identity.proofs(self._secret, self.address, server)
        ways_in = password, self._token, proofs, self.ticket, self.knock
        wishes = self.pictures, True, self._move.ticket, self.find
        hello = Hello(PROTOCOL, VERSION, name, secret, *ways_in, *wishes)
        self._link.write(frame(hello))

    def _note(self, message: AnyReply, at: float, now: float) -> None:
        match message:
            case Welcome():
                self.state, self._token = "online", message.token
                self._measured_at = now - RELAXED_MEASURE_S
                if pairing_code(self.ticket):
                    identity.keep_paired_name(self._offered, self.name, message.name)
                self.ticket, self.knock, self._welcomed = "", False, True
            case Servers(servers):
                self._servers.learn(servers)
                if not self._welcomed:
                    self._await_room(now)
            case Moved():
                self._follow(message, now)
            case Pong():
                self._round_trips.append(max(0.0, at - message.stamp / 1000))
                # Below the median, since a few lost packets can hold up most of them.
                self.round_trip_s = sorted(self._round_trips)[len(self._round_trips) // 3]
            case Goodbye() if message.code in _PASSING or (
                message.code in _CROWDED and self._token
            ):
                self._note_loss(one_line(message.text), now)
                self._lose(one_line(message.text), now)
            case Goodbye():
                raise Refused(one_line(message.text), message.code)

    def _follow(self, moved: Moved, now: float) -> None:
        self._servers.take(moved.server)
        if self._welcomed:
            self._move.begin(moved)
            self._open(now)
        else:  # Not at once, in case two servers each think that the other has the room.
            self._drop_link()
            self._await_room(now)
            self._retry_at = now + 0.1

    def _finish_move(self, at: float, out: list[tuple[AnyReply, float]]) -> None:
        if isinstance(unsent := self._move.finish(), Refusal):
            out.append((unsent, at))
        elif self._link and unsent:
            self._link.write(b"".join(unsent))

    def _await_room(self, now: float) -> None:
        """A server of the lobby answers, so it is not the network that is at fault."""
        self._note_loss(_MOVING, now)
        self.lost_because = _MOVING

    def _note_loss(self, advice: str, now: float) -> None:
        """The first reason stands."""
        if self.state == "online":
            self.state, self._lost_at, self.lost_because = "reconnecting", now, advice

    def _lose(self, advice: str, now: float) -> None:
        if not self._welcomed:
            self._move.fail(self._servers.current)
            self._servers.give_up()
        self._drop_link()
        self._note_loss(_TRYING_OTHERS if self._servers.any_other else advice, now)
        if self.state == "connecting" or now - self._lost_at > RECONNECT_S:
            self.fail(Refused(advice, "unreachable"))
        # At once the first time, then less and less often.
        longest_s = 1.0 if self._servers.any_other else 3.0
        self._retry_at = now + min((now - self._lost_at) / 2 + 0.1, longest_s)
