"""Pause, fast-forward, rewind, save and load, and the layout."""

import pytest

from client.window.match.race import CARDS_PER_TICK
from shared.simulation import OWNER


@pytest.fixture
def digger(offline):
    game = offline("digger")
    game.window.press("SPACE")
    game.run(0.2)
    return game


def ticks_in(game, seconds):
    before = game.play.tick
    game.run(seconds, 0.02)
    return game.play.tick - before


def test_pause_and_fast_forward(digger):
    digger.window.press("F2")
    assert ticks_in(digger, 0.2) == 0 and digger.window.sees("Paused")
    digger.window.press("F2")
    assert ticks_in(digger, 1) == pytest.approx(50, abs=1)
    digger.window.key_down("F7")
    assert ticks_in(digger, 0.5) == pytest.approx(100, abs=1)
    digger.app.release_keys()
    assert ticks_in(digger, 0.2) == pytest.approx(10, abs=1)


def test_the_game_waits_under_a_menu_and_keeps_a_pause_that_was_asked_for(digger):
    digger.window.press("ESCAPE")
    assert ticks_in(digger, 0.2) == 0
    digger.window.press("ESCAPE")
    assert ticks_in(digger, 0.2) > 0
    digger.window.press("ESCAPE")
    digger.window.click("Pause")
    digger.window.press("F1", "ESCAPE")
    assert ticks_in(digger, 0.2) == 0


def test_a_key_pressed_as_the_game_resumes_is_not_lost(digger):
    digger.window.press("F2")
    for name in "F2", "RIGHT":
        digger.app.key_down(digger.window._key(name))
    digger.tick()
    assert digger.held


def test_rewinding_goes_back_for_as_long_as_the_key_is_held(digger):
    digger.run(4, 0.1)
    digger.window.key_down("F6")
    assert -200 < ticks_in(digger, 0.7) < -50
    digger.window.key_up("F6")
    assert ticks_in(digger, 0.2) == pytest.approx(10, abs=1)


def test_a_save_never_replaces_another_and_loads_as_it_was(digger, home):
    digger.window.press("F8")
    assert digger.window.sees("not saved this game yet")
    digger.window.press("ESCAPE", "F5")
    digger.run(1, 0.1)
    digger.window.press("F5")
    saved = digger.play.timeline.digest()
    digger.run(1, 0.1)
    digger.window.press("F8")
    digger.window.click("newest")
    assert digger.play.timeline.digest() == saved and digger.window.sees("Paused")
    assert len(list(home.glob("saves/*.zcr"))) == 2
    digger.window.press("F2")
    digger.window.key_down("RIGHT")
    digger.tick()
    assert digger.held


def test_a_damaged_save_costs_nothing(digger, home):
    digger.window.press("F5")
    next(home.glob("saves/*.zcr")).write_bytes(b"scribble")
    play = digger.play
    digger.window.press("F8", "RETURN")
    assert digger.window.sees("is not a Zedcade replay or saved game")
    digger.window.press("RETURN")
    assert digger.play is play and ticks_in(digger, 0.2) > 0


@pytest.mark.parametrize("title", ["../../x", "CON", "Ж" * 300, "[*]"])
def test_any_title_saves_inside_the_folder(digger, home, title):
    digger.play.title = title
    digger.window.press("F5", "F8")
    assert digger.window.sees("newest")
    assert {path.parent.name for path in home.parent.rglob("*.zcr")} - {"recordings"} == {"saves"}


def test_leaving_asks_first(digger):
    digger.window.press("ESCAPE")
    digger.window.click("Leave")
    digger.window.click("Stay")
    assert digger.window.screen == "MatchScreen"
    digger.window.press("ESCAPE")
    digger.window.click("Leave")
    digger.window.press("RETURN")
    assert not digger.app.screens


def test_a_turns_scores_wait_for_its_animation(offline):
    war = offline("percy", ["obstacles=0", "tanks=1", "bots=hard"], bots=(0, 1))
    war.play.order(OWNER, b"Y", True)

    def hits():
        return [score.note for score in war.play.simulation.scores()]

    war.until(lambda: hits() != ["0 hits"] * 2, seconds=200, frame_s=0.15)
    assert war.play.frame is not None and war.window.texts.count("0 hits") == 2
    war.until(lambda: war.window.texts.count("0 hits") < 2, frame_s=0.15)


@pytest.mark.parametrize(
    ("size", "zoom"),
    [((800, 600), 2), ((1000, 600), 2), ((1280, 720), 3), ((1920, 1080), 4), ((900, 1400), 2)],
)
def test_the_picture_is_a_whole_multiple_and_nothing_covers_it(offline, size, zoom):
    seen = offline("spacer", size=size, seats=8, bots=range(1, 8)).window.seen()
    (picture,) = seen["pictures"]
    assert picture[2:] == (320 * zoom, 240 * zoom)
    for text, area in seen["texts"]:
        assert not area.overlap(picture).w * area.overlap(picture).h, text
        assert area.right <= size[0] and area.bottom <= size[1], text
    assert {"Arrows", "Menu", "Bot 8"} <= {text for text, _ in seen["texts"]}


def test_eight_lanes_all_stay_live_for_a_few_pictures_a_tick(offline):
    race, drawn = offline("spacer", seats=8, bots=range(1, 8)), []
    lane_picture = race.play.race.lane_picture
    race.play.race.lane_picture = lambda seat, view: drawn.append(seat) or lane_picture(seat, view)
    ticks = ticks_in(race, 0.2)
    assert set(drawn) == set(range(8))
    assert drawn.count(0) == ticks and len(drawn) == ticks * (1 + CARDS_PER_TICK)
