"""Widgets for the few lines under the picture."""

from collections.abc import Callable, Sequence

from client.window.graphics import lettering, look
from client.window.graphics.canvas import Canvas, Rect
from client.window.widgets import Widget
from client.window.widgets.base import MouseButton


class Flow(Widget):
    """Left to right in centred lines, like words. Lines that do not fit are left out."""

    def __init__(self, children: Sequence[Widget], gap: int = 8, leading: int = 0) -> None:
        self.children, self._gap, self._leading = children, gap, leading
        self._shown: list[Widget] = []

    def _lines(self, room: int) -> list[list[tuple[Widget, int, int]]]:
        lines: list[list[tuple[Widget, int, int]]] = []
        used = room
        for child in self.children:
            w, h = child.measure(room)
            if used + self._gap + w > room - 6:
                lines.append([])
                used = -self._gap
            lines[-1].append((child, w, h))
            used += self._gap + w
        return lines

    def natural(self, room: int) -> tuple[int, int]:
        heights = [max(h for _, _, h in line) + self._leading for line in self._lines(room)]
        return room, max(sum(heights) - self._leading, 0)

    def place(self, rect: Rect) -> None:
        self.rect, self._shown = rect, []
        y = rect.y + max(rect.h - self.natural(rect.w)[1], 0) // 2
        for line in self._lines(rect.w):
            height = max(h for _, _, h in line)
            if y + height > rect.bottom:
                break
            x = rect.x + (rect.w + self._gap - sum(w + self._gap for _, w, _ in line)) // 2
            for child, w, h in line:
                child.place(Rect(x, y + (height - h) // 2, w, h))
                self._shown.append(child)
                x += w + self._gap
            y += height + self._leading

    def visible(self) -> Sequence[Widget]:
        return self._shown


class KeyHint(Widget):
    """A key and what it does. With an `action` it is one of the window's, and can be clicked."""

    def __init__(self, keys: str, does: str, action: Callable[[], object] | None = None) -> None:
        self._keys, self._does, self._action = keys, does, action
        self._split = lettering.width(keys) + 4 if keys else 0
        self.focusable = action is not None

    def natural(self, room: int) -> tuple[int, int]:
        return self._split + lettering.width(self._does), look.LINE

    def draw(self, canvas: Canvas) -> None:
        colours = (look.CYAN, look.DIM) if self._action else (look.YELLOW, look.TEXT)
        x, y, w, h = self.rect
        canvas.label(self._keys, self.rect, colours[0])
        rest = Rect(x + self._split, y, w - self._split, h)
        canvas.label(self._does, rest, look.WHITE if self.hovered else colours[1])

    def press(self, x: float, y: float, button: MouseButton) -> bool:
        if self._action and button == "left":
            self._action()
            return True
        return False
