"""What screens are drawn on: a small grid of big pixels, with holes for sharper things."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from client.window.graphics import lettering, look
from shared import font

Dots = NDArray[np.uint32]  # Rows from the top, of 0xAARRGGBB with the alpha multiplied in.
Align = Literal["left", "centre", "right"]

OPAQUE = 0xFF000000


class Rect(NamedTuple):
    x: int = 0
    y: int = 0
    w: int = 0
    h: int = 0

    @property
    def right(self) -> int:
        return self.x + self.w

    @property
    def bottom(self) -> int:
        return self.y + self.h

    def holds(self, x: float, y: float) -> bool:
        return self.x <= x < self.right and self.y <= y < self.bottom

    def inset(self, across: int, down: int | None = None) -> "Rect":
        down = across if down is None else down
        w, h = max(self.w - 2 * across, 0), max(self.h - 2 * down, 0)
        return Rect(self.x + across, self.y + down, w, h)

    def overlap(self, other: "Rect") -> "Rect":
        x, y = max(self.x, other.x), max(self.y, other.y)
        right, bottom = min(self.right, other.right), min(self.bottom, other.bottom)
        return Rect(x, y, max(right - x, 0), max(bottom - y, 0))

    def times(self, scale: int) -> "Rect":
        return Rect(*(side * scale for side in self))


@dataclass(eq=False)
class Inset:
    """Seen through a hole in the canvas. It can change without the canvas being drawn again."""

    area: Rect = field(default_factory=Rect)  # In device pixels.
    dots: Dots = field(default_factory=lambda: np.zeros((1, 1), np.uint32))  # Stretched over it.
    stale: bool = True  # Changed since it was last shown.


class Canvas:
    def __init__(self, width: int, height: int) -> None:
        """For a window of this many device pixels."""
        self.scale = look.scale_for(width, height)
        self.rect = Rect(0, 0, -(-width // self.scale), -(-height // self.scale))
        self.dots: Dots = np.zeros((self.rect.h, self.rect.w), np.uint32)
        self.insets: list[Inset] = []

    def clear(self) -> None:
        self.dots.fill(OPAQUE | look.NIGHT)
        self.insets = []

    def _under(self, rect: Rect) -> Dots:
        x, y, w, h = rect.overlap(self.rect)
        return self.dots[y : y + h, x : x + w]

    def fill(self, rect: Rect, colour: int) -> None:
        self._under(rect).fill(OPAQUE | colour)

    def box(self, rect: Rect, colour: int, edge: int | None = None) -> None:
        """A filled rectangle with its corner pixels left out, and perhaps an outline."""
        self.fill(rect.inset(1, 0), colour if edge is None else edge)
        self.fill(rect.inset(0, 1), colour if edge is None else edge)
        self.fill(rect.inset(1), colour)

    def outline(self, rect: Rect, colour: int) -> None:
        for y in (rect.y, rect.bottom - 1):
            self.fill(Rect(rect.x + 1, y, rect.w - 2, 1), colour)
        for x in (rect.x, rect.right - 1):
            self.fill(Rect(x, rect.y + 1, 1, rect.h - 2), colour)

    def shade(self, rect: Rect) -> None:
        """Darken to a quarter, also whatever shows through a hole."""
        under = self._under(rect)
        under[:] = ((under >> 2) & 0x3F3F3F3F) + 0xC0000000

    def stamp(self, mask: NDArray[np.bool_], x: int, y: int, colour: int, size: int = 1) -> None:
        """Colour the pixels where `mask` is true, each `size` times as large."""
        if size > 1:
            mask = mask.repeat(size, axis=0).repeat(size, axis=1)
        seen = Rect(x, y, mask.shape[1], mask.shape[0]).overlap(self.rect)
        part = mask[seen.y - y :, seen.x - x :][: seen.h, : seen.w]
        if part.size:
            self._under(seen)[part] = OPAQUE | colour

    def text(self, text: str, x: int, y: int, colour: int = look.TEXT, size: int = 1) -> None:
        """One line, font.HEIGHT times `size` high, with its top left corner at (x, y)."""
        for run in lettering.runs(text):
            if run.face:
                self._smooth_text(run, x, y, colour, size)
            else:
                self.stamp(font.mask(run.text), x, y, colour, size)
            x += (run.width + 1) * size

    def label(
        self, text: str, rect: Rect, colour: int = look.TEXT, align: Align = "left", size: int = 1
    ) -> None:
        """One line half way down `rect`, cut short if it does not fit."""
        text = lettering.fit(text, rect.w // size)
        spare = rect.w - lettering.width(text) * size
        x = rect.x + {"left": 0, "centre": spare // 2, "right": spare}[align]
        self.text(text, x, rect.y + (rect.h - font.HEIGHT * size + 1) // 2, colour, size)

    def show(self, inset: Inset) -> None:
        self._over(inset.area).fill(0)
        inset.stale = True
        self.insets.append(inset)

    def covers(self, area: Rect) -> bool:
        """Whether anything is drawn over these device pixels."""
        return bool(self._over(area).any())

    def _over(self, area: Rect) -> Dots:
        left, top = area.x // self.scale, area.y // self.scale
        right, bottom = -(-area.right // self.scale), -(-area.bottom // self.scale)
        return self._under(Rect(left, top, right - left, bottom - top))

    def _smooth_text(self, run: lettering.Run, x: int, y: int, colour: int, size: int) -> None:
        """Big pixels are too coarse for most scripts, so these are drawn in device pixels."""
        whole = Rect(x, y, run.width * size, font.HEIGHT * size)
        area = whole.overlap(self.rect).times(self.scale)
        if not area.w or not area.h:
            return
        ink = lettering.ink(run, self.scale * size)
        ink = ink[area.y - y * self.scale :, area.x - x * self.scale :][: area.h, : area.w]
        behind = self._under(whole).repeat(self.scale, axis=0).repeat(self.scale, axis=1)
        channels = behind.view(np.uint8).reshape(area.h, area.w, 4)
        pen = np.array([OPAQUE | colour], np.uint32).view(np.uint8).astype(np.float32)
        channels[:] = channels + (pen - channels) * (ink[..., None] / 255)
        self.show(Inset(area, behind))
