"""A line to type in."""

from collections.abc import Callable

from client.window.graphics import lettering, look
from client.window.graphics.canvas import Canvas, Rect
from client.window.widgets.base import MouseButton, Widget
from shared.input.keys import Key


class TextField(Widget):
    """Keep it between builds. A `suggested` text gives way to the first thing typed."""

    focusable = True

    def __init__(
        self,
        text: str = "",
        submit: Callable[[str], object] | None = None,
        *,
        placeholder: str = "",
        limit: int = 200,
        password: bool = False,
        suggested: bool = False,
        change: Callable[[str], object] | None = None,
    ) -> None:
        self.submit, self.change, self.limit, self.password = submit, change, limit, password
        self.placeholder = self.name = placeholder
        self.set(text)
        self._selected = suggested and bool(text)

    def set(self, text: str) -> None:
        self.text = text[: self.limit]
        self._caret = len(self.text)
        self._first = 0  # The first character in sight.
        self._selected = False

    def natural(self, room: int) -> tuple[int, int]:
        return 120, look.CONTROL

    def _shown(self, start: int, end: int) -> str:
        return "•" * len(self.text[start:end]) if self.password else self.text[start:end]

    def draw(self, canvas: Canvas) -> None:
        edge = look.YELLOW if self.focused else look.DIM if self.hovered else look.EDGE
        canvas.box(self.rect, look.WELL, edge)
        inside = self.rect.inset(4, 0)
        self._first = min(self._first, max(self._caret - 4, 0))
        while (
            self._first < self._caret
            and lettering.width(self._shown(self._first, self._caret)) > inside.w - 10
        ):
            self._first += 1
        caret = inside.x + lettering.width(self._shown(self._first, self._caret))
        if self.focused and self._selected:
            canvas.fill(Rect(inside.x - 1, inside.y + 3, caret - inside.x + 2, 10), look.HOVER)
        if self.text:
            canvas.label(self._shown(self._first, len(self.text)), inside, look.WHITE)
        else:
            canvas.label(self.placeholder, inside.inset(2, 0), look.FAINT)
        if self.focused:
            canvas.fill(Rect(caret, inside.y + 3, 1, 10), look.YELLOW)

    def _put(self, start: int, end: int, text: str = "") -> None:
        if self._selected:
            start, end, self._selected = 0, len(self.text), False
        text = text[: self.limit - len(self.text) + end - start]
        self.text = self.text[:start] + text + self.text[end:]
        self._caret = start + len(text)
        if self.change:
            self.change(self.text)

    def type(self, text: str) -> bool:
        if len(text) > 1:  # Pasted, often with a line end.
            text = " ".join(text[: self.limit * 4].strip().replace("\t", " ").splitlines())
        if text := "".join(c for c in text if c.isprintable() or c in "\u200c\u200d"):
            self._put(self._caret, self._caret, text)
        return True

    def key(self, key: Key) -> bool:
        caret, end = self._caret, len(self.text)
        before = self.text[:caret].rstrip().rfind(" ") + 1 if key.ctrl else max(caret - 1, 0)
        after = (self.text + " ").find(" ", min(caret + 1, end)) if key.ctrl else caret + 1
        moves = {"LEFT": before, "RIGHT": min(after, end), "HOME": 0, "END": end}
        if key.name == "RETURN" and self.submit:
            self.submit(self.text)
        elif key.name == "BACKSPACE":
            self._put(before, caret)
        elif key.name == "DELETE":
            self._put(caret, min(after, end))
        elif key.name == "A" and key.ctrl:
            self._caret, self._selected = end, True
        elif key.name in moves and (moves[key.name] != caret or self._selected):
            self._caret, self._selected = moves[key.name], False
        else:
            # Letters come through `type`, and must not also act as a screen's shortcuts.
            return not key.ctrl and (len(key.name) == 1 or key.name == "SPACE")
        return True

    def press(self, x: float, y: float, button: MouseButton) -> bool:
        offset = x - self.rect.x - 4
        self._selected = False
        self._caret = min(
            range(min(self._first, len(self.text)), len(self.text) + 1),
            key=lambda caret: abs(lettering.width(self._shown(self._first, caret)) - offset),
        )
        return True
