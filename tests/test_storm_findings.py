"""Faults that the storm found, each set up directly, since a seed drifts as the storm changes."""

from shared.wire.records import Setup
from shared.wire.requests import Create, Join, Leave, Propose, Ready, Repair, Start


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


def test_someone_whose_leaving_adjourns_a_match_ends_up_outside_its_room(world):
    stayer, leaver = world.match("bids")
    world.bid([stayer, leaver], b"1", b"2")
    assert not stayer.ask(Propose("adjourn")) + leaver.ask(Leave())
    assert stayer.room.state == "waiting" and leaver.room is None


def test_an_order_that_is_given_back_with_a_sync_has_been_stored(world):
    player, _ = world.match("bids")
    world.disk_stalled = True
    player.play.order(0, b"987", sealed=True)
    assert not player.ask(Repair())
    assert b"accepted" not in player.wire.down.carried
    mend_disk(world)
    assert player.play.draft(0).value == b"987"
