"""What one tick costs the server, beside a frame of a bare processor library."""

import statistics
from functools import partial

from shared.games.digger.level import LEVELS
from shared.machines.vz200 import processor
from shared.pacing.clock import DIGEST_TICKS
from shared.race import own_part
from shared.simulation import BEGIN, Event
from shared.timeline import Entry, Timeline
from tests.bench import bare, programs
from tests.bench.figures import Figure, in_turn, seconds

TICKS = 6000


def recorded(recipe, ticks, by_bots):
    """The log of a match, with None for a tick that needs no entry. It stops if the match ends."""
    timeline, log = Timeline(recipe), []
    seats = range(recipe.seats)
    bots = [timeline.game.bot(seat) for seat in seats]
    thumbs = [programs.Thumb(recipe.game, seat) for seat in seats]
    while len(log) < ticks and not timeline.outcome():
        entry = Entry(timeline.tick + 1, events=[] if log else [Event(BEGIN)])
        for seat in seats:
            bits = (
                bots[seat](*own_part(timeline.simulation, seat))
                if by_bots
                else thumbs[seat].change()
            )
            if bits not in (None, timeline.inputs[seat]):
                entry.inputs.append((seat, bits))
        timeline.step(entry)
        if timeline.tick % DIGEST_TICKS == 0:
            entry.digest = timeline.digest()
        log.append(entry if entry.inputs or entry.events or entry.digest else None)
    timeline.close()
    return log


def _compare(recipes, by_bots, bare_frame, scale):
    """Microseconds for a tick with its share of the digests, and for a bare frame."""
    results = []
    for recipe in recipes:
        log = recorded(recipe, max(TICKS * scale / len(recipes), DIGEST_TICKS), by_bots)
        timeline, entries = Timeline(recipe), iter(log)

        def second(timeline=timeline, entries=entries):
            for _ in range(DIGEST_TICKS):
                timeline.step(next(entries))
            timeline.digest()

        bare_second = partial(seconds, bare_frame, DIGEST_TICKS)
        ours, theirs = in_turn(len(log) // DIGEST_TICKS, partial(seconds, second), bare_second)
        results.append((ours / DIGEST_TICKS, theirs))
        timeline.close()
    return [1e6 * statistics.fmean(column) for column in zip(*results, strict=True)]


def spectrum(folder, scale):
    baseline = bare.skoolkit_frame(programs.SPECTRUM_GAME)
    times = _compare([programs.recipe("spectrum")], False, baseline, scale)
    yield Figure("A 48K Spectrum tick", "µs", *times, 1.3)


def polling(folder, scale):
    for what, code, loaded, ratio_max in (
        ("only polls keys", programs.KEY_POLL, programs.snapshot_of, 1.5),
        ("only polls keys, with a tape in", programs.KEY_POLL, programs.tape_of, 1.5),
        ("only reads the floating bus", programs.BUS_POLL, programs.snapshot_of, 4),
    ):
        recipe = programs.recipe("spectrum", content=loaded(code))
        times = _compare([recipe], False, bare.skoolkit_frame(code), scale / 4)
        yield Figure(f"A Spectrum tick that {what}", "µs", *times, ratio_max)


def vz(folder, scale):
    if processor.installed():
        baseline = bare.z80_frame(programs.VZ_GAME)
        times = _compare([programs.recipe("vz200")], False, baseline, scale)
        yield Figure("A VZ machine-code tick", "µs", *times, 1.5)


def spacer(folder, scale):
    if processor.installed():
        baseline = bare.z80_frame(programs.RAM_LOOP)
        times = _compare([programs.recipe("spacer")], True, baseline, scale)
        yield Figure("A SPACER tick", "µs", *times, 0.3)


def digger(folder, scale):
    levels = range(1, LEVELS + 1, 1 if scale >= 1 else LEVELS)
    recipes = [programs.recipe("digger", 4, level=level, levels=1) for level in levels]
    times = _compare(recipes, True, bare.skoolkit_frame(), scale * len(recipes) / 4)
    yield Figure("A four-player Digger tick", "µs", *times, 0.5)
