"""Zedcade's name in lights, and its icon."""

import numpy as np
from numpy.typing import NDArray

from client.window.graphics import look
from client.window.graphics.canvas import Canvas
from client.window.widgets import Widget

_LETTERS = """
####### ####### ######. .###### .#####. ######. #######
####### ####### ####### ####### ####### ####### #######
....### ##..... ##...## ##..... ##...## ##...## ##.....
...###. #####.. ##...## ##..... ##...## ##...## #####..
..###.. #####.. ##...## ##..... ####### ##...## #####..
.###... ##..... ##...## ##..... ####### ##...## ##.....
####### ####### ####### ####### ##...## ####### #######
####### ####### ######. .###### ##...## ######. #######
"""
_ROWS = _LETTERS.strip().replace(" ", "  ").splitlines()
_MASK = np.array([[dot == "#" for dot in row] for row in _ROWS])


class Logo(Widget):
    """Slanted letters in four stripes, each of whose dots is `size` big pixels."""

    def __init__(self, size: int) -> None:
        self.size = size

    def natural(self, room: int) -> tuple[int, int]:
        return (_MASK.shape[1] + 2) * self.size + 3, len(_MASK) * self.size + 3

    def draw(self, canvas: Canvas) -> None:
        rows = _MASK.repeat(self.size, axis=0).repeat(self.size, axis=1)
        left = self.rect.x + (self.rect.w - self.natural(0)[0]) // 2
        for depth in (3, 2, 1, 0):
            for y, row in enumerate(rows):
                colour = look.RAINBOW[y * 4 // len(rows)]
                if depth:
                    colour = look.RAISED
                elif y % (2 * self.size) == 0:
                    colour = look.mix(colour, look.WHITE, 0.5)
                x = left + (len(rows) - 1 - y) // 4 + depth
                canvas.stamp(row[None], x, self.rect.y + y + depth, colour)


def icon() -> NDArray[np.uint8]:
    """The Z, as rows of RGBA."""
    dots = np.full((16, 16), look.PANEL, np.uint32)
    stripes = np.array(look.RAINBOW, np.uint32).repeat(4)[:, None]
    dots[:, 1:15] = np.where(_MASK[:, :7].repeat(2, axis=0).repeat(2, axis=1), stripes, look.PANEL)
    dots = np.pad(dots.repeat(3, axis=0).repeat(3, axis=1), 8, constant_values=look.PANEL)
    return (dots << 8 | 0xFF).astype(">u4").view(np.uint8).reshape(64, 64, 4)
