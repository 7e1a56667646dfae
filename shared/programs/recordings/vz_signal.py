"""The blocks in a VZ200's pulses.

A one is three short cycles, and a nought is a short and a long one. The highest bit comes first.
"""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from shared.machines.recorder import BROUGHT_BLOCKS_MAX
from shared.machines.vz200 import casfile
from shared.programs.recordings.edges import CLOCK, Pulses

_SHORT = 0.00056 * CLOCK
_LONG_FROM = 1.48 * _SHORT
_PAUSE_FROM = 3 * _SHORT
_SYNC = np.unpackbits(np.frombuffer(casfile.SYNC[-9:], np.uint8)).tobytes()
_BLOCK_BYTES_MAX = 0x10020
_RECORD_BYTES_MAX = 512
_SLIPS = (0, 1, 2, -1, 3)  # Bits that the gap after a name may add or take.
_SAME_PLACE = 200  # Cycles.


def blocks(pulses: Pulses) -> list[bytes]:
    """As a .cas file has them. A program whose checksum is wrong is among them too."""
    # Which edge starts a cycle depends on the leads that the recording was made with.
    found = sorted(one for first in (0, 1) for one in _blocks(pulses[first:]))
    kept: list[tuple[int, bytes]] = []
    for place, block in found:
        if not kept or place - kept[-1][0] > _SAME_PLACE:
            kept.append((place, block))
        elif casfile.image(block):
            kept[-1] = place, block
    return [block for _, block in kept]


def is_damaged(block: bytes) -> bool:
    return casfile.header(block).kind in casfile.PROGRAMS and not casfile.image(block)


def _blocks(pulses: Pulses) -> Iterator[tuple[int, bytes]]:
    cycles = pulses[:-1:2] + pulses[1::2]
    longs = np.append((cycles > _LONG_FROM).nonzero()[0], len(cycles)).astype(np.int32)
    # What comes before a long cycle tells whether it is a nought's, or only a pause after a one.
    shorts = np.diff(longs, prepend=np.int32(-1)) - 1
    # A pause can swallow the first pulse after it.
    after_pause = np.append(False, cycles[longs[:-1]] > _PAUSE_FROM)
    shorts += after_pause & (shorts % 3 == 0) & (shorts > 0)
    ends = np.cumsum((shorts + 1) // 3 + (shorts % 3 == 1), dtype=np.int32)
    levels = np.ones(ends[-1], np.uint8)
    levels[ends[shorts % 3 == 1] - 1] = 0
    bits = levels.tobytes()
    for start, end in islice(_after_syncs(bits), BROUGHT_BLOCKS_MAX):
        if block := _block(bits[start : min(end, start + 8 * _BLOCK_BYTES_MAX)]):
            yield int(longs[min(int(np.searchsorted(ends, start)), len(longs) - 1)]), block


def _after_syncs(bits: bytes) -> Iterator[tuple[int, int]]:
    """Each stretch reaches to the next but one, since a program can hold a leader's bytes."""
    starts = [bits.find(_SYNC)]
    while starts[-1] >= 0 and len(starts) <= BROUGHT_BLOCKS_MAX:
        starts.append(bits.find(_SYNC, starts[-1] + len(_SYNC)))
    starts[-1:] = [len(bits)] * 2
    return ((start + len(_SYNC), end) for start, end in zip(starts, starts[2:], strict=False))


def _bytes(bits: bytes) -> bytes:
    return np.packbits(np.frombuffer(bits, np.uint8)).tobytes()


def _block(bits: bytes) -> bytes | None:
    head = _bytes(bits[: 8 * (casfile.NAME_MAX + 2)])
    name, ended, _ = head[1:].partition(b"\0")
    if not ended or head[0] not in (*casfile.PROGRAMS, casfile.DATA):
        return None
    opening, at = casfile.opening(head[0], name), 8 * (len(name) + 2)
    if head[0] == casfile.DATA:
        record, ended, _ = _bytes(bits[at : at + 8 * _RECORD_BYTES_MAX]).partition(b"\r")
        return casfile.finished(opening + record + ended, starts_series=False) if ended else None
    tries = [opening + _bytes(bits[at + slip :]) for slip in _SLIPS]
    for block in tries:
        if casfile.least_end(block) <= len(block) and (image := casfile.image(block)):
            return opening + casfile.program_body(*image)
    return opening + bytes([0, 0, 0, 0, 1, 0])  # No program, and a checksum that is wrong.
