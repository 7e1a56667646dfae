"""Bad peers against a real server on loopback, with a match running beside them.

python -m tests.siege [SECONDS]    prints how the match and the server fared
"""

import os
import random
import socket
import sys
import tempfile
import threading
import time
import urllib.request
from contextlib import ExitStack, suppress
from pathlib import Path

import msgpack

from shared.machines.vz200 import vzfile
from shared.programs import recognise
from shared.wire.records import File
from tests.processes import Server, Stranger, eventually, printed, start
from tests.shared.machines.spectrum import builders
from tests.websockets import BINARY, PING, frame, handshake

IN_LOOP = b"\xdb\xfe" * 100 + b"\xc3\x00\x80"  # Every instruction calls back into Python.
KEY_LOOP = b"\x21\x00\x68" + b"\x7e\x77" * 100 + b"\xc3\x03\x80"  # So does the VZ's keyboard page.


def costly_programs():
    ram = [random.Random(bank).randbytes(16384) for bank in range(8)]
    ram[2] = IN_LOOP.ljust(16384)
    files = [
        builders.z80(ram, machine=4, packed=False, pc=0x8000),
        vzfile.write(vzfile.VzFile("KEYS", False, 0x8000, KEY_LOOP)),
        b"10 POKE31470,PEEK(31470):A=SIN(RND(0))^1.5:PRINT A;:POKE30777,1:GOTO10",
    ]
    return [recognise(data, "costly") for data in files]


class Siege:
    def __init__(self, server, seconds):
        self.server, self.seconds = server, seconds
        self.programs = costly_programs()
        self.rounds = {}

    def stranger(self, hello=True):
        return Stranger(self.server, hello, patience_s=5)

    def run(self):
        self.until = time.perf_counter() + self.seconds
        tactics = [self.garbage, self.mutants, self.half_open, self.floods, self.guesses]
        tactics += [self.bad_websockets, self.greedy_browsers]
        threads = [threading.Thread(target=self.repeat, args=(one,)) for one in tactics]
        threads += [threading.Thread(target=self.occupy, args=(one,)) for one in self.programs]
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()

    def repeat(self, tactic):
        dice, name = random.Random(0), tactic.__name__
        while time.perf_counter() < self.until:
            with suppress(OSError, ValueError):  # Being thrown out is the expected end.
                tactic(dice)
            self.rounds[name] = self.rounds.get(name, 0) + 1
            time.sleep(0.2)

    def garbage(self, dice):
        peer = self.stranger(hello=dice.random() < 0.5)
        nested = b"\x94\xa3say\xa1a\xc2" + b"\x91" * 60_000 + b"\x00"
        for body in dice.sample([nested, b"\xdd\xff\xff\xff\xff", dice.randbytes(999), b""], 4):
            peer.send_body(body)
        peer.socket.sendall(b"\xff\xff\xff\xff")

    def mutants(self, dice):
        peer = self.stranger()
        honest = [("join", 1), ("k", 5, 1), ("order", 1, 0, b"F"), ("pause",), ("command", "end")]
        honest += [("stand",), ("repair",), ("start",), ("remove", 1), ("history",)]
        for message in honest * 10:
            body = bytearray(msgpack.packb(message))
            if dice.random() < 0.7:
                body[dice.randrange(len(body))] = dice.randrange(256)
            peer.send_body(bytes(body))
        peer.send("bye")

    def half_open(self, dice):
        with ExitStack() as held:
            for _ in range(20):
                link = socket.create_connection(("127.0.0.1", self.server.port), 5)
                held.enter_context(link).sendall(b"\x16\x03\x01"[: dice.randrange(4)])
            time.sleep(1)

    def floods(self, dice):
        peer = self.stranger()  # It never reads.
        huge = {"program": {"hash": dice.randbytes(32), "size": 8_000_000}}
        flood = dice.choice(
            [
                [("say", "x" * 300)],
                [("k", 1, 1)],
                [("join", 1), ("leave",)],
                [("create", {"game": "spectrum", "files": huge})],
                [("chunk", b"h" * 32, 0, bytes(60_000))],
            ]
        )
        for message in flood * (100 if flood[0][0] == "chunk" else 2000):
            peer.send(*message)

    def guesses(self, dice):
        peer = self.stranger()
        for _ in range(25):
            peer.send("join", dice.randrange(2, 5), str(dice.random()))
        peer.send("bye")

    def websocket(self):
        site = self.server.web.split("/")[2]
        link = socket.create_connection(("127.0.0.1", int(site.rpartition(":")[2])), 5)
        link.sendall(handshake(site))
        link.recv(4096)
        return link

    def bad_websockets(self, dice):
        endless = frame(BINARY, b"", last=False) + frame(0, bytes(60_000), last=False) * 20
        crumbs = frame(BINARY, b"", last=False) + frame(0, b"", last=False) * 20_000
        bad = [endless, crumbs, frame(PING, b"") * 20_000, dice.randbytes(999), b"\x82"]
        with self.websocket() as link:
            link.sendall(dice.choice(bad))
            time.sleep(0.2)

    def greedy_browsers(self, dice):
        """It takes pictures, and never reads or answers."""
        name = f"Greedy {dice.randrange(9)}"
        hello = ("hello", 1, "", name, name.encode() * 2, "", b"", [], "", False, True)
        flood = dice.choice(
            [
                [("look", "all", None, True), ("look", "none")],
                [("key", "UP", True), ("tap", 1, 1), ("m", 10**9)],
                [("bring", "junk.tap", 9), ("part", dice.randbytes(9))],
                [("invite",), ("pair",)],
            ]
        )
        with self.websocket() as link:
            for message in [hello, ("join", 1, "", True), *flood * 200]:
                link.sendall(frame(BINARY, msgpack.packb(message)))
            time.sleep(0.5)

    def occupy(self, program):
        """Race eight copies of a costly program in a locked room."""
        data, peer = program.content["program"], Stranger(self.server)
        files = {"program": {"hash": File.of(data).hash, "size": len(data)}}
        peer.send(
            "create", {"game": program.game, "mode": "race", "seats": 8, "files": files}, "", "pw"
        )
        for offset in range(0, len(data), 60_000):
            peer.send("chunk", *peer.until("fetch")[1:], data[offset : offset + 60_000])
        for seat in range(1, 8):
            peer.send("bot", seat)
        peer.send("start", True)
        while time.perf_counter() < self.until:
            peer.send("p", 0)
            peer.until("P")
            time.sleep(0.5)
        peer.send("bye")


def metrics(server):
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with opener.open(f"{server.web}metrics", timeout=60) as page:
        lines = page.read().decode().splitlines()
    return {line.rpartition(" ")[0]: float(line.split()[-1]) for line in lines if line[0] != "#"}


def besiege(folder, seconds):
    """Returns the match's result, the server's metrics, and how often each tactic ran."""
    with Server(folder) as server:
        siege = Siege(server, seconds)
        flags = ["--seats", 2, "--spectators", 1, "--ticks", 50 * (seconds + 1), "--fast", "--json"]
        match = start("client", "bot", server.address, "--game", "digger", *flags)
        eventually(lambda: "digger starts" in server.log)
        started = time.perf_counter()
        siege.run()
        result = printed(match)
        result["seconds"] = time.perf_counter() - started
        return result, metrics(server), siege.rounds


def main(seconds=30):
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(ZEDCADE_LOCAL="1", ZEDCADE_HOME=home)
        result, figures, rounds = besiege(Path(home) / "server", seconds)
    print(f"bad peers: {rounds}")
    print(
        f"match: {result['ticks']} ticks in {result['seconds']:.1f} s, {result['repairs']} repairs"
    )
    for name, value in figures.items():
        if "lateness_seconds_bucket" in name or "resident" in name:
            print(f"{name} {value:,.0f}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
