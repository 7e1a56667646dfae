import pytest

from shared.replay import Ending, Header, Replay, Saved
from shared.timeline import Entry, Log, Timeline


@pytest.fixture
def make_replay(toys):
    """A toy's replay, and the state after each step. Seat 0 scores on every third step."""

    def make(game, steps, saved_every, **options):
        timeline = Timeline(game.recipe(seats=2, options={"length": steps}, **options))
        replay = Replay(Header(timeline.recipe, game.engine, names=("Ann", "Bob")))
        states = [timeline.state()]
        for tick in range(1, steps + 1):
            value = int(tick % 3 == 0)
            entry = Entry(tick, [(0, value if timeline.on_clock else b"%d" % value)])
            timeline.step(entry)
            if tick % 50 == 0 or not timeline.on_clock:
                entry.digest = timeline.digest()
            states.append(timeline.state())
            replay.records.append(Log.of(tick, [entry]))
            if tick % saved_every == 0:
                replay.records.append(Saved(timeline.checkpoint()))
        replay.records.append(Ending(timeline.outcome()))
        return replay, states

    return make
