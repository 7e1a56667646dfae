import random

import pytest

from shared.machines.spectrum import display


@pytest.mark.parametrize("flash", [False, True])
def test_every_pixel_follows_the_address_and_attribute_rules(flash):
    memory = random.Random(1).randbytes(6912)
    pixels = display.picture(memory, 3, flash).pixels.tolist()
    for y in range(192):
        for x in range(256):
            byte = memory[2048 * (y // 64) + 256 * (y % 8) + 32 * (y // 8 % 8) + x // 8]
            attribute = memory[6144 + 32 * (y // 8) + x // 8]
            inked = bool(byte & 128 >> x % 8) != bool(flash and attribute & 128)
            colour = (attribute if inked else attribute >> 3) & 7
            assert pixels[24 + y][32 + x] == colour + (8 if attribute & 64 else 0)


def test_the_border_surrounds_the_picture():
    pixels = display.picture(bytearray(6912), 5, False).pixels
    assert pixels.shape == (240, 320)
    assert (pixels == 5).sum() == 320 * 240 - 256 * 192
    assert not pixels[24:216, 32:288].any()


def test_colour_bits_are_blue_red_green_and_bright():
    colours = [bytes(display.PALETTE[index]).hex() for index in (1, 2, 4, 8, 14)]
    assert colours == ["0000d7", "d70000", "00d700", "000000", "ffff00"]
