import threading

import pytest

from client.window.shell.dialogs import Dialog, Prompt
from client.window.shell.page import Page
from client.window.widgets import Button, Column, Scroll
from shared.errors import Refused
from shared.input.keys import Key
from tests.client.window.sampler import CHEQUERS, Sampler


@pytest.fixture
def sampler(window):
    window.app.push(screen := Sampler(window.app))
    return screen


def refuse(*_):
    raise Refused("that is not allowed")


def test_an_idle_screen_is_not_drawn_again_even_for_a_new_picture(window, sampler):
    assert window.frame()
    sampler.view.show(CHEQUERS)
    assert not any(window.frame(skip_s=1) for _ in range(10))


def test_the_keyboard_reaches_every_control_but_the_disabled(window, sampler):
    reached = []
    for _ in range(6):
        reached.append(window.focus.split()[0])
        window.press("TAB")
    assert reached == ["Fire", "Armour", "Type", "Row", "Say", "◀"]
    window.press("RETURN")
    assert sampler.last == "fired"
    window.click("Jammed")
    assert sampler.last == "fired"


def test_a_gamepad_works_the_menus(window, sampler):
    window.press("PAD_DOWN", "PAD_RIGHT", "PAD_RIGHT", "PAD_DOWN", "PAD_DOWN", "PAD_DOWN", "PAD_A")
    assert (sampler.armour, sampler.last) == (5, "opened 1")
    window.press("PAD_B")
    assert not window.app.screens


def test_a_held_arrow_repeats_and_a_stepper_stops_at_its_end(window, sampler):
    window.press("DOWN")
    window.key_down("RIGHT")
    window.frame(skip_s=5)
    assert sampler.armour == 4, "a stall is no reason to repeat"
    for _ in range(100):
        window.frame(skip_s=0.02)
    assert sampler.armour == 10
    window.key_up("RIGHT")
    window.step("Armour", "◀")
    assert sampler.armour == 9


def test_a_field_edits_and_pastes_within_its_limit(window, sampler):
    window.click("Type here")
    window.type("one two")
    window.press("LCTRL+BACKSPACE", "HOME", "DELETE", "RIGHT", "X", "END")
    window.clipboard = "\tfirst\r\nsecond\x1b " + "z" * 99
    window.press("LCTRL+V", "RETURN")
    assert sampler.last == "nxe first second " + "z" * 13
    window.press("LCTRL+A", "Q", "RETURN")
    assert sampler.last == "q"


def test_a_password_is_never_drawn_and_a_refusal_keeps_the_prompt(window, sampler):
    window.app.push(Prompt(window.app, "Password", "", refuse, password=True))
    window.type("secret")
    window.press("RETURN")
    assert window.sees("••••••") and window.sees("That is not allowed.")
    assert not window.sees("secret")


def test_a_list_scrolls_by_wheel_and_follows_the_keys(window, sampler):
    window.move(*window.place_of("Row 0"))
    window.scroll(10)
    window.click("Row 21")
    assert sampler.last == "opened 21"
    window.press("END")
    assert "Row 49" in window.texts and "Row 21" not in window.texts


def test_chat_stays_where_it_was_scrolled_to(window, sampler):
    sampler.said += [("Bob", f"line {n}.") for n in range(30)]
    window.click("Say something")
    assert window.sees("line 29.")
    window.press("PAGEUP", "PAGEUP")
    reading = window.texts
    sampler.said.append(("Bob", "news"))
    sampler.refresh()
    assert window.texts == reading and not window.sees("line 29.")
    window.press("A", "RETURN")
    assert window.sees("news Ann: a")


def test_the_focus_scrolls_a_long_form(window):
    class Form(Page):
        rows = Scroll()

        def body(self):
            buttons = [Button(f"Button {n}", refuse) for n in range(30)]
            return Column(self.rows.show(*buttons).sized(grow=1), Button("Last", refuse))

    window.app.push(Form(window.app))
    assert not window.sees("Button 29")
    window.press(*["DOWN"] * 29)
    assert window.focus == "Button 29"
    window.press(*["UP"] * 29)
    assert window.focus == "Button 0"
    window.press("RETURN")
    assert window.screen == "Dialog" and window.sees("That is not allowed.")


def test_a_dialog_releases_held_keys_and_help_describes_the_screen_below(window, sampler):
    window.key_down("Z", "LSHIFT")
    window.press("F1")
    assert sampler.held == []
    assert window.sees("does nothing at all") and window.sees("full screen")
    window.key_up("Z", "LSHIFT")
    window.press("F1")
    assert window.screen == "Sampler"


def test_the_letter_that_opens_a_field_is_not_typed_into_it(window):
    class Talker(Sampler):
        def key_down(self, key):
            self.set_focus(self.field)
            return super().key_down(key)

    window.app.push(talker := Talker(window.app))
    window.press("T", "O")
    assert talker.field.text == "o"


def test_two_gamepads_hold_the_same_button_apart(window, sampler):
    for pad in (0, 1):
        window.app.key_down(Key("PAD_X", pad=pad))
    window.app.key_up(Key("PAD_X", pad=0))
    assert sampler.held == ["PAD_X"]


def test_escape_takes_a_dialogs_last_button(window, sampler):
    buttons = {"Yes": lambda: sampler.note("yes"), "No": lambda: sampler.note("no")}
    for key, answer in (("ESCAPE", "no"), ("RETURN", "yes")):
        window.app.push(Dialog(window.app, "Well?", "Long. " * 900, buttons))
        assert window.place_of("No")[1] < 600
        window.press(key)
        assert (sampler.last, window.screen) == (answer, "Sampler")


def test_a_toast_goes_by_itself(window, sampler):
    window.press("F9")
    assert window.sees("Sound off") and window.app.settings.muted
    window.frame(skip_s=10)
    assert not window.sees("Sound off")


def test_work_is_done_elsewhere_and_answered_here(window, sampler):
    threads = []
    window.app.work(threading.get_ident, lambda job: threads.extend((job, threading.get_ident())))
    window.until(lambda: window.seen() and threads)
    assert threads[0] != threads[1] == threading.get_ident()
    window.app.work(refuse, print)
    window.wait_for("That is not allowed.")


@pytest.mark.parametrize(
    ("size", "zoom"), [((800, 600), 1), ((1920, 1080), 2), ((2561, 1441), 3), ((3840, 2160), 5)]
)
def test_a_picture_is_scaled_by_whole_numbers_and_clicks_find_their_pixel(headless, size, zoom):
    window = headless(size=size)
    window.app.push(sampler := Sampler(window.app))
    assert window.seen()["pictures"][0][2:] == (320 * zoom, 240 * zoom)
    for pixel in ((0, 0), (319, 239), (101, 7)):
        window.click_at(*window.in_picture(*pixel), "right")
        assert sampler.last == str((*pixel, "right", False))


def test_scan_lines_darken_the_last_row_of_each_pixel(headless):
    window = headless(size=(2560, 1440))
    window.app.settings.scan_lines = True
    window.app.push(sampler := Sampler(window.app))
    window.frame()
    bright, same, dark, blue = (int(dot) & 0xFFFFFF for dot in sampler.view.inset.dots[:4, 0])
    assert (bright, same, blue) == (0xFF0000, 0xFF0000, 0x0000FF)
    assert 0 < dark < 0xC00000 and not dark & 0xFFFF
