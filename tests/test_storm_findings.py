"""Faults that the storm found, each set up directly, since a seed drifts as the storm changes."""

from shared.wire.records import Setup
from shared.wire.requests import Create, Join, Leave, Ready, Start


def leave_with_an_order_unwritten(world):
    """Returns whoever left. A friend stays in their room, so that its match goes on."""
    _, leaver = world.match("bids")
    world.disk_stalled = True
    leaver.play.order(1, b"987", sealed=True)
    world.run(0.1)
    assert not leaver.ask(Leave())
    return leaver


def mend_disk(world):
    world.disk_stalled = False
    world.run(0.5)


def test_a_late_acknowledgement_does_not_drive_someone_out_of_another_games_match(world):
    general, _ = world.match("percy")
    leaver = leave_with_an_order_unwritten(world)
    assert not leaver.ask(Join(general.room.id, watch=True))
    match = leaver.play.match
    mend_disk(world)
    assert leaver.notices == []
    assert leaver.room.id == general.room.id and leaver.play.match == match


def test_a_late_acknowledgement_does_not_become_an_order_in_the_next_match(world):
    host = world.connect("Host")
    assert not host.ask(Create(Setup("bids", seats=2)))
    leaver = leave_with_an_order_unwritten(world)
    assert not leaver.ask(Join(host.room.id)) + leaver.ask(Ready()) + host.ask(Start(fast=True))
    assert leaver.play.awaited == (1,)
    mend_disk(world)
    assert leaver.play.awaited == (1,) and leaver.play.view(1).draft == b""
