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
from collections import defaultdict

import psutil

from tests.bench.figures import percentile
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


def real_server(folder):
    flags = ("--port", 0, "--web-port", 0, "--exempt", "127.0.0.1")
    return Child("servers", folder, *flags, "--data-dir", folder / "server")


def answer(reactor, **questions):
    """In a child: serve the parent's questions."""
    questions["time"] = lambda: (time.perf_counter(), time.process_time())

    def reply(word):
        print(json.dumps({word: questions[word]()}), flush=True)

    def listen():
        for line in sys.stdin:
            reactor.callFromThread(reply, line.strip())
        reactor.callFromThread(reactor.stop)

    threading.Thread(target=listen, daemon=True).start()


class Punctuality:
    """Notes when each step of a match on the clock starts."""

    def __init__(self):
        self._steps = defaultdict(lambda: array("d"))
        self.drawn = 0  # Screens of Diamond Digger.

    def watch(self):
        from shared.games.digger.simulation import DiamondDigger
        from shared.pacing.clock import ClockMatch

        next_entry, tiles, steps = ClockMatch._next_entry, DiamondDigger.tiles, self._steps

        def noted(match, now):
            steps[match].extend((now, time.perf_counter()))
            return next_entry(match, now)

        def counted(game, view):
            self.drawn += 1
            return tiles(game, view)

        ClockMatch._next_entry, DiamondDigger.tiles = noted, counted

    def lateness(self):
        """Of every step, in seconds.

        A match's steps are due 20 ms apart, on the earliest such grid that one in a hundred of
        its ticks kept to. So waiting behind other rooms counts, and lost time counts ever after.
        The very earliest will not do: a late tick may take the next step early as well.
        """
        late = []
        for times in self._steps.values():
            grid = percentile([began - n / 50 for n, began in enumerate(times[::2])], 1)
            late += (began - grid - n / 50 for n, began in enumerate(times[1::2]))
        return late


if __name__ == "__main__":
    from twisted.internet import reactor

    from lobby.main import main

    punctuality = Punctuality()
    answer(
        reactor,
        watch=punctuality.watch,
        lateness=punctuality.lateness,
        drawn=lambda: punctuality.drawn,
    )
    main()
