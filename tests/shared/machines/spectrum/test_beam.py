import pytest

from shared.simulation import View
from tests.shared.machines.spectrum.builders import run, running

TIMING = [("48", 14_336, 224), ("128", 14_362, 228)]  # The first pixel, and a line's length.


def shown(spectrum):
    spectrum.step([0], shown=True)
    return spectrum.picture(View()).pixels


@pytest.mark.parametrize(("model", "first", "line"), TIMING)
def test_the_border_changes_where_the_beam_is(model, first, line):
    # OUT (FE),A takes effect after 8 T: here, ten lines above pixel 64 of the picture.
    time = first - 10 * line + 32 - 8
    pixels = shown(running("d3fe 18fe", model, time=time, af=0x0500, border=1))
    assert (pixels[:14] == 1).all()
    assert pixels[14].tolist() == [1] * 96 + [5] * 224
    assert (pixels[15:, :32] == 5).all()


@pytest.mark.parametrize(("model", "first", "line"), TIMING)
def test_a_cell_can_change_colour_between_its_lines(model, first, line):
    time = first + 2 * line + 150  # In the right border of line 2.
    pixels = shown(running("320058 18fe", model, time=time, af=0x2000))
    assert pixels[24:32, 32].tolist() == [0, 0, 0, 4, 4, 4, 4, 4]


@pytest.mark.parametrize(("model", "first", "line"), TIMING)
def test_a_write_during_a_line_shows_only_ahead_of_the_beam(model, first, line):
    # Two stores, to columns 2 and 30, as the beam passes the middle of line 1.
    pixels = shown(running("320258 321e58 18fe", model, time=first + line + 50, af=0x2000))
    assert pixels[24:27, 32 + 8 * 2].tolist() == [0, 0, 4]
    assert pixels[24:27, 32 + 8 * 30].tolist() == [0, 4, 4]


def test_the_screens_can_be_exchanged_in_the_middle_of_a_frame():
    white = bytes(6144) + b"\x38" * 768
    time = 14_362 + 99 * 228 + 150
    pixels = shown(running("ed79 18fe", "128", white, time=time, af=0x0800, bc=0x7FFD))
    assert pixels[24:216, 100].tolist() == [7] * 100 + [0] * 92


def test_flash_exchanges_ink_and_paper_every_16_ticks():
    spectrum = running("18fe", screen=bytes(6144) + b"\x8a")
    colours = [run(spectrum, 1).picture(View()).pixels[24, 32] for _ in range(47)]
    assert colours == [1] * 15 + [2] * 16 + [1] * 16


def test_an_unshown_step_or_a_restore_gives_the_picture_of_that_moment():
    spectrum = running("d3fe 18fe", time=30_000, af=0x0500, border=1)
    before = spectrum.snapshot()
    assert set(shown(spectrum)[:, 0]) == {1, 5}
    assert set(run(spectrum, 1).picture(View()).pixels[:, 0]) == {5}
    shown(spectrum)
    spectrum.restore(before)
    assert set(spectrum.picture(View()).pixels[:, 0]) == {1}
