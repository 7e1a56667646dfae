"""A client of a simulated world that takes pictures, as the page does."""

import hashlib

import msgpack

from client.net.channel import Received
from shared.streams import BLANK, Inflater, changed, sound_from
from shared.wire.framing import Frames
from tests.world import Wire

BEAT_S = 0.25


class Viewer:
    """Without a name it is a visitor."""

    ping_ms = 0

    def __init__(self, world, name, **network):
        self.world, self.name, self.network = world, name, network
        self.token, self.me, self.room, self.scene = b"", None, None, None
        self.scenes, self.refusals, self.sounds, self.heard = [], [], [], []
        self.frames = []  # (When, lane, the picture that it made).
        self.frozen = False
        self.looking = ("look", "own", None, False)
        self.connect()
        world.clients.append(self)

    def connect(self):
        self.stills, self._inflaters, self._sound = {}, {}, Inflater()
        self._frames, self._beat_at, self.welcomed = Frames(2**24), 0.0, False
        self.wire = Wire(self.world, self._report, "127.0.0.1", **self.network)
        secret = hashlib.sha256(self.name.encode()).digest()
        self.wire.send("hello", 1, "test", self.name, secret, "", self.token, [], "", False, True)

    def _report(self, event):
        if isinstance(event, Received):
            for body in self._frames.feed(event.data):
                self._receive(*msgpack.unpackb(body))

    def _receive(self, tag, *fields):
        self.heard.append(tag)
        if tag == "f":
            lane, packet = fields
            plain = self._inflaters.setdefault(lane, Inflater()).unpack(packet)
            self.stills[lane] = changed(self.stills.get(lane, BLANK), plain)
            self.frames.append((self.world.now, lane, hash(self.stills[lane])))
        elif tag == "a":
            self.sounds.append(sound_from(self._sound.unpack(fields[0])))
        elif tag == "m":
            self.wire.send(tag, *fields)
        elif tag == "scene":
            self.scene = fields[0]
            self.scenes.append(self.scene)
        elif tag == "room":
            self.room = fields[0]
        elif tag == "refused":
            self.refusals.append(fields)
        elif tag == "welcome":
            self.me, self.token, self.welcomed = fields[3], fields[4], True
            self.wire.send(*self.looking)

    def frame(self, now):
        if self.welcomed and not self.frozen and now - self._beat_at >= BEAT_S:
            self._beat_at = now
            self.wire.send("p", None, self.ping_ms)

    def ask(self, *message):
        """Send, wait, and return the code of any refusal."""
        self.world.until(lambda: self.welcomed)
        before = len(self.refusals)
        self.wire.send(*message)
        self.world.run(0.1 + 2 * self.wire.delay_s)
        return self.refusals[-1][1] if self.refusals[before:] else ""

    def look(self, what="own", focus=None, sound=False):
        self.looking = ("look", what, focus, sound)
        assert not self.ask(*self.looking)

    def tap_keys(self, *names):
        for name in names:
            self.wire.send("key", name, True)
            self.ask("key", name, False)


def match_of(world, game, players=2, fast=True, mode=None, **options):
    """Viewers named P0, P1... playing in a new room. P0 owns it."""
    viewers = [Viewer(world, f"P{seat}") for seat in range(players)]
    owner, setup = viewers[0], {"game": game, "mode": mode, "seats": players, "options": options}
    assert not owner.ask("create", setup)
    for viewer in viewers[1:]:
        assert not viewer.ask("join", owner.room["id"]) + viewer.ask("ready", True)
    assert not owner.ask("start", fast)
    return viewers


def watching(world, room_id, name="", **network):
    viewer = Viewer(world, name, **network)
    assert not viewer.ask("join", room_id, "", True)
    return viewer


def running(world, viewer):
    return world.server.room(viewer.room["id"]).series.match
