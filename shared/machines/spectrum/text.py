"""Reading the screen as text."""

from functools import cache, lru_cache

import numpy as np

from shared.machines.spectrum.display import BITMAP_AT, COLUMNS, Memory
from shared.machines.spectrum.models import MODELS

UNKNOWN = "\ufffd"

_FONT = 0x3D00
FONT_BYTES = 768
CHARACTERS = "".join(map(chr, range(0x20, 0x80))).translate({0x60: "£", 0x7F: "©"})
BLOCKS = " ▝▘▀▗▐▚▜▖▞▌▛▄▟▙█"  # Add 1 top right, 2 top left, 4 bottom right, 8 bottom left.


@cache
def _glyphs() -> dict[bytes, str]:
    return _glyphs_of(MODELS["48"].roms[0][_FONT:])


@lru_cache(maxsize=8)
def _glyphs_of(font: bytes) -> dict[bytes, str]:
    plain = {font[8 * code : 8 * code + 8]: text for code, text in enumerate(CHARACTERS)}
    inverse = {bytes(255 - row for row in glyph): text for glyph, text in plain.items()}
    halves = (b"\x00", b"\x0f", b"\xf0", b"\xff")
    blocks = {
        halves[code & 3] * 4 + halves[code >> 2] * 4: text for code, text in enumerate(BLOCKS)
    }
    return inverse | blocks | plain


def rows(display_file: Memory) -> list[str]:
    """24 rows of 32 characters. A cell that is not of the ROM's font, even inverted, is UNKNOWN."""
    bitmap = np.frombuffer(display_file, dtype=np.uint8).take(BITMAP_AT)
    cells = bitmap.reshape(24, 8, COLUMNS).transpose(0, 2, 1)
    return ["".join(_glyphs().get(cell.tobytes(), UNKNOWN) for cell in row) for row in cells]


def row(display_file: Memory, number: int, font: bytes) -> str:
    """One row, in the ROM's font or in `font`."""
    dots = b"".join(
        bytes(display_file[at : at + COLUMNS]) for at in BITMAP_AT[8 * number :][:8, 0].tolist()
    )
    known, own = _glyphs(), _glyphs_of(font)
    cells = (dots[column::COLUMNS] for column in range(COLUMNS))
    return "".join(known.get(cell) or own.get(cell, UNKNOWN) for cell in cells)


def printed_row(dots: bytes, font: bytes) -> str:
    """Eight lines of dots, in the ROM's font or in `font`. A picture comes out in blocks."""
    known, own = _glyphs(), _glyphs_of(font)
    cells = (dots[column::COLUMNS] for column in range(COLUMNS))
    return "".join(known.get(cell) or own.get(cell) or _inked_quarters(cell) for cell in cells)


def _inked_quarters(cell: bytes) -> str:
    top, bottom = int.from_bytes(cell[:4]), int.from_bytes(cell[4:])
    quarters = (half & mask for half in (top, bottom) for mask in (0x0F0F0F0F, 0xF0F0F0F0))
    return BLOCKS[sum(1 << bit for bit, ink in enumerate(quarters) if ink)]
