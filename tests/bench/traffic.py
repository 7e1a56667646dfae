"""Bytes on the wire, from a real server over TLS."""

import time
from contextlib import closing

from tests.bench.crowd import Crowd, Party
from tests.bench.figures import Figure
from tests.bench.servers import real_server

SECONDS = 30


def traffic(folder, scale):
    with real_server(folder) as server, closing(Crowd(server.port)) as crowd:
        # The Spectrum's joystick has the highest bits, and so the longest messages.
        party = Party(crowd, "spectrum", players=4, spectators=1, fast=True)
        crowd.until(lambda: party.playing)
        crowd.run(0.3)  # For the lobby's news of the start.
        for guest in party.guests:
            guest.line.bytes_in = 0
        party.key_changes, started = 0, time.perf_counter()
        crowd.run(SECONDS * scale)
        taken_s = time.perf_counter() - started
        *players, spectator = (guest.line.bytes_in / taken_s for guest in party.guests)
    note = f"{party.key_changes / taken_s:.1f} changes a second"
    yield Figure("Bytes to a player", "B/s", max(players), value_max=1000, note=note)
    yield Figure("Bytes to a spectator", "B/s", spectator, value_max=400)
