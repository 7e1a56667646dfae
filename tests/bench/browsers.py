"""What browsers cost a real server, and what they are sent."""

import random
import socket
import time
from contextlib import closing, contextmanager
from selectors import EVENT_READ

from wsproto.frame_protocol import FrameProtocol

from shared.codec import pack, unpack
from shared.wire import requests as asks
from shared.wire.content import Fetch
from shared.wire.pictures import Frame, Look, Mark, Press, SetScene, Sound
from shared.wire.records import Setup, files_of
from shared.wire.replies import AnyReply, Goodbye, Inside, Refusal, Welcome
from tests import websockets
from tests.bench.crowd import Crowd, Party
from tests.bench.figures import Figure, in_turn, percentile
from tests.bench.load import share_of_core
from tests.bench.programs import CONTENT, KEY_CHANGES_PER_SECOND
from tests.bench.servers import real_server

SECONDS = 20
ROUNDS = 5
BEAT_S = 0.25
PAD = ("PAD_UP", "PAD_DOWN", "PAD_LEFT", "PAD_RIGHT", "PAD_A")
RELEASE_VIEWER = 5.6  # Per cent of a core, for one reader of the first release's PNG stream.


class _Socket:
    def __init__(self, crowd, port, request):
        self.bytes_in = 0
        self._crowd, self._socket = crowd, socket.create_connection(("127.0.0.1", port))
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._socket.sendall(request)
        crowd.selector.register(self._socket, EVENT_READ, self)

    def read(self, now):
        data = self._socket.recv(2**20)
        assert data, "the server closed a connection"
        self.bytes_in += len(data)
        return data

    def close(self):
        self._crowd.selector.unregister(self._socket)
        self._socket.close()


def _png_reader(crowd, port, room):
    return _Socket(crowd, port, f"GET /api/rooms/{room}/watch HTTP/1.1\r\n\r\n".encode())


class _Browser(_Socket):
    """Says what the page says, and decodes no picture. At a seat it plays match after match."""

    def __init__(self, crowd, port, request):
        super().__init__(crowd, port, websockets.handshake(f"127.0.0.1:{port}"))
        self.room = self.scene = self._me = self._held = self._frames = None
        self.pictures = self.sounds = 0
        self.slowed = self._asked = False
        self._request, self._number = request, next(crowd.numbers)
        self._dice, self._beat_at = random.Random(self._number), 0.0
        crowd.people.append(self)

    def send(self, message):
        self._socket.sendall(websockets.frame(websockets.BINARY, pack(message)))

    def read(self, now):
        data = super().read(now)
        if not self._frames:
            assert data.startswith(b"HTTP/1.1 101") and data.endswith(b"\r\n\r\n"), data
            self._frames = FrameProtocol(client=True, extensions=[])
            self._body, secret = b"", self._dice.randbytes(16)
            self.send(asks.Hello(1, "bench", f"Guest {self._number}", secret, pictures=True))
            return
        self._frames.receive_bytes(data)
        for frame in self._frames.received_frames():
            self._body += frame.payload
            if frame.message_finished:
                body, self._body = self._body, b""
                self._hear(unpack(body, AnyReply, "a reply"))

    def _hear(self, message):
        match message:
            case Frame():
                self.pictures += 1
            case Sound():
                self.sounds += 1
            case Mark():
                self.send(message)
            case SetScene(scene):
                self.scene, self.slowed = scene, self.slowed or bool(scene and scene.slow)
            case Welcome():
                self._me = message.person
                self.send(Look(sound=True))
                self.send(self._request)
            case Fetch():
                self.send(message.answer(CONTENT[self._request.setup.game]["program"]))
            case Inside(room) if room:
                self.room = room
                self._line_up(room)
            case Goodbye():
                raise AssertionError(message)
            case Refusal():
                assert message.code == "late", message

    def _line_up(self, room):
        seat = room.seat_of(self._me)
        if room.state == "playing" or seat is None:
            self._asked = False
        elif not self._asked and (seat or all(place.ready for place in room.seats[1:])):
            self._asked = True
            self.send(asks.Ready() if seat else asks.Start(True))

    @property
    def playing(self):
        return bool(self.scene and self.scene.phase == "running" and self.pictures)

    def frame(self, now):
        if self._me is not None and now - self._beat_at >= BEAT_S:
            self._beat_at = now
            self.send(asks.Ping())
        due = self._dice.random() < KEY_CHANGES_PER_SECOND / 50
        if due and self.playing and self.scene.seat is not None:
            if self._held:
                self.send(Press(self._held, False))
            self._held = self._dice.choice([name for name in PAD if name != self._held])
            self.send(Press(self._held, True))

    def close(self):
        self._crowd.people.remove(self)
        super().close()


@contextmanager
def _serving(folder):
    with real_server(folder) as server, closing(Crowd(server.port)) as crowd:
        yield server, crowd, server.web_port()


def _room(crowd, port, game, mode, seats):
    setup = Setup(game, mode, seats, files=files_of(CONTENT.get(game, {})))
    owner = _Browser(crowd, port, asks.Create(setup))
    crowd.until(lambda: owner.room)
    players = [owner, *(_Browser(crowd, port, asks.Join(owner.room.id)) for _ in range(seats - 1))]
    crowd.until(lambda: all(player.playing for player in players))
    return players


def _rate(crowd, reader, seconds):
    """In kB/s."""
    reader.bytes_in, started = 0, time.perf_counter()
    crowd.run(seconds)
    return reader.bytes_in / (time.perf_counter() - started) / 1000


def browser_bytes(folder, scale):
    with _serving(folder) as (_, crowd, port):
        for game, mode, seats, what in [
            ("digger", "shared", 2, "Digger"),
            ("digger", "race", 8, "in an 8-seat Digger race"),
            ("spectrum", "shared", 1, "a Spectrum game"),
        ]:
            players = _room(crowd, port, game, mode, seats)
            rate = _rate(crowd, players[0], SECONDS * scale)
            with closing(_png_reader(crowd, port, players[0].room.id)) as reader:
                png = _rate(crowd, reader, SECONDS * scale / 4) / (seats if mode == "race" else 1)
            note = f"{players[0].pictures} pictures, {players[0].sounds} ticks of sound"
            yield Figure(f"Bytes to a browser playing {what}", "kB/s", rate, png, None, 10, note)
            for player in players:
                player.send(asks.Leave())


def browser_screen(folder, scale):
    seconds = SECONDS * scale / ROUNDS
    with _serving(folder) as (server, crowd, port):
        party = Party(crowd, "digger", spectators=0, fast=True)
        crowd.until(lambda: party.playing)
        browsers = []

        def looking(*look):
            for browser in browsers:
                browser.send(Look(*look))
            crowd.run(0.1)
            return share_of_core(server, crowd, seconds)

        def reading_pngs():
            with closing(_png_reader(crowd, port, party.room)):
                return looking("none")

        def unseen():
            return looking("none")

        def seen():
            return looking("own", None, True)

        def silent():
            return looking("own")

        def gather(count):
            while len(browsers) < count:
                browsers.append(_Browser(crowd, port, asks.Join(party.room, watch=True)))
                crowd.until(lambda: browsers[-1].playing)

        gather(1)
        idle, tiles, heard, pngs = in_turn(ROUNDS, unseen, silent, seen, reading_pngs)
        what = "One Digger screen at 50 Hz: share of a core"
        yield Figure(what, "%", tiles - idle, pngs - idle, value_max=RELEASE_VIEWER / 2)
        yield Figure("The same with sound, which the baseline lacks", "%", heard - idle)
        gather(max(2, round(100 * min(scale, 1))))
        idle, tiles = in_turn(1, unseen, seen)
        yield Figure(f"The same screen to {len(browsers)} browsers", "%", tiles - idle)


def browser_races(folder, scale):
    seconds = SECONDS * scale
    with _serving(folder) as (server, crowd, port):
        players = [one for _ in range(4) for one in _room(crowd, port, "digger", "race", 8)]
        crowd.run(3 * min(scale, 1))  # Until the caves are in play.
        server.ask("watch")
        busy = share_of_core(server, crowd, seconds)
        late, drawn = server.ask("lateness"), server.ask("drawn")
        slowed = len({player.room.id for player in players if player.slowed})
        for player in players:
            player.send(Look("controller"))
        crowd.run(0.1)
        unseen = share_of_core(server, crowd, seconds / 4)
    what = "32 browsers in four Digger races"
    yield Figure(f"{what}: share of a core", "%", busy, unseen, value_max=100)
    skipped = max(0, 100 - 100 * drawn / (8 * len(late)))
    yield Figure(f"{what}: frames skipped", "%", skipped, value_max=2)
    note = f"99% of steps start within {1000 * percentile(late, 99):.1f} ms"
    yield Figure(f"{what}: matches slowed", "", slowed, value_max=0, note=note)
