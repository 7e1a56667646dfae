"""The TZX blocks that record a signal pulse by pulse.

Damage raises IndexError, ValueError or struct.error, for the caller to put a name to.
"""

import struct
from collections.abc import Iterable
from itertools import chain, repeat

import numpy as np
from numpy.typing import ArrayLike, NDArray

from shared import codec
from shared.errors import BadData
from shared.files import PROGRAM_BYTES_MAX
from shared.machines.spectrum.program import Block

PULSES_MAX = PROGRAM_BYTES_MAX // 4
BLOCK_PRICE = 64  # What reading a block costs, in pulses.

_CLOCK = 3_500_000
_FLIP, _KEEP, _HIGH = 0, 1, 3  # How a symbol begins. The other way is low.

_Symbol = tuple[int, tuple[int, ...]]


class PulseBudget:
    """How many more pulses a tape may unpack to. They are paid for before they are made."""

    def __init__(self) -> None:
        self._left = PULSES_MAX

    def spend(self, pulses: int) -> None:
        self._left -= pulses
        if self._left < 0:
            raise BadData(
                f"the tape is too long: it unpacks to more than {PROGRAM_BYTES_MAX:,} bytes"
            )


def spare_bits(used_bits: int) -> int:
    """Of a block's last byte. Files that mean all eight bits sometimes say none."""
    return 8 - used_bits if 0 < used_bits < 8 else 0


def from_lengths(lengths: ArrayLike, level: int, pause: int = 0) -> Block:
    """A pulse of no length joins its neighbours, and so turns the signal over."""
    lengths = np.asarray(lengths, dtype=np.int64)
    (real,) = lengths.nonzero()
    if not len(real):
        return Block(1 if level else 0, pause=pause)
    (starts,) = np.diff(real & 1, prepend=-1).nonzero()
    joined = np.add.reduceat(lengths[real], starts).clip(max=2**32 - 1)
    return Block(
        1 if level ^ real[0] & 1 else 0, pulses=joined.astype("<u4").tobytes(), pause=pause
    )


def from_samples(body: bytes, budget: PulseBudget) -> Block:
    sample_length, pause, used_bits = struct.unpack_from("<HHB", body)
    levels = np.unpackbits(np.frombuffer(body, dtype=np.uint8, offset=8))
    if not len(levels):
        return Block(pause=pause)
    levels = levels[: len(levels) - spare_bits(used_bits)]
    edges = levels[1:] != levels[:-1]
    budget.spend(int(np.count_nonzero(edges)))
    samples = np.diff(edges.nonzero()[0], prepend=-1, append=len(edges))
    return from_lengths(samples * sample_length, int(levels[0]), pause)


def from_csw(body: bytes, level: int, budget: PulseBudget) -> Block:
    pause, rate_bytes, packing = struct.unpack_from("<4xH3sB4x", body)
    rate, data = int.from_bytes(rate_bytes, "little"), body[14:]
    if not rate or packing not in (1, 2):
        raise ValueError
    if packing == 2:
        data = codec.inflate(data, PULSES_MAX, "the tape's CSW recording")
    budget.spend(len(data))
    return from_lengths(csw_samples(data).astype(np.int64) * _CLOCK // rate, level, pause)


def csw_samples(data: bytes) -> NDArray[np.uint32]:
    """The length of each pulse: a byte, or else a zero and then four bytes."""
    codes = np.frombuffer(data, np.uint8)
    escapes: list[int] = []
    at = 0
    while (at := data.find(0, at)) >= 0:
        if len(escapes) == PULSES_MAX:
            raise ValueError
        escapes.append(at)
        at += 5
    starts = np.array(escapes, np.intp)
    long = starts[:, None] + np.arange(1, 5)
    samples = np.delete(codes, long.ravel()).astype(np.uint32)
    samples[starts - 4 * np.arange(len(starts))] = codes[long].view("<u4").ravel()
    return samples


def from_symbols(body: bytes, level: int, budget: PulseBudget) -> Block:
    """A generalised block: a pilot and then data, each spelt in its own alphabet of pulses."""
    pause, runs, pilot_width, pilot_size, count, width, size = struct.unpack_from(
        "<4xHIBBIBB", body
    )
    budget.spend(4 * ((pilot_size or 256) * bool(runs) + (size or 256) * bool(count)))
    at = 18
    parts: list[Iterable[_Symbol]] = []
    if runs:
        pilot, at = _alphabet(body, at, pilot_size or 256, pilot_width)
        entries = np.frombuffer(body, dtype="u1,<u2", count=runs, offset=at)
        at += 3 * runs
        budget.spend(runs + int(entries["f1"].sum()) * max(pilot_width, 1))
        parts.append(
            chain.from_iterable(repeat(pilot[code], times) for code, times in entries.tolist())
        )
    if count:
        budget.spend(count * max(width, 1))
        alphabet, at = _alphabet(body, at, size or 256, width)
        bits = (len(alphabet) - 1).bit_length()
        packed = np.frombuffer(body, dtype=np.uint8, count=(count * bits + 7) // 8, offset=at)
        digits = np.unpackbits(packed, count=count * bits).reshape(count, bits)
        codes = digits @ (1 << np.arange(bits - 1, -1, -1)).astype(np.uint8)
        parts.append(map(alphabet.__getitem__, codes.tolist()))
    return from_lengths(_spell(chain.from_iterable(parts), level), level, pause)


def _alphabet(body: bytes, at: int, size: int, width: int) -> tuple[list[_Symbol], int]:
    shape = struct.Struct(f"<B{width}H")
    symbols = []
    for number in range(size):
        start, *lengths = shape.unpack_from(body, at + number * shape.size)
        symbols.append((start & 3, tuple(lengths[: [*lengths, 0].index(0)])))
    return symbols, at + size * shape.size


def _spell(symbols: Iterable[_Symbol], level: int) -> list[int]:
    lengths: list[int] = []
    for start, pulses in symbols:
        if pulses and start != _FLIP:
            coming = (level + len(lengths)) & 1
            if start == _KEEP or coming != (start == _HIGH):
                lengths.append(0)
        lengths += pulses
    return lengths
