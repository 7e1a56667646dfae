"""Seeded random keys and clicks raise nothing, and leave no key down."""

import random

import pytest

KEYS = (
    *("ESCAPE", "RETURN", "RETURN", "TAB", "UP", "DOWN", "DOWN", "LEFT", "RIGHT", "SPACE", "END"),
    *("F1", "F2", "F3", "F5", "F6", "F7", "F8", "INSERT", "LSHIFT", "LCTRL", "LALT", "BACKSPACE"),
    *("PAD_A", "PAD_START", "PAD_UP", "A", "V", "Y", "1", "2", "0"),
)
SIZES = (800, 600), (1280, 720), (1100, 1000), (500, 350)
GAMES = [("percy", "shared"), ("digger", "race"), ("vz200", "shared"), ("spectrum", "race")]
ACTS = 120


def meddle(window, dice, wait):
    window.clipboard = "10 ü\n"
    for _ in range(ACTS):
        if window.match not in window.app.screens:
            return
        roll = dice.random()
        if roll < 0.6:
            window.press(dice.choice(KEYS))
        elif roll < 0.7:
            window.key_down(dice.choice(KEYS))
        elif roll < 0.95:
            window.click_at(dice.randrange(800), dice.randrange(600))
        else:
            window.app.resize(*dice.choice(SIZES))
        if dice.random() < 0.1:
            window.app.release_keys()
        wait()


@pytest.mark.parametrize(("game", "mode"), GAMES)
def test_offline(offline, game, mode):
    user = offline(game, mode=mode, seats=2, bots=(1,))
    user.window.match = user.match
    meddle(user.window, random.Random(game), lambda: user.run(0.02, 0.02))


@pytest.mark.parametrize(("game", "mode"), GAMES[1:3])
def test_online(world, window_for, game, mode):
    ann, _ = world.match(game, mode=mode)
    window = window_for(ann)
    meddle(window, random.Random(game), world.step)
    window.app.release_keys()
    ann.play.pause(False)
    window.match.input.interrupt()
    world.run(0.5)
    assert ann.play.outcome or not world.table(ann).timeline.inputs[0]
