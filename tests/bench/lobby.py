"""What one person is sent of a lobby, whatever its size. The network is the simulated one."""

import random
from contextlib import closing

from lobby.people import Connection
from shared.codec import pack
from shared.wire import requests as asks
from shared.wire.records import Setup
from tests.bench.figures import Figure
from tests.cluster import Cluster

SECONDS = 60
FEW, MANY = 200, 10_000
ACTS_EVERY_S = 60  # Each person comes or goes, joins or leaves, or gets ready.
TALKS_EVERY_S = 300


class Unheard(Connection):
    def send(self, message):
        pass

    def close(self):
        pass


class Throng:
    """On the second server. One in ten owns a room, and half of the rest are in one."""

    def __init__(self, cluster, size):
        self.cluster, self.server, self.dice = cluster, cluster.nodes[1].server, random.Random(1)
        self.people = [self.arrive(number) for number in range(size)]
        for owner in self.people[::10]:
            self.say(owner, asks.Create(Setup("percy", seats=4)))
            cluster.serve()
        self.rooms = [room.id for room in self.server.rooms()]
        assert len(self.rooms) == size // 10
        for number, guest in enumerate(self.people):
            if number % 10 and self.dice.random() < 0.5:
                self.say(guest, asks.Join(self.dice.choice(self.rooms)))

    def arrive(self, number):
        self.server.connect(connection := Unheard("127.0.0.1", self.cluster.now), self.cluster.now)
        name = "".join(chr(0x4E00 + int(digit) * 7) for digit in f"{number:05}")  # None alike.
        self.say(connection, asks.Hello(1, "", name, b"%016d" % number, find=""))
        assert connection.person
        return connection

    def say(self, connection, request):
        self.server.receive(connection, pack(request), self.cluster.now)

    def act(self, number):
        dice, someone = self.dice, self.people[number]
        if number % 10 == 0:
            self.say(someone, asks.Ready(dice.random() < 0.5))
        elif someone.person.room:
            self.say(someone, dice.choice([asks.Leave(), asks.Ready()]))
        elif dice.random() < 0.5:
            self.say(someone, asks.Join(dice.choice(self.rooms)))
        else:
            self.say(someone, asks.Bye())
            self.people[number] = self.arrive(number)

    def run(self, seconds):
        dice, size = self.dice, len(self.people)
        for _ in range(round(seconds * 50)):
            for _ in range(int(size / ACTS_EVERY_S / 50 + dice.random())):
                self.act(dice.randrange(size))
            if dice.random() < size / TALKS_EVERY_S / 50:
                self.say(dice.choice(self.people), asks.Say("Who is for a game of Percy?"))
            self.cluster.step()


def _bytes_a_second(folder, size, seconds):
    limits = {"connections": 2 * size, "rooms": size, "silence_s": 86_400}
    with closing(Cluster(folder, **limits)) as cluster:
        throng = Throng(cluster, size)
        cluster.run(1)
        reader = cluster.connect("Reader", find="")
        throng.run(seconds)
        assert reader.counts[1] == size // 10
        return len(reader.wire.down.carried) / seconds


def lobby(folder, scale):
    many, seconds = max(round(MANY * min(scale, 1) / 10) * 10, FEW), SECONDS * scale
    rates = [_bytes_a_second(folder / name, n, seconds) for name, n in (("a", many), ("b", FEW))]
    yield Figure(f"Lobby traffic to one of {many:,} people", "B/s", *rates, 2)
