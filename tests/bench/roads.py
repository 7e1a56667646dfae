"""A window at the end of a long, rough road, on the simulated network."""

from contextlib import closing
from itertools import groupby, pairwise
from typing import NamedTuple

from shared.machines.spectrum.keyboard import KEY
from shared.simulation import TICK_S
from shared.wire.requests import Start
from tests.bench.figures import Figure, percentile
from tests.bench.waits import FIRE, RED, spectrum_room
from tests.world import World

FRAME_S = 0.01  # The window looks for a new picture twice in a tick.
KEY_MS_MAX = 30  # The next tick, even if it slips.
SECONDS = 300
SETTLING_S = 3
JITTER_S = 0.03  # In each direction.
RESEND_S = 0.2  # Linux resends a lost segment this long after its answer was due.
SLICES = 4  # Of a tick, in which the network moves.


class Pace(NamedTuple):
    held: int  # Whole ticks for which the picture stood still.
    doubled: int  # Ticks that were never shown.
    slips: int  # Ticks that were shown for half a tick too long or too short.
    ticks: int

    @classmethod
    def of(cls, shown):
        """From the tick in each frame."""
        frames = [len(list(run)) for _, run in groupby(shown)][1:-1]
        held = sum(max(count // 2 - 1, 0) for count in frames)
        doubled = sum(max(new - old - 1, 0) for old, new in pairwise(shown))
        return cls(held, doubled, sum(count in (1, 3) for count in frames), shown[-1] - shown[0])


class Trip(NamedTuple):
    key_ms: list[float]  # From each change of a key until it is in the picture.
    late_keys: int  # That the server logged for a later tick than the window had shown.
    pace: Pace
    watched: Pace
    jumps: list[int]  # In ticks, of each of the rival's moves.


def _make_rough(world, stream, loss):
    """A lost segment holds up all that come after it."""
    write = stream.write

    def rough(data):
        write(data)
        if world.dice.random() < loss:
            due, piece = stream.pieces.pop()
            stream.pieces.append((due + 2 * stream.wire.delay_s + RESEND_S, piece))

    stream.write = rough


def _frames(world):
    """Turns the world a frame at a time, far more finely than its own `step`."""
    while True:
        for part in range(1, SLICES + 1):
            world.now += TICK_S / SLICES
            for wire in world.wires:
                wire.deliver(world.now)
            if part == 1:
                world.server.advance(world.now)
            if part % round(SLICES * FRAME_S / TICK_S) == 0:
                for client in world.clients:
                    client.frame(world.now)
                yield


def travel(world, round_trip_s, jitter_s, loss, seconds):
    """The jitter is spread evenly around the round trip. The rival is beside the server."""
    player, rival = spectrum_room(world, 2, clock_rate=1.0001)
    watcher = world.watch(player, clock_rate=0.9999)
    for wire in player.wire, watcher.wire:
        wire.delay_s, wire.jitter_s = max(round_trip_s - jitter_s, 0) / 2, jitter_s
        _make_rough(world, wire.up, loss), _make_rough(world, wire.down, loss)
    world.run(SETTLING_S)  # In the room, where the round trip is measured too.
    player.send(Start(fast=True))
    frames, dice = _frames(world), world.dice
    while not (player.play and rival.play and player.play.tick > SETTLING_S / TICK_S):
        next(frames)
    play, late = player.play, 0
    shown, watched, key_ms, jumps, asked = [], [], [], [], []
    predictor, confirm = play.predictor, play.predictor.confirm

    def noted(entry):
        nonlocal late
        for seat, _ in entry.inputs if entry else ():
            if seat == 1:
                jumps.append(shown[-1] - entry.tick + 1)
            else:
                late += entry.tick > asked.pop(0)
        confirm(entry)

    predictor.confirm, firing, pressed_at = noted, False, None
    for _ in range(round(seconds / FRAME_S)):
        shown.append(play.tick), watched.append(watcher.play.tick)
        if pressed_at is None and dice.random() < 5 * FRAME_S:
            firing, pressed_at = not firing, world.now
            play.press(0, FIRE * firing)
            asked.append(predictor.tick + 1 + predictor.delay)
        if dice.random() < 5 * FRAME_S:
            rival.play.press(1, dice.choice([0, KEY["Q"], KEY["A"]]))
        next(frames)
        if pressed_at is not None and (play.picture(0).pixels[-1, 0] == RED) == firing:
            key_ms.append(round((world.now - pressed_at) * 1000))
            pressed_at = None
    return Trip(key_ms, late, Pace.of(shown), Pace.of(watched), jumps)


def _figures(road, trip, steady, near):
    note = f"{trip.late_keys} of {len(trip.key_ms):,} came late to the server"
    most = KEY_MS_MAX if near else None
    yield Figure(f"{road}: own key, at worst", "ms", max(trip.key_ms), value_max=most, note=note)
    for who, pace in ("player", trip.pace), ("spectator", trip.watched):
        note = f"{pace.held} held, {pace.doubled} doubled, {pace.slips} slips, of {pace.ticks:,}"
        what, uneven = f"{road}: {who}'s uneven ticks", pace.held + pace.doubled
        yield Figure(what, "", uneven, value_max=0 if steady else None, note=note)
    note = f"at worst {max(trip.jumps)}"
    yield Figure(f"{road}: others jump", "ticks", percentile(trip.jumps, 50), note=note)


def roads(folder, scale):
    for round_trip_ms in 50, 150, 300:
        for loss in 0, 0.01:
            road = f"{round_trip_ms} ms{', 1% lost' if loss else ''}"
            with closing(World(folder / f"{round_trip_ms}-{loss}")) as world:
                trip = travel(world, round_trip_ms / 1000, JITTER_S, loss, SECONDS * scale)
            yield from _figures(road, trip, not loss, round_trip_ms <= 150)
