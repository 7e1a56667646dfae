"""Past matches as pictures."""

import pytest

from lobby.pictures import service
from shared.replay_index import ReplayIndex
from shared.timeline import Log
from shared.wire.framing import frame
from tests.toys import Tally
from tests.viewers import Viewer, match_of


def played(world):
    """The id of a match of 500 ticks in which P1 scored at most of them."""
    players = world.match("tally", length=500)
    match = world.running(players[0]).id
    players[1].play.press(1, 1)
    world.until(lambda: players[0].room.state == "finished")
    return match


def test_a_visitor_watches_pauses_and_seeks(world, drawn):
    match, viewer = played(world), Viewer(world, "")
    assert not viewer.ask("replay", match)
    world.run(2)
    assert viewer.scene["replay"]["last"] == 500 and 75 <= viewer.scene["replay"]["tick"] <= 105
    assert len(viewer.frames) > 95 and viewer.scene["seat"] is None
    for tick in 400, 30, 0:
        assert not viewer.ask("seek", tick, True, 1)
        assert drawn[-1] == viewer.scene["replay"]["tick"] == tick
    viewer.ask("seek", None, False, 8)
    world.run(1.4)
    assert viewer.scene["outcome"]["headline"] == "P1 wins!" and viewer.scene["replay"]["paused"]
    viewer.ask("seek", 0, False, 1)
    assert not viewer.scene["outcome"] and not viewer.scene["replay"]["paused"]
    assert not viewer.ask("replay", "") and viewer.scene is None
    assert viewer.ask("seek", 0)


def test_a_long_seek_takes_a_little_of_many_ticks(world, monkeypatch):
    def costly(self, *step):
        world.work_s += 0.001
        plain(self, *step)

    match, viewer, plain = played(world), Viewer(world, ""), Tally.step
    viewer.ask("replay", match)
    monkeypatch.setattr(Tally, "step", costly)
    viewer.wire.send("seek", 10**6, True, 1)
    for _ in range(200):
        before = world.work_s
        world.step()
        assert world.work_s - before < 0.005
    assert viewer.scene["outcome"]


def test_a_long_replay_is_read_a_little_at_each_tick(world, monkeypatch):
    def costly(self, record):
        world.work_s += 0.002
        plain(self, record)

    match, viewer, plain = played(world), Viewer(world, ""), ReplayIndex.add
    monkeypatch.setattr(ReplayIndex, "add", costly)
    viewer.wire.send("replay", match)
    started = world.work_s
    for _ in range(20):
        before = world.work_s
        world.step()
        assert world.work_s - before < 0.005
    assert world.work_s - started > 0.01 and viewer.scene["replay"]["last"] == 500


def test_a_replay_that_is_damaged_further_on_is_refused(world):
    match, viewer = played(world), Viewer(world, "")
    with world.replay_path(match).open("ab") as file:
        file.write(frame(Log(10**6)))
    assert viewer.ask("replay", match) and "gap after step 500" in viewer.refusals[-1][2]


def test_a_private_match_is_only_for_its_players(world):
    (player,) = match_of(world, "tally", 1, length=20)
    assert not player.ask("settings", None, "sesame")
    world.until(lambda: player.scene["outcome"])
    match = player.scene["match"]
    for viewer in Viewer(world, ""), Viewer(world, "Cy"):
        assert viewer.ask("replay", match) and not viewer.frames
    assert not player.ask("replay", match) and player.scene["replay"]


@pytest.mark.parametrize("damage", [b"", b"ZCR\x1a\x00\x01\x00\x00\x00\x01\xc1"])
def test_a_damaged_replay_is_refused(world, damage):
    match, viewer = played(world), Viewer(world, "")
    world.replay_path(match).write_bytes(damage)
    assert viewer.ask("replay", match) == "refused" and viewer.scene is None


def test_only_so_many_are_watched_at_once(world, monkeypatch):
    monkeypatch.setattr(service, "REPLAYS_MAX", 1)
    match, first, second = played(world), Viewer(world, ""), Viewer(world, "")
    assert first.ask("replay", "../x") and not second.ask("replay", match)
    assert first.ask("replay", match) == "full"
    second.wire.cut()
    world.step()
    assert not first.ask("replay", match)
