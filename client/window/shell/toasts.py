"""Short notices at the top of the window, over whatever is on screen."""

from dataclasses import dataclass

from client.window.graphics import lettering, look
from client.window.graphics.canvas import Canvas, Rect

_TOASTS_MAX = 3


@dataclass
class _Toast:
    text: str
    colour: int
    until: float


class Toasts:
    def __init__(self) -> None:
        self.banner = ""  # A warning that stays.
        self._shown: list[_Toast] = []

    def add(self, text: str, colour: int, now: float) -> None:
        others = [toast for toast in self._shown if toast.text != text]
        until = now + 3 + min(len(text), 320) / 25
        self._shown = [*others, _Toast(text, colour, until)][-_TOASTS_MAX:]

    def expire(self, now: float) -> bool:
        """Says whether any has gone."""
        before, self._shown = self._shown, [toast for toast in self._shown if toast.until > now]
        return len(before) != len(self._shown)

    def draw(self, canvas: Canvas) -> None:
        y = 3
        banner = [_Toast(self.banner, look.ORANGE, 0)] if self.banner else []
        for toast in banner + self._shown:
            lines = lettering.wrap(toast.text, 280)[:8]
            width, height = max(map(lettering.width, lines)) + 14, len(lines) * look.LINE + 6
            box = Rect((canvas.rect.w - width) // 2, y, width, height)
            canvas.box(box, look.NIGHT, toast.colour)
            for row, line in enumerate(lines):
                canvas.text(line, box.x + 7, y + 4 + row * look.LINE, look.WHITE)
            y += height + 2
