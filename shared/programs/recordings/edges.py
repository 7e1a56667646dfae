"""Finds the edges in a recording, as a computer's tape input does, through hum and hiss."""

import numpy as np
from numpy.typing import NDArray

from shared.errors import BadData

CLOCK = 3_500_000  # A pulse is the time between two edges, in T-states of a Spectrum.
PULSES_MAX = 24_000_000  # A side of a C90, even of a fast loader, has fewer.

Pulses = NDArray[np.float32]
Samples = NDArray[np.generic]

_PIECE = 8192  # Steps that are filtered at once, which bounds the memory.
_STEP_S = 0.001  # Level and loudness are measured this often,
_WINDOW = np.hanning(11).astype(np.float32) / 5  # and smoothed so.
_MARGIN = len(_WINDOW)
_RATE_ENOUGH = 44_100
# An edge must pass this share of the loudness around it, and that of the whole recording's.
_HYSTERESIS, _SQUELCH = 0.25, 0.06
_PROBES, _PROBE_SAMPLES = 2000, 256


def loudness(samples: Samples) -> float:
    """Of the louder parts, from short stretches all along."""
    size = min(len(samples), _PROBE_SAMPLES)
    starts = np.linspace(0, len(samples) - size, _PROBES).astype(np.intp)
    return float(np.percentile(_floats(samples[starts[:, None] + np.arange(size)]).std(axis=1), 97))


def _floats(samples: Samples) -> NDArray[np.float32]:
    if samples.dtype.kind == "f":
        samples = np.nan_to_num(samples).clip(-(2**24), 2**24)
    return samples.astype(np.float32)


def pulses(samples: Samples, rate: int, smoothing_s: float) -> Pulses:
    """More smoothing takes out more hiss, and the shortest pulses. Raises BadData."""
    skip = max(1, rate // _RATE_ENOUGH)
    width, step = max(1, round(rate * smoothing_s)), round(rate / skip * _STEP_S)
    floor, piece, margin = _SQUELCH * loudness(samples), _PIECE * step, _MARGIN * step
    found, count, last, high = [], 0, 0.0, False
    for start in range(0, len(samples) // skip, piece):
        first = max(0, start - margin)
        signal = _smoothed(samples[first * skip : (start + piece + margin) * skip], width, skip)
        times, rising = _crossings(signal, step, floor)
        times += first
        own = (start <= times) & (times < start + piece)
        times, rising = times[own], rising[own]
        times = times[np.diff(rising, prepend=high)]  # Two the same way are one edge.
        if len(times):
            found.append(np.diff(times, prepend=last).astype(np.float32))
            count, last, high = count + len(times), times[-1], rising[-1]
        if count > PULSES_MAX:
            raise too_long()
    found.append(np.array([len(samples) / skip - last + rate], dtype=np.float32))  # Silence.
    lengths = np.concatenate(found)
    lengths *= CLOCK * skip / rate
    return lengths


def too_long() -> BadData:
    return BadData(f"the recording has more than {PULSES_MAX:,} pulses: cut it in two")


def _smoothed(samples: Samples, width: int, skip: int) -> NDArray[np.float32]:
    plain = np.pad(_floats(samples), (0, width - 1), "edge")
    total = plain[: len(samples) : skip].copy()
    for shift in range(1, width):
        total += plain[shift : len(samples) + shift : skip]
    total /= width
    return total


def _crossings(
    signal: NDArray[np.float32], step: int, floor: float
) -> tuple[NDArray[np.float64], NDArray[np.bool_]]:
    """When the signal passes the upper threshold upwards, or the lower one downwards."""
    steps = np.pad(signal, (0, -len(signal) % step), "edge").reshape(-1, step)
    steps -= _local_mean(steps)[:, None]
    threshold = np.maximum(_HYSTERESIS * _local_mean(np.abs(steps)), floor) + 1e-9
    signal = (steps / threshold[:, None]).ravel()
    side = (signal > 1).view(np.int8) - (signal < -1).view(np.int8)
    (before,) = ((side[1:] != side[:-1]) & (side[1:] != 0)).nonzero()
    way, old = side[before + 1], signal[before]
    return before + (way - old) / (signal[before + 1] - old), way > 0


def _local_mean(steps: NDArray[np.float32]) -> NDArray[np.float32]:
    means = np.pad(np.einsum("ij->i", steps) / steps.shape[1], len(_WINDOW) // 2, "edge")
    return np.convolve(means, _WINDOW, "valid").astype(np.float32)
