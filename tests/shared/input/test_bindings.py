"""No binding shadows a game's own keys, and an action can have two."""

import pytest

from shared import catalogue
from shared.errors import Refused
from shared.games.digger import keys as digger
from shared.games.percy.battle import FIRE, FORWARD, WAIT
from shared.input.bindings import Bindings
from shared.input.keyboard import Keyboard
from shared.input.keys import Key
from shared.input.percy import own_keys
from shared.input.sticks import stick_for, stick_names

WASD = {"up": ["W"], "left": ["A"], "down": ["S"], "right": ["D"]}


def held(game, chosen, *names, stick=(), asking=False):
    """The bits of the last of some keys that are tapped within one tick."""
    controls = catalogue.find(game).controls
    keyboard = Keyboard(
        controls, stick_for(controls, stick_names(controls, stick)), Bindings(chosen)
    )
    keyboard.tick(1, False, asking)
    for name in names:
        keyboard.release()
        keyboard.key_down(Key(name))
    return keyboard.bits


def test_a_letter_walks_unless_digger_asks_for_a_power_up():
    right, dynamite = digger.CONTROLS.keys["8"], digger.LETTER_BITS["D"]
    assert held("digger", WASD, "D") == held("digger", WASD, "1", "1", "D") == right
    assert held("digger", WASD, "1", "D") == held("digger", WASD, "D", asking=True) == dynamite


@pytest.mark.parametrize("name", ["1", "G", "SPACE"])
def test_a_key_that_a_game_needs_stays_its_own_and_the_usual_key_stands_in(name):
    chosen = {"fire": [name]}
    assert held("digger", chosen, name) == digger.CONTROLS.keys[name]
    assert held("digger", chosen, "LALT") == digger.FIRE


def test_a_key_that_only_duplicates_the_stick_gives_way():
    assert held("spacer", WASD, "A") == held("spacer", {}, "LEFT")
    assert held("spectrum", WASD, "A", stick="QAOPM") == held("spectrum", {}, "O")


@pytest.mark.parametrize("machine", ["vz200", "spectrum"])
def test_on_a_machine_a_bound_key_is_also_itself(machine):
    assert held(machine, WASD, "W") == held(machine, {}, "W") | held(machine, {}, "UP")
    assert held(machine, {}, "NUM_8") == held(machine, {}, "UP")


def test_percy_keeps_a_key_for_every_order():
    keys = own_keys(Bindings({"up": ["W", "SPACE", "."]}))
    assert (keys["W"], keys["SPACE"], keys["."]) == (FORWARD, FIRE, WAIT)


def test_the_windows_actions_cannot_take_a_games_key():
    bindings = Bindings({"chat": ["T"]})
    assert (bindings.action("T"), bindings.label("chat")) == (None, "Tab")
    with pytest.raises(Refused, match="games need P"):
        bindings.bind("pause", "P")


def test_an_action_has_two_keys_beside_its_button():
    bindings = Bindings()
    bindings.bind("up", "W", second=True)
    assert bindings.keys("up") == ["UP", "W", "PAD_UP"]
    bindings.bind("up", "I")
    assert bindings.keys("up") == ["I", "W", "PAD_UP"]


def test_a_pad_alone_can_give_up_a_life():
    assert held("digger", {}, "PAD_LEFTSHOULDER") == digger.GIVE_UP
