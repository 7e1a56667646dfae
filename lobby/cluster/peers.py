"""The other servers: which there are, what they list, and speaking with them."""

import logging
from collections.abc import Callable, Collection
from functools import partial
from typing import Any, TypeVar

from msgspec import structs

from lobby.cluster.broker import Broker, Event, Leases, Listed, Received
from lobby.cluster.listing import Listing
from lobby.cluster.messages import PeerMessage, ServerEntry
from shared.codec import pack, unpack
from shared.errors import BadData

log = logging.getLogger(__name__)

RENEW_EVERY_S = 1.0
SILENT_S = 2.5
SETTLING_S = 3.0  # From a claim until every server has its rooms in the directory.

T = TypeVar("T")


class Peers:
    def __init__(self, broker: Broker | None = None) -> None:
        """Without a broker there are none."""
        self.id, self.now = 0, 0.0
        self.leases: frozenset[int] = frozenset()
        self.on_resync: Callable[[int], None] = lambda server: None  # Messages may have been lost.
        self._broker = broker
        self._listings: dict[str, Listing[Any]] = {}
        self._handlers: dict[type, Callable[[int, Any], None]] = {}
        self._listed: dict[int, dict[str, bytes]] = {}
        self._heard_at: dict[int, float] = {}
        self._leases_at = self._renewed_at = self._settled_at = float("-inf")
        self._enrolled: Collection[int] = ()
        self._last_enrolled = 0
        self._own: ServerEntry | None = None
        self._clashing: set[int] = set()
        self._unpublished: dict[str, bytes | None] = {}
        self._unsent: list[tuple[int | None, bytes]] = []
        self.servers = self.listing("server", ServerEntry)

    @property
    def alone(self) -> bool:
        return self._broker is None

    @property
    def in_touch(self) -> bool:
        """Whether the broker can be reached. If not, what is known of the others may be old."""
        return self.now - self._leases_at < SILENT_S

    @property
    def heard(self) -> int:
        return len(self.answering()) if self.in_touch else 0

    @property
    def settled(self) -> bool:
        """False while rooms may be changing hands, and so be missing from the directory."""
        return self.now >= self._settled_at

    def unsettle(self) -> None:
        self._settled_at = self.now + SETTLING_S

    def start(self, server: int, now: float) -> None:
        assert self._broker
        self.id, self.now = server, now
        self.unsettle()
        self._broker.start(server)

    def listing(self, kind: str, shape: type[T]) -> Listing[T]:
        listing = self._listings[kind] = Listing(shape, partial(self._put, kind))
        return listing

    def _put(self, kind: str, key: int, entry: object) -> None:
        if self._broker:
            self._unpublished[f"{kind} {key}"] = None if entry is None else pack(entry)

    def on(self, kind: type[T], handler: Callable[[int, T], None]) -> None:
        """The handler is given the sender too."""
        self._handlers[kind] = handler

    def send(self, server: int | None, message: PeerMessage) -> None:
        """To one server, or all the others."""
        if self._broker:
            self._unsent.append((server, pack(message)))

    def answers(self, server: int) -> bool:
        """Whether there is no reason to think that it has stopped."""
        if not (entry := self.servers.get(server)) or entry.leaving:
            return False
        return not self.in_touch or self.now - self._heard_at[server] < SILENT_S

    def answering(self) -> dict[int, ServerEntry]:
        entries = ((one, self.servers.get(one)) for one in sorted(self._listed))
        return {one: entry for one, entry in entries if entry and self.answers(one)}

    def enrolled(self, servers: Collection[int], last: int) -> None:
        """Of the numbers up to `last`, the database has only these. The rest are not heeded."""
        self._enrolled, self._last_enrolled = servers, last
        for server in [one for one in self._listed if self._retired(one)]:
            self._hold(Listed(server, {}, whole=True))
            del self._listed[server], self._heard_at[server]

    def _retired(self, server: int) -> bool:
        return server <= self._last_enrolled and server not in self._enrolled

    def receive(self, now: float) -> None:
        self.now = now
        for event in self._broker.poll() if self._broker else ():
            try:
                self._handle(event)
            except BadData as error:
                log.warning("passing over what another server said, which may be newer: %s", error)
            except Exception:
                log.exception("what another server said failed")

    def _handle(self, event: Event) -> None:
        match event:
            case Leases(holders):
                self.leases, self._leases_at = holders, self.now
            case Listed(server) if not self._retired(server):
                self._hold(event)
                if event.whole:
                    self.on_resync(server)
                else:  # So it is running, and is not this one before a restart.
                    self._check_address(server)
            case Received(server, data) if not self._retired(server):
                message = unpack(data, PeerMessage, "its message")
                self._handlers[type(message)](server, message)

    def _check_address(self, server: int) -> None:
        theirs, own = self.servers.get(server), self._own
        if theirs and own and server not in self._clashing:
            pairs = zip(structs.astuple(theirs.reached), structs.astuple(own.reached), strict=True)
            if same := [one for one, other in pairs if one and one == other]:
                self._clashing.add(server)
                log.error(
                    "server %d is said to be at %s too, so players cannot be sent to their rooms: "
                    "give each its own --advertise or --public-url",
                    server,
                    same[0],
                )

    def _hold(self, event: Listed) -> None:
        server, held = event.server, self._listed.setdefault(event.server, {})
        self._heard_at[server] = self.now
        gone = dict.fromkeys(name for name in held if event.whole and name not in event.entries)
        for name, data in (gone | dict(event.entries)).items():
            kind, _, key = name.partition(" ")
            if held.get(name) != data and kind in self._listings:
                if data is None:
                    del held[name]
                else:
                    held[name] = data
                self._listings[kind].hold(server, int(key), data)

    def flush(self, own: Callable[[], ServerEntry], at_once: bool = False) -> None:
        """Publish, and then send, all that has been gathered."""
        if not self._broker:
            return
        if self._unpublished or at_once or self.now - self._renewed_at >= RENEW_EVERY_S:
            self._own = own()
            self.servers.put(self.id, self._own)
            entries, self._unpublished, self._renewed_at = self._unpublished, {}, self.now
            self._broker.publish(entries)
        for server, message in self._unsent:
            self._broker.send(server, message)
        self._unsent.clear()
