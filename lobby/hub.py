"""The whole server without its sockets: bytes and the time go in, and bytes go out to links."""

import logging
from collections.abc import Callable
from functools import partial
from pathlib import Path

from lobby.depot import Depot
from lobby.desk import Desk
from lobby.directory import Directory
from lobby.door import Door
from lobby.library import Library
from lobby.limits import Limits, Rate
from lobby.people import Peer, Person, tell
from lobby.recovery import keep, recover
from lobby.resources import Resources
from lobby.room import Room
from shared import VERSION
from shared.codec import unpack
from shared.errors import BadData, Refused, ZedcadeError
from shared.simulation import TICKS_PER_SECOND
from shared.wire.framing import Link, frame, tag_of
from shared.wire.replies import Chat, Goodbye, Inside, Pong, Refusal, Welcome
from shared.wire.requests import PROTOCOL, AnyRequest, Bye, Ping

log = logging.getLogger(__name__)

STOPPED = "the host has stopped the server"
SWEEP_EVERY_S = 0.5
UNREAD_TICKS_MAX = 20 * TICKS_PER_SECOND


class Hub:
    def __init__(
        self,
        name: str,
        resources: Resources,
        password: str = "",
        limits: Limits | None = None,
        library: Path | None = None,
    ) -> None:
        self.name = name
        self.limits = limits = limits or Limits()
        self.peers: dict[Peer, None] = {}
        self.after_tick: list[Callable[[float], None]] = []
        self.archive = resources.archive
        self.directory = Directory(partial(keep, resources=resources))
        self.resources = resources
        self.door = Door(self.directory, self.archive, limits, password)
        self._depot = Depot(self.directory, Library(library), limits)
        self.desk = Desk(self.directory, self.door, self._depot, self.resources, limits, self.expel)
        self._message_rate = Rate(limits.messages)
        self._swept_at = float("-inf")
        self._stopped = False

    def recover(self, now: float) -> None:
        recover(self.directory, self.resources, now)
        self.archive.settle()

    def announce(self, text: str) -> None:
        tell((person for person in self.directory.people.values() if person.name), Chat("", text))

    def connect(self, link: Link, address: str, now: float) -> Peer:
        peer = Peer(link, address, now, now)
        try:
            if self._stopped:
                raise Refused(STOPPED, "shutdown")
            self.door.check_room_for(peer, self.peers)
            self.peers[peer] = None
        except Refused as refusal:
            self.dismiss(peer, refusal.code, str(refusal), now)
        return peer

    def receive(self, peer: Peer, data: bytes, now: float) -> None:
        if peer not in self.peers:
            return
        try:
            for body in peer.frames.feed(data):
                peer.heard_at = now
                if not self._message_rate.allow(peer, now):
                    raise Refused("you are sending too many messages", "rate")
                if peer.person:
                    self._serve(peer.person, body, now)
                else:
                    self._greet(peer, body, now)
                if peer not in self.peers:
                    return
        except ZedcadeError as error:
            self.dismiss(peer, _code(error), str(error), now)

    def dismiss(self, peer: Peer, code: str, text: str, now: float) -> None:
        """Close a connection, saying why."""
        log.info("%s dismissed (%s): %s", peer.address, code, text)
        peer.link.write(frame(Goodbye(code, text)))
        peer.link.close()
        self.disconnect(peer, now)

    def disconnect(self, peer: Peer, now: float) -> None:
        self.peers.pop(peer, None)
        person, peer.person = peer.person, None
        if not person:
            return
        person.peer, person.dropped_at = None, now
        self._depot.forget(person)
        self.directory.note_person(person)
        if room := self.directory.room_of(person):
            self._guard(room, partial(room.link_changed, person, now))
        else:
            self._forget(person, now)

    def _forget(self, person: Person, now: float) -> None:
        self.desk.leave(person, now)
        del self.directory.people[person.id]
        self.directory.note_person(person)

    def expel(self, person: Person, code: str, text: str, now: float) -> None:
        """Put someone off the server, holding no seat for them."""
        self.desk.leave(person, now, text)
        if person.peer:
            self.dismiss(person.peer, code, text, now)
        else:
            self._forget(person, now)

    def _greet(self, peer: Peer, body: bytes, now: float) -> None:
        person = self.door.admit(peer, body, now)
        if old := person.peer:
            old.person = None  # So that its closing does not free the seat.
            self.dismiss(old, "displaced", "you have connected again from somewhere else", now)
        peer.person, person.peer = person, peer
        self.directory.people[person.id] = person
        self.directory.note_person(person)
        log.info(
            "%s is here, from %s", repr(person.name) if person.name else "a visitor", peer.address
        )
        person.send(Welcome(PROTOCOL, VERSION, self.name, person.id, person.token))
        person.send(self.directory.everything())
        if room := self.directory.room_of(person):
            self._guard(room, partial(room.link_changed, person, now))
        else:
            person.send(Inside(None))

    def _serve(self, person: Person, body: bytes, now: float) -> None:
        try:
            match request := unpack(body, AnyRequest, "the message"):
                case Ping():
                    self._ping(person, request, now)
                case Bye():
                    assert person.peer
                    self.desk.leave(person, now)
                    person.peer.link.close()
                    self.disconnect(person.peer, now)
                case _:
                    self.desk.handle(person, request, now)
        except ZedcadeError as error:
            person.send(Refusal(tag_of(body), _code(error), str(error)))
        except Exception:
            log.exception("a %r from %r failed", tag_of(body), person.name)
            person.send(Refusal(tag_of(body), "fault", "the server failed at that: see its log"))

    def _ping(self, person: Person, ping: Ping, now: float) -> None:
        person.ping_ms = ping.round_trip_ms
        if ping.stamp is not None:
            person.send(Pong(ping.stamp))
        room = self.directory.room_of(person)
        if not (room and room.table and ping.tick is not None):
            return
        if (seat := room.members[person]) is not None:
            room.table.match.heard(seat, now)
        person.ticks_behind = room.table.timeline.tick - max(ping.tick, person.synced_tick)
        if person.peer and person.ticks_behind > UNREAD_TICKS_MAX:
            self.dismiss(person.peer, "slow", "you have stopped reading the match", now)

    def advance(self, now: float) -> None:
        """Call fifty times a second."""
        if warning := self.archive.advance(now):
            self.announce(warning)
        self.resources.begin_tick(now)
        # Whoever has used least goes first, so that it is the costliest who find no time left.
        for room in sorted(self.directory.rooms.values(), key=_load):
            self._guard(room, partial(room.advance, now))
        if now - self._swept_at >= SWEEP_EVERY_S:
            self.resources.review(now - self._swept_at)
            self._swept_at = now
            self._sweep(now)
        self.directory.publish(now)
        for listener in self.after_tick:
            listener(now)

    def _guard(self, room: Room, action: Callable[[], None]) -> None:
        """A fault in one match ends only that match."""
        try:
            action()
        except Exception:
            log.exception("room %d: its match failed", room.id)
            room.say("The match has stopped because of a fault: the server's log has the details")
            room.finish(None)

    def _sweep(self, now: float) -> None:
        limits = self.limits
        for peer in list(self.peers):
            if not peer.person and now - peer.opened_at > limits.handshake_s:
                self.dismiss(peer, "timeout", f"no hello within {limits.handshake_s:g} s", now)
            elif now - peer.heard_at > limits.silence_s:
                self.dismiss(peer, "timeout", f"nothing heard for {limits.silence_s:g} s", now)
        for person in list(self.directory.people.values()):
            if not person.peer and now - person.dropped_at > limits.seat_hold_s:
                self._forget(person, now)
        self._depot.expire(now)
        for counter in self._message_rate, self.door, self.desk:
            counter.forget_old(now)

    def shut_down(self, now: float) -> None:
        """Running matches stay in the archive, and go on at the next start."""
        self._stopped = True
        for peer in list(self.peers):
            self.dismiss(peer, "shutdown", STOPPED, now)
        for room in self.directory.rooms.values():
            if room.table:
                room.table.journal.flush()


def _load(room: Room) -> float:
    return room.table.match.load if room.table else 0.0


def _code(error: ZedcadeError) -> str:
    if isinstance(error, Refused):
        return error.code
    return "malformed" if isinstance(error, BadData) else "refused"
