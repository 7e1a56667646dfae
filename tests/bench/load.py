"""One server with many matches, beside a bare one that replays what it did."""

import math
import sys
import time
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from operator import itemgetter
from statistics import fmean
from typing import NamedTuple

import psutil
import pytest

from client.net.channel import Opened
from shared.codec import pack
from shared.simulation import TICK_S
from shared.timeline import Entry
from shared.wire.framing import body_of, tag_of
from shared.wire.replies import Pong, Sync
from tests.bench.bare_server import Script
from tests.bench.crowd import Crowd, Line, Party
from tests.bench.figures import Figure, percentile
from tests.bench.servers import Child, real_server
from tests.servers import Postgres, Redis

SECONDS = 30
ARRIVAL_S = 0.5  # Between parties. Their handshakes alone could otherwise fill the core.
SELECT_GRAIN_S = 0.001
FILL_S_MAX = 240
MATCHES_MAX = 190  # Short of the limits on rooms and connections.
GAMES = ("percy", "spacer", "digger", "spectrum")


def share_of_core(server, crowd, seconds):
    """The percentage of a core that the server uses while the crowd runs."""
    before = server.ask("time")
    crowd.run(seconds)
    after = server.ask("time")
    return 100 * (after[1] - before[1]) / (after[0] - before[0])


def _stolen_s():
    """What a virtual machine's host has given to others, for each core. Only Linux says."""
    return getattr(psutil.cpu_times(), "steal", 0.0) / psutil.cpu_count()


def _fill(crowd, matches, scale):
    """Start matches until there are enough, or the server says that it is full."""
    parties, end = [], time.perf_counter() + FILL_S_MAX
    while len(parties) < matches and not any(party.refused for party in parties):
        assert time.perf_counter() < end, "the server is starved: stop the machine's other work"
        parties.append(party := Party(crowd, GAMES[len(parties) % len(GAMES)], fast=True))
        crowd.until(lambda party=party: party.playing or party.refused)
        crowd.run(ARRIVAL_S)
    crowd.run(2 * scale)
    return parties


def _script(parties, lines, started, ticks):
    def moment(at):
        return int((at - started) // TICK_S)

    matches = []
    for party in parties:
        for at, message in party.history:
            if isinstance(message, Sync):
                tick, steps = message.checkpoint.tick, []
                matches.append((message, steps))
                continue
            entries = {entry.tick: entry for entry in message.entries()}
            while tick < message.upto:
                tick += 1
                # Never sooner than the step before, whatever the jitter.
                due = max(moment(at) - (message.upto - tick), steps[-1][0] if steps else -ticks)
                steps.append((due, entries.get(tick, Entry(tick))))
    # The real server also takes like games together.
    script = Script(ticks, sorted(matches, key=lambda match: match[0].recipe.game), [], [])
    for number, line in enumerate(lines):
        script.answers.append([])
        for at, data in line.heard:
            if _is_pong(data):
                asked = sum(len(request) for said_at, request in line.said if said_at < at)
                script.answers[-1].append((asked, data))
            else:
                script.messages.append((min(moment(at), ticks - 1), number, data))
    return script


def _is_pong(data):
    return tag_of(body_of(data)) == Pong.__struct_config__.tag


class _Echo:
    """A crowd that says again what another said, at the same moments."""

    def __init__(self, crowd, lines, started):
        self._crowd, self._said, opened = crowd, [], []
        for number, line in enumerate(lines):
            again = Line(crowd, lambda event: isinstance(event, Opened) and opened.append(event))
            crowd.until(lambda number=number: len(opened) > number)
            self._said += [(at - started, again, data) for at, data in line.said]
        self._said.sort(key=itemgetter(0))

    def run(self, seconds):
        began = time.perf_counter()
        for at, line, data in self._said:
            # As the first crowd waited: to wake a reader is part of the cost of sending.
            while (wait_s := began + at - time.perf_counter()) > SELECT_GRAIN_S:
                self._crowd.read(wait_s - SELECT_GRAIN_S)
            if wait_s > 0:
                time.sleep(wait_s)
            line.write(data)
        self._crowd.run(began + seconds - time.perf_counter())


@contextmanager
def _with_crowd(start, apart):
    """A server and its crowd. `apart` keeps the crowd off the server's cores."""
    me = psutil.Process()
    with ExitStack() as stack:
        if apart:
            cores = me.cpu_affinity()
            stack.callback(me.cpu_affinity, cores)
            me.cpu_affinity(cores[1:])  # The server inherits them.
        server = stack.enter_context(start())
        if apart:
            me.cpu_affinity(cores[:1])
        yield server, stack.enter_context(closing(Crowd(server.port)))


def _baseline(folder, script, lines, started, seconds, apart):
    (path := folder / "script").write_bytes(pack(script))
    with _with_crowd(partial(Child, "bare_server", folder, path), apart) as (server, crowd):
        echo = _Echo(crowd, lines, started)
        server.ask("prepare")
        server.ask("play")
        return share_of_core(server, echo, seconds)


class _Timing(NamedTuple):
    """Since the server was asked to watch, in milliseconds."""

    late: float
    latest: float
    sent: float
    slowed: int

    @classmethod
    def of(cls, server, parties):
        late, sent = ([1000 * s for s in server.ask(word)] for word in ("lateness", "sent"))
        slowed = sum(party.slowed for party in parties)
        return cls(percentile(late, 99), max(late), percentile(sent, 99), slowed)

    def figures(self, what, late_max):
        note = f"worst {self.latest:.0f} ms; {self.slowed} slowed"
        steps = f"{what}: 99% of steps start within"
        yield Figure(steps, "ms", self.late, value_max=late_max, note=note)
        yield Figure(f"{what}: 99% of ticks have sent all within", "ms", self.sent)


class _Run(NamedTuple):
    admitted: int
    connections: int
    busy: float
    disk: float
    bare: float
    timing: _Timing
    megabytes: float
    stolen: float  # The percentage of the time in which its steps were timed.


def _run(matches, folder, scale, apart):
    seconds = SECONDS * scale
    folder.mkdir()
    with _with_crowd(partial(real_server, folder), apart) as (server, crowd):
        parties = _fill(crowd, matches, scale)
        lines = [guest.line for party in parties for guest in party.guests]
        crowd.recording, started = True, time.perf_counter()
        before = server.ask("time")
        busy = share_of_core(server, crowd, seconds)
        _, spent, by_ticks = (b - a for a, b in zip(before, server.ask("time"), strict=True))
        crowd.recording, megabytes = False, server.megabytes()
        server.ask("watch")  # Only now, since to time each step has a cost too.
        stolen_s, watched = _stolen_s(), time.perf_counter()
        crowd.run(seconds)
        stolen = 100 * (_stolen_s() - stolen_s) / (time.perf_counter() - watched)
        timing = _Timing.of(server, parties)
    script = _script(parties, lines, started, math.ceil(seconds / TICK_S))
    bare = _baseline(folder, script, lines, started, seconds, apart)
    admitted = sum(not party.refused for party in parties)
    disk = busy * (1 - by_ticks / (spent or 1))
    return _Run(admitted, len(lines), busy, disk, bare, timing, megabytes, stolen)


def load(matches, folder, scale, runs=1, ratio_max=None, apart=False):
    """Processor time is the mean of the runs, and all else is the worst."""
    done = [_run(matches, folder / str(number), scale, apart) for number in range(runs)]
    admitted = min(run.admitted for run in done)
    where = ", apart from the crowd" if apart else ""
    what = f"{admitted} matches{where}"
    note = f"{min(run.connections for run in done)} connections"
    if runs > 1:
        note += "; " + ", ".join(f"{run.busy:.1f}/{run.bare:.1f}" for run in done)
    busy, bare = fmean(run.busy for run in done), fmean(run.bare for run in done)
    worst = _Timing(*map(max, zip(*(run.timing for run in done), strict=True)))

    yield Figure(f"{what}: share of a core", "%", busy, bare, ratio_max, note=note)
    yield Figure(f"{what}: of that, the disk's thread", "%", fmean(run.disk for run in done))
    yield Figure(f"Of {matches}{where}, not admitted", "", matches - admitted, value_max=0)
    yield from worst.figures(what, 10)
    yield Figure(f"{what}: memory", "MB", max(run.megabytes for run in done), value_max=250)
    each = ", ".join(f"{run.stolen:.1f}% ({run.timing.late:.1f} ms)" for run in done)
    stolen = max(run.stolen for run in done)
    yield Figure(f"{what}: stolen by the host, as steps were timed", "%", stolen, note=each)


def load_apart(folder, scale):
    """Left to itself, the system often runs the crowd on the server's core, amid its ticks."""
    if sys.platform == "linux" and len(psutil.Process().cpu_affinity()) > 1:
        yield from load(64, folder, scale, runs=5, apart=True)


def pauses(folder, scale):
    """The longest that the server does not look at its sockets or its clock."""
    if sys.platform != "linux":  # It times Linux's reactor.
        return
    with real_server(folder) as server, closing(Crowd(server.port)) as crowd:
        what = f"{sum(not party.refused for party in _fill(crowd, 64, scale))} matches"
        server.ask("watch_pauses")

        def dozens_arrive():
            for _ in range(5):
                rush = Party(crowd, "percy", spectators=10)
                rush.refused = True  # So that they stay in the lobby.
                crowd.run(1)
                rush.leave()

        for event, happen in (
            ("in play, with its garbage collections", partial(crowd.run, SECONDS * scale)),
            ("as a dozen arrive at once", dozens_arrive),
        ):
            happen()
            crowd.run(0.1)
            longest_ms = 1000 * server.ask("longest_pause")
            yield Figure(f"{what}: longest pause {event}", "ms", longest_ms, value_max=20)


def one_of_several(folder, scale):
    """The other server lists the same lobby, and comes too late to be given any of its rooms."""
    try:
        postgres, redis = Postgres(durable=True), Redis()
    except pytest.skip.Exception:
        return
    with closing(postgres), closing(redis):
        shares, daemons = [[], []], []
        for number in range(4):
            (here := folder / str(number)).mkdir()
            flags = ("--redis", redis.url, "--database", postgres.fresh()) * (number % 2)
            with ExitStack() as running:
                server = running.enter_context(real_server(here, *flags))
                crowd = running.enter_context(closing(Crowd(server.port)))
                _fill(crowd, 32, scale)
                if flags:
                    (here / "other").mkdir()
                    running.enter_context(real_server(here / "other", *flags))
                crowd.run(2)
                before = list(map(_spent_s, (postgres, redis)))
                shares[number % 2].append(share_of_core(server, crowd, SECONDS * scale))
                if flags:
                    after = zip(before, map(_spent_s, (postgres, redis)), strict=True)
                    daemons.append([100 * (b - a) / (SECONDS * scale) for a, b in after])
    alone, shared = map(fmean, shares)
    yield Figure("32 matches, as one of two servers: share of a core", "%", shared, alone, 1.15)
    for name, column in zip(("PostgreSQL", "Redis"), zip(*daemons, strict=True), strict=True):
        yield Figure(f"{name} meanwhile: share of a core", "%", fmean(column))


def _spent_s(daemon):
    first = psutil.Process(daemon.process.pid)
    return sum(sum(one.cpu_times()[:4]) for one in (first, *first.children()))


def full(folder, scale):
    """Start matches until one is refused, and see whether the others still keep time."""
    with real_server(folder) as server, closing(Crowd(server.port)) as crowd:
        parties = _fill(crowd, MATCHES_MAX, scale)
        server.ask("watch")
        busy = share_of_core(server, crowd, SECONDS * scale)
        state = "Full" if any(party.refused for party in parties) else "Not yet full"
        what = f"{state} at {sum(party.playing for party in parties)} matches"
        timing = _Timing.of(server, parties)
    yield Figure(f"{what}: share of a core", "%", busy)
    yield from timing.figures(what, 20)
