"""The real window, under a real X server."""

import os
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image, ImageGrab

from tests.client.window.driver import RealWindow, need_x
from tests.reference import ROOT


@pytest.fixture(scope="module")
def window(tmp_path_factory):
    need_x()
    folder = tmp_path_factory.mktemp("sampler")
    window = RealWindow(folder, entry="tests.client.window.sampler:main", size=(1280, 960))
    yield window
    window.close()
    assert window.log.read_text() == ""


def test_a_shifted_digit_comes_up_as_it_went_down(window):
    for _ in range(2):
        window.key_down("LSHIFT", "2")
        assert window.sees("Held: LSHIFT 2.")
        window.key_up("LSHIFT", "2")
        assert window.sees("Held: .")


def test_losing_the_focus_releases_keys_and_the_next_press_counts(window):
    window.key_down("A")
    window.lose_focus()
    assert window.sees("Held: .")
    window.key_up("A")
    window.regain_focus()
    window.key_down("A")
    assert window.sees("Held: A.")
    window.key_up("A")


@pytest.mark.parametrize(("layout", "held", "typed"), [("fr", "Z 2", "zé"), ("ru", "W 2", "ц2")])
def test_other_layouts_give_usable_keys_and_their_own_text(window, layout, held, typed):
    need_x("setxkbmap")
    american_w, american_2 = "25", "11"  # X11 key codes.
    window.click_at(*window.place_of("Armour"))
    window.press("TAB", "LCTRL+A")
    subprocess.run(["setxkbmap", layout], env=window.env, check=True)
    try:
        window.key_down(american_w, american_2)
        assert window.sees(f"Held: {held}.")
        window.key_up(american_w, american_2)
    finally:
        subprocess.run(["setxkbmap", "us"], env=window.env, check=True)
    assert window.focus.startswith(typed)


def test_pixels_stay_square_and_sharp_at_any_size_and_in_full_screen(window):
    def zoom_shown():
        screen = np.asarray(ImageGrab.grab(xdisplay=window.display))
        x, y, w, h = window.seen()["pictures"][0]
        zoom = w // 320
        blue = (np.indices((h, w)) // zoom).sum(axis=0) % 2
        expected = np.array([(255, 0, 0), (0, 0, 255)])[blue]
        return np.array_equal(screen[y : y + h, x : x + w], expected) and zoom

    window.until(lambda: zoom_shown() == 2)
    window.send("windowsize", window.id, 851, 643)
    window.until(lambda: zoom_shown() == 1)
    window.send("key", "F11")
    window.until(lambda: zoom_shown() == 2)
    assert "full_screen = true" in (window.home / "settings.toml").read_text()
    window.send("key", "F11")
    window.until(lambda: zoom_shown() == 1)
    window.send("windowsize", window.id, 1280, 960)
    window.until(lambda: zoom_shown() == 2)


def test_a_new_picture_shows_without_the_rest_being_spoilt(window):
    window.click("Armour")
    window.move(1, 300)
    first = np.asarray(window.screenshot())
    x, y, w, h = window.seen()["pictures"][0]
    inverted = first.copy()
    inverted[y : y + h, x : x + w] = first[y : y + h, x : x + w, ::-1]
    for expected in inverted, first:
        window.press("84")  # The key code of the number pad's 5.
        window.until(lambda e=expected: np.array_equal(ImageGrab.grab(xdisplay=window.display), e))


def test_the_screenshot_key_saves_what_is_on_screen(window):
    before = window.screenshot()
    window.press("F12")
    assert window.sees("Screenshot saved")
    (path,) = (window.home / "screenshots").iterdir()
    assert Image.open(path).tobytes() == before.tobytes()


def test_with_no_display_launching_says_so():
    if sys.platform != "linux":
        pytest.skip("only X11 can be without a display")
    script = (
        "from client.window import launch\n"
        "try: launch.title()\n"
        "except launch.NoDisplay as error: print(error)"
    )
    env = {key: value for key, value in os.environ.items() if key != "DISPLAY"}
    said = subprocess.check_output([sys.executable, "-c", script], env=env, cwd=ROOT, text=True)
    assert "no display" in said
