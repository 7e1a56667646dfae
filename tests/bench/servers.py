"""The real server and the bare one, as child processes that can be asked how they are doing.

A child reads a word from each line of its input and answers in JSON. It stops when its input
ends, so it never outlives the benchmark.
"""

import json
import subprocess
import sys
import threading
import time
from array import array

import psutil

from shared.simulation import TICK_S
from tests.reference import ROOT


class Child:
    def __init__(self, module, folder, *arguments):
        self._log = folder / f"{module}.log"
        with self._log.open("w") as log:
            self._process = subprocess.Popen(
                [sys.executable, "-m", f"tests.bench.{module}", *map(str, arguments)],
                cwd=ROOT,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
            )
        line = self._process.stdout.readline()
        assert line.startswith("listening on 127.0.0.1:"), self._log.read_text()
        self.port = int(line.rpartition(":")[2])

    def web_port(self):
        """Before the first `ask`."""
        return int(self._process.stdout.readline().rpartition(":")[2].strip("/\n"))

    def ask(self, word):
        print(word, file=self._process.stdin, flush=True)
        return next(json.loads(line) for line in self._process.stdout if line[0] == "{")[word]

    def megabytes(self):
        # On Windows, a virtual environment's python is a launcher, with the real one as its child.
        process = psutil.Process(self._process.pid)
        return max(one.memory_info().rss for one in (process, *process.children())) / 1e6

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        try:
            self._process.communicate(timeout=60)
        finally:
            self._process.kill()
        assert "Traceback" not in self._log.read_text(), self._log.read_text()


def real_server(folder, *flags):
    flags += ("--port", 0, "--web-port", 0, "--exempt", "127.0.0.1")
    return Child("servers", folder, *flags, "--data-dir", folder / "server")


def answer(reactor, **questions):
    """In a child: serve the parent's questions."""
    questions["time"] = lambda: (time.perf_counter(), time.process_time(), time.thread_time())

    def reply(word):
        print(json.dumps({word: questions[word]()}), flush=True)

    def listen():
        for line in sys.stdin:
            reactor.callFromThread(reply, line.strip())
        reactor.callFromThread(reactor.stop)

    threading.Thread(target=listen, daemon=True).start()


class Punctuality:
    """Notes when each step of a match on the clock starts, and how long the server ever stops."""

    def __init__(self, reactor):
        from shared.pacing.clock import ClockMatch

        self._reactor, self._late, self._pauses = reactor, array("d"), array("d")
        self._sent = array("d")
        self.drawn = 0  # Screens of Diamond Digger.
        self._zero_at = {}  # When its first step was due, by the id of a timeline.
        advance = ClockMatch._advance_by_parts  # Every match begins there.

        def advancing(match, elapsed, now):
            """Ticks are due at whole fiftieths of a second, and so are all later steps."""
            if match.timeline.tick == 0:
                self._zero_at[id(match.timeline)] = now // TICK_S * TICK_S
            return advance(match, elapsed, now)

        ClockMatch._advance_by_parts = advancing

    def watch(self):
        from lobby.rooms.load import LoadMonitor
        from shared.games.digger.simulation import DiamondDigger
        from shared.pacing.clock import ClockMatch
        from shared.timeline import Timeline

        next_entry, step, tiles = ClockMatch._next_entry, Timeline.step, DiamondDigger.tiles

        def note(timeline):
            due = self._zero_at[id(timeline)] + timeline.tick * TICK_S
            self._late.append(time.perf_counter() - due)

        def with_entry(match, now):
            note(match.timeline)
            return next_entry(match, now)

        def stepping(timeline, entry=None, shown=False):
            if entry is None:
                note(timeline)
            step(timeline, entry, shown)

        def counted(game, view):
            self.drawn += 1
            return tiles(game, view)

        def ended(load, now):
            self._sent.append(now - load._tick_began[0] // TICK_S * TICK_S)
            end_tick(load, now)

        end_tick, LoadMonitor.end_tick = LoadMonitor.end_tick, ended
        ClockMatch._next_entry, Timeline.step, DiamondDigger.tiles = with_entry, stepping, counted

    def lateness(self):
        """Of every step, in seconds. Time that a match has lost counts ever after."""
        return list(self._late)

    def sent(self):
        """For every tick, the seconds from when it was due until its last message had left."""
        return list(self._sent)

    def watch_pauses(self):
        """Each turn of the reactor, less its wait: all that is due meanwhile has to wait for it."""
        reactor, began = self._reactor, [time.perf_counter()]
        poller = reactor._poller

        class TimedPoller:
            register, unregister, modify = poller.register, poller.unregister, poller.modify

            def poll(_, *arguments):
                self._pauses.append(time.perf_counter() - began[0])
                found = poller.poll(*arguments)
                began[0] = time.perf_counter()
                return found

        reactor._poller = TimedPoller()

    def longest_pause(self):
        longest, self._pauses = max(self._pauses), array("d")
        return longest


if __name__ == "__main__":
    from twisted.internet import reactor

    from lobby.main import main

    punctuality = Punctuality(reactor)
    answer(
        reactor,
        watch=punctuality.watch,
        lateness=punctuality.lateness,
        sent=punctuality.sent,
        watch_pauses=punctuality.watch_pauses,
        longest_pause=punctuality.longest_pause,
        drawn=lambda: punctuality.drawn,
    )
    main()
