"""The small live screens of a race."""

from collections.abc import Callable, Sequence

import numpy as np
from PIL import Image

from client.window import look
from client.window.canvas import OPAQUE, Canvas, Inset, Rect
from client.window.match.roster import LINE, Player, draw_pair
from client.window.widgets import Widget
from client.window.widgets.base import MouseButton
from shared.picture import HEIGHT, WIDTH, Picture

_GAP = 2
_CRAMPED = 60  # In a card narrower than this, each fact has a line to itself.


class Card(Widget):
    """One lane's picture over its racer's name. Keep it between builds."""

    player: Player

    def __init__(self, picture: Callable[[], Picture], choose: Callable[[], object]) -> None:
        self._picture, self._choose = picture, choose
        self._inset = Inset()
        self._shown: Picture | None = None

    @staticmethod
    def caption_height(width: int) -> int:
        return LINE * (3 if width < _CRAMPED else 2) + 1

    def update(self) -> None:
        picture, shown = self._picture(), self._shown
        if not self._inset.area.w or (
            shown
            and np.array_equal(picture.pixels, shown.pixels)
            and np.array_equal(picture.palette, shown.palette)
        ):
            return
        self._shown = Picture(picture.pixels.copy(), picture.palette)
        image, (_, _, w, h) = picture.image().convert("RGB"), self._inset.area
        if w % WIDTH:
            # Picking one pixel in so many would lose whole letters and sprites.
            image = image.resize((w, h), Image.Resampling.BOX)
        dots = np.frombuffer(image.tobytes("raw", "BGRX"), "<u4") | np.uint32(OPAQUE)
        self._inset.dots, self._inset.stale = dots.reshape(image.height, image.width), True

    def draw(self, canvas: Canvas) -> None:
        x, y, w, _ = self.rect
        area = Rect(x, y, w, w * HEIGHT // WIDTH).times(canvas.scale)
        if area[2:] != self._inset.area[2:]:
            self._shown = None
        self._inset.area = area
        if self._shown is None:
            self.update()
        canvas.show(self._inset)
        line = Rect(x + 1, y + w * HEIGHT // WIDTH + 1, w - 2, LINE)
        below = line._replace(y=line.bottom)
        player = self.player
        heading, link = (player.heading, player.colour), (player.link, player.link_colour)
        if w < _CRAMPED:
            canvas.label(heading[0], line, heading[1])
            canvas.label(player.points, below, look.WHITE)
            canvas.label(link[0], below._replace(y=below.bottom), link[1])
        else:
            draw_pair(canvas, line, heading, (player.points, look.WHITE))
            draw_pair(canvas, below, (player.note, look.DIM), link)
        if self.hovered and self.focusable:
            canvas.outline(self.rect.inset(-1), look.YELLOW)

    def press(self, x: float, y: float, button: MouseButton) -> bool:
        if self.focusable and button == "left":
            self._choose()
            return True
        return False


class Grid(Widget):
    """Cards, in however many columns makes them largest."""

    def __init__(self, cards: Sequence[Card], scale: int, down: float = 0.0) -> None:
        self.children, self._scale, self._down = cards, scale, down

    def _card_width(self, rect: Rect, columns: int) -> int:
        rows = -(-len(self.children) // columns)
        across, down = (rect.w + _GAP) // columns - _GAP, (rect.h + _GAP) // rows - _GAP
        widths = range(across - across % 4, 0, -4)
        width = next((w for w in widths if _card_height(w) <= down), 4)
        # Pixels stay square and sharp where that costs little.
        sharp = width * self._scale // WIDTH * WIDTH
        whole = sharp % (4 * self._scale) == 0 and sharp > width * self._scale * 0.8
        return sharp // self._scale if whole else width

    def place(self, rect: Rect) -> None:
        self.rect, count = rect, len(self.children)
        columns = max(range(1, count + 1), key=lambda n: self._card_width(rect, n), default=1)
        w = self._card_width(rect, columns) if count else 0
        h, rows = _card_height(w), -(-count // columns)
        left = rect.x + (rect.w + _GAP - columns * (w + _GAP)) // 2
        top = rect.y + int((rect.h + _GAP - rows * (h + _GAP)) * self._down)
        for index, card in enumerate(self.children):
            row, column = divmod(index, columns)
            card.place(Rect(left + column * (w + _GAP), top + row * (h + _GAP), w, h))


def _card_height(width: int) -> int:
    return width * HEIGHT // WIDTH + Card.caption_height(width)
