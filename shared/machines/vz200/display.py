"""What the VZ200's video chip makes of its memory: a picture, and rows of text for reading."""

import numpy as np

from shared.machines.vz200.board import GRAPHICS_BIT, ORANGE_BIT
from shared.machines.vz200.font import CELL_HEIGHT, CELL_WIDTH, GLYPHS
from shared.picture import HEIGHT, WIDTH, Picture, Pixels, palette

COLUMNS, ROWS = 32, 16
TEXT_BYTES, GRAPHICS_BYTES = 512, 2048

# COLOR 1 to 8, black, and then dark and light text in each colour set. The hues are the chip's.
# The dark shades are deeper than most emulators make them, so that small screens stay readable.
PALETTE = palette(
    0x30D200, 0xE4E830, 0x4C3AC8, 0xB82C34, 0xDCE0C8, 0x30B890, 0xC84EF0, 0xEC8410,
    0x10140C, 0x003800, 0x30D200, 0x481800, 0xFFB700,
)  # fmt: skip
_GREEN, _BUFF, _BLACK, _DARK_GREEN, _DARK_ORANGE = 0, 4, 8, 9, 11

_LEFT, _TOP = (WIDTH - 256) // 2, (HEIGHT - 192) // 2

Memory = bytes | bytearray | memoryview


def _text_cells(dark: int) -> Pixels:
    """The cell that each of the 256 bytes shows."""
    codes = np.arange(128, 256).reshape(-1, 1, 1)
    lit = codes & np.array([[8, 4], [2, 1]])
    quarters = np.where(lit, codes >> 4 & 7, _BLACK)
    blocks = quarters.repeat(CELL_HEIGHT // 2, axis=1).repeat(CELL_WIDTH // 2, axis=2)
    return np.concatenate((dark + GLYPHS, dark + ~GLYPHS, blocks)).astype(np.uint8)


# Each byte's four pixels in MODE(1).
_PIXELS = (np.arange(256).reshape(-1, 1) >> np.array([6, 4, 2, 0]) & 3).astype(np.uint8)

# By colour set. Eight dots are looked up and moved as one 64-bit word.
_TEXT = [_text_cells(dark).view(np.uint64)[..., 0] for dark in (_DARK_GREEN, _DARK_ORANGE)]
_GRAPHICS = [(_PIXELS + first).repeat(2, axis=1).view(np.uint64)[:, 0] for first in (_GREEN, _BUFF)]


def picture(vram: Memory, latch: int) -> Picture:
    """The screen inside its border."""
    colours = 1 if latch & ORANGE_BIT else 0
    if latch & GRAPHICS_BIT:
        border = _BUFF if colours else _GREEN
        words = _GRAPHICS[colours].take(_rows(vram, GRAPHICS_BYTES)).repeat(3, axis=0)
    else:
        border = _BLACK
        cells = _TEXT[colours].take(_rows(vram, TEXT_BYTES), axis=0)
        words = np.ascontiguousarray(cells.swapaxes(1, 2))
    pixels = np.full((HEIGHT, WIDTH), border, dtype=np.uint8)
    pixels[_TOP:-_TOP, _LEFT:-_LEFT] = words.view(np.uint8).reshape(192, 256)
    return Picture(pixels, PALETTE)


def _rows(vram: Memory, size: int) -> Pixels:
    return np.frombuffer(vram, dtype=np.uint8, count=size).reshape(-1, COLUMNS)


_NORMAL = "".join(map(chr, [*range(64, 96), *range(32, 64)]))
_INVERSE = "".join(
    "░" if letter == " " else letter.lower() if letter.isalpha() else chr(ord(letter) + 0xFEE0)
    for letter in _NORMAL
)
BLOCKS = "·▗▖▄▝▐▞▟▘▚▌▙▀▜▛█"  # By the low four bits of their codes.
_READABLE = _INVERSE + _NORMAL + BLOCKS * 8


def screen_rows(vram: Memory, latch: int) -> list[str]:
    """The screen as 16 rows of 32 characters.

    Inverse letters are lower case and other inverse characters full-width. Blocks lose their
    colour. In MODE(1) a character is the highest POINT of 4 by 4 pixels, or "." for background.
    """
    if latch & GRAPHICS_BIT:
        areas = _PIXELS.max(axis=1).take(_rows(vram, GRAPHICS_BYTES)).reshape(ROWS, 4, COLUMNS)
        return ["".join(".234"[value] for value in row) for row in areas.max(axis=1).tolist()]
    return ["".join(_READABLE[code] for code in row) for row in _rows(vram, TEXT_BYTES).tolist()]


_PLAIN = bytes.maketrans(bytes(range(256)), (_NORMAL * 2 + "." * 128).encode())


def plain_row(vram: Memory, latch: int, row: int) -> str:
    """With inverse characters as any others. MODE(1) has no text."""
    if latch & GRAPHICS_BIT or row >= ROWS:
        return ""
    return bytes(vram[row * COLUMNS : (row + 1) * COLUMNS]).translate(_PLAIN).decode()
