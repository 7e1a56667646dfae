"""Held keys, sticks, rebinding and gamepads, in a running program."""

import sys

import pytest

from client.settings import Settings
from client.window.input.rebinding import KeysScreen
from client.window.platform.gamepads import Gamepads
from shared import catalogue
from shared.game import ClockGame
from shared.input.bindings import ACTIONS, Bindings
from shared.input.keys import Key, machine_name

# Prints the Kempston port, the half-row 6 to 0, and the half-row Q to T.
PORTS = '10 PRINT AT 0,0;IN 31;" ";IN 61438;" ";IN 64510;"   ": BORDER 1: GO TO 10\n'
IDLE = 191


@pytest.fixture
def start(offline, tmp_path):
    path = tmp_path / "ports.bas"
    path.write_text(PORTS)

    def start(**how):
        game = offline(path, **how)
        game.ports = lambda: (game.run(0.3, 0.02), tuple(map(int, game.rows[0].split())))[1]
        game.until(lambda: game.rows[0].startswith("0 "))
        game.until(lambda: not game.match.input.typing)
        return game

    return start


@pytest.fixture
def game(start):
    return start()


def test_a_press_and_a_release_each_reach_the_very_next_tick(game):
    game.window.key_down("Q")
    game.tick()
    assert game.held
    game.window.key_up("Q")
    game.tick()
    assert not game.held


def test_a_tap_shorter_than_a_tick_lasts_one(game):
    game.window.press("Q")
    game.tick()
    assert game.held
    game.tick()
    assert not game.held


@pytest.mark.parametrize("cause", ["focus", "ESCAPE", "F1"])
def test_no_key_sticks_when_the_keyboard_goes_elsewhere(game, cause):
    game.window.key_down("Q", "UP")
    assert game.ports() == (8, IDLE, IDLE - 1)
    if cause == "focus":
        game.app.release_keys()
    else:
        game.window.press(cause, "ESCAPE")
    assert game.ports() == (0, IDLE, IDLE)
    game.window.key_down("Q")
    assert game.ports() == (0, IDLE, IDLE - 1)


def test_two_keys_for_one_control_hold_it_until_both_are_up(game):
    game.window.key_down("LALT", "NUM_0")
    game.window.key_up("LALT")
    assert game.ports()[0] == 16


def test_the_windows_own_keys_are_none_of_any_games():
    usual = {machine_name(key) for it in ACTIONS.values() for key in it.usual if "NUM_" not in key}
    games = [game for game in catalogue.GAMES if isinstance(game, ClockGame)]
    needed = {name for game in games for name in game.controls.keys}
    assert "SPACE" in needed and not usual & needed


def test_a_chosen_joystick_is_used_shown_and_remembered(start):
    game = start()
    game.window.press("ESCAPE")
    game.window.step("Arrows")
    game.window.press("ESCAPE")
    for each in game, start():
        each.window.key_down("LEFT", "LALT")  # Sinclair 1: 6 is left and 0 is fire.
        assert each.ports() == (0, IDLE - 16 - 1, IDLE)
        assert each.window.sees("Sinclair 1")


def test_the_arrows_can_press_the_games_own_keys(game):
    game.window.press("ESCAPE")
    game.window.click("Use the game's own keys")
    game.window.press("W", "F4")
    assert game.window.sees("no such key")
    game.window.press("S", "E", "R", "SPACE", "ESCAPE")
    game.window.key_down("UP", "RIGHT")
    assert game.ports() == (0, IDLE, IDLE - 2 - 8)
    assert game.window.sees("W S E R Space")


@pytest.mark.parametrize("stored", [[], ["Atari"], ["Q", "A"], ["Q", "A", "O", "P", "F1"]])
def test_a_stored_stick_that_makes_no_sense_gives_the_usual_one(game, stored):
    game.app.settings.sticks[game.play.title] = stored
    game.window.key_down("RIGHT")
    assert game.ports()[0] == 1


def test_a_rebound_key_works_the_stick_and_is_still_the_machines_own(game):
    game.app.push(KeysScreen(game.app))
    game.window.click("↑")
    game.window.press("W", "ESCAPE")
    game.window.key_down("W")
    assert game.ports() == (8, IDLE, IDLE & ~2)
    assert game.window.sees("W ↓ ← →")
    assert Bindings(Settings.load().keys).keys("up") == ["W", "NUM_8", "PAD_UP"]


def test_a_key_has_one_action_and_all_can_be_put_back(window):
    window.app.push(KeysScreen(window.app))
    window.click("Alt")
    window.press("TAB")
    bindings = Bindings(Settings.load().keys)
    assert (bindings.action("TAB"), bindings.keys("chat")) == ("fire", [])
    assert window.sees("Tab is no longer Chat")
    window.click("Usual keys")
    assert Settings.load().keys == {}


def test_a_letter_that_the_settings_make_a_shortcut_is_still_the_machines(offline):
    vz = offline("vz200")
    vz.app.settings.keys["pause"] = ["P"]
    vz.until(lambda: vz.match.input.typing)
    vz.window.press("P")
    vz.settle()
    assert "P" in vz.rows


class Controller:
    name = "Pad"

    def __init__(self, broken=False):
        self.broken = broken

    def open(self):
        if self.broken:
            raise OSError("permission denied")

    def push_handlers(self, handlers):
        pass

    remove_handlers = push_handlers


def plug_in(app, pads=None):
    pads, controller = pads or Gamepads(app), Controller()
    pads.on_connect(controller)
    return pads, controller


def test_a_stick_has_a_dead_zone_and_does_not_chatter_at_its_edge(game):
    pads, pad = plug_in(game.app)
    seen = []
    for x in 0.2, 0.45, 0.6, 0.45, 0.2:
        pads.on_stick_motion(pad, "leftstick", (x, 0.1))
        game.tick()
        seen.append(bool(game.held))
    assert seen == [False, False, True, True, False]


def test_unplugging_lets_go_and_plugging_in_again_works(game):
    pads, pad = plug_in(game.app)
    pads.on_dpad_motion(pad, (-1, 1))
    pads.on_stick_motion(pad, "leftstick", (0.05, 0))  # Its noise does not undo the pad.
    pads.on_button_press(pad, "a")
    assert game.ports()[0] == 2 + 8 + 16
    pads.on_disconnect(pad)
    pads.on_button_press(pad, "b")
    assert game.ports()[0] == 0
    pads.on_connect(pad)
    pads.on_button_press(pad, "a")
    assert game.ports()[0] == 16


def test_a_gamepad_works_the_menu(game):
    pads, pad = plug_in(game.app)
    for button, screen in ("start", "MatchMenu"), ("a", "MatchScreen"):
        pads.on_button_press(pad, button)
        pads.on_button_release(pad, button)
        assert game.window.screen == screen


def test_gamepads_take_the_other_seats_at_one_computer(start):
    game = start(seats=3)
    game.app.key_down(Key("PAD_A", pad=1))
    game.tick()
    assert [bool(bits) for bits in game.play.timeline.inputs] == [False, False, True]


def test_a_gamepad_or_a_driver_that_fails_stops_nothing(game, monkeypatch):
    pads = Gamepads(game.app)
    pads.on_connect(Controller(broken=True))
    assert game.window.sees("permission denied")
    monkeypatch.setitem(sys.modules, "pyglet.input", None)
    pads.start()
    plug_in(game.app, pads)
    assert game.window.sees("Gamepad connected")


def test_help_shows_the_machines_keyboard(game):
    game.window.press("F1")
    assert {"PRINT", "GOSUB", "Kempston"} <= set(game.window.texts)
