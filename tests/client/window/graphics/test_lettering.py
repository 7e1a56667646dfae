import pytest
from hypothesis import given
from hypothesis import strategies as st

from client.window.graphics import lettering
from client.window.graphics.canvas import Canvas, Rect

TEXTS = st.text("ab W.\néЖ李\u202e\0\ud800", max_size=60)


@given(TEXTS, st.integers(12, 200))
def test_wrapping_fits_and_loses_only_spaces(text, room):
    lines = lettering.wrap(text, room)
    assert all(lettering.width(line) <= room for line in lines)
    assert "".join("".join(lines).split()) == "".join(text.split())


@given(TEXTS, st.integers(12, 200))
def test_a_cut_line_fits_and_says_that_it_was_cut(text, room):
    line = lettering.fit(text, room)
    assert lettering.width(line) <= room
    assert line == text if lettering.width(text) <= room else line.endswith("…")


@given(TEXTS, st.integers(-60, 420), st.integers(-20, 320))
def test_text_over_the_edge_is_clipped(text, x, y):
    canvas = Canvas(800, 600)
    canvas.text(text, x, y)
    for inset in canvas.insets:
        assert inset.area.overlap(Rect(0, 0, 800, 600)) == inset.area
        assert inset.dots.shape == (inset.area.h, inset.area.w)


def test_other_scripts_are_drawn_in_a_system_font_at_full_sharpness():
    if not lettering.runs("Ж")[0].face:
        pytest.skip("no system font here has Cyrillic")
    assert [(run.text, bool(run.face)) for run in lettering.runs("Zoë: Жук да!")] == [
        ("Zoë: ", False),
        ("Жук да", True),
        ("!", False),
    ]
    canvas = Canvas(1920, 1080)
    canvas.text("Ж", 0, 0)
    canvas.text("Щ", 20, 0)
    first, second = (inset.dots for inset in canvas.insets)
    assert len(first) == 30 and first.any()
    assert first.tolist() != second.tolist()
