"""The blocks in a Spectrum's pulses.

A pilot tone, two pulses and then bits become data, which loads at once if its timing is the ROM's.
What else sounds like a loader's signal stays as pulses, and noise becomes a pause.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from shared.machines.spectrum import tapes
from shared.machines.spectrum.loaders import checksum
from shared.machines.spectrum.program import BLOCKS_MAX, MILLISECOND, Block
from shared.machines.spectrum.pulses import PULSES_MAX, from_lengths
from shared.programs.recordings.edges import Pulses

_PILOT, _ZERO, _ONE = 2168, 855, 1710
_SPEEDS = (0.78, 1.28)  # How far a pilot may be from the ROM's, and still be taken for it.
_SPAN = 64  # Pulses that are judged together.
_PILOT_SPANS_MIN = 3
_BITS_MIN = 16
_GAP = 6 * MILLISECOND  # A pulse as long as this is silence, or the hum of the mains.
_PAUSE_MS = 1000  # For any real gap, as in a TAP file: the deck waits there for the loader.


class Heard(NamedTuple):
    block: Block
    gap_ms: float  # Before it.


class _Found(NamedTuple):
    start: int
    end: int
    block: Block


def blocks(pulses: Pulses) -> list[Heard]:
    """Raises BadData."""
    heard: list[Heard] = []
    end = 0
    for found in _signals(pulses):
        gap = float(pulses[end : found.start].sum()) / MILLISECOND
        if heard:
            pause = _PAUSE_MS if gap > _PAUSE_MS / 5 else int(np.ceil(gap))
            heard[-1] = heard[-1]._replace(block=replace(heard[-1].block, pause=pause))
        if len(heard) == BLOCKS_MAX:
            raise tapes.too_many_blocks()
        heard.append(Heard(found.block, gap))
        end = found.end
    if heard:
        heard[-1] = heard[-1]._replace(block=replace(heard[-1].block, pause=_PAUSE_MS))
    return heard


def has_pilot(pulses: Pulses) -> bool:
    """Whether any tone is like the one before a block of the ROM's."""
    speeds = (pulses[a:b].mean() / _PILOT for a, b in _tones(pulses) if b - a > 2000)
    return any(_SPEEDS[0] < speed < _SPEEDS[1] for speed in speeds)


def is_damaged(before: Block, block: Block) -> bool:
    """Only a header, and what one announces, can be checked."""
    if length := _announced(before):
        return len(block.data) < length or (len(block.data) == length and checksum(block.data) > 0)
    return block.header_type is not None and checksum(block.data) > 0


def _announced(block: Block) -> int:
    """The length of the next block, if this is a sound header."""
    sound = block.header_type is not None and not checksum(block.data)
    return int.from_bytes(block.data[12:14], "little") + 2 if sound else 0


def _signals(pulses: Pulses) -> Iterator[_Found]:
    """From the first block that the ROM can read, which also tells the speed and the polarity."""
    end, speed, low, announced = 0, 0.0, 0, 0
    for start, sync in _tones(pulses):
        start = max(start, end)
        if sync - start < _PILOT_SPANS_MIN * _SPAN:
            continue  # It is in the data of the block before.
        pilot = float(np.median(pulses[start : sync - 1 : 2] + pulses[start + 1 : sync : 2])) / 2
        found = _standard(pulses, start, sync, pilot, announced)
        if not (found or (speed and (found := _turbo(pulses, start, sync, pilot, speed, low)))):
            continue
        if speed and not (announced and found.block.is_standard):
            yield from _other_signals(pulses, end, start, speed, low)
        if found.block.pilot == _PILOT and found.block.zero == _ZERO:
            speed, low = pilot / _PILOT, sync + 1
        yield found
        end, announced = found.end, _announced(found.block)
    if speed:
        yield from _other_signals(pulses, end, len(pulses), speed, low)


def _tones(pulses: Pulses) -> Iterator[tuple[int, int]]:
    """Where each steady tone starts, and where the far shorter pulse that ends it is."""
    spans = pulses[: len(pulses) // _SPAN * _SPAN].reshape(-1, _SPAN)
    cycles = spans[:, ::2] + spans[:, 1::2]
    means = cycles.mean(axis=1)
    steady = (cycles.min(axis=1) > 0.75 * means) & (cycles.max(axis=1) < 1.25 * means)
    steady[1:] &= np.abs(np.diff(means)) < 0.1 * means[1:]
    del cycles
    runs = np.diff(steady, prepend=False, append=False).nonzero()[0].reshape(-1, 2)
    runs = runs[runs[:, 1] - runs[:, 0] >= _PILOT_SPANS_MIN]
    if len(runs) > 8 * BLOCKS_MAX:
        raise tapes.too_many_blocks()
    for first, last in runs.tolist():
        cycle, start, at = means[last - 1], first * _SPAN, last * _SPAN - 2
        ahead = pulses[at : at + 2 * _SPAN + 4]
        (short,) = (ahead[:-1] + ahead[1:] < 0.75 * cycle).nonzero()
        if len(short) and short[0] + 2 < len(ahead):
            sync = int(short[0])
            # The first pair that is short may be a pulse of the tone and the first after it.
            sync += ahead[sync] > 0.32 * cycle
            behind = pulses[max(0, start - 2 * _SPAN) : start + 1][::-1]
            steady = np.abs(behind[:-1] + behind[1:] - cycle) < 0.25 * cycle
            yield start - int(np.append(steady, False).argmin()), at + int(sync)


class _Bits(NamedTuple):
    ones: np.ndarray
    zero: float  # The pulses' lengths, as measured.
    one: float


def _bits(pulses: Pulses, at: int, zero: float, longest: float) -> _Bits:
    """The cycles from `at` on, for as long as each is a bit."""
    size = 1024
    while True:
        part = pulses[at : at + size]
        halves = (part[:-1:2] + part[1::2]) / 2
        (odd,) = ((halves < 0.5 * zero) | (halves > longest)).nonzero()
        if len(odd) or len(part) < size:
            break
        size *= 4
    halves = halves[: odd[0]] if len(odd) else halves
    ones = halves > 1.48 * zero
    means = [float(halves[of].mean()) if of.any() else 0.0 for of in (~ones, ones)]
    if len(ones) % 8 == 7 and 2 * len(ones) < len(part):
        # Where the signal falls silent, no edge closes the last pulse.
        ones = np.append(ones, part[2 * len(ones)] > 1.48 * zero)
    return _Bits(ones, means[0] or means[1] / 2, means[1] or means[0] * 2)


def _standard(pulses: Pulses, start: int, sync: int, pilot: float, announced: int) -> _Found | None:
    speed = pilot / _PILOT
    if not _SPEEDS[0] < speed < _SPEEDS[1] or sync - start < 8 * _SPAN:
        return None
    ones, zero, one = _bits(pulses, sync + 2, _ZERO * speed, 0.96 * pilot)
    if len(ones) < _BITS_MIN or abs((zero + one) / speed / (_ZERO + _ONE) - 1) > 0.12:
        return None
    data = np.packbits(ones[: len(ones) // 8 * 8]).tobytes()
    # Noise after the block can pass for a few more bits, and a tone that follows at once for many.
    sizes = [announced] if 0 < announced <= len(data) else []
    sizes += range(len(data), max(1, len(data) - 4), -1)
    size = next((size for size in sizes if not checksum(data[:size])), len(data))
    end = sync + 2 + 16 * size
    if size == len(data) and checksum(data) and len(ones) % 8:
        return None
    # The last pulse may run on into the gap.
    end -= bool(pulses[end - 1 : end].sum() > pilot)
    return _Found(start, end, tapes.standard_block(data[:size], 0))


def _turbo(
    pulses: Pulses, start: int, sync: int, pilot: float, speed: float, low: int
) -> _Found | None:
    """A block like the ROM's, at a speed of its own."""
    part = pulses[sync + 2 : sync + 4098]
    halves = (part[:-1:2] + part[1::2]) / 2
    halves = halves[: np.append(halves > min(1.2 * pilot, _GAP), True).argmax()]
    if len(halves) < _BITS_MIN:
        return None
    short, long = np.percentile(halves, (5, 99))
    if not 1.7 < long / max(short, 1) < 3.2:
        return None
    zero = float(np.median(halves[halves < (short + long) / 2]))
    ones, zero, one = _bits(pulses, sync + 2, zero, 2.45 * zero)
    end = sync + 2 + 2 * len(ones)
    first, second = pulses[sync + 2 : end - 2 : 2], pulses[sync + 3 : end - 2 : 2]
    # With one pulse too few or too many before the bits, their halves would not match.
    unequal = np.count_nonzero(np.abs(first - second) > 0.8 * zero)
    if len(ones) < _BITS_MIN or 50 * unequal > len(ones) or not 1.7 < one / zero < 2.3:
        return None
    count = min(sync - start, 0xFFFF)
    lengths = np.rint(np.array([pilot, zero, one]) / speed).clip(max=0xFFFF).astype(int).tolist()
    block = Block(
        1 if (sync - count - low) & 1 else 0,
        lengths[0],
        count,
        np.rint(pulses[sync : sync + 2] / speed).astype("<u4").tobytes(),
        lengths[1],
        lengths[2],
        data=np.packbits(ones).tobytes(),
        spare_bits=-len(ones) % 8,
    )
    return _Found(start, end - bool(pulses[end - 1 : end].sum() > 2 * one), block)


def _other_signals(
    pulses: Pulses, start: int, end: int, speed: float, low: int
) -> Iterator[_Found]:
    """Stretches in which many a pulse is as long as the next, which in noise few are."""
    part = pulses[start:end]
    count = (len(part) - 2) // (4 * _SPAN) * 4 * _SPAN
    if count <= 0:
        if len(part) and part.max() < _GAP:  # A loader's own mark between two blocks.
            yield from _as_pulses(pulses, start, end, speed, low)
        return
    alike = np.abs(part[2 : count + 2] - part[:count]) < 0.12 * part[:count]
    alike |= np.abs(part[1 : count + 1] - part[:count]) < 0.12 * part[:count]
    signal = alike.reshape(-1, 4 * _SPAN).mean(axis=1) > 0.55
    # Its first and last pulses may be in the spans beside it.
    signal = np.convolve(signal, [True] * 3)[1:-1]
    for first, last in np.diff(signal, prepend=False, append=False).nonzero()[0].reshape(-1, 2):
        stop = end if last == len(signal) else start + int(last) * 4 * _SPAN
        yield from _as_pulses(pulses, start + int(first) * 4 * _SPAN, stop, speed, low)


def _as_pulses(pulses: Pulses, start: int, end: int, speed: float, low: int) -> Iterator[_Found]:
    gaps = start + (pulses[start:end] > _GAP).nonzero()[0]
    starts, stops = np.append(start, gaps + 1), np.append(gaps, end)
    # Among gaps, a few pulses are only a click.
    real = stops - starts >= (_SPAN if len(gaps) else 1)
    for first, stop in zip(starts[real].tolist(), stops[real].tolist(), strict=True):
        # Any more would make the tape too long, and only cost memory.
        lengths = np.rint(pulses[first:stop][: PULSES_MAX + 1] / speed)
        yield _Found(first, stop, from_lengths(lengths, (first - low) & 1))
