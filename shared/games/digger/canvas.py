"""Drawing within the Spectrum's means: one bit a pixel, and two colours to a cell."""

from functools import lru_cache

import numpy as np

from shared.games.digger.font import LETTERS
from shared.machines.spectrum import display
from shared.picture import Pixels

COLUMNS, ROWS = 32, 24
BLACK, BLUE, RED, MAGENTA, GREEN, CYAN, YELLOW, WHITE = range(8)
BRIGHT, FLASH = 0x40, 0x80


def colours(ink: int, paper: int = BLACK) -> int:
    return BRIGHT | paper << 3 | ink


@lru_cache(maxsize=256)
def _lettering(text: str) -> Pixels:
    return np.hstack([LETTERS[letter] for letter in text])


def _enlarged(pixels: Pixels, across: int, down: int) -> Pixels:
    return pixels.repeat(down, axis=0).repeat(across, axis=1)


class Canvas:
    def __init__(self) -> None:
        self.pixels = np.zeros((8 * ROWS, 8 * COLUMNS), dtype=np.uint8)
        self.attributes = np.full((ROWS, COLUMNS), WHITE, dtype=np.uint8)
        self.border = BLACK
        self.symbols = [[" "] * COLUMNS for _ in range(ROWS)]  # What each cell shows, as text.

    def put(self, column: int, row: int, pixels: Pixels, attribute: int, text: str = "") -> None:
        """Fill whole cells."""
        height, width = pixels.shape
        self.pixels[8 * row : 8 * row + height, 8 * column : 8 * column + width] = pixels
        self.attributes[row : row + height // 8, column : column + width // 8] = attribute
        self.symbols[row][column : column + len(text)] = text

    def write(self, column: int, row: int, text: str, attribute: int) -> None:
        if text := text[: COLUMNS - column]:
            self.put(column, row, _lettering(text), attribute, text)

    def centre(self, row: int, text: str, attribute: int) -> None:
        self.write(max(COLUMNS - len(text), 0) // 2, row, text, attribute)

    def bar(self, row: int, attribute: int) -> None:
        self.write(0, row, " " * COLUMNS, attribute)

    def headline(self, row: int, text: str, inks: tuple[int, ...], across: int = 2) -> None:
        """Big centred letters, with a row of cells in each of `inks`."""
        column = (COLUMNS - across * len(text)) // 2
        pixels = _enlarged(_lettering(text), across, len(inks))
        # Rounding off the steps makes them look drawn rather than stretched.
        beside = np.roll(pixels, 1, axis=1) + np.roll(pixels, -1, axis=1)
        above = np.roll(pixels, 1, axis=0) + np.roll(pixels, -1, axis=0)
        pixels = np.where((beside == 1) & (above == 1), 1 - pixels, pixels).astype(np.uint8)
        for band, ink in enumerate(inks):
            self.put(column, row + band, pixels[8 * band : 8 * band + 8], colours(ink))
        middle = (COLUMNS - len(text)) // 2
        self.symbols[row][middle : middle + len(text)] = text

    def figure(self, column: int, row: int, glyph: Pixels, attribute: int, scale: int) -> None:
        self.put(column, row, _enlarged(glyph, scale, scale), attribute)

    def sprite(self, x: int, y: int, glyph: Pixels, attribute: int, symbol: str = "") -> None:
        """Draw at any pixel. The cells that it touches take its colours: that is colour clash."""
        self.pixels[y : y + 8, x : x + 8] = glyph
        self.attributes[y // 8 : (y + 15) // 8, x // 8 : (x + 15) // 8] = attribute
        if symbol:
            self.symbols[(y + 4) // 8][(x + 4) // 8] = symbol

    def rows(self) -> list[str]:
        return ["".join(row) for row in self.symbols]

    def display_file(self) -> bytes:
        # The Spectrum orders lines by third, then by line within a cell, then by row.
        lines = np.packbits(self.pixels).reshape(3, 8, 8, display.COLUMNS)
        return lines.transpose(0, 2, 1, 3).tobytes() + self.attributes.tobytes()
