import string

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from shared import font


def test_every_printable_ascii_character_has_a_drawing_of_its_own():
    chars = string.ascii_letters + string.digits + string.punctuation + " £©…←↑→↓□"
    assert len({font.mask(char).tobytes() for char in chars}) == len(chars)


def test_accents_are_composed_however_they_are_spelled():
    assert all(map(font.covers, "éÉñçÅüőșłß"))
    assert np.array_equal(font.mask("é"), font.mask("e\u0301"))
    assert font.mask("é").sum() > font.mask("e").sum()


def test_anything_else_is_a_box():
    assert not font.covers("漢")
    assert np.array_equal(font.mask("漢"), font.mask("□"))


@given(st.text(max_size=30), st.integers(-40, 40), st.integers(-15, 15))
def test_any_text_is_drawn_anywhere_and_fits(text, x, y):
    pixels = np.zeros((10, 30), dtype=np.uint8)
    font.draw(pixels, text, x, y, 1)
    dots = {(row + y, column + x) for row, column in np.argwhere(font.mask(text)).tolist()}
    inside = {(row, column) for row, column in dots if 0 <= row < 10 and 0 <= column < 30}
    assert set(map(tuple, np.argwhere(pixels).tolist())) == inside
    assert font.width(font.fit(text, 30)) <= 30


def test_draw_puts_the_mask_at_its_corner():
    pixels = np.zeros((12, 8), dtype=np.uint8)
    font.draw(pixels, "A", 3, 2, 9)
    assert np.array_equal(pixels[2:, 3:] == 9, font.mask("A"))
