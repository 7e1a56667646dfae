"""A server whose processor is nearly used up."""

import pytest

from shared.simulation import END, TICKS_PER_SECOND
from shared.wire.records import Setup
from shared.wire.replies import Refusal
from shared.wire.requests import Command, Create, Rematch, Start
from tests.toys import Tally


def costly_match(world, step_s):
    clients = world.match("tally", players=1)
    simulation = world.running(clients[0]).timeline.simulation

    def slow_step(*arguments):
        world.work_s += step_s
        Tally.step(simulation, *arguments)

    simulation.step = slow_step
    return clients[0]


def codes(client):
    return [notice.code for notice in client.notices if isinstance(notice, Refusal)]


def test_new_rooms_and_matches_are_refused_while_running_ones_still_keep_time(world):
    (waiting,), (again,) = world.room("tally", players=1), world.match("tally", players=1)
    assert not again.ask(Command(END))
    newcomer = world.connect("Newcomer")
    running = [costly_match(world, 0.00175) for _ in range(9)]  # 79% of a core in all.
    world.run(12)

    assert "too busy" in newcomer.ask(Create(Setup("tally")))
    assert "too busy" in waiting.ask(Start())
    assert codes(newcomer) == codes(waiting) == ["full"]
    again.ask(Rematch())
    assert "too busy" in again.chat[-1].text
    assert (newcomer.room, waiting.room.state, again.room.state) == (None, "waiting", "finished")

    assert world.watch(running[0]).play
    before = [world.running(client).timeline.tick for client in running]
    world.run(2)
    assert [world.running(client).timeline.tick - 100 for client in running] == before

    assert not running[0].ask(Command(END))
    world.run(3)
    assert not newcomer.ask(Create(Setup("tally")))
    assert not waiting.ask(Start())


def test_a_moment_of_hard_work_refuses_nobody(world):
    (owner,) = world.room("tally", players=1)
    for _ in range(50):
        world.work_s += 0.02
        world.step()
    assert not owner.ask(Start())


def half_busy(world):
    """The owner of a room that could start, on a server that uses under half of a core."""
    (owner,) = world.room("tally", players=1)
    for _ in range(5):
        costly_match(world, 0.0019)
    return owner


def run_stretched(world, seconds, stretch):
    for _ in range(seconds * TICKS_PER_SECOND):
        before = world.work_s
        world.step()
        world.server.end_tick(world.now + (world.work_s - before) * stretch)


def test_a_server_that_must_share_its_core_is_full_sooner(world):
    owner = half_busy(world)
    run_stretched(world, 12, stretch=2)
    assert "too busy" in owner.ask(Start())
    run_stretched(world, 12, stretch=1)
    assert not owner.ask(Start())


@pytest.mark.parametrize("stretch", [2, 4, 1000])
def test_other_programs_that_take_the_core_for_a_few_seconds_refuse_nobody(world, stretch):
    owner = half_busy(world)
    run_stretched(world, 12, stretch=1)
    run_stretched(world, 6, stretch)
    assert not owner.ask(Start())


def test_a_server_with_little_to_do_is_not_full_however_busy_the_machine(world):
    (owner,) = world.room("tally", players=1)
    costly_match(world, 0.0019)
    run_stretched(world, 20, stretch=1000)
    assert not owner.ask(Start())
