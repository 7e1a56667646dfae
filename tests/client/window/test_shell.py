import threading

import pytest

from client.window.dialogs import Dialog, Prompt
from client.window.keys import Key
from client.window.page import Page
from client.window.widgets import Button, Column, Scroll
from shared.errors import Refused
from tests.client.window.sampler import CHEQUERS, Sampler


@pytest.fixture
def sampler(bench):
    bench.app.push(screen := Sampler(bench.app))
    return screen


def refuse(*_):
    raise Refused("that is not allowed")


def test_an_idle_screen_is_not_drawn_again_even_for_a_new_picture(bench, sampler):
    assert bench.frame()
    sampler.view.show(CHEQUERS)
    assert not any(bench.frame(skip_s=1) for _ in range(10))


def test_the_keyboard_reaches_every_control_but_the_disabled(bench, sampler):
    reached = []
    for _ in range(6):
        reached.append(bench.focus.split()[0])
        bench.press("TAB")
    assert reached == ["Fire", "Armour", "Type", "Row", "Say", "◀"]
    bench.press("RETURN")
    assert sampler.last == "fired"
    bench.click("Jammed")
    assert sampler.last == "fired"


def test_a_gamepad_works_the_menus(bench, sampler):
    bench.press("PAD_DOWN", "PAD_RIGHT", "PAD_RIGHT", "PAD_DOWN", "PAD_DOWN", "PAD_DOWN", "PAD_A")
    assert (sampler.armour, sampler.last) == (5, "opened 1")
    bench.press("PAD_B")
    assert not bench.app.screens


def test_a_held_arrow_repeats_and_a_stepper_stops_at_its_end(bench, sampler):
    bench.press("DOWN")
    bench.key_down("RIGHT")
    bench.frame(skip_s=5)
    assert sampler.armour == 4, "a stall is no reason to repeat"
    for _ in range(100):
        bench.frame(skip_s=0.02)
    assert sampler.armour == 10
    bench.key_up("RIGHT")
    bench.step("Armour", "◀")
    assert sampler.armour == 9


def test_a_field_edits_and_pastes_within_its_limit(bench, sampler):
    bench.click("Type here")
    bench.type("one two")
    bench.press("LCTRL+BACKSPACE", "HOME", "DELETE", "RIGHT", "X", "END")
    bench.clipboard = "\tfirst\r\nsecond\x1b " + "z" * 99
    bench.press("LCTRL+V", "RETURN")
    assert sampler.last == "nxe first second " + "z" * 13
    bench.press("LCTRL+A", "Q", "RETURN")
    assert sampler.last == "q"


def test_a_password_is_never_drawn_and_a_refusal_keeps_the_prompt(bench, sampler):
    bench.app.push(Prompt(bench.app, "Password", "", refuse, password=True))
    bench.type("secret")
    bench.press("RETURN")
    assert bench.sees("••••••") and bench.sees("That is not allowed.")
    assert not bench.sees("secret")


def test_a_list_scrolls_by_wheel_and_follows_the_keys(bench, sampler):
    bench.move(*bench.place_of("Row 0"))
    bench.scroll(10)
    bench.click("Row 21")
    assert sampler.last == "opened 21"
    bench.press("END")
    assert "Row 49" in bench.texts and "Row 21" not in bench.texts


def test_chat_stays_where_it_was_scrolled_to(bench, sampler):
    sampler.said += [("Bob", f"line {n}.") for n in range(30)]
    bench.click("Say something")
    assert bench.sees("line 29.")
    bench.press("PAGEUP", "PAGEUP")
    reading = bench.texts
    sampler.said.append(("Bob", "news"))
    sampler.refresh()
    assert bench.texts == reading and not bench.sees("line 29.")
    bench.press("A", "RETURN")
    assert bench.sees("news Ann: a")


def test_the_focus_scrolls_a_long_form(bench):
    class Form(Page):
        rows = Scroll()

        def body(self):
            buttons = [Button(f"Button {n}", refuse) for n in range(30)]
            return Column(self.rows.show(*buttons).sized(grow=1), Button("Last", refuse))

    bench.app.push(Form(bench.app))
    assert not bench.sees("Button 29")
    bench.press(*["DOWN"] * 29)
    assert bench.focus == "Button 29"
    bench.press(*["UP"] * 29)
    assert bench.focus == "Button 0"
    bench.press("RETURN")
    assert bench.screen == "Dialog" and bench.sees("That is not allowed.")


def test_a_dialog_releases_held_keys_and_help_describes_the_screen_below(bench, sampler):
    bench.key_down("Z", "LSHIFT")
    bench.press("F1")
    assert sampler.held == []
    assert bench.sees("does nothing at all") and bench.sees("full screen")
    bench.key_up("Z", "LSHIFT")
    bench.press("F1")
    assert bench.screen == "Sampler"


def test_the_letter_that_opens_a_field_is_not_typed_into_it(bench):
    class Talker(Sampler):
        def key_down(self, key):
            self.set_focus(self.field)
            return super().key_down(key)

    bench.app.push(talker := Talker(bench.app))
    bench.press("T", "O")
    assert talker.field.text == "o"


def test_two_gamepads_hold_the_same_button_apart(bench, sampler):
    for pad in (0, 1):
        bench.app.key_down(Key("PAD_X", pad=pad))
    bench.app.key_up(Key("PAD_X", pad=0))
    assert sampler.held == ["PAD_X"]


def test_escape_takes_a_dialogs_last_button(bench, sampler):
    buttons = {"Yes": lambda: sampler.note("yes"), "No": lambda: sampler.note("no")}
    for key, answer in (("ESCAPE", "no"), ("RETURN", "yes")):
        bench.app.push(Dialog(bench.app, "Well?", "Long. " * 900, buttons))
        assert bench.place_of("No")[1] < 600
        bench.press(key)
        assert (sampler.last, bench.screen) == (answer, "Sampler")


def test_a_toast_goes_by_itself(bench, sampler):
    bench.press("F9")
    assert bench.sees("Sound off") and bench.app.settings.muted
    bench.frame(skip_s=10)
    assert not bench.sees("Sound off")


def test_work_is_done_elsewhere_and_answered_here(bench, sampler):
    threads = []
    bench.app.work(threading.get_ident, lambda job: threads.extend((job, threading.get_ident())))
    bench.until(lambda: bench.seen() and threads)
    assert threads[0] != threads[1] == threading.get_ident()
    bench.app.work(refuse, print)
    bench.wait_for("That is not allowed.")


@pytest.mark.parametrize(
    ("size", "zoom"), [((800, 600), 1), ((1920, 1080), 2), ((2561, 1441), 3), ((3840, 2160), 5)]
)
def test_a_picture_is_scaled_by_whole_numbers_and_clicks_find_their_pixel(benches, size, zoom):
    bench = benches(size=size)
    bench.app.push(sampler := Sampler(bench.app))
    assert bench.seen()["pictures"][0][2:] == (320 * zoom, 240 * zoom)
    for pixel in ((0, 0), (319, 239), (101, 7)):
        bench.click_at(*bench.in_picture(*pixel), "right")
        assert sampler.last == str((*pixel, "right", False))


def test_scan_lines_darken_the_last_row_of_each_pixel(benches):
    bench = benches(size=(2560, 1440))
    bench.app.settings.scan_lines = True
    bench.app.push(sampler := Sampler(bench.app))
    bench.frame()
    bright, same, dark, blue = (int(dot) & 0xFFFFFF for dot in sampler.view.inset.dots[:4, 0])
    assert (bright, same, blue) == (0xFF0000, 0xFF0000, 0x0000FF)
    assert 0 < dark < 0xC00000 and not dark & 0xFFFF
