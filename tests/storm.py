"""Seeded chaos for the real lobby, lockstep and turn code, with no sockets.

python -m tests.storm              seeds 0 to 9,999
python -m tests.storm 4711 4712    one seed, with its traceback
"""

import logging
import multiprocessing
import os
import random
import sys
import tempfile
import traceback
from pathlib import Path
from unittest.mock import patch

from shared import catalogue
from shared.replay import Replay
from shared.simulation import END
from shared.wire import requests as asks
from shared.wire.records import Setup
from shared.wire.replies import Refusal
from tests.toys import BIDS, TALLY
from tests.world import STEP_S, Client, World

STORM_S = 12
CALM_S = 200  # The most that the matches may then take to end.
SETUPS = [
    Setup("tally", "shared", 3, {"length": 150}),
    Setup("tally", "race", 3, {"length": 150}),
    Setup("bids", "shared", 2, {"length": 4, "deadline": 2}),
    Setup("bids", "shared", 3, {"length": 3, "deadline": 1}),
]
# The real games are far slower than the toys, so one seed in ten plays them.
REAL_SETUPS = [
    Setup("percy", "shared", 2, {"tanks": 1, "armour": 1, "battles": 1, "deadline": 1}),
    Setup("spacer", "race", 2, {"minutes": 1}),
    Setup("digger", "race", 2, {"minutes": 1}),
    Setup("digger", "shared", 3, {"levels": 1}),
]


class Faults(logging.Handler):
    def __init__(self):
        super().__init__(logging.WARNING)
        self.seen = []

    def emit(self, record):
        self.seen.append(self.format(record))


class Storm:
    def __init__(self, seed, folder):
        self.dice = random.Random(seed)
        self.world = World(folder, seed, seat_hold_s=self.dice.choice([3, 120]))
        self.setups = REAL_SETUPS if seed % 10 == 9 else SETUPS
        self.names = [f"P{n}" for n in range(self.dice.randint(3, 6))]
        self.restart_at = None
        self.endings = {}  # By match: the digests of its last state, wherever that was reached.
        self.bids = iter(self.dice.sample(range(100, 1000), 900))
        self.secrets = {}  # Each bid is made once: to its author,
        self.checked = {}  # and to those who have had the seat that holds it.
        for name in self.names:
            self.arrive(name)

    def arrive(self, name):
        dice = self.dice
        client = Client(
            self.world,
            name,
            delay_s=dice.choice([0, 0.01, 0.075, 0.3]),
            jitter_s=dice.choice([0, 0.02, 0.15]),
            piece_bytes=dice.choice([0, 0, 0, 7]),
            clock_rate=dice.uniform(0.99, 1.01),
        )
        self.world.clients.append(client)

    def wander(self, client):
        """Something that a person might do next, sensible or not."""
        dice, room, play = self.dice, client.room, client.play
        seat, someone = dice.randrange(3), dice.choice([*client.people, 0])
        if not room:
            rooms = [asks.Join(key, watch=dice.random() < 0.25) for key in client.rooms]
            create = not rooms or dice.random() < 0.15
            client.send(asks.Create(dice.choice(self.setups)) if create else dice.choice(rooms))
        elif dice.random() < 0.15:
            odd = [asks.Leave(), asks.Sit(seat), asks.Stand(), asks.Stand(someone), asks.Say("hi")]
            odd += [asks.Pause(dice.random() < 0.4), asks.Configure(dice.choice(self.setups))]
            odd += [asks.Remove(someone), asks.Command(END, seat), asks.SetBot(seat), asks.Repair()]
            client.send(dice.choice(odd))
        elif room.state != "playing":
            start = [asks.Start(dice.random() < 0.7)] * 3 + [asks.SetBot(seat), asks.Rematch()]
            client.send(dice.choice(start if client.owner else [asks.Ready(), asks.Rematch()]))
        elif play and play.game is BIDS:
            for own in play.awaited:
                bid = b"%d" % next(self.bids)
                self.secrets[bid] = client
                play.order(own, bid, sealed=dice.random() < 0.7)

    def mishap(self):
        dice, world = self.dice, self.world
        client = dice.choice(world.clients)
        wire = getattr(client, "wire", None)
        match dice.choice(
            ["cut", "half", "stall", "mend", "mend", "hang", "crash", "restart", "disk"]
        ):
            case "cut" | "half" as kind if wire and wire.open:
                wire.cut(server_notices=kind == "cut")
            case "stall" if wire:
                dice.choice([wire.up, wire.down]).stalled = True
            case "mend":
                self.mend()
            case "disk":
                world.disk_stalled = True
            case "hang":
                client.frozen = True
            case "crash":
                world.clients.remove(client)
                if wire and wire.open:
                    wire.cut(server_notices=dice.random() < 0.5)
                self.arrive(client.channel.name)
            case "restart" if world.server and dice.random() < 0.5:
                world.kill_server()
                self.restart_at = world.now + dice.uniform(0, 2)

    def mend(self):
        self.world.disk_stalled = False
        for wire in self.world.wires:
            wire.up.stalled = wire.down.stalled = False
        for client in self.world.clients:
            client.frozen = False

    def step(self, stormy):
        world = self.world
        if not world.server and world.now >= self.restart_at:
            world.start_server()
        for client in world.clients:
            client.pilot_on = bool(client.play) and (client.play.game is not BIDS or not stormy)
            if client.channel.failure:
                assert client.channel.failure.code == "unreachable", client.channel.failure
                client.channel.connect(world.now * client.clock_rate)
            elif stormy and not client.frozen and self.dice.random() < 0.08:
                self.wander(client)
        if stormy and self.dice.random() < 0.015:
            self.mishap()
        world.step()
        self.check()

    def rooms(self):
        return self.world.server.rooms() if self.world.server else ()

    def check(self):
        for client in self.world.clients:
            for notice in client.notices:
                if isinstance(notice, Refusal):
                    assert notice.code not in ("fault", "unplayable"), notice.text
            client.notices.clear()
            client.sounds.clear()
            if play := client.play:
                assert play.repairs == 0, "a confirmed digest differed"
                if play.timeline.outcome():
                    self.endings.setdefault(play.match, set()).add(play.timeline.digest())
                    assert len(self.endings[play.match]) == 1, "one match had two endings"
        seated = [seat.person for room in self.rooms() for seat in room.seating if seat.person]
        assert len(seated) == len(set(seated)), "someone has two seats"
        for room in self.rooms():
            assert room.members.owner in room.members
            assert all(person.room == room.id for person in room.members)
            for number, seat in enumerate(room.seating):
                sitters = [one for one in room.members if room.seating.seat_of(one) == number]
                assert sitters == ([seat.person] if seat.person else []), "a seat has two owners"
            if room.series.match and room.series.match.in_turns:
                self.check_secrecy(room)

    def check_secrecy(self, room):
        """No bid that the server holds has been sent to anyone who never had that seat."""
        for seat, draft in room.series.match._pacing._drafts.items():
            if author := self.secrets.get(draft.value):
                trusted = self.checked.setdefault(draft.value, {author.channel.name})
                trusted.add(room.seating.names()[seat])
                for client in self.world.clients:
                    if client.channel.name not in trusted and hasattr(client, "wire"):
                        assert b"\xc4\x03" + draft.value not in client.wire.down.carried, (
                            "an order leaked"
                        )

    def run(self):
        for _ in range(round(STORM_S / STEP_S)):
            self.step(stormy=True)
        self.mend()
        for step in range(round(CALM_S / STEP_S)):
            self.step(stormy=False)
            if step % 25 == 0 and self.calm_down(step):
                self.check_archive()
                return len(self.endings)
        raise AssertionError("a match never ended")

    def check_archive(self):
        """Every ending that anyone saw is stored, and its replay leads to the same state."""
        storage = self.world.storage
        stored = {one.summary.id: one.summary.outcome for one in storage._database.history()}
        for match, digests in self.endings.items():
            timeline = Replay.read(storage.replays.path(match)).latest()
            assert {timeline.digest()} == digests, "a replay ends otherwise than its match"
            assert stored.get(match) == timeline.outcome(), "a result was lost"

    def calm_down(self, step):
        """Whether every match has ended, and everyone in its room has seen that."""
        for room in self.rooms():
            if room.series.match and room.series.match.paused:
                room.pause(False, self.world.now)
            # Random keys never finish a real level, so the owner calls time.
            if room.series.match and self.setups is REAL_SETUPS and step > 250:
                room.series.match.command(END, -1)
        plays = [client.play for client in self.world.clients if client.play]
        online = all(client.channel.state == "online" for client in self.world.clients)
        running = any(room.series.match for room in self.rooms())
        return online and not running and all(play.outcome for play in plays)


def weather(seed):
    """Run one seed. Returns how many matches were seen to their end."""
    faults = Faults()
    logging.getLogger().addHandler(faults)
    games = tuple({game.id: game for game in (*catalogue.GAMES, TALLY, BIDS)}.values())
    try:
        with (
            tempfile.TemporaryDirectory() as folder,
            patch.object(catalogue, "GAMES", games),
            patch.dict(os.environ, ZEDCADE_HOME=folder),
            patch("os.fsync"),
        ):
            storm = Storm(seed, Path(folder) / "server")
            try:
                ended = storm.run()
            finally:
                storm.world.close()
    finally:
        logging.getLogger().removeHandler(faults)
    assert not faults.seen, faults.seen[0]
    return ended


def _report(seed):
    try:
        return seed, weather(seed), ""
    except Exception:
        return seed, 0, traceback.format_exc()


def main(first=0, last=10_000):
    failed, ended = [], 0
    with multiprocessing.Pool() as pool:
        for seed, matches, failure in pool.imap(_report, range(first, last), chunksize=10):
            ended += matches
            if failure:
                failed.append(seed)
                print(
                    f"seed {seed}: {failure if last - first == 1 else failure.splitlines()[-1]}",
                    flush=True,
                )
    print(f"{last - first} seeds, {ended} matches seen to their end, {len(failed)} failed")
    return bool(failed)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
