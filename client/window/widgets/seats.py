"""A seat as every screen shows it: its number on its colour, and its player's name."""

from collections.abc import Sequence
from typing import NamedTuple

from client.window.graphics import lettering, look
from client.window.graphics.canvas import Canvas, Rect
from client.window.widgets.base import Widget
from shared import font
from shared.seat_looks import fitted_name
from shared.standings import seat_name

_MARK, _GAP = 9, 3


class SeatLook(NamedTuple):
    seat: int
    colour: int
    names: tuple[str, ...]  # Of all seats, since a shortened one must differ from the rest.
    faint: bool = False

    @classmethod
    def of(cls, seat: int, colours: Sequence[int], names: Sequence[str]) -> "SeatLook":
        named = tuple(seat_name(names, each) for each in range(max(len(names), seat + 1)))
        return cls(seat, colours[seat % len(colours)], named)

    @property
    def name(self) -> str:
        return self.names[self.seat]

    @property
    def mark_width(self) -> int:
        return _MARK if len(self.names) < 10 else _MARK + 4

    def draw(self, canvas: Canvas, line: Rect) -> None:
        self.draw_mark(canvas, line)
        taken = self.mark_width + _GAP
        self.draw_name(canvas, line._replace(x=line.x + taken, w=max(line.w - taken, 0)))

    def draw_mark(self, canvas: Canvas, line: Rect) -> None:
        mark = Rect(line.x, line.y + (line.h - font.HEIGHT + 1) // 2, self.mark_width, _MARK)
        canvas.box(mark, self.colour)
        number = font.mask(str(self.seat + 1))
        canvas.stamp(number, mark.x + (mark.w - number.shape[1]) // 2, mark.y, look.NIGHT)

    def draw_name(self, canvas: Canvas, line: Rect) -> None:
        name = fitted_name(self.names, self.seat, line.w, lettering.width)
        canvas.label(name, line, look.FAINT if self.faint else self.colour)


class SeatLabel(Widget):
    grow = 1

    def __init__(self, seat: SeatLook) -> None:
        self._seat = seat

    def natural(self, room: int) -> tuple[int, int]:
        return self._seat.mark_width + _GAP + lettering.width(self._seat.name), look.LINE

    def draw(self, canvas: Canvas) -> None:
        self._seat.draw(canvas, self.rect)
