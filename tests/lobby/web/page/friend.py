"""Another player, with the window's own session on the game port, on a thread of their own."""

import threading
import time

from client.net.channel import Channel
from client.net.network import dial
from client.net.session import Session
from client.play.bot_player import BotPlayer
from shared.game import ClockGame
from shared.wire.address import Address
from shared.wire.links import PageLink
from shared.wire.requests import Create, Join, Ready, SetBot, Start
from tests.processes import eventually


class Friend:
    def __init__(self, server, name, password=""):
        self.plays = False  # As the game's bot would.
        self.holds = 0  # Otherwise, these controls.
        self._page = server.web
        address, secret = Address.parse(server.address), name.encode().ljust(32)
        self.session = Session(Channel(address, name, password, dial, time.perf_counter(), secret))
        self._lock, self._gone = threading.Lock(), threading.Event()
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()
        eventually(lambda: self.session.listed)

    def _run(self):
        session, bot = self.session, None
        while not self._gone.wait(0.02):
            with self._lock:
                session.poll(now := time.perf_counter())
                if play := session.play:
                    play.advance(now)
                    bot = bot if bot and bot.play is play else BotPlayer(play, 1, fast=True)
                    if self.plays:
                        bot.act(now)
                    elif play.seats and isinstance(play.game, ClockGame):
                        play.press(play.seats[0], self.holds)

    def send(self, *requests):
        with self._lock:
            for request in requests:
                self.session.send(request)

    def sees_held(self, seat, *names):
        """Waits until the log has a seat holding just these keys, or parts of the first stick."""
        play = eventually(lambda: self.session.play)
        controls = play.game.controls
        known = next(iter(controls.sticks.values()))._asdict() | dict(controls.keys)
        eventually(lambda: play.timeline.inputs[seat] == sum(known[name] for name in names))

    def sees_on_screen(self, text):
        def shown():
            with self._lock:
                return any(text in row for row in self.session.play.simulation.report()["screen"])

        eventually(shown)

    def rooms(self):
        with self._lock:
            return [*self.session.rooms.values()]

    @property
    def room(self):
        return self.session.room

    def open_room(self, setup, name="", bots=(), **how):
        """Returns its link."""
        before = self.room and self.room.id
        self.send(Create(setup, name, **how))
        eventually(lambda: self.room and self.room.id != before)
        self.send(*map(SetBot, bots))
        return str(PageLink(self._page, room=self.room.id))

    def join(self, name):
        found = eventually(lambda: [room for room in self.rooms() if room.name == name])
        self.send(Join(found[0].id), Ready())
        eventually(lambda: self.room)

    def start(self, fast=True):
        def all_ready(room):
            return all(it.ready or it.person in (None, room.owner) for it in room.seats)

        eventually(lambda: all_ready(self.room))
        self.send(Start(fast))
        eventually(lambda: self.room.state != "waiting")

    def close(self):
        if not self._gone.is_set():
            self._gone.set()
            self._thread.join()
            self.session.close()
