"""A server whose processor is nearly used up."""

import math

from shared.simulation import END
from shared.wire.records import Setup
from shared.wire.replies import Refusal
from shared.wire.requests import Command, Create, Rematch, Start
from tests.toys import Tally


def costly_match(world, step_s):
    clients = world.match("tally", players=1)
    simulation = world.table(clients[0]).timeline.simulation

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
    running = [costly_match(world, 0.0018) for _ in range(8)]  # 72% of a core in all.
    world.run(10)

    assert "too busy" in newcomer.ask(Create(Setup("tally")))
    assert "too busy" in waiting.ask(Start())
    assert codes(newcomer) == codes(waiting) == ["full"]
    again.ask(Rematch())
    assert "too busy" in again.chat[-1].text
    assert (newcomer.room, waiting.room.state, again.room.state) == (None, "waiting", "finished")

    assert world.watch(running[0]).play
    before = [world.table(client).timeline.tick for client in running]
    world.run(2)
    assert [world.table(client).timeline.tick - 100 for client in running] == before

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


def test_a_server_whose_core_is_taken_by_others_is_full_sooner(world):
    def run(seconds, missing):
        for tick in range(seconds * 50):
            world.now += 0.02 * (tick % missing == 0)
            world.step()

    (first,), (second,) = world.room("tally", players=1), world.room("tally", players=1)
    run(5, missing=5)
    assert not first.ask(Start())  # It is doing next to nothing, so one more can do no harm.
    for _ in range(3):
        costly_match(world, 0.0019)
    run(5, missing=5)
    assert "too busy" in second.ask(Start())
    world.run(5)
    world.now += 3  # One long stall is no reason.
    world.run(0.1)
    assert not second.ask(Start())


def test_a_coarse_timer_is_not_taken_for_a_busy_computer(world):
    (owner,) = world.room("tally", players=1)
    for _ in range(3):
        costly_match(world, 0.0019)
    start = world.now
    for tick in range(1, 300):
        world.now = start + math.ceil(tick * 0.02 * 64) / 64 - 0.02  # Windows wakes at 64 Hz.
        world.step()
    assert not owner.ask(Start())
