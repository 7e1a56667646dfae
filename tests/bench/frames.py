"""A client's work for one frame, if it had to roll back in every one."""

from functools import partial

from shared.bots import best_input
from shared.machines.vz200 import processor
from shared.pacing.follower import Follower
from shared.pacing.predictor import Predictor
from shared.simulation import OWNER, View
from shared.timeline import Entry, Log, Timeline
from tests.bench import programs
from tests.bench.figures import Figure, percentile, seconds
from tests.bench.ticks import recorded

FRAMES = 3000
ROLLBACK_TICKS = 8
TICK_MS = 20


def _clock_frames(recipe, count):
    """Confirm a tick, roll back, make the new tick's sound, and decode every screen."""
    log = recorded(recipe, count, by_bots=not recipe.content)
    follower = Follower(Timeline(recipe))
    timeline = follower.timeline
    predictor = Predictor(timeline, 0, lambda: 0.0)
    rivals = range(1, recipe.seats) if recipe.mode == "race" else ()

    def frame(message):
        follower.receive(message)
        predictor.confirm(follower.step())
        predictor.forget()
        predictor.advance(timeline.tick + ROLLBACK_TICKS)
        predictor.simulation.picture(View(0)).rgb()
        for seat in rivals:
            timeline.simulation.picture(View(seat))

    messages = (Log.of(tick, [entry] if entry else []) for tick, entry in enumerate(log, 1))
    times = [seconds(partial(frame, message)) for message in messages]
    assert predictor.rollbacks == len(log) == timeline.tick and follower.differs_at is None
    timeline.close()
    predictor.simulation.close()
    return times


def _turn_frames(recipe, count):
    """Turns are never rolled back. The first frame of each animation also plays the turn."""
    timeline, times = Timeline(recipe), []
    simulation = timeline.simulation

    def frame(number, entry):
        if number == 0:
            timeline.step(entry, shown=True)
            timeline.digest()
        simulation.picture(View(0, frame=number)).rgb()
        simulation.sound(number)

    while len(times) < count and not timeline.outcome():
        seats = [seat for seat in simulation.awaited() if seat != OWNER]
        orders = [(seat, best_input(timeline.game, simulation, seat, seat)) for seat in seats]
        entry = Entry(timeline.tick + 1, orders)
        times.append(seconds(partial(frame, 0, entry)))
        for number in range(1, simulation.animation_ticks()):
            times.append(seconds(partial(frame, number, entry)))
    return times


def frames(folder, scale):
    games = {"SPACER": "spacer", "Digger": "digger", "Spectrum": "spectrum"}
    if processor.installed():
        games["VZ machine code"] = "vz200"
    cases = [("Percy, 4 seats", _turn_frames, programs.recipe("percy", 4), 0.25)]
    for seats, mode, ratio_max in (4, "shared", 0.25), (8, "race", 0.5):
        for title, game in games.items():
            what = f"{title}, {seats} {'racers' if mode == 'race' else 'seats'}"
            cases.append((what, _clock_frames, programs.recipe(game, seats, mode), ratio_max))
    for what, measure, recipe, ratio_max in cases:
        times_ms = [1000 * taken for taken in measure(recipe, max(FRAMES * scale, 2))]
        note = f"mean {sum(times_ms) / len(times_ms):.2f} ms"
        slow = percentile(times_ms, 99)
        yield Figure(f"A client's frame: {what}", "ms", slow, TICK_MS, ratio_max, note=note)
