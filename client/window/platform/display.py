"""The real window: passes pyglet's events to the shell, and shows what the shell draws.

Import it only through `launch`, which first sets pyglet's options.
"""

import io
import sys
import time
from pathlib import Path
from typing import Any

import pyglet
from pyglet.window import key as symbols
from pyglet.window import mouse

from client.settings import Settings
from client.window.graphics import look
from client.window.platform import key_names
from client.window.platform.mac_keys import MacKeys
from client.window.platform.renderer import Renderer
from client.window.shell import logo
from client.window.shell.app import App
from client.window.widgets.base import MouseButton

if sys.platform == "darwin":
    from client.window.platform import cocoa

FRAME_S = 1 / 100  # Twice a tick, so that a picture is never more than half a tick late.
DOZING_FRAME_S = 1 / 25
DOZE_AFTER_S = 2.0

_BUTTONS: dict[int, MouseButton] = {
    mouse.LEFT: "left",
    mouse.MIDDLE: "middle",
    mouse.RIGHT: "right",
}


def first_size(screen_width: int, screen_height: int) -> tuple[int, int]:
    """The largest window of a good shape that leaves some of the desktop free."""
    scale = max(min(screen_width * 9 // 10 // 500, screen_height * 9 // 10 // 300), 2)
    return min(500 * scale, screen_width), min(300 * scale, screen_height)


class Window(pyglet.window.Window):  # type: ignore[misc]
    def __init__(self, settings: Settings) -> None:
        screen = pyglet.display.get_display().get_default_screen()
        config = pyglet.gl.Config(  # type: ignore[abstract]
            double_buffer=True, major_version=3, minor_version=3
        )
        width, height = first_size(screen.width, screen.height)
        self.app = App(self, settings, width, height)
        self._size = width, height
        self._exposed = True
        self._drawn_at = 0.0
        self._hurrying = False
        self._wheel = 0.0
        self._symbols: dict[int, int] = {}  # By X11 key code.
        self._mac_keys = MacKeys(self.app)
        super().__init__(
            width, height, "Zedcade", resizable=True, file_drops=True, visible=False, config=config
        )
        self._renderer = Renderer()
        self.set_minimum_size(look.WIDTH_MIN * 2, look.HEIGHT_MIN * 2)
        self.set_icon(pyglet.image.ImageData(64, 64, "RGBA", logo.icon()[::-1].tobytes()))
        self.set_visible(True)
        self.activate()
        if settings.full_screen:
            self.fill_screen(True)

    def run(self) -> None:
        if sys.platform == "darwin":
            cocoa.before_quitting(self._closes)
        try:
            # On Apple silicon nothing that is scheduled runs more often than this.
            pyglet.app.run(FRAME_S if sys.platform == "darwin" else DOZING_FRAME_S)
        finally:
            self.app.shut()
            self.close()

    def _closes(self) -> bool:
        self.app.quit()
        return not self.app.screens

    def draw(self, dt: float) -> None:
        """pyglet calls this at the dozing rate."""
        if not self._hurrying:
            self._frame(dt)

    def _frame(self, dt: float) -> None:
        size = self.get_framebuffer_size()
        if size != self._size and min(size) > 0:
            self._size = size
            self.app.resize(*size)
        self._mac_keys.flush()
        now = time.perf_counter()
        repainted = self.app.frame(now) or self._exposed
        canvas = self.app.canvas
        if not self.app.screens:
            pyglet.app.exit()
        elif repainted or any(inset.stale for inset in canvas.insets):
            self._exposed, self._drawn_at = False, now
            self.switch_to()
            self._renderer.draw(canvas, self._size[1], repainted)
            self.flip()
        lively = any(screen.lively for screen in self.app.screens)
        self._hurry(lively or now - self._drawn_at < DOZE_AFTER_S)

    def _hurry(self, on: bool) -> None:
        if on != self._hurrying and sys.platform != "darwin":
            self._hurrying = on
            pyglet.clock.unschedule(self._frame)
            if on:
                pyglet.clock.schedule_interval(self._frame, FRAME_S)

    # What the shell asks for.

    def paste(self) -> str:
        try:
            return str(self.get_clipboard_text())
        except UnicodeDecodeError:
            return ""

    def copy(self, text: str) -> None:
        self.set_clipboard_text(text)

    def png(self) -> bytes:
        self.switch_to()
        self._renderer.draw(self.app.canvas, self._size[1], everything=True)
        file = io.BytesIO()
        self._renderer.read(*self._size).save(file, "PNG")
        return file.getvalue()

    def fill_screen(self, on: bool) -> None:
        # X11 destroys the window for this, which must not happen inside one of its own events.
        def switch(dt: float) -> None:
            self.set_fullscreen(on)
            self.activate()
            self.on_deactivate()
            self.app.redraw()

        pyglet.clock.schedule_once(switch, 0)

    # pyglet's events.

    if sys.platform == "linux":

        def _event_text_symbol(self, ev: Any) -> tuple[str | None, int]:
            """Name a key by its code, or Shift+2 would go down as @ and come up as 2."""
            from pyglet.libs.x11 import xlib

            text, symbol = super()._event_text_symbol(ev)
            if code := ev.xkey.keycode:
                now = key_names.x11_symbol(code, xlib.XKeycodeToKeysym(self._x_display, code, 0))
                # The layout may change while a key is down.
                if self._symbols.get(code) not in self.pressed_keys:
                    self._symbols[code] = now
                symbol = self._symbols[code]
            return text, symbol

    if sys.platform == "darwin":

        def on_key_press(self, symbol: int, modifiers: int) -> None:
            self._mac_keys.press(cocoa.key_code(), symbol, modifiers)

        def on_key_release(self, symbol: int, modifiers: int) -> None:
            self._mac_keys.release(cocoa.key_code(), modifiers)
            if symbol in (symbols.LCOMMAND, symbols.RCOMMAND):
                self.app.release_keys()  # No releases are reported while Command is down.

        def on_text(self, text: str) -> None:
            self._mac_keys.text(text)

    else:

        def on_key_press(self, symbol: int, modifiers: int) -> None:
            self.app.key_down(key_names.named(symbol, modifiers))

        def on_key_release(self, symbol: int, modifiers: int) -> None:
            self.app.key_up(key_names.named(symbol, modifiers))

        def on_text(self, text: str) -> None:
            self.app.text(text)

    def on_deactivate(self) -> None:
        # pyglet would swallow the next press of a key that was let go in another window.
        getattr(self, "pressed_keys", set()).clear()
        self.app.release_keys()

    def on_mouse_motion(self, x: int, y: int, dx: int, dy: int) -> None:
        self.app.mouse_move(x, self._size[1] - 1 - y)

    def on_mouse_leave(self, x: int, y: int) -> None:
        self.app.mouse_move(-100, -100)

    def on_mouse_drag(self, x: int, y: int, dx: int, dy: int, buttons: int, modifiers: int) -> None:
        held = next((name for bit, name in _BUTTONS.items() if buttons & bit), None)
        self.app.mouse_move(x, self._size[1] - 1 - y, held)

    def on_mouse_press(self, x: int, y: int, button: int, modifiers: int) -> None:
        if button in _BUTTONS:
            self.on_mouse_motion(x, y, 0, 0)
            self.app.mouse_down(_BUTTONS[button])

    def on_mouse_release(self, x: int, y: int, button: int, modifiers: int) -> None:
        if button in _BUTTONS:
            self.app.mouse_up(_BUTTONS[button])

    def on_mouse_scroll(self, x: int, y: int, scroll_x: float, scroll_y: float) -> None:
        # A touchpad sends fractions. On macOS, pyglet turns the wheel round.
        self._wheel += scroll_y * (2 if sys.platform == "darwin" else -2)
        if lines := int(self._wheel):
            self._wheel -= lines
            self.app.mouse_scroll(lines)

    def on_file_drop(self, x: int, y: int, paths: list[str]) -> None:
        if paths:
            self.app.drop(*map(Path, paths))

    def on_expose(self) -> None:
        self._exposed = True

    def on_close(self) -> None:
        self.app.quit()
