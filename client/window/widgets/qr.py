"""A QR code."""

from collections.abc import Sequence

import numpy as np

from client.window.graphics import look
from client.window.graphics.canvas import Canvas
from client.window.widgets.base import Widget

_QUIET = 4  # Light modules all round, which readers need.
_MODULES_MAX = 177


class QrCode(Widget):
    """About `side` across, and never too fine to scan. `rows` have "1" for dark."""

    def __init__(self, rows: Sequence[str], side: int) -> None:
        count = min(len(rows), _MODULES_MAX)
        dark = [module == "1" for row in rows[:count] for module in row[:count].ljust(count)]
        self._dark = np.array(dark, bool).reshape(count, count)
        self._zoom = max(side // (count + 2 * _QUIET), 2)
        self.width = self.height = (count + 2 * _QUIET) * self._zoom

    def draw(self, canvas: Canvas) -> None:
        canvas.fill(self.rect, look.WHITE)
        inside = self.rect.inset(_QUIET * self._zoom)
        canvas.stamp(self._dark, inside.x, inside.y, look.BLACK, self._zoom)
