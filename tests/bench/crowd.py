"""Hundreds of players and spectators on one thread. They talk as windows do, but show nothing."""

import random
import selectors
import socket
import ssl
import time
from contextlib import suppress
from itertools import count

from client.net.channel import Channel, Opened, Received
from shared.games.percy.battle import ORDERS
from shared.games.percy.simulation import KEEP
from shared.pacing.follower import Follower
from shared.simulation import OWNER, TICK_S, TICKS_PER_SECOND
from shared.timeline import Log, Timeline
from shared.wire import requests as asks
from shared.wire.address import Address
from shared.wire.content import Fetch
from shared.wire.records import Setup, files_of
from shared.wire.replies import Inside, Refusal, Status, Sync, Welcome
from tests.bench.programs import CONTENT, Thumb
from tests.processes import trusting_context

SHIFTS = 5  # People take turns within a tick, so that their messages do not all arrive together.
ORDERS_PER_SECOND = 3


class Line:
    """A TLS connection to a port on loopback. It counts its bytes, and can keep what it carries."""

    def __init__(self, crowd, report):
        self.bytes_in = 0
        self.said, self.heard = [], []  # Times and data, while the crowd is recording.
        self._crowd, self._report = crowd, report
        self._socket = socket.create_connection(("127.0.0.1", crowd.port), timeout=60)
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._in, self._out = ssl.MemoryBIO(), ssl.MemoryBIO()
        self._tls = trusting_context().wrap_bio(self._in, self._out)
        self._secure = False
        crowd.selector.register(self._socket, selectors.EVENT_READ, self)
        self._shake_hands()

    def _shake_hands(self):
        with suppress(ssl.SSLWantReadError):
            self._tls.do_handshake()
            self._secure = True
        self._socket.sendall(self._out.read())
        if self._secure:
            self._report(Opened("0" * 64))

    def read(self, now):
        sealed = self._socket.recv(2**16)
        assert sealed, "the server closed a connection"
        self.bytes_in += len(sealed)
        self._in.write(sealed)
        if not self._secure:
            self._shake_hands()
        with suppress(ssl.SSLWantReadError):
            while self._secure and self._in.pending and (data := self._tls.read(2**16)):
                if self._crowd.recording:
                    self.heard.append((now, data))
                self._report(Received(data, now))

    def write(self, data):
        if self._crowd.recording:
            self.said.append((time.perf_counter(), data))
        self._tls.write(data)
        self._socket.sendall(self._out.read())

    def close(self):
        self._crowd.selector.unregister(self._socket)
        self._socket.close()


class Crowd:
    def __init__(self, port):
        self.port = port
        self.selector = selectors.DefaultSelector()
        self.people = []  # Each is given `frame(now)` once a tick.
        self.recording = False
        self.numbers = count(1)
        self._shift, self._due = 0, time.perf_counter()

    def read(self, wait_s):
        for key, _ in self.selector.select(wait_s):
            key.data.read(time.perf_counter())

    def _turn(self):
        while True:
            self.read(max(self._due - time.perf_counter(), 0))
            if (now := time.perf_counter()) >= self._due:
                break
        self._due = max(self._due + TICK_S / SHIFTS, now - TICK_S)
        self._shift = (self._shift + 1) % SHIFTS
        for person in self.people[self._shift :: SHIFTS]:
            person.frame(now)

    def run(self, seconds):
        end = time.perf_counter() + seconds
        while time.perf_counter() < end:
            self._turn()

    def until(self, done, seconds=120):
        end = time.perf_counter() + seconds
        while not done():
            assert time.perf_counter() < end, f"still not so after {seconds} s"
            self._turn()

    def close(self):
        for key in list(self.selector.get_map().values()):
            key.data.close()
        self.selector.close()


class Party:
    """A room's players and spectators. Whenever a match ends, they play another."""

    def __init__(self, crowd, game, players=2, spectators=8, mode=None, fast=False):
        self.crowd, self.fast = crowd, fast
        self.content = CONTENT.get(game, {})
        self.setup = Setup(game, mode, players, files=files_of(self.content))
        self.room = None
        self.refused = False  # By a full server.
        self.matches = 0
        self.slowed = False
        self.key_changes = 0
        self.history = []  # Every Sync and Log that the owner has had, with its time.
        self.guests = [Guest(self, number < players) for number in range(players + spectators)]
        self.owner = self.guests[0]
        crowd.people += self.guests

    @property
    def playing(self):
        return all(guest.running for guest in self.guests)

    def leave(self):
        for guest in self.guests:
            guest.channel.close()
            self.crowd.people.remove(guest)


class Guest:
    def __init__(self, party, seated):
        self.party, self.seated = party, seated
        number = next(party.crowd.numbers)
        self._dice = random.Random(number)
        self._room = self._sync = self._follower = self._thumb = self._tick = None
        self._welcome = self._asked = self.running = False
        self.channel = Channel(
            Address("127.0.0.1", party.crowd.port),
            f"Guest {number}",
            "",
            self._dial,
            time.perf_counter(),
            self._dice.randbytes(16),
        )

    def _dial(self, address, report):
        self.line = Line(self.party.crowd, report)
        return self.line

    def frame(self, now):
        steering = self.seated and self._tick is not None
        for message, arrived in self.channel.poll(now, self._tick, steering):
            self._hear(message, arrived)
        assert self.channel.state in ("connecting", "online"), (
            self.channel.failure or self.channel.lost_because
        )
        party = self.party
        if not self._welcome or party.refused:
            return
        if not self._room:
            self._enter()
        elif self._room.state != "playing":
            self._line_up()
        elif self.running and self.seated:
            self._give_orders(now) if self._follower else self._steer(now)

    def _ask_once(self, request):
        if not self._asked:
            self._asked = True
            self.channel.send(request)

    def _enter(self):
        party = self.party
        if self is party.owner:
            self._ask_once(asks.Create(party.setup))
        elif party.room:
            self._ask_once(asks.Join(party.room, watch=not self.seated))

    def _line_up(self):
        if self is self.party.owner:
            if all(seat.ready for seat in self._room.seats[1:]):
                self._ask_once(asks.Start(self.party.fast))
        elif self.seated:
            self._ask_once(asks.Ready())

    def _steer(self, now):
        if (bits := self._thumb.change()) is not None:
            since = int((now - self._tick_at) * TICKS_PER_SECOND)
            self.channel.send(asks.Keys(self._tick + since + 3, bits))
            self.party.key_changes += 1

    def _give_orders(self, now):
        """As a general does: one order at a time, once the last round has been shown."""
        if now < self._shown_at or self._dice.random() > ORDERS_PER_SECOND * TICK_S:
            return
        percy, seat = self._follower.timeline.simulation, self._sync.seat
        step = self._follower.timeline.tick + 1
        if OWNER in percy.awaited() and self is self.party.owner:
            self.channel.send(asks.Order(step, OWNER, KEEP, sealed=True))
        elif seat in percy.awaited() and len(self._draft) < percy.slots(seat):
            self._draft += bytes([self._dice.choice(ORDERS)])
            sealed = len(self._draft) == percy.slots(seat)
            self.channel.send(asks.Order(step, seat, self._draft, sealed))

    def _hear(self, message, arrived):
        party = self.party
        if self is party.owner and isinstance(message, Sync | Log):
            party.history.append((arrived, message))
        match message:
            case Log():
                self._follow(message, arrived)
            case Status():
                self.running = message.phase == "running"
                self._shown_at = arrived + message.animation_ms / 1000
                party.slowed |= message.slow
            case Welcome():
                self._welcome = True
            case Fetch():
                self.channel.send(message.answer(party.content["program"]))
            case Inside(room) if room:
                self._asked &= self._room is not None and self._room.state == room.state
                self._room, party.room = room, room.id
            case Sync():
                self._begin(message, arrived)
            case Refusal(code="full"):
                party.refused = True
            case Refusal():
                # Keys and orders cross with the end of a turn or a match.
                assert message.request in ("k", "order", "command"), message

    def _begin(self, sync, arrived):
        self._sync, self._draft = sync, b""
        self.party.matches += self is self.party.owner
        if sync.recipe.game != "percy":
            self._thumb = Thumb(sync.recipe.game, self._dice.random())
            self._tick, self._tick_at = sync.checkpoint.tick, arrived
        elif self.seated:  # A general must know whose turn it is, and so simulates.
            self._follower = Follower(Timeline(sync.recipe))
            self._follower.restore(sync.checkpoint)

    def _follow(self, log, arrived):
        if self._tick is not None:
            self._tick, self._tick_at = log.upto, arrived
        elif self._follower:
            self._draft = b""
            self._follower.receive(log)
            while self._follower.behind:
                self._follower.step()
