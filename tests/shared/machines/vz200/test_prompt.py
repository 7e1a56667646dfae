"""Typing at the machine."""

from shared.catalogue import find
from shared.machines.vz200.game import CONTROLS
from shared.machines.vz200.machine import RESET, VZ200
from shared.simulation import Event
from tests.shared.machines.vz200.rig import basic, finished, hold, rows, run_until, type_in

BANNER_ROWS = 4


def typed_rows(machine):
    return rows(hold(machine, 20))[BANNER_ROWS:]


def test_a_bare_machine_waits_at_ready_with_a_blinking_cursor():
    game = find("vz200")
    machine = game.create(game.recipe())
    assert machine.at_ready()
    assert machine.wants_text()
    assert rows(machine)[-1] == "READY"
    cell = 0x7000 + 32 * BANNER_ROWS
    assert [hold(machine, 16).memory[cell] for _ in range(3)] == [32, 96, 32]


def test_every_character_arrives_once_and_in_order():
    text = "".join(map(chr, range(33, 95))).replace("A", "aa").replace("B", "")
    assert "".join(typed_rows(type_in(VZ200(), text))) == text.upper()


def test_overlapping_presses_and_one_tick_taps_all_arrive():
    machine = VZ200()
    for keys in ("H", "HE", "EL", "", "L", "LO", "O"):
        hold(machine, 1, *keys)
    assert typed_rows(machine) == ["HELLO"]


def test_what_is_typed_while_a_command_runs_is_kept():
    machine = type_in(VZ200(), "FORI=1TO300:NEXT\n")
    assert not machine.at_ready()
    for key in ("A", "B"):
        hold(hold(machine, 1, key), 1)
    run_until(machine, machine.at_ready)
    assert typed_rows(machine)[-1] == "AB"


def test_a_held_key_repeats_only_after_a_pause():
    assert typed_rows(hold(VZ200(), 40, "X")) == ["X"]
    assert typed_rows(hold(VZ200(), 60, "X")) == ["XXXX"]


def test_a_key_held_from_a_game_is_not_typed_at_the_prompt():
    machine = hold(VZ200(basic("10 CLS")), 100, "Q")
    assert rows(machine) == ["READY"]


def test_backspace_takes_back_the_last_character():
    assert typed_rows(type_in(VZ200(), "?12\b3\n")) == ["?13", " 13", "READY"]


def test_ctrl_types_keywords():
    machine = VZ200()
    for key in ("P", "RETURN", "8"):
        hold(hold(machine, 2, "CTRL", key), 2)
    assert typed_rows(type_in(machine, "9)\n")) == ["PRINTSQR(9)", " 3", "READY"]


def test_a_tap_of_break_stops_a_program_and_cont_goes_on():
    machine = hold(VZ200(basic('10 CLS\n20 SOUND 1,1:N=N+1:IF N<3 THEN 20\n30 PRINT"END"')), 6)
    assert not machine.wants_text()
    hold(machine, 1, "BREAK")
    run_until(machine, machine.at_ready)
    type_in(machine, "CONT\n")
    run_until(machine, machine.at_ready)
    assert rows(machine) == ["BREAK IN 20", "READY", "CONT", "END", "READY"]


def test_break_leaves_input_and_cont_asks_again():
    machine = type_in(VZ200(basic("10 CLS:INPUT A:PRINT A")), "1")
    type_in(hold(machine, 2, "BREAK"), "CONT\n2\n")
    assert rows(hold(machine, 20)) == ["? 1", "BREAK IN 10", "READY", "CONT", "? 2", " 2", "READY"]


def test_loading_from_tape_waits_and_says_so():
    machine = hold(VZ200(basic("10 CRUN")), 50)
    assert "tape" in machine.notice()
    assert hold(hold(machine, 1, "BREAK"), 5).at_ready()
    assert not machine.notice()


def test_reset_starts_the_program_again():
    program = basic("10 CLS:PRINT RND(1000)")
    machine = type_in(finished(program), "NEW\n")
    machine.step([0], [Event(RESET)])
    run_until(machine, machine.at_ready)
    assert rows(machine) == [" 23", "READY"]


def test_seats_share_the_keyboard_and_both_joysticks():
    one, two = CONTROLS.sticks["Joystick 1"], CONTROLS.sticks["Joystick 2"]
    machine = VZ200(basic("10 CLS:PRINT INP(46);INP(43);INP(32);INP(45);PEEK(26878)AND63"))
    for _ in range(20):
        machine.step([one.up | one.fire, two.left, CONTROLS.keys["Q"]])
    assert rows(machine)[0] == " 238  251  234  255  47"


def test_the_help_overlay_shows_every_key():
    shown = {name for row in CONTROLS.layout for name, _ in row}
    assert len(shown) == 45
    assert shown <= set(CONTROLS.keys)
