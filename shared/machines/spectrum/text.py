"""Reading the screen as text."""

from functools import cache

import numpy as np

from shared.machines.spectrum.display import BITMAP_AT, COLUMNS, Memory
from shared.machines.spectrum.models import MODELS

UNKNOWN = "\ufffd"

_FONT = 0x3D00
_CHARACTERS = "".join(map(chr, range(0x20, 0x80))).translate({0x60: "£", 0x7F: "©"})
BLOCKS = " ▝▘▀▗▐▚▜▖▞▌▛▄▟▙█"  # Add 1 top right, 2 top left, 4 bottom right, 8 bottom left.


@cache
def _glyphs() -> dict[bytes, str]:
    font = MODELS["48"].roms[0][_FONT:]
    plain = {font[8 * code : 8 * code + 8]: text for code, text in enumerate(_CHARACTERS)}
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
