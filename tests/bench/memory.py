"""Half an hour of matches starting and ending, and of people coming and going."""

import random
import statistics
import time
from contextlib import closing

from shared.simulation import END
from shared.wire.requests import Command
from tests.bench.crowd import Crowd, Party
from tests.bench.figures import Figure
from tests.bench.servers import real_server

MINUTES = 30
GAMES = ("percy", "spacer", "digger", "spectrum", "vz200")
ROOMS = 10
MATCH_S = (3, 15)


def memory(folder, scale):
    length_s, dice = MINUTES * 60 * scale, random.Random(1)
    samples, matches = [], 0
    with real_server(folder) as server, closing(Crowd(server.port)) as crowd:

        def arrive(game):
            return Party(crowd, game, spectators=2, fast=True)

        ends = {arrive(GAMES[number % len(GAMES)]): None for number in range(ROOMS)}
        crowd.until(lambda: all(party.playing for party in ends))
        started = time.perf_counter()
        while (now := time.perf_counter()) < started + length_s or len(samples) < 6:
            for party, end in list(ends.items()):
                if not party.playing:
                    continue
                if end is None:
                    ends[party] = now + dice.uniform(*MATCH_S) * scale
                elif now >= end:
                    matches += 1
                    if dice.random() < 0.5:
                        party.owner.channel.send(Command(END))
                        ends[party] = None
                    else:
                        party.leave()
                        del ends[party]
                        ends[arrive(party.setup.game)] = None
            crowd.run(0.1)
            samples.append(server.megabytes())

    def around(minute):
        """The mean over the minute before."""
        last = len(samples) * minute // MINUTES
        return statistics.fmean(samples[last - 1 - len(samples) // MINUTES : last])

    what, note = f"Server memory after {length_s / 60:g} minutes", f"{matches:,} matches"
    yield Figure(what, "MB", around(MINUTES), around(5), 1.1, note=note)
