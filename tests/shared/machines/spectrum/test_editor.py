import itertools

import pytest

from shared.machines.spectrum.keyboard import CONTROLS, KEY
from tests.shared.machines.spectrum.builders import (
    basic,
    line,
    run,
    run_until,
    running,
    screen,
    start,
    tap,
    type_text,
)

EVERYTHING = "".join(map(chr, range(32, 127))).replace("`", "£").replace('"', "") + "©"


def at_input(model="48"):
    program = line(10, "INPUT", "a$", ":", "PRINT", '"<";a$;">"', ":", "PAUSE", 0)
    spectrum = run(start(tap(basic(program)), model), 30)
    assert spectrum.wants_text()
    return spectrum


def answer(spectrum):
    run(spectrum, 40)
    assert not spectrum.wants_text()
    text = "".join(spectrum.report()["screen"]).strip()
    return text[text.index("<") + 1 : -1]


def in_128_basic():
    spectrum = start(model="128")
    run(run(spectrum, 2, CONTROLS.sticks["Kempston"].down), 2)
    type_text(spectrum, "\n")
    return spectrum


def test_a_bare_machine_is_ready_at_once():
    assert screen(start(model="48")) == "© 1982 Sinclair Research Ltd"
    assert "Tape Loader" in screen(start(model="128"))
    assert start(model="48").wants_text()
    assert start(model="128").wants_text()


@pytest.mark.parametrize("model", ["48", "128"])
def test_every_character_can_be_typed(model):
    spectrum = at_input(model)
    type_text(spectrum, EVERYTHING + "x\b\n")
    assert answer(spectrum) == EVERYTHING


@pytest.mark.parametrize(("hold", "gap"), [(1, 1), (2, 2), (20, 1)])
def test_each_tap_gives_exactly_one_character(hold, gap):
    spectrum = at_input()
    type_text(spectrum, "bookkeeper 1000 AAaa\n", hold, gap)
    assert answer(spectrum) == "bookkeeper 1000 AAaa"


def test_overlapping_keys_all_arrive_in_order():
    spectrum = at_input()
    keys = [0, *(KEY[name] for name in "ROLEPLAY"), 0]
    for before, key in itertools.pairwise(keys):
        run(spectrum, 1, before | key)
    type_text(run(spectrum, 1), "\n")
    assert answer(spectrum) == "roleplay"


def test_a_held_key_repeats():
    spectrum = at_input()
    type_text(run(run(spectrum, 48, KEY["Z"]), 1), "\n")
    assert answer(spectrum) == "zzzz"  # At once, after 35 frames, and then every 5.


@pytest.mark.parametrize("stick", CONTROLS.sticks)
def test_at_a_prompt_any_sticks_arrows_move_the_cursor(stick):
    spectrum = at_input()
    type_text(spectrum, "ac")
    run(run(spectrum, 3, CONTROLS.sticks[stick].left), 2)
    type_text(spectrum, "b\n")
    assert answer(spectrum) == "abc"


def test_a_listing_typed_at_full_speed_into_48_basic_is_whole():
    spectrum = start(model="48")
    type_text(
        spectrum, "".join(f'{n}p"line {n} of the list";\n' for n in range(1, 21)) + "30p6*7\nr\n"
    )
    run_until(spectrum, "0 OK, 30:1")
    expected = "".join(f"line {n} of the list" for n in range(1, 21)) + "42"
    assert "".join(spectrum.report()["screen"]).startswith(expected)


def test_a_listing_typed_at_full_speed_into_the_slow_128_editor_is_whole():
    spectrum = in_128_basic()
    type_text(spectrum, "".join(f'{n} print "line {n} of it";\n' for n in range(1, 13)) + "run\n")
    run_until(spectrum, "0 OK, 12:1")
    expected = "".join(f"line {n} of it" for n in range(1, 13))
    assert "".join(spectrum.report()["screen"]).startswith(expected)


@pytest.mark.parametrize("model", ["48", "128"])
def test_a_running_program_gets_keys_not_text(model):
    spectrum = run(start(tap(basic(line(10, "PRINT", "INKEY$", ";:", "GOTO", 10))), model), 30)
    assert not any(run(spectrum, 1, KEY["K"]).wants_text() for _ in range(20))
    assert "kkkkkkkk" in screen(spectrum)


def test_a_game_with_its_stack_where_the_128_editor_has_its_own_is_no_prompt():
    spectrum = running("fb 18fe", "128", paging=0x17, sp=0x5BFF, iy=0x5C3A)
    assert not run(spectrum, 2).wants_text()
