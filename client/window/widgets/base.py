"""What every widget can do. Measures are in big pixels, from the window's top left corner."""

from collections.abc import Iterator, Sequence
from typing import Literal, Self

from client.window.graphics.canvas import Canvas, Rect
from shared.input.keys import Key

MouseButton = Literal["left", "middle", "right"]


class Widget:
    children: Sequence["Widget"] = ()
    rect = Rect()
    width: int | None = None  # These two overrule `natural`.
    height: int | None = None
    grow = 0  # Its share of the room to spare in a row or column.
    name = ""  # Tells a rebuilt screen which new widget takes over the focus.
    hint = ""  # Shown at the foot of the page while it is pointed at or focused.
    focusable = False
    primary = False  # Has the focus when its screen opens.
    focused = False
    hovered = False

    def sized(self, width: int | None = None, height: int | None = None, grow: int = 0) -> Self:
        self.width, self.height, self.grow = width, height, grow
        return self

    def natural(self, room: int) -> tuple[int, int]:
        """The width and height that it would like, given `room` across."""
        return 0, 0

    def measure(self, room: int) -> tuple[int, int]:
        width, height = self.natural(min(room, self.width or room))
        return min(room, self.width or width), self.height or height

    def place(self, rect: Rect) -> None:
        self.rect = rect

    def draw(self, canvas: Canvas) -> None:
        for child in self.visible():
            child.draw(canvas)

    def visible(self) -> Sequence["Widget"]:
        return self.children

    def walk(self) -> Iterator["Widget"]:
        yield self
        for child in self.children:
            yield from child.walk()

    def under(self, x: float, y: float) -> list["Widget"]:
        """The widgets at a point, the one in front first."""
        if not self.rect.holds(x, y):
            return []
        return [*(w for child in reversed(self.visible()) for w in child.under(x, y)), self]

    def reveal(self, widget: "Widget") -> None:
        """Scroll to `widget`, if it is inside this one."""

    # Each of the rest says whether it used the event. If so, the screen is drawn again.

    def key(self, key: Key) -> bool:
        return False

    def type(self, text: str) -> bool:
        return False

    def press(self, x: float, y: float, button: MouseButton) -> bool:
        return False

    def drag(self, x: float, y: float, button: MouseButton) -> bool:
        """Goes to the widget that used the press, wherever the mouse is now."""
        return False

    def release(self, button: MouseButton) -> bool:
        return False

    def point(self, x: float, y: float) -> bool:
        return False

    def scroll(self, lines: int) -> bool:
        """`lines` is positive downwards."""
        return False
