import json

import pytest

from shared.machines.vz200.display import PALETTE, picture, screen_rows
from shared.machines.vz200.font import GLYPHS
from tests.reference import REFERENCE, needs_reference

GREEN, YELLOW, BLUE, RED, BUFF, CYAN, MAGENTA, ORANGE, BLACK = range(9)


def cell(code, latch=0):
    """The dots of row 1, column 2, on a screen that is otherwise black."""
    vram = bytearray([128] * 512)
    vram[34] = code
    return picture(vram, latch).pixels[24 + 12 : 24 + 24, 32 + 16 : 32 + 24]


def test_every_glyph_is_its_own_and_only_the_blank_is_empty():
    assert len({glyph.tobytes() for glyph in GLYPHS}) == 64
    assert [code for code, glyph in enumerate(GLYPHS) if not glyph.any()] == [32]


@pytest.mark.parametrize("latch", [0x20, 0x30])
def test_low_codes_are_light_on_dark_and_the_next_are_their_inverse(latch):
    low, high = (PALETTE[cell(code, latch)].sum(axis=2) for code in (1, 65))
    assert ((low > high) == GLYPHS[1]).all()
    red, green, _ = PALETTE[cell(96, latch)[0, 0]]
    assert (red > green) == (latch == 0x30)


def test_a_block_has_a_colour_and_four_quarters():
    dots = cell(0x80 | RED << 4 | 0b1001)
    assert (dots[:6, :4] == RED).all() and (dots[6:, 4:] == RED).all()
    assert (dots[:6, 4:] == BLACK).all() and (dots[6:, :4] == BLACK).all()


@pytest.mark.parametrize(
    ("latch", "colours"),
    [(0x08, [GREEN, YELLOW, BLUE, RED]), (0x18, [BUFF, CYAN, MAGENTA, ORANGE])],
)
def test_graphics_pixels_are_two_by_three_inside_a_border_of_the_background(latch, colours):
    pixels = picture(bytes(2047) + bytes([0b00011011]), latch).pixels
    assert pixels.shape == (240, 320)
    assert pixels[213:216, 280:288].tolist() == [[c for c in colours for _ in range(2)]] * 3
    assert (pixels != colours[0]).sum() == 3 * 2 * 3


def test_rows_of_text():
    vram = bytes([65, 1, 96, 32, 113, 49, 0x80, 0xF8]).ljust(512, b"`")
    assert screen_rows(vram, 0x20) == ["Aa ░1１·▘".ljust(32)] + [" " * 32] * 15


@needs_reference
def test_rows_read_as_the_recordings_do():
    probes = [json.loads(p.read_bytes()) for p in (REFERENCE / "vz-probes").glob("*.json")]
    assert len(probes) > 100
    for probe in probes:
        assert screen_rows(bytes.fromhex(probe["vram_hex"]), probe["latch"]) == probe["screen"]
