"""What a newcomer is told and shown is checked against the ROM itself."""

import pytest

from shared.machines.spectrum.keyboard import CAPS, CONTROLS, KEY, SYMBOL
from tests.shared.machines.spectrum.builders import run, screen, start, type_text


def test_with_no_program_a_typed_line_runs():
    spectrum = start()
    type_text(spectrum, "print 6*7\n")
    run(spectrum, 50)
    assert screen(spectrum).splitlines()[:2] == ["print 6*7", "42"]


@pytest.mark.parametrize("shifted", [False, True])
def test_the_extended_words_are_on_the_keys_that_the_help_names(shifted):
    spectrum = start(model="48")
    before = spectrum.snapshot()
    for key, words in CONTROLS.extended.items():
        if words[shifted]:
            spectrum.restore(before)
            for chord in CAPS | SYMBOL, KEY[key] | SYMBOL * shifted:
                run(spectrum, 2, chord), run(spectrum, 8)
            assert screen(spectrum)[:-1].strip() == words[shifted]
