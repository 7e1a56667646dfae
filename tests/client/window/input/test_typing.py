"""Keys, from the window's events to what the real machines make of them."""

import pytest

from shared.input.keys import Key
from shared.machines.spectrum.keyboard import KEY
from shared.machines.vz200.keyboard import KEYS

# What starts a PRINT statement on each.
PRINT = {"vz200": "print ", "spectrum48": "p"}


@pytest.fixture(params=list(PRINT))
def machine(request, offline):
    machine = offline(request.param)
    machine.until(lambda: machine.match.input.typing)
    machine.start_line = lambda: machine.window.type(PRINT[request.param] + '"')
    machine.keys = KEYS if request.param == "vz200" else KEY
    return machine


def printed(machine, frame_s=0.02):
    machine.window.type('"')
    machine.window.press("RETURN")
    machine.settle(frame_s)
    return [row.upper() for row in machine.rows]


def stroke(app, name, text, **modifiers):
    app.key_down(Key(name, **modifiers))
    app.text(text)
    app.key_up(Key(name, **modifiers))


def test_overlapping_taps_within_one_tick_all_arrive_in_order(machine):
    machine.start_line()
    machine.window.key_down("H", "E")
    machine.window.key_up("H")
    machine.window.press("L", "L")
    machine.window.key_down("O")
    machine.window.key_up("O", "E")
    assert "HELLO" in printed(machine)


@pytest.mark.parametrize("frame_s", [0.02, 0.19])
def test_a_tap_gives_one_character_however_long_or_slow_the_frames(machine, frame_s):
    machine.start_line()
    machine.window.key_down("A")
    machine.run(1.5, frame_s)
    machine.window.key_up("A")
    machine.window.press("B", "B", "B")
    assert "ABBB" in printed(machine, frame_s)


def test_any_layout_types_its_own_characters_and_shift_does_not_leak(machine):
    machine.start_line()
    app = machine.app
    app.key_down(Key("LSHIFT"))
    stroke(app, "1", "1", shift=True)  # French: digits need Shift.
    stroke(app, "7", "/", shift=True)  # German.
    stroke(app, ";", ":", shift=True)  # American. The VZ has it unshifted.
    machine.settle()
    assert machine.held == 0
    app.key_up(Key("LSHIFT"))
    stroke(app, "5", "(")  # French again.
    for name in "LCTRL", "RALT":  # AltGr, as Windows reports it.
        app.key_down(Key(name))
    stroke(app, "Q", "@", ctrl=True, alt=True)
    app.release_keys()
    assert "1/:(@" in printed(machine)


def test_backspace_and_the_arrows_edit_the_line(machine):
    machine.start_line()
    machine.window.type("abx")
    machine.window.press("BACKSPACE", "C", "LEFT", "RIGHT")
    assert "ABC" in printed(machine)


def test_a_held_key_repeats_no_faster_than_the_machine_takes_it(machine):
    machine.start_line()
    machine.settle()
    machine.window.key_down("A")
    for _ in range(40):
        machine.app.text("a")
        machine.run(0.02)
    machine.window.key_up("A")
    machine.run(0.2)
    assert not machine.match.input.timed
    assert any(3 < row.count("A") < 15 for row in printed(machine))


def test_keys_can_be_held_at_a_prompt_when_asked(machine):
    machine.window.press("F3")
    machine.window.key_down("LSHIFT", "1")
    machine.run(0.1)
    assert machine.held == machine.keys["SHIFT"] | machine.keys["1"]
    machine.window.key_up("1", "LSHIFT")
    machine.window.press("F3")
    assert machine.match.input.typing


@pytest.fixture
def vz(offline):
    machine = offline("vz200")
    machine.until(lambda: machine.match.input.typing)
    return machine


def test_a_pasted_program_is_typed_and_runs(vz):
    vz.window.clipboard = "10 FOR I=1 TO 3\r\n20 PRINT “N”;I*11\r\n30 NEXT\r\nRUN\r\n"
    vz.window.press("LCTRL+V")
    vz.run(0.3)
    assert vz.window.sees("keys to go")
    vz.settle()
    assert {"N 11", "N 22", "N 33"} <= set(vz.rows)


def test_a_paste_says_what_it_leaves_out_and_break_stops_it(vz):
    vz.window.clipboard = "é" + "A" * 200
    vz.window.press("INSERT")
    assert vz.window.sees("no key for them: é")
    vz.run(0.5)
    vz.window.press("END")
    vz.run(0.2)
    assert not vz.match.input.timed


@pytest.mark.parametrize(("text", "cause"), [("", "no text"), ("A" * 30_000, "too long")])
def test_a_paste_that_cannot_be_typed_says_why(vz, text, cause):
    vz.window.clipboard = text
    vz.window.press("INSERT")
    assert vz.window.sees(cause) and not vz.match.input.timed


def test_ctrl_gives_the_machines_keywords(vz):
    vz.window.press("LCTRL+P")
    vz.window.type("6*7")
    vz.window.press("RETURN")
    vz.settle()
    assert "42" in vz.rows


def test_a_program_gets_held_keys_and_break_returns_to_typing(vz):
    vz.window.type("10 GOTO 10")
    vz.window.press("RETURN")
    vz.window.type("run")
    vz.window.press("RETURN")
    vz.window.type("ahead")
    vz.until(lambda: not vz.match.input.typing)
    vz.window.key_down("Q")
    vz.run(0.5)
    assert vz.held == KEYS["Q"]
    vz.window.key_down("END")
    vz.until(lambda: vz.match.input.typing)
    vz.window.key_up("END")
    vz.settle()
    assert "BREAK IN 10" in vz.rows and vz.held == 0
    assert not any(row.startswith(("Q", "AHEAD")) for row in vz.rows)


def test_a_key_still_held_from_play_is_not_typed_at_the_next_prompt(vz):
    vz.window.clipboard = '10 IF INKEY$<>"Q" THEN 10\nRUN\n'
    vz.window.press("INSERT")
    vz.until(lambda: not vz.match.input.typing)
    vz.window.key_down("Q")
    vz.until(lambda: vz.match.input.typing)
    vz.app.text("q")  # The system's repeat.
    vz.settle()
    assert not any(row.startswith("Q") for row in vz.rows)


def test_both_shifts_begin_the_spectrums_extended_mode(offline):
    spectrum = offline("spectrum48")
    spectrum.until(lambda: spectrum.match.input.typing)
    spectrum.window.press("P", "LSHIFT+LCTRL", "M", "RETURN")
    spectrum.settle()
    assert "3.1415927" in spectrum.rows


def test_nothing_typed_during_a_pause_is_kept(vz):
    vz.window.press("F2", "X", "RETURN", "F2")
    vz.settle()
    assert not any("X" in row for row in vz.rows)


def test_the_help_has_the_extended_words_and_how_to_reach_them(offline):
    window = offline("spectrum").window
    window.press("F1")
    seen = set()
    for _ in range(20):
        seen.update(window.texts)
        window.press("DOWN")
    assert {"RND", "INK", "BEEP", "INKEY$"} <= seen
    assert any("Shift and Ctrl" in line for line in seen)
