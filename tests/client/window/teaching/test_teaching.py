"""Teaching a profile in the window, and playing with one, alone and in a room."""

import pytest
from msgspec import structs

from client import profiles
from client.window.teaching.screen import whole_number
from client.window.title import Title
from shared.errors import Refused
from shared.profiles.profile import Player
from tests.client.window.online.test_online import arrive, enter
from tests.lobby.rooms.test_profiles import PROFILE, RECIPE, VZ200
from tests.shared.profiles.programs import BASIC
from tests.world import HOST_KEY

WITH_KEYS = structs.replace(PROFILE, player=(Player(("Q", "W", "O", "P", "M")),))


@pytest.fixture(autouse=True)
def no_profile_met(monkeypatch):
    monkeypatch.setattr(profiles, "_met", {})


@pytest.fixture
def game(tmp_path):
    (path := tmp_path / "keys.bas").write_text(BASIC["vz200"])
    return path


@pytest.fixture
def alone(net):
    window = net.user()
    window.app.push(Title(window.app))
    return window


def wait(window, tenths=4):
    for _ in range(tenths):
        window.idle()


def tap(window, *keys):
    for key in keys:
        window.key_down(key), wait(window), window.key_up(key), wait(window)


def say(window, number):
    window.press("TAB"), window.type(number), window.press("RETURN")


def give_lesson(window):
    window.wait_for_screen("LessonScreen")
    wait(window, 10)
    window.press("F4")
    tap(window, "Q")
    say(window, "35")
    window.wait_for("once more")
    tap(window, "Q")
    say(window, "0070")
    tap(window, "Q")
    window.wait_for("✓ 105")
    tap(window, "W", "W", "W")
    window.press("F6", "F8")


def test_a_program_is_taught_from_its_menu_and_then_ends_with_its_score(alone, game):
    alone.drop(game)
    alone.wait_for_screen("MatchScreen")
    alone.press("ESCAPE")
    alone.click("Teach it to keep score…")
    give_lesson(alone)
    alone.click("Keys…")
    alone.press(*"QWOPM")
    alone.click("Keep the profile")
    alone.wait_for("The profile is kept as")
    alone.wait_for_screen("MatchScreen")
    play = alone.until(lambda: alone.app.top.play.simulation.scores() and alone.app.top.play)
    tap(alone, "UP", "UP", "DOWN", "DOWN", "DOWN")
    alone.wait_for("Play again")
    assert play.outcome.scores[0].points == 70
    alone.click("Leave")
    alone.wait_for("Race for score")


def test_a_slip_is_taken_back_while_the_game_waits_and_leaving_asks_first(alone, game):
    game.with_suffix(".toml").write_bytes(PROFILE.written())
    alone.drop(game)
    alone.click("Teach it more…")
    wait(alone, 10)
    tap(alone, "Q")
    say(alone, "35")
    tap(alone, "Q")
    say(alone, "7O")
    alone.wait_for("Type a whole number")
    alone.press("BACKSPACE"), alone.type("1234"), alone.press("RETURN")
    alone.wait_for("not found")
    tick = alone.app.top.play.tick
    wait(alone)
    assert alone.app.top.play.tick == tick
    alone.click("Take back 71234")
    alone.type("70"), alone.press("RETURN")
    alone.wait_for("✓ 70")
    alone.press("ESCAPE")
    alone.click("Leave")
    alone.wait_for("Leave the lesson?")
    alone.click("Leave")
    assert alone.screen == "OfflinePicker" and not profiles.folder().exists()


def test_a_dropped_profile_is_kept_and_gives_its_keys_to_plain_play(alone, game, tmp_path):
    (path := tmp_path / "from a friend.TOML").write_bytes(WITH_KEYS.written())
    alone.drop(path)
    assert profiles.find(RECIPE) == WITH_KEYS
    alone.drop(game)
    alone.step("Race for score")
    alone.click("Play")
    play = alone.app.top.play
    wait(alone, 10)
    alone.key_down("UP"), wait(alone)
    assert play.timeline.inputs[0] == VZ200.controls.keys["Q"] and not play.simulation.scores()


def test_an_owner_teaches_a_rooms_program_which_a_guest_and_the_shelf_keep(net, game):
    ann = arrive(net, "Ann", code=HOST_KEY)
    ann.drop(game)
    ann.wait_for("A program for")
    ann.click("Make the room")
    ann.wait_for_screen("RoomPage")
    ann.click("Teach it to keep score…")
    give_lesson(ann)
    ann.step("Winner"), ann.step("Winner")
    ann.click("Keep the profile")
    ann.wait_for("Type the score to reach")
    ann.click("score"), ann.type("140"), ann.click("Keep the profile")
    ann.wait_for("Race, Keeps score")
    ann.click("Keep on the shelf")
    ann.wait_for("It is on the shelf")
    bob = arrive(net, "Bob")
    enter(bob)
    assert not profiles.folder().exists() and not bob.sees("Keep on the shelf")
    bob.click("Keep the profile")
    assert profiles.read(next(profiles.folder().iterdir())).target == 140
    ann.click("Change game…")
    ann.step("Race for score"), ann.click("Use this")
    bob.until(lambda: not bob.sees("Keeps score"))


def test_the_shelf_shows_a_programs_keys_and_gives_its_profile_to_a_room(net):
    (library := net.world.folder / "library").mkdir(exist_ok=True)
    (library / "game.bas").write_text(BASIC["vz200"])
    (library / "any name.toml").write_bytes(WITH_KEYS.written())
    ann = arrive(net, "Ann")
    ann.click("New room"), ann.click("Library…")
    ann.wait_for("Q W O P M")
    assert ann.app.top.preview.picture.pixels.any()
    ann.press("RETURN")
    ann.wait_for("Race for score")
    ann.until(lambda: ann.app.top.preview.picture)
    ann.click("Make the room")
    ann.wait_for("Race, Keeps score")


def test_a_score_is_typed_as_a_screen_shows_it():
    assert [whole_number(text) for text in (" 00120", "12,500", "1 000")] == [120, 12_500, 1000]
    for text in "", "1.5", "-3", "²":
        with pytest.raises(Refused):
            whole_number(text)
