import gc
import weakref
from contextlib import closing

import pytest

from lobby.net import garbage
from shared.simulation import BEGIN, Event
from shared.timeline import Entry, Timeline
from tests.bench import programs


class Knot:
    def __init__(self):
        self.itself = self


@pytest.fixture
def collector():
    yield garbage.Collector(0)
    gc.unfreeze()


def test_an_old_cycle_waits_until_the_server_is_idle(collector):
    knot = Knot()
    young, old = weakref.ref(Knot()), weakref.ref(knot)
    collector.advance(1, lambda: False)
    del knot
    collector.advance(garbage.ALL_EVERY_S, lambda: False)
    assert young() is None and old()
    collector.advance(garbage.ALL_EVERY_S + 1, lambda: True)
    assert old() is None


@pytest.mark.parametrize("game", ["spacer", "digger", "spectrum"])
def test_a_match_is_freed_without_the_collector(collector, game):
    collector.advance(1, lambda: False)
    with closing(Timeline(programs.recipe(game, 2, "race"))) as timeline:
        timeline.step(Entry(1, events=[Event(BEGIN)]))
        for _ in range(200):
            timeline.step()
        gc.collect()
    del timeline
    gc.set_debug(gc.DEBUG_SAVEALL)
    gc.collect()
    gc.set_debug(0)
    found, gc.garbage[:] = {type(one) for one in gc.garbage}, []
    assert not [kind for kind in found if kind.__module__.startswith("shared.")]
