"""What those who take pictures are sent, and what that costs the server."""

import random

import numpy as np
import pytest

from shared.simulation import END, View
from shared.streams import Still
from shared.wire.records import Setup
from shared.wire.requests import Bye, Command, Create, Pause, Propose, Rematch, SetBot, Start
from tests.bench.programs import assemble
from tests.shared.machines.spectrum.builders import banks, load, szx
from tests.toys import Tally
from tests.viewers import Viewer, match_of, running, watching


def test_with_no_match_the_scene_is_nil_and_the_log_is_never_sent(world):
    viewer = Viewer(world, "Ada")
    world.run(0.2)
    assert viewer.scenes == [None]
    player, _ = match_of(world, "tally")
    world.run(1)
    assert player.scene["seat"] == 0 and player.scene["screens"] == [0]
    assert not {"sync", "l", "s"} & set(player.heard)
    assert not player.ask("leave") and player.scene is None


def test_a_window_is_refused_what_only_a_viewer_can_ask(world):
    window = world.connect("Ada")
    window.wire.send("look", "all")
    world.run(0.1)
    assert "ask for pictures" in window.notices[-1].text


def test_a_screen_is_drawn_once_a_tick_however_many_watch_and_only_while_they_do(world, drawn):
    owner, _ = world.match("tally")
    world.run(1)
    assert not drawn
    viewers = [watching(world, owner.room.id) for _ in range(5)]
    world.run(2.1)
    drawn.clear()
    for viewer in viewers:
        viewer.frames.clear()
        viewer.wire.down.carried.clear()
    world.run(2)
    assert len(drawn) == 100
    assert len({tuple(viewer.frames) for viewer in viewers}) == 1 and len(viewers[0].frames) == 100
    packets = {tuple(m[2] for m in v.wire.down.messages() if m[0] == "f") for v in viewers}
    assert len(packets) == 1 and max(map(len, packets.pop()[1:])) < 40
    for viewer in viewers:
        viewer.look("none")
    drawn.clear()
    world.run(1)
    assert not drawn


@pytest.mark.parametrize("game", ["digger", "spacer", "vz200", "spectrum"])
def test_the_picture_is_the_simulations_own(world, game):
    (player,) = match_of(world, game, 1)
    assert not player.ask("key", "RIGHT", True)
    world.run(1)
    assert not player.ask("pause", True)
    expected = running(world, player).timeline.simulation.picture(View(0, ("P0",)))
    assert player.stills[0] == Still.of(expected) and player.scene["phase"] == "paused"


def test_a_stalled_viewer_is_sent_no_more_and_then_skips_to_the_newest(world, drawn):
    owner, _ = world.match("tally")
    slow, quick = (watching(world, owner.room.id) for _ in range(2))
    world.run(1)
    slow.wire.down.stalled = True
    world.run(1)
    sent, count = len(slow.wire.down.carried), len(slow.frames)
    world.run(5)
    assert len(slow.wire.down.carried) == sent
    slow.wire.down.stalled = False
    world.run(0.1)
    assert len(slow.frames) - count < 30 and slow.stills == quick.stills
    assert np.diff([at for at, _, _ in quick.frames]).max() < 0.03


def test_a_thin_link_stays_close_behind(world, monkeypatch):
    def noise(self, view):
        made = plain(self, view)
        made.pixels[:24].flat = np.random.default_rng(self.steps).integers(0, 2, 24 * 320)
        return made

    plain = Tally.picture
    monkeypatch.setattr(Tally, "picture", noise)  # 50 kB/s.
    owner, _ = world.match("tally")
    viewer = watching(world, owner.room.id)
    down, free_at, waits = viewer.wire.down, [0.0], []

    def write(data):
        free_at[0] = max(free_at[0], world.now) + len(data) / 10_000
        waits.append(free_at[0] - world.now)
        down.pieces.append((free_at[0], data))

    down.write = write
    world.run(10)
    waits.clear()
    viewer.frames.clear()
    world.run(10)
    assert max(waits) < 0.4 and len(viewer.frames) > 60


def test_a_far_viewer_gets_every_frame(world, drawn):
    viewer = watching(world, world.match("tally")[0].room.id, delay_s=0.15, jitter_s=0.03)
    world.run(2)
    viewer.frames.clear()
    world.run(4)
    assert len(viewer.frames) == pytest.approx(200, abs=3)


def test_costly_pictures_come_less_often_and_every_lane_gets_its_turn(world, drawn, monkeypatch):
    def costly(self, view):
        world.work_s += 0.01
        return plain(self, view)

    plain = Tally.picture
    owner = world.match("tally", 8, mode="race")[0]
    viewer = watching(world, owner.room.id)
    viewer.look("all")
    monkeypatch.setattr(Tally, "picture", costly)
    viewer.frames.clear()
    tick, worked_s = owner.play.tick, world.work_s
    world.run(4)
    assert world.work_s - worked_s == pytest.approx(0.6 * 4, abs=0.05)
    assert owner.play.tick - tick == pytest.approx(200, abs=2)
    lanes = [lane for _, lane, _ in viewer.frames]
    assert min(lanes.count(lane) for lane in range(8)) >= 28


def test_what_is_looked_at_in_a_race(world):
    _, second, _ = match_of(world, "tally", 3, mode="race")
    viewer = watching(world, second.room["id"])
    second.ask("key", "A", True)
    world.run(1)
    assert viewer.scene["screens"] == second.scene["screens"] == [1]
    for who, look, screens in [
        (viewer, ("own", 2), [2]),
        (viewer, ("own", 7), [1]),
        (viewer, ("all",), [0, 1, 2]),
        (second, ("own", 2), [1]),
        (second, ("controller",), []),
    ]:
        who.look(*look)
        assert who.scene["screens"] == screens and set(screens) <= set(who.stills)
    assert [seat["place"] for seat in viewer.scene["seats"]] == [2, 1, 2]


def test_sound_comes_only_when_asked_for_and_survives_others_coming_and_going(world, monkeypatch):
    def ramp(self):
        return np.linspace(-1, self.steps % 100 / 100, 882, dtype=np.float32)

    monkeypatch.setattr(Tally, "sound", ramp)
    players = match_of(world, "tally", 3, mode="race")
    world.run(1)
    assert not players[0].sounds
    viewer, dice = watching(world, players[0].room["id"]), random.Random(1)
    players[0].look(sound=True)
    for _ in range(20):
        viewer.look("own", dice.randrange(3), dice.random() < 0.7)
    peaks = np.array([round(float(tick[-1]) * 100) for tick in players[0].sounds])
    assert len(peaks) > 100 and abs(np.diff(peaks) % 100 - 1).max() <= 1
    assert viewer.sounds and all(tick[0] < -0.98 and len(tick) == 441 for tick in viewer.sounds)


def test_a_picture_that_fails_does_not_stop_the_match(world, make_world, monkeypatch, caplog):
    make_world.faults_expected = True
    monkeypatch.setattr(Tally, "picture", lambda self, view: 1 / 0)
    player, _ = match_of(world, "tally", length=100)
    world.run(1)
    assert "cannot draw" in player.scene["notice"]
    world.run(2)
    assert player.scene["outcome"] and caplog.text.count("cannot be drawn") == 1


@pytest.mark.parametrize("fast", [True, False])
def test_the_last_round_and_the_result_are_seen_though_the_players_leave(world, fast):
    players = world.match("percy", fast=fast, battles=1)
    viewer, match = watching(world, players[0].room.id), world.running(players[0])
    for player in players:
        player.pilot_on = True
    world.until(match.outcome, 2000)
    viewer.frames.clear()
    world.run(0.04)
    for player in players:
        player.send(Bye())
        world.clients.remove(player)
    assert not viewer.scene["outcome"]
    world.until(lambda: viewer.scene is None)
    result = viewer.scenes[-2]
    assert result["outcome"]["winners"] == list(match.outcome().winners)
    assert [seat["name"] for seat in result["seats"]] == ["P0", "P1"]
    assert len({still for _, _, still in viewer.frames}) > 10
    assert viewer.stills[0] == Still.of(match.timeline.simulation.picture(View(None, ("P0", "P1"))))


def test_a_stalled_viewer_is_told_a_result_that_a_rematch_has_followed(world):
    players = world.match("tally", length=100)
    viewer = watching(world, players[0].room.id)
    viewer.wire.down.stalled = True
    world.until(lambda: players[0].room.state == "finished")
    for player in players:
        player.ask(Rematch())
    viewer.wire.down.stalled = False
    world.run(0.2)
    result, latest = viewer.scenes[-2:]
    assert result["outcome"] and not latest["outcome"] and result["match"] != latest["match"]


def test_a_match_that_is_put_away_while_paused_goes_off_show(world):
    (owner,) = world.match("tally", 1)
    viewer = watching(world, owner.room.id)
    owner.ask(Pause(True))
    assert viewer.scene["phase"] == "paused"
    owner.ask(Propose("adjourn"))
    assert viewer.scene is None


def test_scores_wait_for_the_animation(world):
    players = world.match("bids", fast=False)
    viewer = watching(world, players[0].room.id)
    world.bid(players, b"9", b"1")
    points = []
    for _ in range(2):
        world.run(1.5)
        points.append([seat["score"]["points"] for seat in viewer.scene["seats"]])
    assert points == [[0, 0], [9, 1]]


def test_a_draw_does_not_say_that_anyone_had_the_most(world):
    players = world.match("bids", length=1)
    viewer = watching(world, players[0].room.id)
    world.bid(players, b"5", b"5")
    world.until(lambda: viewer.scene["outcome"])
    outcome = viewer.scene["outcome"]
    assert (outcome["headline"], outcome["reason"]) == ("Honours shared", "level on points")


@pytest.mark.parametrize("mode", ["shared", "race"])
def test_a_spectrums_border_and_colours_follow_the_beam(world, mode):
    def striped():
        pictures = [still.picture().pixels for still in viewer.stills.values()]
        return [len(set(it[:, 0])) > 4 and len(set(it[24:32, 32])) > 2 for it in pictures]

    code = assemble("DI / loop: INC A / OUT (254),A / LD (22528),A / JR loop")
    owner = world.connect("Ada")
    files = owner.offer({"program": load(szx(banks(code, bytes(6912))))})
    owner.send(Create(Setup("spectrum", mode, 2, files=files)))
    world.until(lambda: owner.room)
    assert not owner.ask(SetBot(1)) + owner.ask(Start(True))
    match, viewer = world.running(owner).id, watching(world, owner.room.id)
    viewer.look("all")
    assert striped() == [True] * (2 if mode == "race" else 1)
    assert not owner.ask(Command(END))
    assert not viewer.ask("replay", match) and viewer.scene["replay"]
    assert all(striped())


def test_each_seat_has_bars_for_its_link(world):
    player, _ = match_of(world, "tally")
    for player.ping_ms, bars in (80, 3), (81, 2), (150, 2), (151, 1), (900, 1):
        world.run(1.5)
        assert [seat["bars"] for seat in player.scene["seats"]] == [bars, 3]
