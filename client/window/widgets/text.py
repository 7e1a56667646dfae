"""Widgets that only show something."""

from collections.abc import Sequence

from client.window.graphics import lettering, look
from client.window.graphics.canvas import Align, Canvas, Rect
from client.window.widgets.base import Widget


class Label(Widget):
    """One line, cut short if it does not fit. `size` 2 or more makes a headline."""

    def __init__(
        self, text: str, colour: int = look.TEXT, align: Align = "left", size: int = 1
    ) -> None:
        self.text, self.colour, self.size = text, colour, size
        self.align: Align = align

    def natural(self, room: int) -> tuple[int, int]:
        return lettering.width(self.text) * self.size, look.LINE * self.size

    def draw(self, canvas: Canvas) -> None:
        canvas.label(self.text, self.rect, self.colour, self.align, self.size)


class Paragraph(Widget):
    """Wrapped text. Where it is given too little height, its last line ends in an ellipsis."""

    def __init__(self, text: str, colour: int = look.TEXT, align: Align = "left") -> None:
        self.text, self.colour = text, colour
        self.align: Align = align

    def natural(self, room: int) -> tuple[int, int]:
        lines = lettering.wrap(self.text, room)
        return max(map(lettering.width, lines)), len(lines) * look.LINE

    def draw(self, canvas: Canvas) -> None:
        x, y, w, h = self.rect
        lines = lettering.wrap(self.text, w)
        last = max(h // look.LINE, 1) - 1
        for row, line in enumerate((*lines[:last], " ".join(lines[last:]))):
            canvas.label(line, Rect(x, y + row * look.LINE, w, look.LINE), self.colour, self.align)


class KeyTable(Widget):
    """Rows of (keys, what they do)."""

    def __init__(self, rows: Sequence[tuple[str, str]]) -> None:
        self.rows = rows
        self.split = min(max((lettering.width(keys) for keys, _ in rows), default=0), 130)

    def _lines(self, room: int) -> list[tuple[str, str]]:
        lines: list[tuple[str, str]] = []
        for keys, action in self.rows:
            left = lettering.wrap(keys, self.split)
            right = lettering.wrap(action, room - self.split - 8)
            padding = [""] * max(len(left), len(right))
            lines += list(zip([*left, *padding], [*right, *padding], strict=False))[: len(padding)]
        return lines

    def natural(self, room: int) -> tuple[int, int]:
        lines = self._lines(room)
        widest = max((lettering.width(action) for _, action in lines), default=0)
        return self.split + 8 + widest, len(lines) * look.LINE

    def draw(self, canvas: Canvas) -> None:
        x, y, w, h = self.rect
        for keys, action in self._lines(w)[: h // look.LINE]:
            canvas.label(keys, Rect(x, y, self.split, look.LINE), look.YELLOW, "right")
            canvas.label(action, Rect(x + self.split + 8, y, w - self.split - 8, look.LINE))
            y += look.LINE


class ProgressBar(Widget):
    def __init__(self, share: float, colour: int = look.GREEN) -> None:
        self.share, self.colour = min(max(share, 0), 1), colour

    def natural(self, room: int) -> tuple[int, int]:
        return 60, 9

    def draw(self, canvas: Canvas) -> None:
        canvas.box(self.rect, look.WELL, look.EDGE)
        inside = self.rect.inset(2)
        done = inside._replace(w=round(inside.w * self.share))
        for x in range(done.x, done.right, 4):
            canvas.fill(Rect(x, done.y, 3, done.h).overlap(done), self.colour)
