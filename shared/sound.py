"""What a simulation sounds like: mono samples from -1 to 1, a tick at a time."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

SAMPLE_RATE = 44_100
TICK_SAMPLES = 882  # A fiftieth of a second.
SOUND_TICKS_MAX = 6  # After a stall, older sound is dropped rather than played late.

Samples = NDArray[np.float32]

SILENCE: Samples = np.zeros(TICK_SAMPLES, dtype=np.float32)
SILENCE.flags.writeable = False
_EDGES = np.linspace(0, 1, TICK_SAMPLES + 1)  # Of the samples, in ticks.


def speaker(level: float, changes: Sequence[tuple[float, float]], length: float) -> Samples:
    """One tick of a speaker that starts at `level` and then follows `changes`.

    A change is (time, new level), in order, in the unit in which the tick is `length` long.
    Each sample is the mean level over its own span, which keeps fast pulses from aliasing.
    A steady level is left as it is: the window's output removes that.
    """
    if not changes:
        return np.full(TICK_SAMPLES, level, dtype=np.float32) if level else SILENCE
    table = np.array([(0, level), *changes, (length, 0)], dtype=np.float64)
    times = table[:, 0].clip(0, length)
    area = np.concatenate(([0.0], np.cumsum((times[1:] - times[:-1]) * table[:-1, 1])))
    edges = np.interp(_EDGES * length, times, area)
    return ((edges[1:] - edges[:-1]) * (TICK_SAMPLES / length)).astype(np.float32)
