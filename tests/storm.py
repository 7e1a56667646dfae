"""Seeded chaos for the real lobby, lockstep and turn code, with no sockets.

python -m tests.storm              seeds 0 to 9,999
python -m tests.storm 4711 4712    one seed, with its traceback
python -m tests.storm --three      with three servers
"""

import logging
import multiprocessing
import os
import random
import re
import sys
import tempfile
import traceback
from collections import Counter
from functools import partial
from pathlib import Path
from unittest.mock import patch

import msgpack

from shared import catalogue
from shared.codec import unpack
from shared.simulation import END
from shared.wire import requests as asks
from shared.wire.framing import Frames
from shared.wire.records import Finished, Setup
from shared.wire.replies import Refusal
from tests.toys import BIDS, TALLY
from tests.world import STEP_S, Client, World

CALM_S = 200  # The most that the matches may then take to end.
EXPECTED = re.compile(
    "cannot save: (No space|the database is down|the other servers)|cannot go on: cannot read"
    "|has lost its lease|have given this one up"
)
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
        self.addFilter(lambda record: not EXPECTED.search(record.getMessage()))
        self.seen = []

    def emit(self, record):
        self.seen.append(self.format(record))


class Storm:
    WORLD, STORM_S = World, 12

    def __init__(self, seed, folder):
        self.dice = random.Random(seed)
        self.world = self.WORLD(folder, seed, seat_hold_s=self.dice.choice([3, 120]))
        self.setups = REAL_SETUPS if seed % 10 == 9 else SETUPS
        self.names = [f"P{n}" for n in range(self.dice.randint(3, 6))]
        self.restart_at = None
        self.endings = {}  # By match: the digests of its last state, wherever that was reached.
        self.bids = iter(self.dice.sample(range(100, 1000), 900))
        self.secrets = {}  # Each bid is made once: to its author,
        self.checked = {}  # and to those who have had the seat that holds it.
        self.numbers = {}  # By room number: its name, which no two rooms share.
        self.stored_rooms = set()  # Still open since the disk last had nothing left to write.
        self.accepted = {}  # By match, seat and step: the orders that were acknowledged.
        self.scored = (
            Counter()
        )  # By match and player: points made from their seat, repeats included.
        self.matches, self.points = [], {}  # Those known to be stored, and each seat's points.
        self.sitters = {}  # By match: the player at each seat, at the last look.
        self.read_upto = {}  # By wire: how far it has been read, and the match that it follows.
        for name in self.names:
            self.arrive(name)

    def arrive(self, name, **where):
        dice = self.dice
        client = Client(
            self.world,
            name,
            delay_s=dice.choice([0, 0.01, 0.075, 0.3]),
            jitter_s=dice.choice([0, 0.02, 0.15]),
            piece_bytes=dice.choice([0, 0, 0, 7]),
            clock_rate=dice.uniform(0.99, 1.01),
            **where,
        )
        self.world.clients.append(client)

    def wander(self, client):
        """Something that a person might do next, sensible or not."""
        dice, room, play = self.dice, client.room, client.play
        seat, someone = dice.randrange(3), dice.choice([*client.people, 0])
        if not room:
            rooms = [asks.Join(key, watch=dice.random() < 0.25) for key in client.rooms]
            create = not rooms or dice.random() < 0.15
            named = asks.Create(dice.choice(self.setups), f"Room {dice.getrandbits(40)}")
            if self.matches and dice.random() < 0.4:
                client.send(asks.Resume(dice.choice(self.matches)))
            else:
                client.send(named if create else dice.choice(rooms))
        elif dice.random() < 0.15:
            odd = [asks.Leave(), asks.Sit(seat), asks.Stand(), asks.Stand(someone), asks.Say("hi")]
            odd += [asks.Pause(dice.random() < 0.4), asks.Configure(dice.choice(self.setups))]
            odd += [asks.Remove(someone), asks.Command(END, seat), asks.SetBot(seat), asks.Repair()]
            odd += [asks.Propose(what) for what in ("adjourn", "adjourn", "end", "")]
            odd += [asks.Queue(), asks.Reseat(someone, dice.choice([None, seat]))]
            odd += [asks.Settings(rotation=dice.choice(["off", "in turn", "winner stays"]))]
            client.send(dice.choice(odd))
        elif room.state != "playing":
            start = [asks.Start(dice.random() < 0.7)] * 3 + [asks.SetBot(seat), asks.Rematch()]
            client.send(dice.choice(start if client.owner else [asks.Ready(), asks.Rematch()]))
        elif play and not play.seats and dice.random() < 0.3:
            client.send(asks.Sit(seat))
        elif play and play.game is BIDS:
            for own in play.awaited:
                bid = b"%d" % next(self.bids)
                self.secrets[bid] = client
                play.order(own, bid, sealed=dice.random() < 0.7)

    def mishap(self):
        kinds = ["cut", "half", "stall", "mend", "mend", "hang", "crash", "restart", "disk", "full"]
        client = self.dice.choice(self.world.clients)
        self.befall(client, self.dice.choice(kinds))

    def befall(self, client, kind):
        dice, world = self.dice, self.world
        wire = getattr(client, "wire", None)
        match kind:
            case "cut" | "half" if wire and wire.open:
                wire.cut(server_notices=kind == "cut")
            case "stall" if wire:
                dice.choice([wire.up, wire.down]).stalled = True
            case "mend":
                self.mend()
            case "disk":
                world.disk_stalled = True
            case "full":
                world.disk_full = True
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
        self.world.disk_stalled = self.world.disk_full = False
        for wire in self.world.wires:
            wire.up.stalled = wire.down.stalled = False
        for client in self.world.clients:
            client.frozen = False

    def start_server(self, stormy):
        world = self.world
        paths = sorted(world.folder.glob("replays/*.zcr"))
        hidden = [path for path in paths if stormy and self.dice.random() < 0.15]
        for path in hidden:
            path.rename(path.with_suffix(".away"))
        world.start_server()
        for path in hidden:
            path.with_suffix(".away").rename(path)
        unread = {path.stem for path in hidden}
        unfinished = world.storage.archive._database.rows("SELECT match, room FROM unfinished")
        waiting = {room_id for match, room_id in unfinished if match in unread}
        assert self.stored_rooms <= waiting | {room.id for room in self.rooms()}, "a room was lost"
        for room in self.rooms():
            if match := room.series.match:
                self.check_orders(match)

    def check_orders(self, match):
        for (match_id, seat, tick), drafts in self.accepted.items():
            if match.id == match_id and tick > match.timeline.tick:
                assert tick == match.timeline.tick + 1, "a turn was lost"
                # One that came later may have been stored, though it was never acknowledged.
                held = match.orders.get(seat)
                outdated = set(drafts) - {drafts[-1], b""}
                assert held and held.draft not in outdated, "an acknowledged order was lost"

    def restart(self, stormy):
        if not self.world.server and self.world.now >= self.restart_at:
            self.start_server(stormy)

    def all_stored(self):
        return not (self.world.disk_stalled or self.world.disk.trouble)

    def step(self, stormy):
        world = self.world
        self.restart(stormy)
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

    def servers(self):
        return [self.world.server] if self.world.server else []

    def rooms(self):
        return [room for server in self.servers() for room in server.rooms()]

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
        self.note_progress()
        seated = [seat.person for room in self.rooms() for seat in room.seating if seat.person]
        assert len(seated) == len(set(seated)), "someone has two seats"
        for room in self.rooms():
            assert self.numbers.setdefault(room.id, room.settings.name) == room.settings.name, (
                "a room's number was used again"
            )
            named = any(person.name for person in room.members)
            assert room.members.owned == (named and not room.settings.tournament)
            assert all(
                one in room.members and room.seating.seat_of(one) is None
                for one in room.queue.waiting
            )
            assert all(person.room == room.id for person in room.members)
            for number, seat in enumerate(room.seating):
                sitters = [one for one in room.members if room.seating.seat_of(one) == number]
                assert sitters == ([seat.person] if seat.person else []), "a seat has two owners"
            if room.series.match and room.series.match.in_turns:
                self.check_secrecy(room)

    def note_progress(self):
        world = self.world
        for wire in world.wires:
            self.note_acknowledged(wire)
        if not world.server:
            return
        stored = self.all_stored()
        open_rooms = {room.id for room in self.rooms()}
        self.stored_rooms = open_rooms if stored else self.stored_rooms & open_rooms
        for room in self.rooms():
            if not (match := room.series.match):
                continue
            if match.id not in self.matches and match.recorded_ticks and stored:
                self.matches.append(match.id)
            points = [score.points for score in match.timeline.simulation.scores()]
            before, self.points[match.id] = self.points.get(match.id, [0] * len(points)), points
            sitters = [seat.person and seat.player_id for seat in room.seating]
            sat, self.sitters[match.id] = self.sitters.get(match.id, sitters), sitters
            for sitter, last, was, now in zip(sitters, sat, before, points, strict=True):
                # Someone can be sent to another server after the step of the same tick.
                self.scored[match.id, sitter or last] += max(now - was, 0)

    def note_acknowledged(self, wire):
        frames, read, match = self.read_upto.get(wire) or (Frames(2**32), 0, None)
        for body in frames.feed(bytes(wire.down.carried[read:])):
            if body[1:6] == b"\xa4sync":
                match = msgpack.unpackb(body)[1]
            elif body[1:10] == b"\xa8accepted":
                _, tick, seat, draft, _ = msgpack.unpackb(body)
                self.accepted.setdefault((match, seat, tick), []).append(draft)
        self.read_upto[wire] = frames, len(wire.down.carried), match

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
        for _ in range(round(self.STORM_S / STEP_S)):
            self.step(stormy=True)
        self.mend()
        for step in range(round(CALM_S / STEP_S)):
            self.step(stormy=False)
            if step % 25 == 0 and self.calm_down(step):
                self.check_archive()
                return len(self.endings)
        raise AssertionError("a match never ended")

    def check_archive(self):
        """Every ending that anyone saw is stored, and every other match can be taken up again."""
        storage = self.world.storage
        rows = storage.archive._database.rows
        stored = {
            match: unpack(summary, Finished, "a result").outcome
            for match, summary in rows("SELECT id, summary FROM matches")
        }
        unfinished = {match for (match,) in rows("SELECT match FROM unfinished")}
        assert not unfinished & stored.keys(), "a match is both over and not"
        assert set(self.matches) <= unfinished | stored.keys(), "a match was lost"
        for match, digests in self.endings.items():
            timeline = self.world.replay(match).latest()
            assert {timeline.digest()} == digests, "a replay ends otherwise than its match"
            # One that was unreadable at a start gets its result when it is next taken up.
            assert match in unfinished or stored[match] == timeline.outcome(), "a result was lost"
        for match in self.matches:
            assert self.world.verified(match)
        credited = (
            "SELECT match, player, sum(points) FROM results WHERE game = 'tally' GROUP BY 1, 2"
        )
        for match, player, points in rows(credited):
            assert (points or 0) <= self.scored[match, player], "points went to the wrong player"
        (total,) = rows("SELECT coalesce(sum(rating - 1000), 0) FROM ratings")[0]
        assert total < 1e-6, "rating came from nowhere"

    def calm_down(self, step):
        """Whether every match has ended, and everyone in its room has seen that."""
        for room in self.rooms():
            if room.series.match and room.series.match.halted:
                room.pause(False, self.world.now)
            # Random keys never finish a real level, so the owner calls time.
            if room.series.match and self.setups is REAL_SETUPS and step > 250:
                room.series.match.command(END, -1)
        plays = [client.play for client in self.world.clients if client.play]
        online = all(client.channel.state == "online" for client in self.world.clients)
        running = any(room.series.match for room in self.rooms())
        return online and not running and all(play.outcome for play in plays)


def _kind(seed, several):
    from tests.browser_storm import BrowserStorm  # They build on this file.
    from tests.cluster_storm import ClusterStorm, ClusterTournamentStorm
    from tests.tournament_storm import TournamentStorm

    if several:
        return ClusterTournamentStorm if seed % 5 == 3 else ClusterStorm
    return TournamentStorm if seed % 5 == 3 else BrowserStorm if seed % 4 == 1 else Storm


def weather(seed, several=False):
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
            storm = _kind(seed, several)(seed, Path(folder) / "server")
            try:
                ended = storm.run()
            finally:
                storm.world.close()
    finally:
        logging.getLogger().removeHandler(faults)
    assert not faults.seen, faults.seen[0]
    return ended


def _report(several, seed):
    try:
        return seed, weather(seed, several), ""
    except Exception:
        return seed, 0, traceback.format_exc()


def main(first=0, last=10_000, several=False):
    failed, ended, report = [], 0, partial(_report, several)
    with multiprocessing.Pool() as pool:
        for seed, matches, failure in pool.imap(report, range(first, last), chunksize=10):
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
    seeds = [int(word) for word in sys.argv[1:] if word != "--three"]
    sys.exit(main(*seeds, several="--three" in sys.argv))
