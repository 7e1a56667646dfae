"""How the window is shared between the picture and what stands around it."""

from typing import NamedTuple

from client.window.graphics.canvas import Rect
from client.window.widgets import Widget
from shared.picture import HEIGHT, WIDTH

_SIDE_MIN, _SIDE_ROOMY, _SIDE_MAX = 80, 150, 220
_FOOTER_MIN, _FOOTER_FULL = 40, 60


class Regions(NamedTuple):
    picture: Rect
    side: Rect
    footer: Rect | None  # Under the picture, unless the picture needs the whole height.

    @property
    def roomy(self) -> bool:
        """The side has room for the chat."""
        return self.side.w >= _SIDE_ROOMY


def divide(window: Rect, scale: int) -> Regions:
    """It depends on the window alone, so that the picture never jumps in the middle of a game."""
    for zoom in range(max(window.h * scale // HEIGHT, 1), 0, -1):
        across = window.w + (-WIDTH * zoom // scale)
        down = window.h + (-HEIGHT * zoom // scale)
        if across >= _SIDE_ROOMY or (across >= _SIDE_MIN and down >= _FOOTER_FULL):
            break
    side = min(max(across, _SIDE_MIN), _SIDE_MAX)
    footer = min(down, _FOOTER_FULL) if down >= _FOOTER_MIN else 0
    picture = Rect(0, 0, window.w - side, window.h - footer)
    return Regions(
        picture,
        Rect(picture.right, 0, side, window.h),
        Rect(0, picture.bottom, picture.w, footer) if footer else None,
    )


class Placed(Widget):
    """Each child in a place of its own, the last in front."""

    def __init__(self, *placed: tuple[Widget | None, Rect | None]) -> None:
        self._placed = [(child, rect) for child, rect in placed if child and rect]
        self.children = [child for child, _ in self._placed]

    def place(self, rect: Rect) -> None:
        self.rect = rect
        for child, its in self._placed:
            child.place(its)
