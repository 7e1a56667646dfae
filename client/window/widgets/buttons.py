"""Things to press and to step through."""

from collections.abc import Callable, Sequence
from typing import Generic, TypeVar

from client.window.graphics import lettering, look
from client.window.graphics.canvas import Canvas, Rect
from client.window.widgets.base import MouseButton, Widget
from shared.input.keys import Key

T = TypeVar("T")


class Button(Widget):
    """The primary one stands out, and has the focus at first. `hint` can say why one is off."""

    def __init__(
        self,
        text: str,
        action: Callable[[], object],
        *,
        primary: bool = False,
        enabled: bool = True,
        hint: str = "",
        name: str = "",
    ) -> None:
        self.text, self.action, self.hint, self.name = text, action, hint, name or text
        self.primary, self.focusable = primary and enabled, enabled

    def natural(self, room: int) -> tuple[int, int]:
        return lettering.width(self.text) + 14, look.CONTROL

    def draw(self, canvas: Canvas) -> None:
        if not self.focusable:
            canvas.box(self.rect, look.PANEL, look.RAISED)
            canvas.label(self.text, self.rect.inset(3, 0), look.FAINT, "centre")
            return
        face = look.mix(look.GREEN, look.NIGHT, 0.55) if self.primary else look.RAISED
        ink = look.WHITE
        if self.focused:
            face, ink = look.YELLOW, look.NIGHT
        if self.hovered:
            face = look.mix(face, look.WHITE, 0.35 if self.focused else 0.15)
        x, y, w, h = self.rect
        canvas.box(self.rect, look.mix(face, look.BLACK, 0.45))
        canvas.box(Rect(x, y, w, h - 2), face)
        canvas.fill(Rect(x + 1, y, w - 2, 1), look.mix(face, look.WHITE, 0.25))
        canvas.label(self.text, Rect(x + 3, y, w - 6, h - 1), ink, "centre")

    def key(self, key: Key) -> bool:
        return key.name in ("RETURN", "SPACE") and self.press(0, 0, "left")

    def press(self, x: float, y: float, button: MouseButton) -> bool:
        if self.focusable and button == "left":
            self.action()
            return True
        return False


class Stepper(Widget, Generic[T]):
    """A label, and one of `choices` between two arrows. With no `change` it only shows it."""

    def __init__(
        self,
        label: str,
        choices: Sequence[T],
        value: T,
        change: Callable[[T], object] | None,
        *,
        show: Callable[[T], str] = str,
        hint: str = "",
    ) -> None:
        self.choices = choices if value in choices else [value, *choices]
        self.name, self.value, self.change, self.show, self.hint = label, value, change, show, hint
        self.focusable = change is not None
        # A long list is of rising numbers, whose last is the widest.
        measured = (*self.choices[:20], self.choices[-1])
        self._dial_width = max(look.DIAL, 24 + max(lettering.width(show(c)) for c in measured))

    def natural(self, room: int) -> tuple[int, int]:
        return lettering.width(self.name) + 8 + self._dial_width, look.CONTROL - 2

    @property
    def _dial(self) -> Rect:
        width = min(self._dial_width, self.rect.w) if self.name else self.rect.w
        return self.rect._replace(x=self.rect.right - width, w=width)

    def draw(self, canvas: Canvas) -> None:
        dial = self._dial
        ink = look.YELLOW if self.focused else look.TEXT
        if self.name:
            canvas.label(self.name, self.rect._replace(w=self.rect.w - dial.w - 2), ink)
        if self.focusable:
            edge = look.YELLOW if self.focused else look.DIM if self.hovered else look.EDGE
            canvas.box(dial, look.WELL, edge)
            ends = (self.choices[0], self.choices[-1]) if len(self.choices) > 2 else (None, None)
            for arrow, x, end in zip("◀▶", (dial.x, dial.right - 12), ends, strict=True):
                colour = look.RAISED if self.value == end else look.CYAN
                canvas.label(arrow, Rect(x, dial.y, 12, dial.h), colour, "centre")
        colour = look.WHITE if self.focusable else look.CYAN
        canvas.label(self.show(self.value), dial.inset(11, 0), colour, "centre")

    def _step(self, by: int, around: bool = False) -> bool:
        if self.change is None:
            return False
        count, index = len(self.choices), self.choices.index(self.value) + by
        index = index % count if around or count == 2 else min(max(index, 0), count - 1)
        if self.choices[index] != self.value:
            self.value = self.choices[index]
            self.change(self.value)
        return True

    def key(self, key: Key) -> bool:
        if key.name in ("RETURN", "SPACE"):
            return self._step(1, around=True)
        by = {"LEFT": -1, "RIGHT": 1, "PAGEDOWN": -10, "PAGEUP": 10}.get(key.name)
        return by is not None and self._step(by)

    def press(self, x: float, y: float, button: MouseButton) -> bool:
        dial = self._dial
        if x < dial.x:
            return self.focusable
        return self._step(-1 if x < dial.x + dial.w / 3 else 1)


class Toggle(Stepper[bool]):
    def __init__(
        self, label: str, value: bool, change: Callable[[bool], object] | None, hint: str = ""
    ) -> None:
        super().__init__(
            label, (False, True), value, change, show=lambda on: "on" if on else "off", hint=hint
        )
