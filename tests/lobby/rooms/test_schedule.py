"""The order of a tick's work, which is kept from one tick to the next."""

from functools import partial

from shared.simulation import TICK_S
from tests.toys import Tally


def noting_steps(world, costs_s):
    """A one-player match for each cost. Returns their owners, and a list of who has stepped."""
    owners, stepped = [world.match("tally", players=1)[0] for _ in costs_s], []

    def step(number, simulation, *arguments):
        stepped.append(number)
        world.work_s += costs_s[number]
        Tally.step(simulation, *arguments)

    for number, owner in enumerate(owners):
        simulation = world.running(owner).timeline.simulation
        simulation.step = partial(step, number, simulation)
    return owners, stepped


def test_light_matches_step_from_the_cheapest_to_the_costliest(world):
    costs_s = [0.0009, 0.0001, 0.0005]
    _, stepped = noting_steps(world, costs_s)
    world.run(1)
    assert stepped[-3:] == [1, 2, 0]
    costs_s[0] = 0
    world.run(5)
    assert stepped[-3:] == [0, 1, 2]


def test_heavy_matches_that_cannot_all_step_in_a_tick_take_turns(world):
    _, stepped = noting_steps(world, [0.007] * 3)  # Two use up a tick's 12 ms.
    world.run(2)
    stepped.clear()
    world.run(1)
    assert all(set(stepped[at : at + 8]) == {0, 1, 2} for at in range(len(stepped) - 8))
    assert len(stepped) > 50


def test_a_match_that_starts_at_any_moment_steps_in_the_next_tick(world):
    (owner,) = world.room("tally", players=1)
    room = world.server.room(owner.room.id)
    for _ in range(5):
        room.start(True, world.now)
        match = room.running()
        world.run(3 * TICK_S)
        assert match.timeline.tick >= 2
        room.finish(None)
        world.run(3 * TICK_S)


def test_a_match_that_is_stopped_in_the_course_of_a_tick_takes_no_further_step(world):
    (first, second), stepped = noting_steps(world, [0, 0.001])
    world.run(1)
    doomed = world.server.room(second.room.id)
    world.running(first).timeline.simulation.step = lambda *_: doomed.finish(None)
    stepped.clear()
    world.run(0.1)
    assert not doomed.series.match and not stepped
