"""Watching replays, and the list of one's own."""

import shutil

import pytest
from msgspec import structs

from client.play.offline import OfflinePlay
from client.window import launch
from client.window.replays import saved_replays
from client.window.replays.viewer import SeekBar
from client.window.title import Title
from shared import catalogue
from shared.errors import ZedcadeError
from shared.replay import Replay
from shared.wire.records import Finished
from tests.client.play.recording import stored_path


def stored(game):
    return stored_path(catalogue.find(game))


@pytest.fixture
def window(headless):
    """On the title screen, with time standing still."""
    made = headless(clock=lambda: 0.0)
    made.app.push(Title(made.app))
    return made


def viewing(window, path):
    window.drop(path)
    window.wait_for_screen("ReplayScreen")
    return window.app.top.replay


def settled(window, play):
    window.until(lambda: window.seen() and play.goal is None)
    return play.tick


def test_keys_pause_seek_and_change_the_speed(window):
    play = viewing(window, stored("digger"))
    window.press("SPACE", "RIGHT", "RIGHT", "LEFT")
    window.frame(1)
    assert settled(window, play) == 250 and window.sees("0:05 / 0:45")
    window.press(".", ".", ",")
    assert settled(window, play) == 251
    window.press("UP", "UP", "DOWN", "SPACE")
    assert window.sees("2x")
    window.until(lambda: window.frame(0.02) and play.tick > 260)
    window.press("F1")
    held_at = play.tick
    window.frame(0.1)
    assert play.tick == held_at
    window.press("ESCAPE", "END")
    window.wait_for("Game over")
    window.click("Again")
    assert settled(window, play) == 0 and not play.paused


@pytest.mark.parametrize("size", [(800, 600), (1280, 720), (1920, 1080), (400, 300)])
def test_the_bar_can_be_dragged_at_any_size(headless, size):
    window = headless(size=size, clock=lambda: 0.0)
    window.app.push(Title(window.app))
    play = viewing(window, stored("percy"))
    assert all(window.sees(text) for text in ("Pause", "1x", "Leave"))
    bar = next(one for one in window.app.top.root.walk() if isinstance(one, SeekBar))
    x, y, w, h = bar.rect.times(window.app.canvas.scale)
    window.drag([(x + 5, y + h // 2), (x + w // 2, y + 90)])
    assert settled(window, play) == pytest.approx(play.index.last / 2, abs=0.6)


@pytest.mark.parametrize("size", [(800, 600), (1280, 720)])
def test_the_controls_stay_in_sight_beside_eight_racers(headless, world, size):
    owner, *_ = world.match("tally", 8, mode="race", length=30)
    path = world.replay_path(world.running(owner).id)
    world.run(1)
    window = headless(size=size, clock=lambda: 0.0)
    window.app.push(Title(window.app))
    viewing(window, path)
    for _ in "the grid", "one large":
        assert all(window.place_of(text)[1] < size[1] for text in ("Pause", "1x", "Leave"))
        window.press("TAB")


def test_a_racers_screen_can_be_enlarged(window):
    viewing(window, stored("spacer"))
    race, larges = window.app.top.race, []
    for key in "TAB", "TAB", "TAB", "2", "0":
        window.press(key)
        larges.append(race.large)
    assert larges == [0, 1, None, 1, None]


def test_a_replay_of_other_rules_says_so_and_plays(window, tmp_path):
    replay = Replay.read(stored("digger"))
    recipe = structs.replace(replay.header.recipe, rules=99)
    Replay(structs.replace(replay.header, recipe=recipe), replay.records).write(tmp_path / "a.zcr")
    window.drop(tmp_path / "a.zcr")
    window.wait_for("rules 99")
    window.press("RETURN", "END")
    window.wait_for("Game over")


def test_the_list_shows_good_and_bad_files_and_deletes_only_when_told(window):
    saved_replays.folder().mkdir(parents=True)
    (bad := saved_replays.folder() / "bad.zcr").write_bytes(b"ZCR\x1a\0\1junk")
    good = shutil.copy2(stored("digger"), saved_replays.folder() / "OLD.ZCR")
    window.click("Replays")
    window.wait_for("Diamond Digger · 0:45")
    assert window.sees("cannot be read")
    window.click("Delete")
    window.press("ESCAPE")
    assert bad.exists()
    window.click("Delete")
    window.click("Delete it")
    window.until(lambda: not window.sees("cannot be read"))
    assert list(saved_replays.folder().iterdir()) == [good]
    window.press("RETURN")
    window.wait_for_screen("ReplayScreen")


def test_what_a_server_calls_a_match_cannot_choose_where_it_is_saved():
    match = Finished("../id", "../game", "../../Con: <é>", "shared", (), 1, 10**18, None)
    paths = {
        saved_replays.keep(match.title, match.ended, data) for data in (b"one", b"one", b"two")
    }
    assert paths == set(saved_replays.folder().iterdir()) and len(paths) == 2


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
