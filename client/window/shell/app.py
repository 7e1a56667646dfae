"""The shell: a stack of screens, and the keys, toasts and tasks that they all share."""

import contextlib
import itertools
import math
import queue
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TypeVar

from client.settings import Settings
from client.window.graphics import lettering, look
from client.window.graphics.canvas import Canvas
from client.window.shell.dialogs import Dialog, Help
from client.window.shell.faults import Faults
from client.window.shell.screen import Cancel, Display, Screen
from client.window.shell.toasts import Toasts
from client.window.widgets.base import MouseButton
from shared import files
from shared.errors import ZedcadeError
from shared.input.keys import Key
from shared.sound import Samples

T = TypeVar("T")

_REPEAT_AFTER_S, _REPEAT_EVERY_S = 0.4, 0.05


class App:
    def __init__(self, display: Display, settings: Settings, width: int, height: int) -> None:
        self.display, self.settings = display, settings
        self.canvas = Canvas(width, height)
        self.screens: list[Screen] = []
        self.frame_tasks: list[Callable[[float], object]] = []
        self._quit_checks: list[Callable[[], bool]] = []
        self._exit_tasks: list[Callable[[], object]] = []
        self._speaker: Callable[[Sequence[Samples]], object] = lambda ticks: None
        self.pointer = (-1.0, -1.0)  # In big pixels.
        self.now = time.perf_counter()
        self._dirty = True
        self._toasts = Toasts()
        self.faults = Faults()
        self._finished: queue.SimpleQueue[Callable[[], object]] = queue.SimpleQueue()
        self._held: dict[tuple[str, int], tuple[Key, Screen]] = {}
        self._repeating: Key | None = None
        self._repeat_in_s = 0.0
        self._deaf_to_text = False

    # For screens: see `Shell`.

    @property
    def size(self) -> tuple[int, int]:
        return self.canvas.rect.w, self.canvas.rect.h

    @property
    def top(self) -> Screen | None:
        return self.screens[-1] if self.screens else None

    def push(self, screen: Screen, above: Screen | None = None) -> None:
        """Put a screen on top, or else just `above` another."""
        self.release_keys()
        self.screens.insert(self.screens.index(above) + 1 if above else len(self.screens), screen)
        self._restack()

    def close(self, screen: Screen) -> None:
        """Take one screen out, wherever it is. The window closes with the last."""
        if screen in self.screens:
            if screen is self.top:
                self.release_keys()
            self.screens.remove(screen)
            self._restack()
            with self._guard():
                screen.closed()

    def close_above(self, screen: Screen) -> None:
        for other in self.screens[: self.screens.index(screen) : -1]:
            self.close(other)

    def _restack(self) -> None:
        for screen in self.screens:
            screen.refresh()

    def quit(self, agreed: Screen | None = None) -> None:
        """Close the window, unless a screen objects. Those down to `agreed` have been asked."""
        below = self.screens.index(agreed) if agreed in self.screens else len(self.screens)
        checks = [screen.may_quit for screen in reversed(self.screens[:below])]
        if all(may_quit() for may_quit in checks + self._quit_checks):
            self.shut()

    def shut(self) -> None:
        while self.top:
            self.close(self.top)
        for task in self._exit_tasks[:]:
            with self._guard():
                task()

    def every_frame(self, task: Callable[[float], object]) -> Cancel:
        """It is given the time, until it is cancelled."""
        self.frame_tasks.append(task)
        return partial(self.frame_tasks.remove, task)

    def before_quit(self, may_quit: Callable[[], bool]) -> Cancel:
        """Like a screen's `may_quit`, for what has no screen."""
        self._quit_checks.append(may_quit)
        return partial(self._quit_checks.remove, may_quit)

    def at_exit(self, task: Callable[[], object]) -> Cancel:
        self._exit_tasks.append(task)
        return partial(self._exit_tasks.remove, task)

    def sound(self, ticks: Sequence[Samples]) -> None:
        self._speaker(ticks)

    def forget_pointer(self) -> None:
        self.pointer = (-1, -1)

    def redraw(self) -> None:
        self._dirty = True

    def toast(self, text: str, colour: int = look.CYAN) -> None:
        """A line that shows for a few seconds, over whatever is on screen."""
        self._toasts.add(text, colour, self.now)
        self.redraw()

    def set_banner(self, text: str) -> None:
        """A warning that stays until it is set to nothing."""
        if text != self._toasts.banner:
            self._toasts.banner = text
            self.redraw()

    def complain(self, error: ZedcadeError | str, title: str = "That did not work") -> None:
        text = lettering.sentence(str(error))
        if not (isinstance(self.top, Dialog) and self.top.message == text):
            self.push(Dialog(self, title, text, colour=look.RED))

    def work(
        self,
        job: Callable[[], T],
        done: Callable[[T], object],
        failed: Callable[[ZedcadeError], object] | None = None,
    ) -> None:
        """Run `job` on another thread, and then `done` or `failed` on this one."""

        def fail(error: Exception) -> None:
            if not (failed and isinstance(error, ZedcadeError)):
                raise error
            failed(error)

        def run() -> None:
            try:
                self._finished.put(partial(done, job()))
            except Exception as error:
                self._finished.put(partial(fail, error))

        threading.Thread(target=run, daemon=True).start()

    def release_keys(self) -> None:
        held, self._held, self._repeating = self._held, {}, None
        for key, screen in held.values():
            with self._guard():
                screen.key_up(key)

    def show_help(self) -> None:
        if isinstance(self.top, Help):
            self.top.close()
        elif self.top:
            self.push(Help(self, self.top))

    def save_settings(self) -> None:
        """A full disk is worth a word, but is no reason to stop what the user was doing."""
        try:
            self.settings.save()
        except ZedcadeError as error:
            self.toast(f"Your settings were not saved: {error}", look.ORANGE)

    def set_full_screen(self, on: bool) -> None:
        self.release_keys()
        self.settings.full_screen = on
        self.display.fill_screen(on)
        self._restack()
        self.save_settings()

    def _toggle_sound(self) -> None:
        self.settings.muted = not self.settings.muted
        self.toast("Sound off" if self.settings.muted else "Sound on")
        self._restack()
        self.save_settings()

    def _screenshot(self) -> None:
        folder, stamp = files.data_folder() / "screenshots", time.strftime("%Y-%m-%d-%H%M%S")
        paths = (folder / f"zedcade-{stamp}-{count}.png" for count in itertools.count(1))
        path = next(path for path in paths if not path.exists())
        self._toasts.expire(math.inf)  # Or each picture would show the news of the last.
        self.paint()
        files.write(path, self.display.png())
        self.toast(f"Screenshot saved in {folder}", look.GREEN)

    # For the display, and for gamepads.

    @contextlib.contextmanager
    def _guard(self, every_frame: bool = False) -> Iterator[None]:
        """A refusal shows why, and a bug of ours does not take the window and its work with it."""
        try:
            yield
        except ZedcadeError as error:
            self.complain(error)
        except Exception as error:
            text, new = self.faults.note(error)
            if new or not every_frame:
                self.complain(text, "Something went wrong")

    def _handling(self) -> contextlib.AbstractContextManager[None]:
        """Events meet the screen as it now stands."""
        with self._guard(every_frame=True):
            if self.top:
                self.top.lay_out(self.canvas.rect)
        return self._guard()

    def use_speaker(self, play: Callable[[Sequence[Samples]], object]) -> None:
        self._speaker = play

    def resize(self, width: int, height: int) -> None:
        self.canvas = Canvas(width, height)
        self._restack()

    def key_down(self, key: Key) -> None:
        with self._handling():
            screen = self.top
            if screen is None or (key.name, key.pad) in self._held:
                return
            focus, self._deaf_to_text = screen.focus, True
            if key.name == "F1":
                self.show_help()
            elif key.name == "F9":
                self._toggle_sound()
            elif key.name == "F11" or (key.name == "RETURN" and key.alt):
                self.set_full_screen(not self.settings.full_screen)
            elif key.name == "F12":
                self._screenshot()
            else:
                self._held[key.name, key.pad] = key, screen
                self._repeating = key if key.repeats else None
                self._repeat_in_s = _REPEAT_AFTER_S
                screen.key_down(key)
                # The letter that opens a field is not also typed into it.
                self._deaf_to_text = self.top is not screen or screen.focus is not focus

    def key_up(self, key: Key) -> None:
        self._deaf_to_text = False
        if self._repeating and self._repeating.name == key.name:
            self._repeating = None
        if held := self._held.pop((key.name, key.pad), None):
            with self._handling():
                held[1].key_up(key)

    def text(self, text: str) -> None:
        if self.top and not self._deaf_to_text and text >= " ":
            with self._handling():
                self.top.text(text)

    def mouse_move(self, x: float, y: float, held: MouseButton | None = None) -> None:
        """The mouse's place is in device pixels from the top left."""
        self.pointer = (x + 0.5) / self.canvas.scale, (y + 0.5) / self.canvas.scale
        with self._handling():
            if self.top and held:
                self.top.mouse_drag(*self.pointer, held)
            elif self.top:
                self.top.mouse_move(*self.pointer)

    def mouse_down(self, button: MouseButton) -> None:
        self._deaf_to_text = False
        with self._handling():
            if self.top:
                self.top.mouse_down(*self.pointer, button)

    def mouse_up(self, button: MouseButton) -> None:
        with self._handling():
            for screen in self.screens[:]:
                screen.mouse_up(button)

    def mouse_scroll(self, lines: int) -> None:
        with self._handling():
            if self.top:
                self.top.mouse_scroll(*self.pointer, lines)

    def drop(self, path: Path, *others: Path) -> None:
        with self._handling():
            if self.top and not self.top.drop(path, *others):
                self.toast("To play a file, drop it on the title screen, a lobby or your own room.")

    def frame(self, now: float) -> bool:
        """Let time pass. Says whether the canvas was drawn again."""
        # Counted in frames, so that a stall does not look like a key being held.
        self._repeat_in_s -= min(now - self.now, 0.02)
        self.now = now
        if self._repeating and self._repeat_in_s <= 0 and self.top:
            self._repeat_in_s = _REPEAT_EVERY_S
            with self._handling():
                self.top.key_down(replace(self._repeating, repeat=True))
        while not self._finished.empty():
            with self._handling():
                self._finished.get()()
        for task in self.frame_tasks[:]:
            with self._guard(every_frame=True):
                task(now)
        for screen in self.screens[:]:
            if screen in self.screens:
                with self._guard(every_frame=True):
                    screen.update(now)
        if self._toasts.expire(now):
            self.redraw()
        for screen in self._in_sight():
            with self._guard(every_frame=True):
                screen.check()
        if not self._dirty:
            return False
        self.paint()
        return True

    def _in_sight(self) -> list[Screen]:
        solid = [index for index, screen in enumerate(self.screens) if not screen.overlay]
        return self.screens[max(solid, default=0) :]

    def paint(self) -> None:
        canvas, top = self.canvas, self.top
        canvas.clear()
        in_sight = self._in_sight()
        # Of several dialogs, only the one in front shows.
        for screen in in_sight[:1] + in_sight[1:][-1:]:
            with self._guard(every_frame=True):
                screen.lay_out(canvas.rect)
                if screen.overlay:
                    canvas.shade(canvas.rect)
                screen.draw(canvas)
        self._toasts.draw(canvas)
        self._dirty = self.top is not top
