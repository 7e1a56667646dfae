"""Nothing is lost: restarts, results, replays and a failing disk."""

import errno
import sqlite3
from pathlib import Path

import pytest

from lobby.storage import database as store
from lobby.storage.disk import DiskWorker
from lobby.storage.folder import Storage
from lobby.storage.ratings import rated
from shared.errors import ZedcadeError
from shared.replay import Ending, Replay
from shared.simulation import END
from shared.wire.requests import Command, History, Leaders, Pause, Recall, Stand


def restart(world):
    world.kill_server()
    world.run(1)
    world.start_server()


def finish(world, players):
    for client in players:
        client.pilot_on = True
    world.until(lambda: all(client.room.state == "finished" for client in players))
    world.run(0.1)


def replay_of(world, client):
    return Replay.read(world.storage.replays.path(client.play.match))


def replayed_from_the_start(replay):
    logs = [record for record in replay.records if hasattr(record, "upto")]
    return Replay(replay.header, logs).latest().digest()


def duel(world, first, second, **how):
    players = world.match("bids", length=1, **how)
    for seat, value in enumerate((first, second)):
        players[seat].play.order(seat, value, sealed=True)
    world.until(lambda: players[0].room.state == "finished")
    return players


def test_an_acknowledged_order_survives_a_kill_and_is_never_in_the_replay_early(world):
    players = world.match("bids", create={"password": "pw"})
    players[0].play.order(0, b"987", sealed=True)
    world.run(0.1)
    assert b"987" not in world.storage.replays.path(players[0].play.match).read_bytes()
    players[0].play.drafts.clear()
    restart(world)
    world.run(4)
    assert players[1].play.status.ready == (0,) and players[1].room.locked
    players[1].play.order(1, b"1", sealed=True)
    world.run(0.2)
    assert players[1].totals == [24, 1]
    finish(world, players)
    assert (
        replayed_from_the_start(replay_of(world, players[0])) == players[1].play.timeline.digest()
    )


def test_nothing_is_acknowledged_or_revealed_before_it_is_on_disk(world):
    players = world.match("bids")
    world.disk_stalled = True
    for seat in 0, 1:
        players[seat].play.order(seat, b"5", sealed=True)
    world.run(1)
    late = world.watch(players[0])
    assert world.running(players[0]).timeline.tick == 1
    assert players[0].play.tick == 0 and late.play is None
    assert "accepted" not in [message[0] for message in players[0].wire.down.messages()]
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
    world.run(0.2)
    assert [one.name for one in world.server.boards()[0].leaders] == ["P1", "P0"]


def test_a_loss_cannot_be_handed_over_and_neither_can_sealed_orders(world):
    winner, loser = world.match("bids", length=1)
    heir = world.watch(winner)
    loser.play.order(1, b"111", sealed=True)
    loser.ask(Stand(heir.me))
    restart(world)
    world.run(4)
    assert heir.play.view(1).draft == b""
    winner.play.order(0, b"9", sealed=True)
    heir.play.order(1, b"", sealed=True)
    world.run(0.3)
    assert [one.name for one in world.server.boards()[0].leaders] == ["P0", "P1"]


def test_a_ban_outlasts_a_full_disk(world):
    storage = world.storage
    storage._database._db.execute("PRAGMA query_only = ON")
    storage.players.ban("player", "Pest")
    world.step()
    storage._database._db.execute("PRAGMA query_only = OFF")
    world.run(11)
    restart(world)
    assert world.storage.players.bans() == {"player": "Pest"}


def test_a_clock_match_loses_under_a_second_and_waits_for_its_players(world):
    players = world.match("tally", length=1500)
    watcher = world.watch(players[0])
    for client in players:
        client.pilot_on = True
    world.run(22.3)
    reached = world.running(players[0]).timeline.tick
    players[1].reachable = False
    restart(world)
    world.run(10)
    assert reached - 50 < world.running(players[0]).timeline.tick <= reached
    assert players[0].play.status.phase == "paused"
    players[1].reachable = True
    finish(world, [*players, watcher])
    world.run(1)
    digests = {client.play.timeline.digest() for client in (*players, watcher)}
    assert digests == {replayed_from_the_start(replay_of(world, watcher))}


def test_a_paused_match_comes_back_paused(world):
    players = world.match("tally")
    players[0].ask(Pause())
    restart(world)
    world.run(5)
    assert players[1].play.status.phase == "paused"


@pytest.mark.parametrize(
    "tail",
    [b"\x00\x00", b"\x00\x00\x01\x00torn", bytes(100), b"\x00\x00\x00\x09\x95\xa1" + bytes(99)],
)
def test_a_torn_last_record_is_dropped(world, tail):
    players = world.match("tally", length=200)
    world.run(2)
    with world.storage.replays.path(players[0].play.match).open("ab") as file:
        file.write(tail)
    restart(world)
    finish(world, players)
    assert isinstance(replay_of(world, players[0]).records[-1], Ending)


def test_a_ruined_replay_costs_only_its_own_match(world, caplog):
    ruined, sound = world.match("tally"), world.match("tally")
    world.storage.replays.path(ruined[0].play.match).write_bytes(b"rubbish")
    restart(world)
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
        restart(world)
        world.run(5)
        (board,) = world.server.boards()
        assert [(one.name, one.note) for one in board.leaders] == [
            ("P1", "1 played"),
            ("P0", "1 played"),
        ]


def test_ratings_follow_elo():
    assert rated([1000, 1000], [1, 2]) == [1016, 984]
    # 400 points ahead means odds of ten to one.
    assert rated([1400, 1000], [2, 1])[1] == pytest.approx(1000 + 32 * 10 / 11)
    assert rated([1000] * 3, [1, 1, 3]) == [1008, 1008, 984]


def test_names_ratings_and_high_scores_outlive_the_server(world):
    duel(world, b"9", b"1")
    for ticks in 30, 10:
        (runner,) = world.match("tally", 1, length=100)
        runner.play.press(0, 1)
        world.run(ticks / 50)
        runner.play.press(0, 0)
        world.until(lambda runner=runner: runner.room.state == "finished")
    restart(world)
    assert world.connect("P0", secret="impostor").channel.failure.code == "name"
    reader = world.connect("Reader")
    reader.ask(Leaders())
    boards = {
        (board.game, board.measure): [(one.name, one.value) for one in board.leaders]
        for board in reader.notices[0].boards
    }
    assert boards.keys() == {("bids", "Rating"), ("tally", "High score")}
    assert boards["bids", "Rating"] == [("P0", 1016), ("P1", 984)]
    assert boards["tally", "High score"] == [("P0", pytest.approx(30, abs=3))]


def test_an_owner_cannot_gain_rating_by_naming_a_winner(world):
    owner, _ = world.match("bids")
    owner.ask(Command(END, 0))
    assert owner.room.state == "finished" and world.server.boards() == []


def test_replays_can_be_saved_but_a_locked_rooms_only_by_its_players(world):
    public, private = duel(world, b"1", b"2"), duel(world, b"2", b"1", create={"password": "pw"})
    stranger = world.connect("Stranger")
    stranger.ask(History())
    assert [one.id for one in stranger.notices[0].matches] == [public[0].play.match]
    for match in private[0].play.match, "../zedcade.sqlite":
        assert "no such replay" in stranger.ask(Recall(match))
    private[1].ask(Recall(private[0].play.match))
    path = world.storage.replays.path(private[0].play.match)
    assert private[1].notices[0].data == path.read_bytes()


def test_old_replays_are_pruned_to_the_quota_but_never_a_running_one(make_world):
    world = make_world(replays_mib=1)
    running = world.match("tally")[0].play.match
    paths = []
    for _ in range(3):
        paths.append(world.storage.replays.path(duel(world, b"1", b"2")[0].play.match))
        with paths[-1].open("ab") as file:
            file.write(bytes(600_000))
    assert [path.exists() for path in paths] == [False, True, True]
    assert world.storage.replays.path(running).exists()


def test_an_endless_match_keeps_only_its_latest_part(world, monkeypatch):
    monkeypatch.setattr("lobby.storage.replays.GROWTH_MAX", 1000)
    players = world.match("tally")
    world.run(70)
    replay = replay_of(world, players[0])
    assert replay.size < 3000 and replay.timeline().tick > 0
    restart(world)
    world.run(5)
    assert world.agree(players)


def test_a_full_disk_is_reported_and_nothing_is_lost_once_there_is_room(world, monkeypatch, caplog):
    players = world.match("bids")
    real_open, db = Path.open, world.storage._database._db

    def full(path, mode="r", *rest, **named):
        if mode == "ab":
            raise OSError(errno.ENOSPC, "No space left on device")
        return real_open(path, mode, *rest, **named)

    with monkeypatch.context() as disk:
        disk.setattr(Path, "open", full)
        db.execute("PRAGMA query_only = ON")
        finish(world, players)
    assert "disk may be full" in players[0].chat[0].text and "cannot write" in caplog.text
    assert world.server.boards() == []
    db.execute("PRAGMA query_only = OFF")
    world.run(11)
    assert len(world.server.boards()) == 1
    assert (
        replayed_from_the_start(replay_of(world, players[0])) == players[0].play.timeline.digest()
    )


def test_migrations_keep_the_data_and_a_newer_schema_is_refused(tmp_path, monkeypatch):
    first = store.Database(tmp_path)
    first.claim("ada", "Ada", "player")
    first.close()
    with monkeypatch.context() as later:
        later.setattr(store, "MIGRATIONS", (*store.MIGRATIONS, "ALTER TABLE names ADD motto TEXT"))
        second = store.Database(tmp_path)
        assert second.names() == {"ada": "player"}
        second.close()
    with pytest.raises(ZedcadeError, match="schema 2, and this Zedcade knows up to 1"):
        store.Database(tmp_path)


def test_a_damaged_database_is_reported_and_kept(tmp_path):
    (tmp_path / store.FILE_NAME).write_bytes(b"not a database" * 100)
    with pytest.raises(ZedcadeError, match="restore it from a backup"):
        Storage(tmp_path, DiskWorker(threaded=False))
    assert (tmp_path / store.FILE_NAME).read_bytes() == b"not a database" * 100


def test_names_are_only_ever_data_to_the_database(world):
    name = "'); DROP TABLE bans"
    world.connect(name)
    with sqlite3.connect(world.folder / store.FILE_NAME) as db:
        assert db.execute("SELECT name FROM names").fetchall() == [(name,)]
        assert db.execute("SELECT * FROM bans").fetchall() == []
