import pytest

from shared.simulation import END
from shared.wire.records import Setup
from shared.wire.requests import (
    Command,
    Configure,
    Join,
    Leave,
    Pause,
    Ready,
    Remove,
    Say,
    Sit,
    Start,
)


def test_a_cut_link_mends_itself_in_a_full_locked_room_without_spectators(world):
    players = world.match("tally", create={"password": "pw", "watchable": False})
    dropped = players[1]
    assert "admits no spectators" in world.connect("X").ask(Join(dropped.room.id, "pw"))
    dropped.play.press(1, 1)
    world.run(0.5)
    dropped.reachable = False
    dropped.wire.cut()
    world.run(100)
    assert dropped.channel.state == "reconnecting"
    assert players[0].play.status.presence == ("here", "away")
    before = players[0].totals[1]
    dropped.reachable = True
    world.run(4)
    assert dropped.seat == 1 and players[0].play.status.presence == ("here", "here")
    assert players[0].totals[1] > before  # The key still held works again.
    assert world.agree(players)


def test_resuming_while_the_old_socket_is_open_leaves_no_ghost(world):
    owner, dropped = world.match("tally")
    old = dropped.wire
    old.cut(server_notices=False)
    world.run(1)
    assert dropped.wire is not old and dropped.channel.state == "online"
    old.connection.lost(world.now)
    world.run(1)
    assert [one.name for one in owner.people.values()] == ["P0", "P1"]
    assert owner.play.status.presence == ("here", "here")


def test_a_link_that_goes_silent_is_noticed_and_replaced(world):
    players = world.match("tally")
    old = players[1].wire
    old.up.stalled = old.down.stalled = True
    world.run(10)
    assert players[1].wire is not old and world.agree(players)


def test_orders_survive_a_reconnect_in_both_directions(world):
    first, second = world.match("bids")
    first.play.order(0, b"12")
    world.run(0.1)
    first.play.drafts.clear()
    for client in first, second:
        client.wire.cut()
    world.step()
    second.play.order(1, b"9", sealed=True)  # While the link is down.
    world.run(1)
    assert first.play.drafts[0].value == b"12"
    first.play.order(0, b"12", sealed=True)
    world.run(0.2)
    assert first.totals == [3, 9]


def test_a_restarted_window_gets_its_seat_back_without_the_password(world):
    owner, crashed = world.match("bids", create={"password": "pw"})
    crashed.play.order(1, b"77", sealed=True)
    world.run(0.1)
    world.clients.remove(crashed)
    crashed.wire.cut()
    again = world.connect("P1")
    assert not again.ask(Join(owner.room.id))
    assert again.seat == 1 and again.play.drafts[1].value == b"77"
    assert owner.room.spectators == 0 and len(world.server.room(owner.room.id).members) == 2


def test_a_seat_is_held_for_two_minutes(world):
    owner, dropped = world.room("bids")
    dropped.reachable = False
    dropped.wire.cut()
    world.run(119)
    assert owner.room.seats[1].name == "P1"
    world.run(5)
    assert owner.room.seats[1].free
    world.run(480)
    assert dropped.channel.failure.code == "unreachable"


def test_whoever_is_cut_off_as_the_match_ends_still_sees_the_end(world):
    owner, dropped = world.match("tally", length=100)
    dropped.reachable = False
    dropped.wire.cut()
    world.until(lambda: owner.play.outcome)
    dropped.reachable = True
    world.until(lambda: dropped.play.outcome)
    assert dropped.play.timeline.digest() == owner.play.timeline.digest()


def test_a_silent_address_ends_with_advice(world):
    client = world.connect("A")
    client.network = {"delay_s": 60}
    client.channel.connect(world.now)
    world.run(10.1)
    assert "firewall" in str(client.channel.failure)


def test_a_client_skips_unknown_messages_and_stops_at_malformed_ones(world):
    client = world.connect("A")
    client.wire.down.write(b"\x00\x00\x00\x06\x91\xa4news")
    assert not client.ask(Say("fine")) and client.chat
    client.wire.down.write(b"\x00\x00\x00\x07\x92\xa4chat\x01")
    world.run(0.1)
    assert client.channel.failure.code == "malformed"


def test_a_restarted_window_takes_over_from_its_dead_link(world):
    for wait_s in 4, 0:  # At once, the old link still seems alive, and the seat is taken later.
        crashed, other = world.match("tally")
        world.clients.remove(crashed)
        world.run(wait_s)
        again = world.connect("P0")
        again.ask(Join(other.room.id))
        if not wait_s:
            assert again.seat is None and again.ask(Sit(0))
            world.run(4)
            assert not again.ask(Sit(0))
        world.run(0.3)
        assert again.seat == 0 and again.owner and crashed.me not in other.people


def test_a_dropped_owner_has_a_deputy_until_they_return(world):
    owner, guest = world.match("tally")
    owner.ask(Pause())
    owner.reachable = False
    owner.wire.cut()
    world.run(11)
    assert not guest.ask(Pause(False))
    owner.reachable = True
    world.run(4)
    assert owner.owner and not guest.owner


def test_the_log_never_reaches_a_returning_client_before_its_sync(world):
    owner, guest = world.match("bids")
    watcher = world.watch(owner)
    watcher.reachable = False
    watcher.wire.cut()
    owner.ask(Command(END))
    owner.ask(Configure(Setup("bids", seats=3)))
    third = world.connect("Third")
    for client, request in (
        (third, Join(owner.room.id)),
        (third, Ready()),
        (guest, Ready()),
        (owner, Start(True)),
    ):
        client.ask(request)
    world.disk_stalled = True
    for client in owner, guest, third:
        client.play.order(client.seat, b"1", sealed=True)
    watcher.reachable = True
    world.run(4)
    world.disk_stalled = False
    world.run(0.2)
    assert watcher.totals == [1, 1, 1]


@pytest.mark.parametrize("away_s", [20, 150])
@pytest.mark.parametrize("new_windows", [False, True])
def test_an_owner_gets_the_room_back_though_the_deputy_has_reconnected(world, away_s, new_windows):
    owner, deputy = world.room("bids")
    room_id = owner.room.id
    owner.reachable = False
    owner.wire.cut()
    world.run(11)
    assert deputy.owner and "only stand in" in deputy.ask(Remove(owner.me))
    deputy.wire.cut()
    if new_windows:
        world.clients.clear()
        deputy = world.connect("P1")
        deputy.ask(Join(room_id))
    world.run(away_s)
    assert deputy.owner
    owner.reachable = True
    if new_windows:
        owner = world.connect("P0")
    world.run(4)
    if not owner.room:
        owner.ask(Join(room_id))
    assert owner.owner and not deputy.owner


def test_an_owner_who_leaves_on_purpose_does_not_get_the_room_back(world):
    owner, heir = world.room("bids")
    owner.ask(Leave())
    owner.ask(Join(heir.room.id))
    assert heir.owner and not owner.owner


def test_nobody_gets_back_into_a_server_that_is_stopping(world):
    client = world.connect("A")
    world.server.shut_down(world.now)
    world.run(1)
    assert client.channel.state == "reconnecting" and "has stopped" in client.channel.lost_because
