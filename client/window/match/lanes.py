"""The small live screens of a race."""

from collections.abc import Callable, Sequence

import numpy as np
from PIL import Image

from client.window.graphics import look
from client.window.graphics.canvas import OPAQUE, Canvas, Inset, Rect
from client.window.match.roster import LINE, Player, PlayerLine, draw_facts, draw_name
from client.window.widgets import PictureView, Widget
from client.window.widgets.base import MouseButton
from shared.picture import HEIGHT, WIDTH, Picture

_GAP = 2
LARGE_FIELD = 8  # Of so many rivals, only the leaders have screens.
_LEADERS_MAX = 4
_CRAMPED = 60  # In a card narrower than this, each fact has a line to itself.


class Card(Widget):
    """One lane's picture over its racer's name. Keep it between builds."""

    player: Player
    shown = True
    brief = False  # The standings are on show elsewhere.

    def __init__(self, picture: Callable[[], Picture], choose: Callable[[], object]) -> None:
        self._picture, self._choose = picture, choose
        self._inset = Inset()
        self._whole = PictureView()  # Never drawn: it colours the picture and notices changes.

    def caption_height(self, width: int) -> int:
        return LINE * (1 if self.brief else 3 if width < _CRAMPED else 2) + 1

    def update(self) -> None:
        self._whole.show(self._picture())
        whole, (_, _, w, h) = self._whole.inset, self._inset.area
        if not (whole.stale and w):
            return
        dots, whole.stale = whole.dots, False
        if w % WIDTH and w < 2 * WIDTH:
            # Picking pixels would lose whole letters and sprites, or double only some of them.
            blend = Image.Resampling.BOX if w < WIDTH else Image.Resampling.HAMMING
            image = Image.frombuffer("RGBX", dots.shape[::-1], dots, "raw", "RGBX", 0, 1)
            fitted = image.resize((w, h), blend, reducing_gap=1.0)
            dots = np.frombuffer(fitted.tobytes(), np.uint32).reshape(h, w) | np.uint32(OPAQUE)
        self._inset.dots, self._inset.stale = dots, True

    def draw(self, canvas: Canvas) -> None:
        x, y, w, _ = self.rect
        before = self._inset.area
        self._inset.area = Rect(x, y, w, w * HEIGHT // WIDTH).times(canvas.scale)
        if self._inset.area.w != before.w:
            self._whole.inset.stale = True
            self.update()
        canvas.show(self._inset)
        self._draw_caption(canvas, Rect(x, y + w * HEIGHT // WIDTH, w, self.caption_height(w)))
        if self.hovered and self.focusable:
            canvas.outline(self.rect.inset(-1), look.YELLOW)

    def _draw_caption(self, canvas: Canvas, area: Rect) -> None:
        canvas.fill(area, look.RAISED)
        first, second, third = (
            Rect(area.x + 2, area.y + 1 + row * LINE, area.w - 4, LINE) for row in range(3)
        )
        player = self.player
        if area.w < _CRAMPED and not self.brief:
            player.looks.draw_name(canvas, first)
            player.looks.draw_mark(canvas, second)
            canvas.label(player.points, second, look.WHITE, "right")
            canvas.label(player.link, third, player.link_colour)
            return
        draw_name(canvas, first, player)
        if not self.brief:
            draw_facts(canvas, second, player)

    def press(self, x: float, y: float, button: MouseButton) -> bool:
        if self.focusable and button == "left":
            self._choose()
            return True
        return False


class Grid(Widget):
    """One card or more, in however many columns makes them largest."""

    def __init__(self, cards: Sequence[Card], scale: int, down: float = 0.0) -> None:
        self.children = self._cards = cards
        self._scale, self._down = scale, down

    def _card_width(self, rect: Rect, columns: int) -> int:
        rows = -(-len(self.children) // columns)
        across, down = (rect.w + _GAP) // columns - _GAP, (rect.h + _GAP) // rows - _GAP
        widths = range(across - across % 4, 0, -4)
        width = next((w for w in widths if self._card_height(w) <= down), 4)
        # Pixels stay square and sharp where that costs little.
        sharp = width * self._scale // WIDTH * WIDTH
        whole = sharp % (4 * self._scale) == 0 and sharp > width * self._scale * 0.8
        return sharp // self._scale if whole else width

    def place(self, rect: Rect) -> None:
        self.rect, count = rect, len(self.children)
        columns = max(range(1, count + 1), key=lambda n: self._card_width(rect, n))
        w = self._card_width(rect, columns)
        h, rows = self._card_height(w), -(-count // columns)
        left = rect.x + (rect.w + _GAP - columns * (w + _GAP)) // 2
        top = rect.y + int((rect.h + _GAP - rows * (h + _GAP)) * self._down)
        for index, card in enumerate(self.children):
            row, column = divmod(index, columns)
            card.place(Rect(left + column * (w + _GAP), top + row * (h + _GAP), w, h))

    def _card_height(self, width: int) -> int:
        return width * HEIGHT // WIDTH + self._cards[0].caption_height(width)


class Field(Widget):
    """Many rivals, leader first: as many screens as can be read, and a line each for the rest."""

    def __init__(self, cards: Sequence[Card], scale: int) -> None:
        self._cards, self._scale = cards, scale

    def place(self, rect: Rect) -> None:
        self.rect, cards = rect, self._cards
        columns = max(rect.w // (_CRAMPED + 12), 1)
        for count in range(_LEADERS_MAX, 0, -1):
            rows = min(-(-(len(cards) - count) // columns), rect.h * 2 // 3 // LINE)
            grid = Grid(cards[:count], self._scale)
            grid.place(rect._replace(h=rect.h - rows * LINE - _GAP))
            if cards[0].rect.w >= _CRAMPED:
                break
        top, width = cards[count - 1].rect.bottom + _GAP, rect.w // columns
        rows = min(-(-(len(cards) - count) // columns), (rect.bottom - top) // LINE)
        lines = [PlayerLine(card.player) for card in cards[count : count + rows * columns]]
        for index, line in enumerate(lines):
            column, row = divmod(index, rows)
            line.place(Rect(rect.x + column * width, top + row * LINE, width, LINE))
        self.children = [grid, *lines]
        for index, card in enumerate(cards):
            if index < count and not card.shown:
                card.update()
            card.shown = index < count
