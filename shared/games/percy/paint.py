"""Lettering, plates and buttons in Percy's style."""

from typing import Literal

import numpy as np

from shared import font
from shared.games.percy import art
from shared.games.percy.layout import Box
from shared.picture import CLEAR, Pixels, blit

Align = Literal["left", "centre", "right"]


def _left(x: int, width: int, align: Align) -> int:
    return x - {"left": 0, "centre": width // 2, "right": width}[align]


def text(
    pixels: Pixels, words: str, x: int, y: int, colour: int = art.WHITE, align: Align = "left"
) -> None:
    x = _left(x, font.width(words), align)
    font.draw(pixels, words, x + 1, y + 1, art.BLACK)
    font.draw(pixels, words, x, y, colour)


def heading(pixels: Pixels, words: str, x: int, y: int, ramp: int, scale: int = 2) -> None:
    """Large, burnished letters, centred on `x`."""
    mask = font.mask(words).repeat(scale, 0).repeat(scale, 1)
    tones = np.linspace(16, 5, len(mask)).clip(0, 15).astype(np.uint8)[:, None]
    letters = np.broadcast_to(ramp + tones, mask.shape)
    if scale > 2:  # Large enough for a bevel.
        lit, dull = (~np.roll(mask, (by, by), (0, 1)) for by in (1, -2))
        letters = art.shaded(letters, lit * 3 - (dull & ~lit) * 4)
    letters = art.outlined(art.inked(mask, letters))
    x = _left(x, letters.shape[1], "centre")
    art.cast_shadow(pixels, letters != CLEAR, x + scale // 2, y + scale // 2, 4)
    blit(pixels, letters, x, y)


def plate(pixels: Pixels, box: Box, colour: int, raised: bool = True) -> None:
    """A bevelled rectangle."""
    face = box.of(pixels)
    face[:] = colour
    bevel = 3 if raised else -3
    face[0], face[:, 0] = art.shaded(face[0], bevel), art.shaded(face[:, 0], bevel)
    face[-1], face[:, -1] = art.shaded(face[-1], -bevel), art.shaded(face[:, -1], -bevel)


def frame(pixels: Pixels, box: Box, colour: int) -> None:
    face = box.of(pixels)
    face[0] = face[-1] = face[:, 0] = face[:, -1] = colour


def window(pixels: Pixels, box: Box) -> None:
    """A dark pane with a gilt edge, standing over whatever is there."""
    art.cast_shadow(pixels, np.ones((box.height, box.width), np.bool_), box.x + 4, box.y + 4, 4)
    plate(pixels, box, art.YELLOW + 7)
    inside = Box(box.x + 2, box.y + 2, box.width - 4, box.height - 4)
    y, x = np.indices((inside.height, inside.width))
    inside.of(pixels)[:] = art.NAVY + 5 - y * 3 / inside.height + (x + y) % 2 / 2
    frame(pixels, inside, art.BLACK)


def button(
    pixels: Pixels,
    box: Box,
    face: str | font.Mask,
    *,
    ink: int = art.WHITE,
    colour: int = art.NAVY + 8,
    lit: bool = False,
    enabled: bool = True,
) -> None:
    if not enabled:
        ink, colour = art.NAVY + 9, art.NAVY + 5
    plate(pixels, box, colour + 2 * (lit and enabled))
    x, y = box.centre
    if isinstance(face, str):
        text(pixels, face, x, y - 5, ink, "centre")
    else:
        art.stamp(pixels, art.inked(face, art.BLACK), x + 1, y)
        art.stamp(pixels, art.inked(face, ink), x, y - 1)
