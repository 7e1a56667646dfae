"""Where things are in the frame, for drawing them and for clicking on them."""

from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from shared.games.percy.arena import COLUMNS, ROWS, cell_at, place
from shared.games.percy.art import TILE
from shared.games.percy.battle import FIRE, FORWARD, LEFT, REVERSE, RIGHT, WAIT
from shared.picture import HEIGHT, WIDTH

Dot = TypeVar("Dot", bound=np.generic)


class Box(NamedTuple):
    x: int
    y: int
    width: int
    height: int

    @property
    def centre(self) -> tuple[int, int]:
        return self.x + self.width // 2, self.y + self.height // 2

    def holds(self, x: float, y: float) -> bool:
        return 0 <= x - self.x < self.width and 0 <= y - self.y < self.height

    def of(self, pixels: NDArray[Dot]) -> NDArray[Dot]:
        return pixels[self.y : self.y + self.height, self.x : self.x + self.width]


MESSAGE = Box(0, 0, WIDTH, 12)
WALLS = Box(0, 12, WIDTH, 197)
FIELD = Box(4, 23, COLUMNS * TILE, ROWS * TILE)
PANEL = Box(0, 209, WIDTH, HEIGHT - 209)
BUTTON_Y, BUTTON_HEIGHT = 222, 16

ORDER_BUTTONS = {
    order: Box(176 + index * 16, BUTTON_Y, 15, BUTTON_HEIGHT)
    for index, order in enumerate((LEFT, FORWARD, REVERSE, RIGHT, FIRE, WAIT))
}
UNDO_BUTTON = Box(274, BUTTON_Y, 17, BUTTON_HEIGHT)
SEND_BUTTON = Box(293, BUTTON_Y, 24, BUTTON_HEIGHT)

KEEP_BUTTON = Box(4, BUTTON_Y, 101, BUTTON_HEIGHT)
ANOTHER_BUTTON = Box(109, BUTTON_Y, 102, BUTTON_HEIGHT)
LOAD_BUTTON = Box(215, BUTTON_Y, 101, BUTTON_HEIGHT)


def column(seat: int, seats: int) -> tuple[int, int]:
    """The left edge and the width of a general's share of the wall and the panel."""
    width = FIELD.width // seats
    return FIELD.x + seat * width, width


def cell_box(cell: int) -> Box:
    x, y = place(cell)
    return Box(FIELD.x + x * TILE, FIELD.y + y * TILE, TILE, TILE)


def cell_under(x: float, y: float) -> int:
    """WALL if the point is outside the arena."""
    return cell_at(int((x - FIELD.x) // TILE), int((y - FIELD.y) // TILE))
