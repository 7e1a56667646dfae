"""Drawing within the Spectrum's means: one bit a pixel, and two colours to a cell."""

from functools import lru_cache

import numpy as np

from shared.games.digger.font import LETTERS, Glyph
from shared.machines.spectrum import display
from shared.picture import Picture, Pixels, Tiles

COLUMNS, ROWS = 32, 24
BLACK, BLUE, RED, MAGENTA, GREEN, CYAN, YELLOW, WHITE = range(8)
BRIGHT, FLASH = 0x40, 0x80

Run = tuple[bytes, bytes, str]  # Of cells, as `Canvas.fill` takes them.


def colours(ink: int, paper: int = BLACK) -> int:
    return BRIGHT | paper << 3 | ink


def packed(pixels: Pixels) -> bytes:
    """Eight bytes for each cell, from its top line down. The cells go row by row."""
    lines = np.packbits(pixels, axis=1)
    return lines.reshape(-1, 8, lines.shape[1]).transpose(0, 2, 1).tobytes()


def unpacked(glyph: Glyph) -> Pixels:
    return np.unpackbits(np.frombuffer(glyph, np.uint8)).reshape(8, 8)


_ATTRIBUTES = [bytes([attribute]) for attribute in range(256)]


@lru_cache(maxsize=1024)
def lettering(text: str) -> bytes:
    return b"".join([LETTERS[letter] for letter in text])


@lru_cache(maxsize=4096)
def _straddling(glyph: Glyph, x: int, y: int) -> list[tuple[int, int, int]]:
    """For each cell under a glyph this far from a corner: its offset, bits kept, and bits set."""

    def spread(lines: Glyph) -> memoryview:
        left = bytes(y) + bytes([line >> x for line in lines]) + bytes(8 - y)
        right = bytes(y) + bytes([line << 8 - x & 0xFF for line in lines]) + bytes(8 - y)
        return memoryview(left + right).cast("Q")

    cells = zip((0, COLUMNS, 1, COLUMNS + 1), spread(b"\xff" * 8), spread(glyph), strict=True)
    return [(offset, ~covered, drawn) for offset, covered, drawn in cells if covered]


def _enlarged(pixels: Pixels, across: int, down: int) -> Pixels:
    return pixels.repeat(down, axis=0).repeat(across, axis=1)


@lru_cache(maxsize=64)
def _headline(text: str, across: int, down: int) -> list[bytes]:
    """Each row of its cells."""
    pixels = _enlarged(np.hstack([unpacked(LETTERS[letter]) for letter in text]), across, down)
    # Rounding off the steps makes them look drawn rather than stretched.
    beside = np.roll(pixels, 1, axis=1) + np.roll(pixels, -1, axis=1)
    above = np.roll(pixels, 1, axis=0) + np.roll(pixels, -1, axis=0)
    pixels = np.where((beside == 1) & (above == 1), 1 - pixels, pixels).astype(np.uint8)
    return [packed(band) for band in np.vsplit(pixels, down)]


class Canvas:
    """A server draws dozens in a tick, so it is plain bytes: numpy is slow on a cell or two."""

    def __init__(self) -> None:
        self.border = BLACK
        self._bitmap = bytearray(8 * ROWS * COLUMNS)  # As `packed`.
        self._cells = memoryview(self._bitmap).cast("Q")
        self._attributes = bytearray([WHITE]) * (ROWS * COLUMNS)
        self._symbols: list[tuple[int, str]] = []  # What cells show, as text, in the order drawn.

    def fill(self, column: int, row: int, bitmap: bytes, attributes: bytes, text: str = "") -> None:
        """A run of `packed` cells, which may go on through the rows below."""
        at = row * COLUMNS + column
        self._bitmap[8 * at : 8 * at + len(bitmap)] = bitmap
        self._attributes[at : at + len(attributes)] = attributes
        if text:
            self._symbols.append((at, text))

    def put(self, column: int, row: int, glyph: Glyph, attribute: int, symbol: str = "") -> None:
        """One cell."""
        at = row * COLUMNS + column
        self._bitmap[8 * at : 8 * at + 8], self._attributes[at] = glyph, attribute
        if symbol:
            self._symbols.append((at, symbol))

    def write(self, column: int, row: int, text: str, attribute: int) -> None:
        text = text[: COLUMNS - column]
        self.fill(column, row, lettering(text), _ATTRIBUTES[attribute] * len(text), text)

    def centre(self, row: int, text: str, attribute: int) -> None:
        self.write(max(COLUMNS - len(text), 0) // 2, row, text, attribute)

    def bar(self, row: int, attribute: int) -> None:
        self.write(0, row, " " * COLUMNS, attribute)

    def headline(self, row: int, text: str, inks: tuple[int, ...], across: int = 2) -> None:
        """Big centred letters, with a row of cells in each of `inks`."""
        column = (COLUMNS - across * len(text)) // 2
        for band, (ink, bitmap) in enumerate(
            zip(inks, _headline(text, across, len(inks)), strict=True)
        ):
            self.fill(column, row + band, bitmap, _ATTRIBUTES[colours(ink)] * (across * len(text)))
        middle = row * COLUMNS + (COLUMNS - len(text)) // 2
        self._symbols.append((middle, text))

    def figure(self, column: int, row: int, drawing: Pixels, attribute: int, scale: int) -> None:
        pixels = _enlarged(drawing, scale, scale)
        for band, cells in enumerate(np.vsplit(pixels, len(pixels) // 8)):
            self.fill(
                column, row + band, packed(cells), _ATTRIBUTES[attribute] * (cells.size // 64)
            )

    def sprite(self, x: int, y: int, glyph: Glyph, attribute: int, symbol: str = "") -> None:
        """Draw at any pixel. The cells that it touches take its colours: that is colour clash."""
        corner, cells = y // 8 * COLUMNS + x // 8, self._cells
        for offset, kept, drawn in _straddling(glyph, x % 8, y % 8):
            cells[corner + offset] = cells[corner + offset] & kept | drawn
            self._attributes[corner + offset] = attribute
        if symbol:
            self._symbols.append(((y + 4) // 8 * COLUMNS + (x + 4) // 8, symbol))

    def rows(self) -> list[str]:
        text = " " * (ROWS * COLUMNS)
        for at, symbols in self._symbols:
            text = text[:at] + symbols + text[at + len(symbols) :]
        return [text[at : at + COLUMNS] for at in range(0, len(text), COLUMNS)]

    @property
    def lines(self) -> Pixels:
        """Bytes of eight pixels: by row, line within it, and column."""
        return np.frombuffer(self._bitmap, np.uint8).reshape(ROWS, COLUMNS, 8).transpose(0, 2, 1)

    @property
    def attributes(self) -> Pixels:
        return np.frombuffer(self._attributes, np.uint8).reshape(ROWS, COLUMNS)

    def picture(self, flash: bool) -> Picture:
        return display.decode(self.lines, self.attributes[:, None], self.border, flash)

    def tiles(self, flash: bool) -> Tiles:
        return display.tiles(self._bitmap, self._attributes, self.border, flash)

    def row(self, row: int) -> Run:
        at, end = row * COLUMNS, (row + 1) * COLUMNS
        bitmap, attributes = self._bitmap[8 * at : 8 * end], self._attributes[at:end]
        return bytes(bitmap), bytes(attributes), self.rows()[row]

    def display_file(self) -> bytes:
        # The Spectrum orders lines by third, then by line within a cell, then by row.
        lines = self.lines.reshape(3, 8, 8, COLUMNS)
        return lines.transpose(0, 2, 1, 3).tobytes() + self._attributes
