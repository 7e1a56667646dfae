"""Restarts, and a disk that stalls, fills or damages a replay."""

import io

import pytest

from shared.replay import Ending, Saved
from shared.timeline import Log
from shared.wire.framing import frame
from shared.wire.records import Setup
from shared.wire.requests import (
    Create,
    Join,
    Leave,
    ListAdjourned,
    Pause,
    Ready,
    Remove,
    Resume,
    Settings,
    Start,
)


def accepted(client):
    return [message[3] for message in client.wire.down.messages() if message[0] == "accepted"]


def test_an_acknowledged_order_survives_a_kill_and_is_never_in_the_replay_early(world):
    players = world.match("bids", create={"password": "pw"})
    players[0].play.order(0, b"987", sealed=True)
    world.run(0.1)
    assert b"987" not in world.replay_bytes(players[0].play.match)
    players[0].play.drafts.clear()
    world.restart()
    world.run(4)
    assert players[1].play.status.ready == (0,) and players[1].room.locked
    players[1].play.order(1, b"1", sealed=True)
    world.run(0.2)
    assert players[1].totals == [24, 1]
    world.finish(players)
    assert world.verified(players[0].play.match) == players[1].play.timeline.digest()


def test_nothing_is_acknowledged_or_revealed_before_it_is_on_disk(world):
    players = world.match("bids")
    world.disk_stalled = True
    for seat in 0, 1:
        players[seat].play.order(seat, b"5", sealed=True)
    world.run(1)
    late = world.watch(players[0])
    assert world.running(players[0]).timeline.tick == 1
    assert players[0].play.tick == 0 and late.play is None
    assert accepted(players[0]) == []
    world.disk_stalled = False
    world.run(0.1)
    assert players[0].totals == late.totals == [5, 5]


def test_a_result_is_kept_though_everyone_leaves_during_its_animation(world):
    players = world.match("bids", fast=False, length=1)
    for seat in 0, 1:
        players[seat].play.order(seat, b"%d" % seat, sealed=True)
    world.run(0.5)
    for client in players:
        client.close()
    world.run(2)
    assert [one.name for one in world.server.boards()[0].leaders] == ["P1", "P0"]


def test_a_clock_match_loses_under_a_second_and_waits_for_its_players(world):
    players = world.match("tally", length=1500)
    watcher = world.watch(players[0])
    for client in players:
        client.pilot_on = True
    world.run(22.3)
    reached = world.running(players[0]).timeline.tick
    players[1].reachable = False
    world.restart()
    world.run(10)
    assert reached - 50 < world.running(players[0]).timeline.tick <= reached
    assert players[0].play.status.phase == "paused"
    players[1].reachable = True
    world.finish([*players, watcher])
    world.run(1)
    digests = {client.play.timeline.digest() for client in (*players, watcher)}
    assert digests == {world.verified(watcher.play.match)}


def test_a_paused_match_comes_back_paused(world):
    players = world.match("tally")
    players[0].ask(Pause())
    world.restart()
    world.run(5)
    assert players[1].play.status.phase == "paused"


@pytest.mark.parametrize(
    "tail",
    [b"\x00\x00", b"\x00\x00\x01\x00torn", bytes(100), b"\x00\x00\x00\x09\x95\xa1" + bytes(99)],
)
def test_a_torn_last_record_is_dropped(world, tail):
    players = world.match("tally", length=200)
    world.run(2)
    match = players[0].play.match
    world.spoil_replay(match, world.replay_bytes(match) + tail)
    world.restart()
    world.finish(players)
    assert isinstance(world.replay(players[0].play.match).records[-1], Ending)


def test_a_ruined_replay_costs_only_its_own_match(world, caplog):
    ruined, sound = world.match("tally"), world.match("tally")
    world.spoil_replay(ruined[0].play.match, b"rubbish")
    world.restart()
    world.run(5)
    assert "cannot go on" in caplog.text
    assert ruined[0].room is None and "place in the room is gone" in ruined[0].notices[-1].text
    assert world.agree(sound)


def test_a_kill_at_any_moment_of_the_ending_counts_the_result_once(make_world):
    for steps in range(1, 6):
        world = make_world()
        players = world.match("bids", length=1)
        for seat in 0, 1:
            players[seat].play.order(seat, b"%d" % seat, sealed=True)
        for _ in range(steps):
            world.step()
        world.restart()
        world.run(5)
        (board,) = world.server.boards()
        assert [(one.name, one.note) for one in board.leaders] == [
            ("P1", "1 played"),
            ("P0", "1 played"),
        ]


def test_a_waiting_room_comes_back_whole(world):
    owner, guest, pest, stranger = map(world.connect, ("Ada", "Bob", "Pest", "Stranger"))
    files = owner.offer({"program": b"brought"})
    owner.ask(Create(Setup("tally", "race", 3, {"length": 70}, files, "Mine"), "Den", "old"))
    for client in guest, pest:
        client.ask(Join(owner.room.id, "old"))
    assert not guest.ask(Ready()) + owner.ask(Remove(pest.me)) + owner.ask(Settings("Lair", "new"))
    before = owner.room
    assert (before.name, before.locked, before.seats[1].ready) == ("Lair", True, True)
    world.restart()
    world.run(3)
    assert owner.room == guest.room == before
    assert "removed you" in pest.ask(Join(before.id, "new"))
    assert "not the password" in stranger.ask(Join(before.id, "old"))
    assert not stranger.ask(Join(before.id, "new", watch=True)) + owner.ask(Start(fast=True))
    world.run(0.5)
    assert stranger.play.recipe.content == {"program": b"brought"}


@pytest.mark.parametrize("stop", ["clean", "kill", "kill on a full disk"])
def test_a_rooms_number_is_never_used_again(world, stop):
    client, numbers = world.connect("Ada"), []
    for _ in range(3):
        world.disk_full = "full" in stop
        assert not client.ask(Create(Setup("bids")))
        numbers.append(client.room.id)
        client.ask(Leave())
        world.disk_full = False
        world.restart(clean=stop == "clean")
        world.run(2)
    assert numbers == ([1, 2, 3] if stop == "clean" else sorted(set(numbers)))


def test_what_is_begun_on_a_full_disk_is_stored_once_there_is_room(world, caplog):
    world.disk_full = True
    players = world.match("bids")
    players[0].play.order(0, b"7", sealed=True)
    world.run(2)
    assert accepted(players[0]) == [] and "No space left" in caplog.text
    world.disk_full = False
    world.run(1.5)
    assert accepted(players[0]) == [b"7"] and "can save again" in players[1].chat[-1].text
    players[0].play.drafts.clear()
    world.restart()
    world.run(3)
    world.bid(players[1:], b"2")
    assert players[1].totals == [7, 2]


@pytest.mark.data_folder  # For PostgreSQL it waits only 2 s.
def test_a_turn_waits_for_a_full_disk_and_the_next_has_all_its_time(world):
    players = world.match("bids", deadline=10)
    world.disk_full = True
    world.bid(players, b"1", b"2")
    world.run(30)
    assert players[0].totals == [0, 0] and "cannot save" in players[0].chat[-1].text
    world.disk_full = False
    world.run(2)
    assert players[0].totals == [1, 2] and players[0].play.seconds_left > 8


def test_play_on_the_clock_goes_on_through_a_full_disk_and_its_replay_is_whole(world):
    players = world.match("tally", length=2000)
    for client in players:
        client.pilot_on = True
    world.disk_full = True
    world.run(45)
    assert players[0].play.timeline.tick > 1950 and players[0].room.state == "playing"
    world.disk_full = False
    world.finish(players)
    assert world.verified(players[0].play.match) == players[0].play.timeline.digest()
    assert world.leaders()


@pytest.mark.parametrize("mend", ["by the next start", "while the server runs"])
@pytest.mark.data_folder
def test_a_replay_that_cannot_be_read_at_one_start_is_not_given_up(world, mend):
    players = world.match("bids", create={"password": "pw"})
    world.bid(players, b"1", b"2")
    match = players[0].play.match
    path = world.replay_path(match)
    world.kill_server()
    path.rename(away := path.with_suffix(".away"))
    world.start_server()
    world.run(3)
    assert players[0].room is None and "cannot read" in players[0].ask(Resume(match))
    away.rename(path)
    if mend == "by the next start":
        world.restart()
        world.run(3)
        assert [room.state for room in players[0].rooms.values()] == ["playing"]
    for client in players:
        assert [one.id for one in client.answer(ListAdjourned()).matches] == [match]
        assert not client.ask(Resume(match))
    world.bid(players, b"1", b"1")
    assert players[1].totals == [2, 3]


@pytest.mark.data_folder
def test_no_flipped_bit_before_the_last_checkpoint_costs_a_step(world):
    players = world.match("bids", length=100)
    for _ in range(23):
        world.bid(players, b"1", b"2")
    match, digest = players[0].play.match, players[0].play.timeline.digest()
    path = world.replay_path(match)
    sound = path.read_bytes()
    last = [one for one in world.replay(match).records if isinstance(one, Saved)][-1]
    world.clients.clear()
    for at in range(0, sound.index(frame(last)), 7):
        world.kill_server()
        path.write_bytes(sound[:at] + bytes([sound[at] ^ 1 << at % 8]) + sound[at + 1 :])
        world.start_server()
        assert world.server.rooms()[0].series.match.timeline.digest() == digest, at
        assert world.replay(match).latest().digest() == digest, at


def test_a_wrong_input_after_the_last_checkpoint_costs_only_the_steps_from_there(world):
    players = world.match("bids")
    for value in b"1", b"2", b"345", b"6":
        world.bid(players, value, b"")
    match = players[0].play.match
    world.spoil_replay(match, world.replay_bytes(match).replace(b"345", b"344"))
    world.restart()
    world.run(3)
    assert players[1].totals == [3, 0]
    world.finish(players)
    assert world.verified(players[0].play.match) == players[0].play.timeline.digest()


@pytest.mark.data_folder
def test_a_replay_that_is_deleted_in_mid_match_is_put_back_whole(world):
    players = world.match("tally", length=1500)
    world.run(25)
    try:
        world.replay_path(players[0].play.match).unlink()
    except PermissionError:
        pytest.skip("this system does not let an open file be deleted")
    world.finish(players)
    assert world.verified(players[0].play.match) == players[0].play.timeline.digest()


@pytest.mark.data_folder
def test_a_replay_that_is_emptied_in_mid_match_goes_on_from_its_last_checkpoint(world):
    players = world.match("tally", length=1500)
    world.run(25)
    world.replay_path(players[0].play.match).write_bytes(b"")
    world.finish(players)
    replay = world.replay(players[0].play.match)
    assert replay.timeline().tick == 1000
    assert replay.latest().digest() == players[0].play.timeline.digest()


def test_a_long_match_keeps_its_beginning_and_thins_its_checkpoints(world, monkeypatch):
    monkeypatch.setattr("lobby.storage.replays.CHECKPOINT_BYTES_MAX", 250)
    players = world.match("tally")
    world.run(300)
    match = players[0].play.match
    ticks = [checkpoint.tick for checkpoint in world.replay(match).checkpoints]
    assert 3 <= len(ticks) <= 7 and ticks[-1] >= 14_000
    assert world.verified(match)


@pytest.mark.data_folder
def test_a_thinned_replay_that_will_not_open_at_first_stays_whole(world, monkeypatch):
    monkeypatch.setattr("lobby.storage.replays.CHECKPOINT_BYTES_MAX", 250)
    match, failures, real = world.match("tally")[0].play.match, [PermissionError()], io.FileIO

    def in_use(*arguments):
        if failures:
            raise failures.pop()
        return real(*arguments)

    monkeypatch.setattr(io, "FileIO", in_use)
    world.until(lambda: not failures, 300)
    world.run(3)
    assert world.replay(match).checkpoints[0].tick <= 1001 and world.verified(match)


def test_a_match_ends_when_its_replay_can_hold_no_more(world, monkeypatch):
    monkeypatch.setattr("lobby.storage.journal.LOG_BYTES_MAX", 2000)
    players = world.match("tally")
    world.finish(players)
    logs = [one for one in world.replay(players[0].play.match).records if isinstance(one, Log)]
    assert 2000 < sum(len(frame(log)) for log in logs) < 2300
    assert "as long as a replay can hold" in players[1].chat[-1].text
