"""Sealed, simultaneous turns through the whole server."""

from itertools import permutations

import pytest

from lobby.storage.saved_rooms import SavedRooms
from shared.simulation import END, OWNER
from shared.wire.requests import Command, Join, Leave, Order, Pause, Sit, Stand
from tests.world import STEP_S


def test_every_arrival_order_gives_one_result_and_every_order_is_acknowledged(make_world):
    digests = set()
    for arrival in permutations(range(3)):
        world = make_world()
        players = world.match("bids", players=3)
        for seat in arrival:
            players[seat].play.order(seat, b"%d" % (seat + 1), sealed=True)
            world.step()
        world.run(0.1)
        for seat, client in enumerate(players):
            assert ["accepted", 1, seat, b"%d" % (seat + 1), True] in client.wire.down.messages()
            assert client.totals == [1, 2, 3]
            digests.add(client.play.timeline.digest())
    assert len(digests) == 1


def test_what_others_are_sent_does_not_depend_on_secret_orders(make_world, monkeypatch):
    monkeypatch.setattr("secrets.token_bytes", bytes)

    def others_see(*drafts):
        world = make_world()
        general, rival = world.match("percy")
        watcher = world.watch(general)
        general.play.order(OWNER, b"Y", sealed=True)
        world.until(lambda: general.play.awaited == (0,))
        for moment in range(3):
            if moment < len(drafts):
                general.play.order(0, drafts[moment])
            world.run(1)
        general.play.order(0, drafts[-1], sealed=True)
        world.run(1)
        late = world.watch(general, "Late")
        world.run(3)
        assert rival.play.status.ready == late.play.status.ready == (0,)
        before = [bytes(client.wire.down.carried) for client in (rival, watcher, late)]
        world.bid([rival], b"W")
        return before, bytes(watcher.wire.down.carried)

    (before, after), (other_before, other_after) = (
        others_see(b"F", b"FX", b"FXLLX"),
        others_see(b"R"),
    )
    assert before == other_before
    assert b"FXLLX" in after and after != other_after


def test_orders_stay_secret_if_the_owner_ends_the_match(world):
    owner, guest = world.match("bids")
    world.bid([guest], b"987")
    owner.ask(Command(END))
    assert owner.play.outcome.winners == () and b"987" not in owner.wire.down.carried


@pytest.mark.parametrize(
    ("order", "complaint"),
    [
        (Order(1, 1, b"1"), "too late"),
        (Order(3, 1, b"1"), "not your turn"),
        (Order(2, 0, b"1"), "not your seat"),
        (Order(2, OWNER, b""), "only the room's owner"),
        (Order(2, 1, b"1234"), "up to three digits"),
    ],
)
def test_a_wrong_order_is_refused_and_its_sender_told(world, order, complaint):
    players = world.match("bids")
    world.bid(players, b"1", b"1")
    assert complaint in players[1].ask(order)


def test_everyone_sees_the_clock_and_at_expiry_the_orders_so_far_count(world):
    first, second = world.match("bids")
    first.play.order(0, b"45")
    world.run(20)
    late = world.watch(first)
    for client in first, second, late:
        assert client.play.seconds_left == pytest.approx(40, abs=0.5)
    world.run(39)
    assert late.play.tick == 0
    world.run(1)
    assert late.totals == [9, 0]


def test_the_deadline_starts_when_the_animation_ends(world):
    players = world.match("bids", fast=False, deadline=10)
    world.bid(players, b"1", b"1")
    assert players[0].play.awaited == () and players[0].play.seconds_left == 10
    world.run(2 + 9.7)  # The animation is 100 ticks.
    assert players[0].play.tick == 1 and players[0].play.awaited == (0,)
    world.run(0.4)
    assert players[0].play.tick == 2


def test_the_deadline_can_be_off_or_paused(world):
    untimed, paused = world.match("bids", deadline="off"), world.match("bids", deadline=10)
    paused[0].ask(Pause())
    world.run(70)
    assert untimed[0].play.tick == 0 and untimed[0].play.seconds_left is None
    paused[0].ask(Pause(False))
    assert paused[1].play.seconds_left == pytest.approx(10, abs=0.5)


@pytest.mark.parametrize("come_back", [Sit(1), Order(5, 1, b"")])
def test_after_three_missed_turns_a_bot_stands_in_until_the_player_returns(world, come_back):
    keen, idle = world.match("bids", deadline=2)
    for turn in range(1, 4):
        assert keen.play.status.presence[1] == "here"
        world.bid([keen], b"1")
        world.until(lambda turn=turn: keen.play.tick == turn)
    assert keen.play.status.presence[1] == "bot"
    world.bid([keen], b"1")
    assert keen.totals == [4, 2]
    idle.ask(come_back)
    assert keen.play.status.presence[1] == "here" and keen.play.status.ready == ()
    assert idle.play.view(1).draft == b""


def test_a_bot_replaces_whoever_leaves_and_only_they_can_take_the_seat_back(world):
    keen, leaver = world.match("bids")
    watcher = world.watch(keen)
    leaver.ask(Leave())
    world.bid([keen], b"1")
    assert keen.totals == [1, 2]
    assert "kept for P1" in watcher.ask(Sit(1))
    leaver.ask(Join(keen.room.id))
    assert leaver.seat == 1 and leaver.play.awaited == (1,)


def test_turns_run_fast_when_only_bots_are_left(world):
    players = world.match("bids", fast=False)
    watcher = world.watch(players[0])
    for client in players:
        client.ask(Stand())
    world.until(lambda: watcher.play.outcome, seconds=7)  # Ten turns of 2 s, four times as fast.


def test_the_result_waits_for_the_last_animation(world):
    players = world.match("bids", fast=False, length=1)
    world.bid(players, b"1", b"2")
    world.run(1.5)
    assert players[0].play.outcome is None and players[0].room.state == "playing"
    world.run(0.6)
    assert players[0].play.outcome.winners == (1,) and players[0].room.state == "finished"


def test_a_wrong_state_in_a_turn_game_is_repaired(world):
    players = world.match("bids")
    players[1].play.timeline.simulation.mix ^= 1
    world.bid(players, b"1", b"2")
    assert world.agree(players, repairs=1)


def test_a_whole_war_of_percy_with_a_late_spectator(world):
    players = world.match("percy", players=3, battles=2, armour=1, tanks=1)
    for client in players:
        client.pilot_on = True
    world.until(lambda: players[0].play.tick >= 2)
    everyone = [*players, world.watch(players[0])]
    world.until(lambda: all(client.play.timeline.outcome() for client in everyone))
    assert len({client.play.timeline.digest() for client in everyone}) == 1
    assert not any(client.play.repairs for client in everyone)


def test_orders_are_gathered_for_the_disk_until_one_is_sealed(world, monkeypatch):
    player, _ = world.match("bids")
    writes, real = [], SavedRooms._write
    world.run(1)
    monkeypatch.setattr(SavedRooms, "_write", lambda *given: writes.append(real(*given)))
    for number in range(round(1.1 / STEP_S)):
        player.send(Order(1, 0, b"%d" % number))
        world.step()
    assert len(writes) == 5  # One at once, and then four a second.
    player.send(Order(1, 0, b"7", sealed=True))
    world.run(0.08)
    accepted = [one[3] for one in player.wire.down.messages() if one[0] == "accepted"]
    assert accepted[-1] == b"7" and len(accepted) == round(1.1 / STEP_S) + 1


@pytest.mark.parametrize("first", [False, True])
def test_others_hear_at_once_whenever_an_order_is_sealed_or_opened_again(world, first):
    player, rival = world.match("bids")
    for sealed in (first, True, True, False, False, True, False):
        player.send(Order(1, 0, b"7", sealed))
        world.run(0.08)
        assert rival.play.status.ready == ((0,) if sealed else ())
