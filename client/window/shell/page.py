"""The frame around the menus: a night sky, a title bar and a line of hints."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from client.window.graphics import look
from client.window.graphics.canvas import OPAQUE, Canvas, Dots, Rect
from client.window.shell.screen import Screen
from client.window.widgets import Button, Column, Label, Row, Widget
from client.window.widgets.base import MouseButton
from shared.dice import Dice

BODY_WIDTH_MAX = 540


@lru_cache(maxsize=1)
def sky(width: int, height: int) -> Dots:
    """Stars on a dusk that is dithered in bands."""
    shades = np.array([look.mix(look.NIGHT, 0x2A1556, step / 7) for step in range(9)], np.uint32)
    y, x = np.indices((height, width))
    dots: Dots = shades[((y / height) ** 2 * 7 + (x + y) % 2 / 2).astype(int)] | OPAQUE
    dice = Dice(8)
    for _ in range(width * height // 1100):
        star = dice.pick((look.RAISED, look.RAISED, look.EDGE, look.EDGE, look.FAINT, look.DIM))
        dots[dice.roll(height), dice.roll(width)] = OPAQUE | star
    return dots


class _Stripes(Widget):
    """The slanted rainbow of a certain home computer."""

    width = 34

    def draw(self, canvas: Canvas) -> None:
        y, x = np.indices((self.rect.bottom + 3, self.rect.w))
        bands = (x - y[::-1] // 2) // 5
        for band, colour in enumerate(look.RAINBOW):
            canvas.stamp(bands == band, self.rect.x, 0, colour)


class _TitleBar(Row):
    def draw(self, canvas: Canvas) -> None:
        canvas.fill(self.rect, look.PANEL)
        canvas.fill(self.rect._replace(y=self.rect.bottom, h=1), look.EDGE)
        super().draw(canvas)


class Footer(Widget):
    """The hint for whatever is pointed at, and a way to the help."""

    height = 13

    def __init__(self, screen: Screen) -> None:
        self.screen = screen

    def draw(self, canvas: Canvas) -> None:
        canvas.fill(self.rect, look.NIGHT)
        inside = self.rect.inset(6, 0)
        canvas.label(self.screen.hint, inside._replace(w=inside.w - 42), look.DIM)
        canvas.label("F1 Help", inside, look.DIM, "right")

    def press(self, x: float, y: float, button: MouseButton) -> bool:
        if on_help := x > self.rect.right - 46:
            self.screen.app.show_help()
        return on_help


class Page(Screen):
    """A menu screen. Fill in `title` and `body`."""

    title = ""
    back_label = "Back"
    lively = False

    def body(self) -> Widget:
        raise NotImplementedError

    def tools(self) -> Sequence[Widget | None]:
        """What stands at the right of the title bar."""
        return ()

    def build(self) -> Widget:
        inner = self.body()
        body = Column(inner.sized(inner.width, grow=1), pad=5).sized(BODY_WIDTH_MAX, grow=1)
        back = Button(f"◀ {self.back_label}", self.back, hint="Esc does the same.")
        title = Label(self.title, look.WHITE).sized(grow=1)
        bar = _TitleBar(back, title, *self.tools(), _Stripes(), gap=6, pad=3)
        return _BodyFirst(bar, body, Footer(self), gap=0)

    def draw(self, canvas: Canvas) -> None:
        canvas.dots[:] = sky(canvas.rect.w, canvas.rect.h)
        super().draw(canvas)


class _BodyFirst(Column):
    """Puts the title bar last in the order of the Tab key."""

    def place(self, rect: Rect) -> None:
        super().place(rect)
        self.children = [*self.children[1:], self.children[0]]
