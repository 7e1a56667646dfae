"""Watching replays, and the list of one's own."""

import shutil

import pytest
from msgspec import structs

from client.play.offline import OfflinePlay
from client.window import launch
from client.window.archive import shelf
from client.window.archive.viewer import SeekBar
from client.window.title import Title
from shared import catalogue
from shared.errors import ZedcadeError
from shared.replay import Replay
from shared.wire.records import Finished
from tests.client.play.recording import stored_path


def stored(game):
    return stored_path(catalogue.find(game))


@pytest.fixture
def bench(benches):
    """On the title screen, with time standing still."""
    made = benches(clock=lambda: 0.0)
    made.app.push(Title(made.app))
    return made


def viewing(bench, path):
    bench.drop(path)
    bench.wait_for_screen("ReplayScreen")
    return bench.app.top.replay


def settled(bench, play):
    bench.until(lambda: bench.seen() and play.goal is None)
    return play.tick


def test_keys_pause_seek_and_change_the_speed(bench):
    play = viewing(bench, stored("digger"))
    bench.press("SPACE", "RIGHT", "RIGHT", "LEFT")
    bench.frame(1)
    assert settled(bench, play) == 250 and bench.sees("0:05 / 0:45")
    bench.press(".", ".", ",")
    assert settled(bench, play) == 251
    bench.press("UP", "UP", "DOWN", "SPACE")
    assert bench.sees("2x")
    bench.until(lambda: bench.frame(0.02) and play.tick > 260)
    bench.press("F1")
    held_at = play.tick
    bench.frame(0.1)
    assert play.tick == held_at
    bench.press("ESCAPE", "END")
    bench.wait_for("Game over")
    bench.click("Again")
    assert settled(bench, play) == 0 and not play.paused


@pytest.mark.parametrize("size", [(800, 600), (1280, 720), (1920, 1080), (400, 300)])
def test_the_bar_can_be_dragged_at_any_size(benches, size):
    bench = benches(size=size, clock=lambda: 0.0)
    bench.app.push(Title(bench.app))
    play = viewing(bench, stored("percy"))
    assert all(bench.sees(text) for text in ("Pause", "1x", "Leave"))
    bar = next(one for one in bench.app.top.root.walk() if isinstance(one, SeekBar))
    x, y, w, h = bar.rect.times(bench.app.canvas.scale)
    bench.drag([(x + 5, y + h // 2), (x + w // 2, y + 90)])
    assert settled(bench, play) == pytest.approx(play.reel.last / 2, abs=0.6)


@pytest.mark.parametrize("size", [(800, 600), (1280, 720)])
def test_the_controls_stay_in_sight_beside_eight_racers(benches, world, size):
    owner, *_ = world.match("tally", 8, mode="race", length=30)
    path = world.hub.archive.replay_path(world.table(owner).id)
    world.run(1)
    bench = benches(size=size, clock=lambda: 0.0)
    bench.app.push(Title(bench.app))
    viewing(bench, path)
    for _ in "the grid", "one large":
        assert all(bench.place_of(text)[1] < size[1] for text in ("Pause", "1x", "Leave"))
        bench.press("TAB")


def test_a_racers_screen_can_be_enlarged(bench):
    viewing(bench, stored("spacer"))
    race, larges = bench.app.top.race, []
    for key in "TAB", "TAB", "TAB", "2", "0":
        bench.press(key)
        larges.append(race.large)
    assert larges == [0, 1, None, 1, None]


def test_a_replay_of_other_rules_says_so_and_plays(bench, tmp_path):
    replay = Replay.read(stored("digger"))
    recipe = structs.replace(replay.header.recipe, rules=99)
    Replay(structs.replace(replay.header, recipe=recipe), replay.records).write(tmp_path / "a.zcr")
    bench.drop(tmp_path / "a.zcr")
    bench.wait_for("rules 99")
    bench.press("RETURN", "END")
    bench.wait_for("Game over")


def test_the_list_shows_good_and_bad_files_and_deletes_only_when_told(bench):
    shelf.folder().mkdir(parents=True)
    (bad := shelf.folder() / "bad.zcr").write_bytes(b"ZCR\x1a\0\1junk")
    good = shutil.copy2(stored("digger"), shelf.folder() / "OLD.ZCR")
    bench.click("Replays")
    bench.wait_for("Diamond Digger · 0:45")
    assert bench.sees("cannot be read")
    bench.click("Delete")
    bench.press("ESCAPE")
    assert bad.exists()
    bench.click("Delete")
    bench.click("Delete it")
    bench.until(lambda: not bench.sees("cannot be read"))
    assert list(shelf.folder().iterdir()) == [good]
    bench.press("RETURN")
    bench.wait_for_screen("ReplayScreen")


def test_what_a_server_calls_a_match_cannot_choose_where_it_is_saved():
    match = Finished("../id", "../game", "../../Con: <é>", "shared", (), 1, 10**18, None)
    paths = {shelf.keep(match, data) for data in (b"one", b"one", b"two")}
    assert paths == set(shelf.folder().iterdir()) and len(paths) == 2


def test_a_saved_game_is_refused_before_a_window_opens(tmp_path, monkeypatch):
    monkeypatch.setattr(launch, "open_window", None)
    OfflinePlay(catalogue.find("digger").recipe(), 0.0).save(tmp_path / "save.zcr")
    with pytest.raises(ZedcadeError, match="it is a saved game"):
        launch.replay(tmp_path / "save.zcr")


def test_the_command_opens_a_real_window(windows):
    window = windows("replay", stored("percy"))
    window.wait_for("Step 2 /")
    window.press("END")
    window.wait_for("Again")
    window.key_down("ESCAPE")
    assert window.process.wait(60) == 0
