"""The real server and real clients on a simulated network, with a clock that tests turn."""

import errno
import hashlib
import random
from collections import deque
from functools import partial

import msgpack

from client.headless.replay import verify
from client.net.channel import Channel, Closed, Opened, Received
from client.net.session import Session
from client.play.bot_player import BotPlayer
from lobby.access.admission import ServerKeys
from lobby.admin.requests import serve_hosts
from lobby.limits import Limits
from lobby.net.framed import FramedConnection
from lobby.programs import child
from lobby.programs.sandbox import Sandbox
from lobby.rooms.load import LoadMonitor
from lobby.service.server import LobbyServer
from lobby.storage.disk import DiskWorker
from lobby.storage.folder import Storage
from lobby.storage.library import Library
from lobby.storage.replay_folder import ReplayFolder
from shared.codec import unpack
from shared.pacing.budget import Budget
from shared.replay import Replay
from shared.replay_index import ReplayIndex
from shared.wire.address import Address
from shared.wire.content import Cache
from shared.wire.framing import Frames
from shared.wire.records import Setup
from shared.wire.replies import AdjournedMatches, AnyReply, Boards, Kept, Matches, Refusal
from shared.wire.replies import Library as LibraryPage
from shared.wire.requests import Create, Join, Ready, Start

STEP_S = 0.02
ANSWERS = (AdjournedMatches, Boards, Kept, LibraryPage, Matches)
ADDRESS = Address("server.test")
HOST_KEY = "1.the key of the host"


class Stream:
    """One direction of a TCP connection: late, perhaps in pieces, but in order."""

    def __init__(self, wire):
        self.wire = wire
        self.pieces = deque()
        self.stalled = False
        self.carried = bytearray()

    def write(self, data):
        self.carried += data
        world = self.wire.world
        size = self.wire.piece_bytes or len(data)
        due = world.now + self.wire.delay_s + world.dice.uniform(0, self.wire.jitter_s)
        self.pieces.extend((due, data[at : at + size]) for at in range(0, len(data), size))

    def close(self):
        self.pieces.append((self.wire.world.now + self.wire.delay_s, None))

    def due(self, now):
        while self.pieces and not self.stalled and self.pieces[0][0] <= now:
            yield self.pieces.popleft()

    def messages(self):
        """All that it has carried, read by a msgpack library that is not the product's."""
        return [msgpack.unpackb(body) for body in Frames(2**32).feed(bytes(self.carried))]


class Wire:
    def __init__(self, world, report, host, delay_s=0.0, jitter_s=0.0, piece_bytes=0, at=ADDRESS):
        self.world, self.report, self.server = world, report, world.server_at(at)
        self.delay_s, self.jitter_s, self.piece_bytes = delay_s, jitter_s, piece_bytes
        self.up, self.down = Stream(self), Stream(self)
        self.open = True
        world.wires.append(self)
        self.connection = FramedConnection(self.server, self.down, host, world.now)

    def deliver(self, now):
        for _, data in () if self.world.is_frozen(self.server) else self.up.due(now):
            if data is None:
                self.connection.lost(now)
                self.down.close()
            else:
                self.connection.feed(data, now)
        for due, data in self.down.due(now):
            if data is None:
                self.open = False
                self.report(Closed("the connection was lost"))
                return
            self.report(Received(data, max(due, now - STEP_S)))

    def cut(self, server_notices=True):
        self.open = False
        self.report(Closed("the connection was lost"))
        if server_notices:
            self.connection.lost(self.world.now)

    def send(self, *message):
        body = msgpack.packb(message)
        self.up.write(len(body).to_bytes(4, "big") + body)


class Nowhere:
    def write(self, data):
        pass

    def close(self):
        pass


class Client(Session):
    def __init__(
        self,
        world,
        name,
        secret=None,
        password="",
        host="127.0.0.1",
        clock_rate=1.0,
        at=ADDRESS,
        find=None,
        **network,
    ):
        self.world, self.origin, self.network = world, host, network
        self.reachable = True
        self.frozen = False  # Like a window that has hung.
        self.pilot_on = False
        self.notices, self.sounds = [], []
        self.clock_rate = clock_rate
        self._pilot = None
        secret = hashlib.sha256((secret or name).encode()).digest()
        super().__init__(
            Channel(at, name, password, self._dial, world.now * clock_rate, secret, find=find),
            Cache(2**26),
        )
        self.stopwatch = lambda: 0.0  # So that a busy computer plays a seed as an idle one does.

    def _dial(self, address, report):
        if not (self.reachable and (server := self.world.server_at(address))):
            report(Closed("connection refused"))
            return Nowhere()
        if self.world.is_frozen(server):
            return Nowhere()

        def on_own_clock(event):
            late = isinstance(event, Received)
            report(Received(event.data, event.at * self.clock_rate) if late else event)

        self.wire = Wire(self.world, on_own_clock, self.origin, at=address, **self.network)
        report(Opened(self.world.fingerprint))
        return self.wire.up

    def frame(self, now):
        if self.frozen:
            return
        now *= self.clock_rate
        self.notices += self.poll(now)
        if self.play:
            if self.pilot_on:
                if not self._pilot or self._pilot.play is not self.play:
                    self._pilot = BotPlayer(self.play, self.world.dice.getrandbits(32), fast=True)
                self._pilot.act(now)
            self.sounds += self.play.advance(now)

    def ask(self, request):
        """Send, wait, and return the text of any refusal."""
        self.notices.clear()
        self.send(request)
        self.world.run(0.1 + 2 * self.wire.delay_s)
        return " ".join(one.text for one in self.notices if isinstance(one, Refusal))

    def answer(self, request):
        """Send, wait, and return the last message that came of the kind that answers it."""
        self.wire.down.carried.clear()
        assert not self.ask(request)
        bodies = Frames(2**32).feed(bytes(self.wire.down.carried))
        replies = (unpack(body, AnyReply, "a reply") for body in bodies)
        return [one for one in replies if isinstance(one, ANSWERS)][-1]

    @property
    def totals(self):
        return self.play.timeline.simulation.totals


class Disk(DiskWorker):
    """The real worker, on a disk that can stall or be full."""

    def __init__(self, world):
        super().__init__(threaded=False)
        self.world, self.waiting = world, deque()

    def write(self, job, then=None):
        def attempt():
            if self.world.disk_full:
                raise OSError(errno.ENOSPC, "No space left on device")
            job()

        super().write(attempt, then)

    def _submit(self, job):
        self.waiting.append(job)
        self.work()

    def work(self):
        while self.waiting and not self.world.disk_stalled:
            self.waiting.popleft()()


class World:
    def __init__(self, folder, seed=0, password="", database=lambda: None, **limits):
        """`database` opens one that is kept outside the folder."""
        self.database = database
        limits.setdefault("exempt", ("127.0.0.1",))  # Where everyone is, unless a test says.
        self.folder, self.password, self.limits = folder, password, Limits(**limits)
        self.dice = random.Random(seed)
        self.entropy = partial(random.Random(seed).getrandbits, 63)
        self.now = 1000.0
        self.work_s = 0.0  # The server's stopwatch.
        self.disk_stalled = self.disk_full = False
        self.fingerprint = "a" * 64
        self.wires, self.clients, self.writers = [], [], []
        self.start_server()

    def server_at(self, address):
        return self.server

    def is_frozen(self, server):
        return False

    def start_server(self):
        self.disk = Disk(self)
        self.storage, self.server = self.build(self.folder, self.disk, self.database())
        self.server.recover(self.now)

    def build(self, folder, disk, database, broker=None):
        storage = Storage(folder, disk, self.limits.replays_mib, False, database)
        if isinstance(store := storage.replays.store, ReplayFolder):
            real = store.writer
            store.writer = lambda *match: self.writers.append(real(*match)) or self.writers[-1]
        library = Library(folder / "library", folder / "shelf", DiskWorker(threaded=False))
        load = LoadMonitor(Budget(lambda: self.work_s))
        server = LobbyServer(
            "Test",
            ServerKeys(self.fingerprint, self.password, HOST_KEY, b"key" * bool(broker)),
            self.limits,
            storage,
            library,
            Sandbox(DiskWorker(threaded=False), lambda job: child.answer(job)),
            load,
            self.entropy,
            broker,
        )
        serve_hosts(server, storage)
        return storage, server

    def kill_server(self):
        """As `kill -9` does: nothing more is written or said."""
        self.disk_stalled, self.disk.trouble = True, ""
        self.storage.close()
        self.close_replays()
        self.server, self.disk_stalled = None, False
        for wire in self.wires:
            wire.cut(server_notices=False)
        self.wires = []

    def restart(self, clean=False):
        if clean:
            self.server.shut_down(self.now)
        self.kill_server()
        self.run(1)
        self.start_server()

    def replace_certificate(self, fingerprint):
        self.fingerprint = fingerprint
        self.storage.players.use_certificate(fingerprint)

    def close(self):
        if self.server:
            self.disk_full = self.disk_stalled = False
            self.storage.close()
            self.close_replays()

    def close_replays(self):
        """As the end of a process does. Windows lets nobody else move a file that is open."""
        while self.writers:
            self.writers.pop().close()

    def connect(self, name, **how):
        client = Client(self, name, **how)
        self.clients.append(client)
        self.until(lambda: client.listed or client.channel.failure)
        return client

    def raw(self, host="127.0.0.1", **network):
        """A bare connection, for saying what no client of ours would."""
        return Wire(self, lambda event: None, host, **network)

    def step(self):
        self.now += STEP_S
        for wire in self.wires:
            if wire.open:
                wire.deliver(self.now)
        self.wires = [wire for wire in self.wires if wire.open]
        self.serve()
        for client in self.clients:
            client.frame(self.now)

    def serve(self):
        if self.server:
            self.disk.work()
            self.server.advance(self.now)

    def run(self, seconds):
        for _ in range(round(seconds / STEP_S)):
            self.step()

    def until(self, done, seconds=30):
        for _ in range(round(seconds / STEP_S)):
            if done():
                return
            self.step()
        raise AssertionError(f"still not so after {seconds} simulated seconds")

    def room(self, game, players=2, mode=None, create=None, network=None, **options):
        """Clients named P0, P1... seated in a new room. P0 owns it."""
        clients = [self.connect(f"P{seat}", **network or {}) for seat in range(players)]
        owner, create = clients[0], create or {}
        assert not owner.ask(Create(Setup(game, mode, players, options), **create))
        for client in clients[1:]:
            assert not client.ask(Join(owner.room.id, create.get("password", "")))
        return clients

    def match(self, game, players=2, fast=True, **how):
        clients = self.room(game, players, **how)
        for client in clients[1:]:
            assert not client.ask(Ready())
        assert not clients[0].ask(Start(fast))
        self.until(lambda: all(client.play for client in clients))
        return clients

    def watch(self, client, name="Watcher", password="", **how):
        watcher = self.connect(name, **how)
        assert not watcher.ask(Join(client.room.id, password, watch=True))
        return watcher

    def finish(self, players):
        """Let bots play their match out."""
        for client in players:
            client.pilot_on = True
        self.until(lambda: all(client.room.state == "finished" for client in players))
        self.run(0.1)

    def bid(self, clients, *values):
        """One turn of Bids."""
        for client, value in zip(clients, values, strict=False):
            client.play.order(client.seat, value, sealed=True)
        self.run(0.1)

    def duel(self, first, second, **how):
        players = self.match("bids", length=1, **how)
        self.bid(players, first, second)
        self.until(lambda: players[0].room.state == "finished")
        self.run(0.1)
        return players

    def leaders(self):
        """Each board's names and values, by its game and variant."""
        return {
            (board.game, board.variant): [(one.name, one.value) for one in board.leaders]
            for board in self.server.boards()
        }

    def replay(self, match):
        return Replay.parse(self.replay_bytes(match), match)

    def replay_bytes(self, match):
        self.storage.replays.store.flush()
        return self.storage.replays.read(match)

    def spoil_replay(self, match, data):
        """Just before a kill."""
        self.close_replays()
        self.storage.replays.store.write(match, data)

    def replay_path(self, match):
        return self.storage.replays.store.path(match)

    def verified(self, match):
        """The last digest of a replay that holds its match from the first step."""
        index = ReplayIndex(self.replay(match))
        timeline = index.timeline()
        assert timeline.tick == 0
        verify(index, timeline)
        return timeline.digest()

    def running(self, client):
        return self.server.room(client.room.id).series.match

    def agree(self, clients, repairs=0):
        """Whether all reach the server's state, having needed just so many repairs."""
        match = self.running(clients[0])
        match.pause(True, "", self.now)
        self.run(1.5)
        digests = {client.play.timeline.digest() for client in clients}
        match.pause(False, "", self.now)
        needed = sum(client.play.repairs for client in clients)
        return digests == {match.timeline.digest()} and needed == repairs
