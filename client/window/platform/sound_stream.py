"""Between a game that makes sound a tick at a time and a device that takes it at its own pace."""

import threading
from collections.abc import Sequence

import numpy as np

from shared.sound import SAMPLE_RATE, Samples

# In hand after a take, on average: enough to ride out a tick that is a frame or so late.
TARGET = SAMPLE_RATE * 26 // 1000
BACKLOG_MAX = SAMPLE_RATE * 120 // 1000
BEND_MAX = 0.02  # A third of a semitone.

_BEND_PER_SECOND_AHEAD = 1.0
_SMOOTHING_S = 0.25
_LEAK = 1 - 2 * np.pi * 20 / SAMPLE_RATE  # Of the filter that removes everything under 20 Hz.
_BLOCK = 4096
_DECAY = _LEAK ** np.arange(1, _BLOCK + 1)


class Stream:
    """One thread may `put` while another calls `take`.

    The two clocks never quite agree, so the sound is played a shade faster or slower to keep the
    same amount in hand. When it runs out the last level fades away, which makes no click.
    """

    def __init__(self) -> None:
        self.gain = 1.0
        self.starved = 0  # How often the sound has run out.
        self._lock = threading.Lock()
        self._waiting = np.zeros(0, np.float32)
        self._flowing = False
        self._place = 0.0  # Between the first two waiting samples.
        self._usual = float(TARGET)
        self._level = self._filtered = self._last_gain = 0.0

    @property
    def backlog(self) -> int:
        return len(self._waiting)

    def put(self, ticks: Sequence[Samples]) -> None:
        if ticks:
            with self._lock:
                waiting = np.concatenate((self._waiting, *ticks))
                self._waiting = waiting[-2 * TARGET :] if len(waiting) > BACKLOG_MAX else waiting

    def take(self, count: int) -> Samples:
        """Always `count` samples, from -1 to 1."""
        sizes = [min(_BLOCK, count - start) for start in range(0, count, _BLOCK)]
        with self._lock:
            blocks = [self._without_offset(self._resample(size)) for size in sizes]
        # A sudden change of volume would click.
        before, gain = self._last_gain, self.gain
        gains = gain if gain == before else np.linspace(before, gain, count)
        self._last_gain = gain
        return np.asarray((np.concatenate([[], *blocks]) * gains).clip(-1, 1), np.float32)

    def _resample(self, count: int) -> Samples:
        waiting = self._waiting
        spare = len(waiting) - count
        if not self._flowing:
            if spare < TARGET:
                return np.full(count, self._level, np.float32)
            self._flowing, self._usual, self._place = True, float(TARGET), 0.0
        self._usual += (spare - self._usual) * min(count / SAMPLE_RATE / _SMOOTHING_S, 1)
        bend = (self._usual - TARGET) / SAMPLE_RATE * _BEND_PER_SECOND_AHEAD
        stride = 1 + min(max(bend, -BEND_MAX), BEND_MAX)
        places = self._place + stride * np.arange(count)
        samples = np.interp(places, np.arange(len(waiting)), waiting).astype(np.float32)
        used, self._place = divmod(self._place + stride * count, 1)
        self._waiting = waiting[int(used) :]
        if not len(self._waiting):
            self._flowing = False
            self.starved += 1
        return samples

    def _without_offset(self, samples: Samples) -> Samples:
        """y[n] = leak * y[n-1] + x[n] - x[n-1], for a whole block at once."""
        decay = _DECAY[: len(samples)]
        steps = samples - np.concatenate(([self._level], samples[:-1]))
        filtered: Samples = decay * (self._filtered + np.cumsum(steps / decay))
        self._level = float(samples[-1])
        self._filtered = float(filtered[-1]) if abs(filtered[-1]) > 1e-9 else 0.0
        return filtered
