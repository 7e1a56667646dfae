"""Learns what is on screen by listening to what is drawn.

`python -m tests.client.window.probe REPORT MODULE:FUNCTION [ARGUMENT]...` calls the function,
with the arguments in `sys.argv`, and keeps REPORT up to date with its window.
"""

import importlib
import json
import sys
from pathlib import Path

from client.window.graphics import lettering
from client.window.graphics.canvas import Canvas, Rect
from client.window.shell.app import App
from client.window.widgets import PictureView


def listen(report, patch=setattr):
    """Calls `report(app, seen)` after each painting. Places are in device pixels."""
    texts = []
    text, shade, paint = Canvas.text, Canvas.shade, App.paint

    def noting_text(canvas, string, x, y, colour=0xE4E2F8, size=1):
        if string.strip():
            area = Rect(x, y, lettering.width(string) * size, 10 * size)
            texts.append((string.strip(), area.times(canvas.scale)))
        text(canvas, string, x, y, colour, size)

    def noting_shade(canvas, rect):
        if rect == canvas.rect:  # What is behind a dialog is out of reach.
            texts.clear()
        shade(canvas, rect)

    def noting_paint(app):
        texts.clear()
        paint(app)
        top = app.top
        widgets = list(top.root.walk()) if top else []
        focus = top.focus.rect.times(app.canvas.scale) if top and top.focus else Rect()
        seen = {
            "screens": [type(screen).__name__ for screen in app.screens],
            "texts": texts[:],
            "focus": [string for string, area in texts if focus.holds(area.x, area.y + 4)],
            "pictures": [view.inset.area for view in widgets if isinstance(view, PictureView)],
        }
        report(app, seen)

    patch(Canvas, "text", noting_text)
    patch(Canvas, "shade", noting_shade)
    patch(App, "paint", noting_paint)


def main():
    import pyglet

    pyglet.options.shadow_window = False
    pyglet.options.debug_gl = False
    pyglet.options.audio = ("silent",)
    from client.window.platform import display

    path, target = Path(sys.argv.pop(1)), sys.argv.pop(1)
    state = {"seen": None, "acks": 0}

    def write():
        draft = path.with_suffix(".part")
        draft.write_text(json.dumps({**state["seen"], "acks": state["acks"]}))
        draft.replace(path)

    class Window(display.Window):
        """Reports once a frame is on screen. A click of the mouse's side button asks for one."""

        asked = 0

        def on_mouse_press(self, x, y, button, modifiers):
            if button == pyglet.window.mouse.MOUSE4:
                self.asked += 1
                self.on_expose()
            super().on_mouse_press(x, y, button, modifiers)

        def flip(self):
            super().flip()
            if state.pop("new", False) or state["acks"] != self.asked:
                pyglet.gl.glFinish()
                state["acks"] = self.asked
                write()

    listen(lambda app, seen: state.update(seen=seen, new=True))
    display.Window = Window
    display.first_size = lambda width, height: (width, height)
    module, function = target.split(":")
    return getattr(importlib.import_module(module), function)()


if __name__ == "__main__":
    sys.exit(main())
