"""The Spectrum's video memory as a picture."""

import struct

import numpy as np
from numpy.typing import NDArray

from shared.picture import HEIGHT, WIDTH, Picture, Pixels, Tiles, palette

Memory = bytes | bytearray | memoryview | NDArray[np.uint8]

LINES, COLUMNS = 192, 32  # A column is one byte: eight pixels.
BITMAP_BYTES = LINES * COLUMNS
DISPLAY_BYTES = BITMAP_BYTES + 768
TOP, LEFT = (HEIGHT - LINES) // 2, (WIDTH - 8 * COLUMNS) // 2  # The border that is shown.
FLASH_TICKS = 16  # FLASH exchanges ink and paper this often.

# A colour's bits are blue, red, green and BRIGHT.
PALETTE = palette(
    *(
        level * ((colour & 1) | (colour & 2) << 15 | (colour & 4) << 6)
        for level in (0xD7, 0xFF)
        for colour in range(8)
    )
)


def line_offset(y: int) -> int:
    """Where pixel line `y` starts in the display file."""
    return (y & 0xC0) << 5 | (y & 7) << 8 | (y & 0x38) << 2


def attribute_offset(y: int) -> int:
    return BITMAP_BYTES + (y >> 3) * COLUMNS


# For each byte-wide cell of each line, where its pixels and its colours lie.
BITMAP_AT = np.add.outer([line_offset(y) for y in range(LINES)], np.arange(COLUMNS))
ATTRIBUTE_AT = np.add.outer([attribute_offset(y) for y in range(LINES)], np.arange(COLUMNS))

# A cell's eight pixels are worked on at once, as the bytes of one 64-bit number.
_EIGHT = np.uint64(0x0101010101010101)
_BYTE = np.arange(256, dtype=np.uint8)
_INKED = (np.unpackbits(_BYTE) * np.uint8(255)).view(np.uint64)
_INK = (_BYTE & 7 | _BYTE >> 3 & 8) * _EIGHT
_PAPER = (_BYTE >> 3 & 15) * _EIGHT
_CONTRAST = _INK ^ _PAPER
_GROUND = (_PAPER, np.where(_BYTE & 0x80, _INK, _PAPER))  # By the phase of FLASH.
_PAIRS = [((ground ^ _CONTRAST) << 4 | ground).astype(np.uint8).tobytes() for ground in _GROUND]
_BITMAP_ROWS, _ATTRIBUTE_ROWS = (struct.Struct(f"{size * COLUMNS}s" * 24) for size in (8, 1))
_PALETTE_BYTES = PALETTE.tobytes()


def picture(display_file: Memory, border: int, flash: bool) -> Picture:
    """The 6,912 bytes at 4000 inside a plain border. With `flash`, FLASH cells are inverted."""
    memory = np.frombuffer(display_file, dtype=np.uint8, count=DISPLAY_BYTES)
    return decode(memory.take(BITMAP_AT), memory.take(ATTRIBUTE_AT), border & 7, flash)


def decode(bitmap: Pixels, attributes: Pixels, border: int | Pixels, flash: bool) -> Picture:
    """The bytes that the beam fetched, each as LINES by COLUMNS, inside a border.

    Both may have their lines in rows of eight instead, and `attributes` then one line to a row.
    The border is one colour, or one for every eight pixels of the whole picture.
    """
    cells = np.empty((HEIGHT, WIDTH // 8), dtype=np.uint64)
    cells[:] = border * _EIGHT
    paper = _INKED.take(bitmap)
    paper &= _CONTRAST.take(attributes)
    paper ^= _GROUND[flash].take(attributes)
    cells[TOP : TOP + LINES, LEFT // 8 : LEFT // 8 + COLUMNS] = paper.reshape(LINES, COLUMNS)
    return Picture(cells.view(np.uint8), PALETTE)


def tiles(
    bitmap: bytes | bytearray, attributes: bytes | bytearray, border: int, flash: bool
) -> Tiles:
    """From eight bytes for each cell, row by row, and an attribute for each."""
    return Tiles(
        _bordered(_BITMAP_ROWS.unpack(bitmap), bytes(8)),
        _bordered(_ATTRIBUTE_ROWS.unpack(attributes.translate(_PAIRS[flash])), bytes([border])),
        _PALETTE_BYTES,
    )


def _bordered(rows: tuple[bytes, ...], edge: bytes) -> bytes:
    beside = edge * (LEFT // 8)
    above = edge * (TOP // 8 * WIDTH // 8) + beside
    return above + (2 * beside).join(rows) + above
