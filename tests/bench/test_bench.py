"""The benchmarks still run, and their programs do what a game does. No time is asserted."""

import pytest

from shared.machines.vz200 import processor
from shared.simulation import View
from shared.timeline import Timeline
from tests.bench import programs
from tests.bench.__main__ import BENCHMARKS
from tests.bench.figures import Figure, table
from tests.shared.machines.vz200.rig import needs_z80


@pytest.mark.parametrize("name", sorted(BENCHMARKS.keys() - {"load-32", "load-64", "full"}))
def test_a_benchmark_gives_figures(name, tmp_path):
    if name in ("vz", "spacer") and not processor.installed():
        pytest.skip("z80 is not installed")
    figures = list(BENCHMARKS[name](tmp_path, 0.0005 if name in ("join", "memory") else 0.01))
    assert figures and all(figure.value >= 0 for figure in figures)
    assert len(table(figures).splitlines()) == 2 + len(figures)


@pytest.mark.parametrize("game", ["spectrum", pytest.param("vz200", marks=needs_z80)])
def test_a_program_draws_sounds_and_heeds_its_keys(game):
    def played(bits):
        timeline, pictures, heard = Timeline(programs.recipe(game)), [], 0
        timeline.inputs[0] = bits
        for _ in range(10):
            timeline.step(shown=True)
            pictures.append(timeline.simulation.picture(View()).pixels.tobytes())
            heard += timeline.simulation.sound().std() > 0
        assert len(set(pictures)) == 10 and heard >= 9
        timeline.close()
        return pictures

    assert played(0) != played(1)


def test_a_target_is_a_ratio_or_a_limit():
    assert Figure("", "", 13, 10, 1.3).cells()[3:6] == ("1.30x", "1.3x", "met")
    assert Figure("", "", 14, 10, 1.3).cells()[5] == "MISSED"
    assert Figure("", "B", 900, 100, value_max=1000).cells()[3:6] == ("9.00x", "1,000 B", "met")
    assert not Figure("", "", 21, value_max=20).met
