"""Percy's sound effects, synthesised on first use."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from shared.sound import SAMPLE_RATE, TICK_SAMPLES, Samples

Wave = NDArray[np.float64]


def mix(track: Sequence[tuple[int, Samples]], frame: int) -> Samples:
    """One tick of sounds that each start at a tick of their own."""
    total = np.zeros(TICK_SAMPLES, dtype=np.float32)
    for start, sound in track:
        if start <= frame:
            part = sound[(frame - start) * TICK_SAMPLES :][:TICK_SAMPLES]
            total[: len(part)] += part
    return total.clip(-1, 1)


def _noise(ticks: int, hertz: int) -> Wave:
    """Noise with little above `hertz`."""
    places = np.arange(ticks * TICK_SAMPLES) * (hertz / SAMPLE_RATE)
    knots = np.random.default_rng(hertz).uniform(-1, 1, int(places[-1]) + 2)
    return np.asarray(np.interp(places, np.arange(len(knots)), knots))


def _tone(ticks: int, first_hertz: float, last_hertz: float, edge: float = 1) -> Wave:
    """A glide, from a sine at `edge` 1 towards a square wave."""
    phase = np.cumsum(np.geomspace(first_hertz, last_hertz, ticks * TICK_SAMPLES)) / SAMPLE_RATE
    return np.asarray((np.sin(2 * np.pi * phase) * edge).clip(-1, 1))


def _shaped(wave: Wave, volume: float, decay: float) -> Samples:
    """Rises without a click, and dies away to nothing."""
    attack = (np.arange(len(wave)) / 60).clip(0, 1)
    fade = np.linspace(1, 0, len(wave)) ** decay
    return np.asarray(wave * attack * fade * volume, dtype=np.float32)


def _tune(*notes: tuple[int, int], volume: float) -> Samples:
    """Notes as (hertz, ticks)."""
    return np.concatenate([_shaped(_tone(t, hertz, hertz, 3), volume, 0.6) for hertz, t in notes])


@cache
def engine(ticks: int, turning: bool) -> Samples:
    pitch = 95 if turning else 62
    clatter = _noise(ticks, 2400) * (_tone(ticks, 38, 38, 4) > 0)
    return _shaped(_tone(ticks, pitch, pitch * 1.25, 3) + clatter * 0.6, 0.1, 0.4)


@cache
def bump() -> Samples:
    return _shaped(_tone(5, 120, 50, 2) + _noise(5, 900), 0.25, 2)


@cache
def shot() -> Samples:
    return _shaped(_tone(10, 260, 40, 2) + _noise(10, 5200), 0.27, 3)


@cache
def ricochet() -> Samples:
    return _shaped(_tone(8, 2300, 900) * 0.4 + _noise(8, 7000), 0.13, 3)


@cache
def hit() -> Samples:
    return _shaped(_noise(18, 1800) + _tone(18, 430, 380, 2) * 0.35, 0.42, 3)


@cache
def blast() -> Samples:
    return _shaped(_noise(55, 500) + _noise(55, 2600) * 0.4 + _tone(55, 80, 28) * 0.6, 0.4, 2.2)


@cache
def bugle() -> Samples:
    return _tune((392, 4), (523, 8), volume=0.09)


@cache
def fanfare(won: bool) -> Samples:
    if won:
        return _tune((392, 6), (523, 6), (659, 6), (784, 12), (659, 6), (784, 26), volume=0.13)
    return _tune((392, 12), (349, 12), (392, 24), volume=0.11)
