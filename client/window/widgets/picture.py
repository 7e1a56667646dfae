"""A game's picture, as large as whole numbers of device pixels allow."""

from collections.abc import Callable

import numpy as np

from client.settings import Settings
from client.window.graphics.canvas import OPAQUE, Canvas, Dots, Inset, Rect
from client.window.widgets.base import MouseButton, Widget
from shared.picture import HEIGHT, WIDTH, Picture


class PictureView(Widget):
    """Keep it between builds. `show` is cheap, and needs no `refresh`.

    With `settings` it has scan lines when they ask for them. `click` is told the picture's own
    pixel for a press and then for each drag, and `hover` for each move.
    """

    grow = 1

    def __init__(
        self,
        picture: Picture | None = None,
        settings: Settings | None = None,
        *,
        click: Callable[[int, int, MouseButton, bool], object] | None = None,
        hover: Callable[[int, int], object] | None = None,
    ) -> None:
        self.picture, self.settings, self.click, self.hover = picture, settings, click, hover
        self.inset = Inset()
        self._zoom = 1.0  # Device pixels for each of the picture's.
        self._scale = 1

    def natural(self, room: int) -> tuple[int, int]:
        return WIDTH // 2, HEIGHT // 2

    def show(self, picture: Picture) -> None:
        self.picture = picture
        colours = np.zeros(256, np.uint32)
        colours[: len(picture.palette)] = picture.palette @ np.array([1 << 16, 1 << 8, 1])
        dots: Dots = (colours | np.uint32(OPAQUE)).take(picture.pixels)
        if self._zoom < 1:
            dots = dots[:: round(1 / self._zoom), :: round(1 / self._zoom)]
        elif self._zoom >= 2 and self.settings and self.settings.scan_lines:
            zoom = int(self._zoom)
            dark = ((dots >> 1) & 0x7F7F7F) + ((dots >> 3) & 0x1F1F1F) | OPAQUE
            dots = np.stack([dots] * (zoom - max(zoom // 3, 1)) + [dark] * max(zoom // 3, 1), 1)
            dots = dots.reshape(-1, dots.shape[2])
        if not np.array_equal(dots, self.inset.dots):
            self.inset.dots, self.inset.stale = dots, True

    def clear(self) -> None:
        self.picture, self.inset.dots, self.inset.stale = None, Inset().dots, True

    def draw(self, canvas: Canvas) -> None:
        room = self.rect.times(canvas.scale)
        if not room.w or not room.h:
            return
        height, width = self.picture.pixels.shape if self.picture else (HEIGHT, WIDTH)
        # With less room than the picture needs, it shrinks to a half, a third and so on.
        shrink = max(-(-width // room.w), -(-height // room.h))
        self._zoom = min(room.w // width, room.h // height) or 1 / shrink
        self._scale = scale = canvas.scale
        w, h = round(width * self._zoom), round(height * self._zoom)
        x, y = room.x + (room.w - w) // 2, room.y + (room.h - h) // 2
        self.inset.area = Rect(x - x % scale, y - y % scale, w, h)
        if self.picture:
            self.show(self.picture)
        canvas.show(self.inset)

    def _pixel(self, x: float, y: float) -> tuple[int, int] | None:
        area, x, y = self.inset.area, x * self._scale, y * self._scale
        if not area.holds(x, y):
            return None
        return int((x - area.x) / self._zoom), int((y - area.y) / self._zoom)

    def press(self, x: float, y: float, button: MouseButton) -> bool:
        if self.click and (pixel := self._pixel(x, y)):
            self.click(*pixel, button, False)
            return True
        return False

    def drag(self, x: float, y: float, button: MouseButton) -> bool:
        if self.click and (pixel := self._pixel(x, y)):
            self.click(*pixel, button, True)
        return False

    def point(self, x: float, y: float) -> bool:
        if self.hover and (pixel := self._pixel(x, y)):
            self.hover(*pixel)
        return False
