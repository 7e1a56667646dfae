"""What a simulation shows: palette indices and a palette."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

WIDTH, HEIGHT = 320, 240
TILE = 8
ACROSS, DOWN = WIDTH // TILE, HEIGHT // TILE
CLEAR = 255  # In a sprite, the index that lets the background through.

Pixels = NDArray[np.uint8]


@dataclass(frozen=True, eq=False)
class Picture:
    """Every game fills WIDTH by HEIGHT. A machine's 256 by 192 sits inside its border."""

    pixels: Pixels  # Rows from the top, of palette indices.
    palette: Pixels  # Up to 256 rows of red, green and blue.

    def rgb(self) -> Pixels:
        return self.palette.take(self.pixels, axis=0)

    def image(self, scale: int = 1) -> Image.Image:
        image = Image.fromarray(self.pixels.repeat(scale, axis=0).repeat(scale, axis=1))
        image.putpalette(self.palette.tobytes())
        return image


class Tiles(NamedTuple):
    """A picture with two of sixteen colours to each tile, row by row: quick to compare and send."""

    bitmap: bytes  # For each, a byte for each line.
    colours: bytes  # For each, the index of its set bits times 16, plus that of its clear ones.
    palette: bytes

    def picture(self) -> Picture:
        bits = np.unpackbits(np.frombuffer(self.bitmap, np.uint8)).reshape(DOWN, ACROSS, TILE, TILE)
        colours = np.frombuffer(self.colours, np.uint8).reshape(DOWN, ACROSS, 1, 1)
        pixels = (
            np.where(bits, colours >> 4, colours & 15)
            .astype(np.uint8)
            .swapaxes(1, 2)
            .reshape(HEIGHT, WIDTH)
        )
        return Picture(pixels, np.frombuffer(self.palette, np.uint8).reshape(-1, 3))


def palette(*colours: int) -> Pixels:
    """A palette from colours written as 0xRRGGBB."""
    return np.array([list(colour.to_bytes(3, "big")) for colour in colours], dtype=np.uint8)


def colour_in(colours: Pixels, index: int) -> int:
    """One of a palette, as 0xRRGGBB."""
    return int.from_bytes(colours[index].tobytes())


def sprite(drawing: str, legend: Mapping[str, int]) -> Pixels:
    """Pixels from rows of characters, split at white space. A full stop is CLEAR by default."""
    colours = {".": CLEAR, **legend}
    return np.array([[colours[dot] for dot in row] for row in drawing.split()], dtype=np.uint8)


def blit(target: Pixels, source: Pixels, x: int, y: int) -> None:
    """Draw a sprite with its top left corner at (x, y), clipped to the target."""
    left, top = max(x, 0), max(y, 0)
    right = min(x + source.shape[1], target.shape[1])
    bottom = min(y + source.shape[0], target.shape[0])
    if left < right and top < bottom:
        part = source[top - y : bottom - y, left - x : right - x]
        np.copyto(target[top:bottom, left:right], part, where=part != CLEAR)
