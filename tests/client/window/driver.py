"""Two ways to use the window as a person does, with the same verbs.

`RealWindow` is a child process on its own X server, worked by xdotool. `HeadlessWindow` is the same
shell in this process with no display, which is far quicker.
"""

import ctypes
import json
import os
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager

import pytest
import zxingcpp
from PIL import Image, ImageGrab

from client.net.hosting import HostedServer
from client.settings import Settings
from client.window.shell.app import App
from shared.input.keys import Key
from tests.reference import ROOT

PATIENCE_S = float(os.environ.get("WINDOW_PATIENCE_S", 60))  # Lower it to see failures sooner.

_X_KEYS = {
    **{name.upper(): name for name in ("Return", "Escape", "Tab", "BackSpace", "Delete", "space")},
    **{name.upper(): name for name in ("Up", "Down", "Left", "Right", "Home", "End", "Insert")},
    **{f"NUM_{digit}": f"KP_{digit}" for digit in range(10)},
    **{"PAGEUP": "Prior", "PAGEDOWN": "Next", "LSHIFT": "Shift_L", "RSHIFT": "Shift_R"},
    **{"LCTRL": "Control_L", "RCTRL": "Control_R", "LALT": "Alt_L", "RALT": "Alt_R"},
    **{",": "comma", ".": "period", "/": "slash", ";": "semicolon", "-": "minus", "=": "equal"},
    **{letter: letter.lower() for letter in "ABCDEFGHIJKLMNOPQRSTUVWXYZ"},
}
_X_BUTTONS = {"left": 1, "middle": 2, "right": 3}


class Driver:
    """Keys go by the shell's names, joined by "+" for a chord: "RETURN", "LCTRL+V"."""

    def seen(self):
        raise NotImplementedError

    @property
    def texts(self):
        """Each line in the front screen and its toasts."""
        return [text for text, _ in self.seen()["texts"]]

    @property
    def screen(self):
        """The class name of the front screen."""
        return "".join(self.seen()["screens"][-1:])

    @property
    def focus(self):
        """The text inside the widget that has the keyboard."""
        return " ".join(self.seen()["focus"])

    def sees(self, text):
        return text in " ".join(self.texts)

    def until(self, condition, what="the condition"):
        deadline = time.perf_counter() + PATIENCE_S
        while not (result := condition()):
            assert time.perf_counter() < deadline, f"no {what} on {self.screen}: {self.texts}"
            self.idle()
        return result

    def wait_for(self, text):
        self.until(lambda: self.sees(text), repr(text))

    def wait_for_screen(self, name):
        self.until(lambda: self.screen == name, name)

    def place_of(self, text, nth=0):
        """The middle of the `nth` line that is `text`, or failing that holds it."""

        def find():
            lines = self.seen()["texts"]
            areas = [area for line, area in lines if line == text]
            areas = areas or [area for line, area in lines if text in line]
            return areas[nth] if -len(areas) <= nth < len(areas) else None

        x, y, w, h = self.until(find, repr(text))
        return x + w // 2, y + h // 2

    def click(self, text, nth=0, button="left"):
        self.click_at(*self.place_of(text, nth), button)

    def step(self, label, arrow="▶"):
        """Click an arrow of the stepper with this label."""
        x, y = self.place_of(label)
        lines = self.seen()["texts"]
        arrows = [a for line, a in lines if line == arrow and a[0] > x and a[1] <= y < a[1] + a[3]]
        self.click_at(min(arrows)[0], y)

    def in_picture(self, x, y, nth=0):
        """Where a pixel of a game's 320 by 240 picture is in the window."""
        left, top, w, h = self.until(lambda: self.seen()["pictures"], "picture")[nth]
        return left + int((x + 0.5) * w / 320), top + int((y + 0.5) * h / 240)

    def click_at(self, x, y, button="left"):
        self.drag([(x, y)], button)

    def press(self, *chords):
        for chord in chords:
            self.key_down(*chord.split("+"))
            self.key_up(*reversed(chord.split("+")))


def scan(screenshot):
    """The text of its one QR code."""
    (code,) = zxingcpp.read_barcodes(screenshot.convert("L"))
    return code.text


def _fail(error):
    raise error


class HeadlessWindow(Driver):
    def __init__(self, size=(800, 600), clock=time.perf_counter):
        self.clipboard, self.full_screen, self.skipped_s = "", False, 0.0
        self.app = App(self, Settings.load(), *size)
        self.app.seen, self.app.now, self._clock = None, clock(), clock
        self.app.faults.note = _fail  # The shell would apologise and carry on.
        self._down = set()

    def paste(self):
        return self.clipboard

    def copy(self, text):
        self.clipboard = text

    def fill_screen(self, on):
        self.full_screen = on

    def frame(self, skip_s=0.0):
        """Run one frame, `skip_s` further into the future."""
        self.skipped_s += skip_s
        return self.app.frame(self._clock() + self.skipped_s)

    def seen(self):
        self.frame()
        return self.app.seen

    def idle(self):
        time.sleep(0.005)

    def _key(self, name):
        held = {down[1:] for down in self._down}
        return Key(name, "SHIFT" in held, "CTRL" in held, "ALT" in held)

    def key_down(self, *names):
        for name in names:
            self.app.key_down(key := self._key(name))
            self._down.add(name)
            if (len(name) == 1 or name == "SPACE") and not key.ctrl:
                self.app.text(" " if name == "SPACE" else name if key.shift else name.lower())
            self.frame()

    def key_up(self, *names):
        for name in names:
            self._down.discard(name)
            self.app.key_up(self._key(name))
            self.frame()

    def type(self, text):
        for char in text:
            self.app.text(char)
        self.frame()

    def move(self, x, y):
        self.app.mouse_move(x, y)
        self.frame()

    def drag(self, points, button="left"):
        self.move(*points[0])
        self.app.mouse_down(button)
        for point in points[1:]:
            self.app.mouse_move(*point, button)
        self.app.mouse_up(button)
        self.frame()

    def scroll(self, notches):
        self.app.mouse_scroll(notches * 2)
        self.frame()

    def drop(self, *paths):
        self.app.drop(*paths)
        self.frame()

    def ask_to_close(self):
        self.app.quit()

    def screenshot(self):
        """Without the games' pictures."""
        self.frame()
        dots, scale = self.app.canvas.dots, self.app.canvas.scale
        dots = dots.repeat(scale, 0).repeat(scale, 1)
        return Image.frombuffer("RGB", dots.shape[::-1], dots.tobytes(), "raw", "BGRX", 0, 1)


def need_x(*more_tools):
    if missing := [tool for tool in ("Xvfb", "xdotool", *more_tools) if not shutil.which(tool)]:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(
            f"real windows need {' and '.join(missing)}"
        )


class RealWindow(Driver):
    """Runs `zedcade ARGUMENTS`, or another `entry`. Each verb returns once it has taken effect."""

    def __init__(
        self, folder, *arguments, entry="client.main:main", size=(800, 600), env=None, under=()
    ):
        """`under` is a command that runs the window, but not its X server."""
        folder.mkdir(parents=True, exist_ok=True)
        self.home, self.log, self._report = folder / "home", folder / "log", folder / "seen.json"
        self._report.unlink(missing_ok=True)
        if not (self.home / "settings.toml").exists():
            self.home.mkdir(exist_ok=True)
            (self.home / "settings.toml").write_text("port = 0\n")
        self._acks = 0
        self._xvfb = subprocess.Popen(
            ["Xvfb", "-displayfd", "1", "-noreset", "-screen", "0", f"{size[0]}x{size[1]}x24"],
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        self.display = f":{int(self._xvfb.stdout.readline())}"
        self.env = {
            **os.environ,
            "DISPLAY": self.display,
            "ZEDCADE_HOME": str(self.home),
            "ZEDCADE_LOCAL": "1",
            "LP_NUM_THREADS": "0",
            "OPENBLAS_NUM_THREADS": "1",
            **(env or {}),
        }
        probe = [*under, sys.executable, "-m", "tests.client.window.probe", self._report, entry]
        with self.log.open("wb") as log:
            self.process = subprocess.Popen(
                [*probe, *map(str, arguments)], env=self.env, cwd=ROOT, stdout=log, stderr=log
            )

    def seen(self):
        deadline = time.perf_counter() + PATIENCE_S
        while not self._report.exists():
            assert time.perf_counter() < deadline, "the window did not open"
            self.idle()
        return json.loads(self._report.read_text())

    def idle(self):
        assert self.process.poll() is None, f"the window has closed: {self.log.read_text()}"
        time.sleep(0.02)

    def send(self, *arguments):
        command = ["xdotool", *map(str, arguments)]
        subprocess.run(command, env={**self.env, "LC_ALL": "C.UTF-8"}, check=True)

    def xdotool(self, *arguments):
        """Send events, and wait until the window has dealt with them or has closed."""
        self.seen()
        self._acks += 1
        marker = ("click", "--delay", "0", "8")
        # `type` takes the rest of its command line as text.
        for part in [arguments, marker] if "type" in arguments else [arguments + marker]:
            self.send(*part)
        self.until(lambda: self.process.poll() == 0 or self.seen()["acks"] >= self._acks, "answer")

    @staticmethod
    def _keys(verb, names):
        return [word for name in names for word in (verb, "--delay", 0, _X_KEYS.get(name, name))]

    def key_down(self, *names):
        self.xdotool(*self._keys("keydown", names))

    def key_up(self, *names):
        self.xdotool(*self._keys("keyup", names))

    def press(self, *chords):
        for names in (chord.split("+") for chord in chords):
            self.xdotool(*self._keys("keydown", names), *self._keys("keyup", names[::-1]))

    def type(self, text):
        self.xdotool("type", "--delay", 2, "--", text)

    def move(self, x, y):
        self.xdotool("mousemove", x, y)

    def drag(self, points, button="left"):
        first, *rest = [("mousemove", x, y) for x, y in points]
        moves = [word for move in rest for word in move]
        self.xdotool(*first, "mousedown", _X_BUTTONS[button], *moves, "mouseup", _X_BUTTONS[button])

    def scroll(self, notches):
        self.xdotool("click", "--delay", 0, "--repeat", abs(notches), 5 if notches > 0 else 4)

    @property
    def id(self):
        self.seen()
        search = ["xdotool", "search", "--name", "^Zedcade"]
        return int(subprocess.check_output(search, env=self.env).split()[0])

    @contextmanager
    def _xlib(self):
        xlib = ctypes.CDLL("libX11.so.6")
        xlib.XOpenDisplay.restype = ctypes.c_void_p
        connection = ctypes.c_void_p(xlib.XOpenDisplay(self.display.encode()))
        yield xlib, connection
        xlib.XCloseDisplay(connection)

    def lose_focus(self):
        """Until `regain_focus`, keys go nowhere."""
        with self._xlib() as (xlib, connection):
            xlib.XSetInputFocus(connection, ctypes.c_ulong(0), 0, ctypes.c_ulong(0))
        self.xdotool()

    def regain_focus(self):
        self.xdotool("windowfocus", self.id)

    def ask_to_close(self):
        """Send what a window manager sends for the close button."""
        with self._xlib() as (xlib, connection):
            protocols = xlib.XInternAtom(connection, b"WM_PROTOCOLS", 0)
            delete = xlib.XInternAtom(connection, b"WM_DELETE_WINDOW", 0)
            # An XClientMessageEvent, whose every field is padded to a long.
            event = (ctypes.c_long * 24)(33, 0, 1, 0, self.id, protocols, 32, delete)
            xlib.XSendEvent(connection, ctypes.c_ulong(self.id), 0, ctypes.c_long(0), event)
        self.xdotool()

    def screenshot(self):
        self.xdotool()
        return ImageGrab.grab(xdisplay=self.display)

    def close(self):
        for process in (self.process, self._xvfb):
            process.terminate()
            try:
                process.wait(20)
            except subprocess.TimeoutExpired:
                process.kill()
                process.wait()
        self._xvfb.stdout.close()
        if server := HostedServer.find(self.home):
            server.stop()
