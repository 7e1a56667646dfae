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
ROUNDS, ACTS = 6, 20


def meddle(window, dice, run):
    """Returns the keys that it has left down."""
    down = set()
    for _ in range(ACTS):
        roll, key = dice.random(), dice.choice(KEYS)
        if roll < 0.5:
            window.press(key)
        elif roll < 0.7:
            window.key_down(key)
            down.add(key)
        elif roll < 0.95:
            window.click_at(dice.randrange(800), dice.randrange(600))
        else:
            window.app.resize(*dice.choice(SIZES))
        run(0.02)
        if window.sees("Leave the game?"):
            window.app.top.close()
    return sorted(down)


def rounds(window, match, dice, run, held):
    """Meddles, lets go of every key, and checks that the simulation then has none."""
    window.clipboard, ever_held = "10 ü\n", False

    def run_and_look(seconds):
        nonlocal ever_held
        run(seconds)
        ever_held = ever_held or bool(held())

    for _ in range(ROUNDS):
        window.key_up(*meddle(window, dice, run_and_look))
        window.app.close_above(match)
        match.close_chat()
        match.input.interrupt()  # What was typed ahead is no key left down.
        match.play.pause(False)
        run(0.4)
        if match.play.timeline.on_clock:
            assert (match.play.status.phase, held()) == ("running", 0)
    assert ever_held, "no key ever reached the game"


@pytest.mark.parametrize(("game", "mode"), GAMES)
def test_offline(offline, game, mode):
    user = offline(game, mode=mode, seats=2, bots=(1,))

    def held():
        return user.held if user.play.timeline.on_clock else user.play.drafts or user.play.tick

    rounds(user.window, user.match, random.Random(game), lambda s: user.run(s, 0.02), held)


@pytest.mark.parametrize(("game", "mode"), GAMES[1:3])
def test_online(world, window_for, game, mode):
    ann, _ = world.match(game, mode=mode)
    window, timeline = window_for(ann), world.running(ann).timeline
    rounds(window, window.match, random.Random(game), world.run, lambda: timeline.inputs[0])
