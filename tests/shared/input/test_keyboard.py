"""Key names, pad directions and text become input bits, with no window."""

import pytest

from shared import catalogue
from shared.controls import Controls, Stick
from shared.input.bindings import Bindings
from shared.input.keyboard import PATIENCE_TICKS, Keyboard
from shared.input.keys import Key
from shared.input.sticks import stick_for, stick_names
from shared.simulation import BEGIN, Event

A, B, SHIFT, BREAK, RETURN = 1, 2, 4, 8, 16
FIRST, SECOND = Stick(32, 64, 128, 256, 512), Stick(*(1024 << n for n in range(5)))
CONTROLS = Controls(
    {"A": A, "B": B, "SHIFT": SHIFT, "BREAK": BREAK, "RETURN": RETURN},
    {"first": FIRST, "second": SECOND},
    {"A": (A,), "B": (B,), "!": (SHIFT | A,), "\n": (RETURN,)},
    hold_ticks=2,
    gap_ticks=1,
)


@pytest.fixture
def keyboard():
    return Keyboard(CONTROLS, FIRST, Bindings())


def run(keyboard, ticks, at_prompt=True):
    held = []
    for _ in range(ticks):
        keyboard.tick(1, at_prompt)
        held.append(keyboard.bits)
    return held


@pytest.mark.parametrize(
    ("name", "bits"),
    [("A", A), ("RSHIFT", SHIFT), ("UP", 32), ("PAD_LEFT", 128), ("PAD_A", 512), ("F4", 0)],
)
def test_in_play_a_key_is_down_for_as_long_as_it_is_held(keyboard, name, bits):
    keyboard.key_down(Key(name))
    assert run(keyboard, 3, at_prompt=False) == [bits] * 3
    keyboard.key_up(Key(name))
    assert keyboard.bits == 0


def test_a_direction_stays_down_while_any_of_its_keys_is(keyboard):
    for name in "UP", "PAD_UP", "B":
        keyboard.key_down(Key(name))
    keyboard.key_up(Key("UP"))
    assert keyboard.bits == FIRST.up | B


def test_a_chosen_key_takes_the_place_of_the_usual_ones():
    keyboard = Keyboard(CONTROLS, FIRST, Bindings({"up": ["a"]}))
    keyboard.key_down(Key("UP"))
    assert keyboard.bits == 0
    keyboard.key_down(Key("A"))
    assert keyboard.bits == FIRST.up | A


def test_text_is_tapped_out_at_the_machines_pace(keyboard):
    assert keyboard.type("a!é\r\n") == "é"
    assert run(keyboard, 10) == [A, A, 0, SHIFT | A, SHIFT | A, 0, RETURN, RETURN, 0, 0]


@pytest.mark.parametrize(("wait", "then"), [(3, [B, B, 0]), (PATIENCE_TICKS, [0, 0, 0])])
def test_text_waits_for_the_next_prompt_but_not_for_ever(keyboard, wait, then):
    run(keyboard, 1)
    keyboard.text("b")
    assert run(keyboard, wait, at_prompt=False) == [0] * wait
    assert run(keyboard, 3) == then


def test_break_acts_at_once_and_drops_what_was_typed_ahead(keyboard):
    keyboard.type("aaaa")
    run(keyboard, 1)
    keyboard.key_down(Key("END"))
    assert (keyboard.bits, keyboard.waiting) == (BREAK, 0)


def test_each_seat_has_another_stick_unless_one_that_exists_is_wanted():
    assert [stick_names(CONTROLS, (), seat) for seat in (0, 1)] == [("first",), ("second",)]
    assert stick_names(CONTROLS, ["second"]) == ("second",)
    assert stick_names(CONTROLS, ["third"]) == stick_names(CONTROLS, list("ABABZ")) == ("first",)
    assert stick_for(CONTROLS, stick_names(CONTROLS, list("ABBAA"))) == Stick(A, B, B, A, A)
    assert stick_for(CONTROLS, ("second",), player=1) == FIRST


def test_a_real_machine_runs_what_is_typed():
    game = catalogue.find("vz200")
    machine, controls = game.create(game.recipe()), game.controls
    keyboard = Keyboard(controls, stick_for(controls, stick_names(controls)), Bindings())
    machine.step([0], [Event(BEGIN)])
    for tick in range(250):
        if tick == 100:
            keyboard.text("print 6*7\n")
        keyboard.tick(1, machine.wants_text())
        machine.step([keyboard.bits])
    assert "42" in [row.strip() for row in machine.report()["screen"]]
    machine.close()
