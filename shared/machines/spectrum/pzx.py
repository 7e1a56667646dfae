"""PZX files: chunks of pulses, data and pauses, each of which states its first level."""

import struct
from collections.abc import Iterator

import numpy as np
from msgspec.structs import replace

from shared.errors import BadData
from shared.machines.spectrum import pulses, tapes
from shared.machines.spectrum.program import BLOCKS_MAX, MILLISECOND, Block, Parsed

SIGNATURE = b"PZXT"

_LONG = 0x8000  # Set in a word that is a count, or the top half of a length.
_ONLY_IF_48K = b"\1\0"
_TAIL_MAX = 2000  # A tail is a pulse that only closes the last bit.


def read(data: bytes) -> Parsed:
    chunks = list(_split(data))
    head = chunks[0][1]
    if head[:1] > b"\1":
        raise BadData(f"the tape is PZX version {head[0]}, and only version 1 is supported")
    builder = _PzxBuilder()
    for number, (name, body) in enumerate(chunks, 1):
        try:
            builder.add(name, body)
        except (IndexError, ValueError, StopIteration, struct.error):
            raise BadData(f"the tape is damaged: block {number} ({name.decode()})") from None
    builder.flush()
    needs_128 = (b"STOP", _ONLY_IF_48K) in chunks or None
    title = head[2:200].partition(b"\0")[0].decode("latin-1")
    return tapes.make_tape(builder.finished(), needs_128, title)


def _split(data: bytes) -> Iterator[tuple[bytes, bytes]]:
    at = 0
    for number in range(1, 4 * BLOCKS_MAX):
        size = int.from_bytes(data[at + 4 : at + 8], "little")
        if at + 8 + size > len(data):
            raise BadData(f"the tape is cut short: it ends inside block {number}")
        yield data[at : at + 4], data[at + 8 : at + 8 + size]
        at += 8 + size
        if len(data) - at < 1024 and not data[at:].strip(b"\x00\x1a"):
            return
    raise tapes.too_many_blocks()


class _PzxBuilder(tapes.Builder):
    """A pilot, its data and their tail become one block, so that the ROM can load it at once."""

    def __init__(self) -> None:
        super().__init__()
        self._pilot = Block()  # Until it is known whether data follows.
        self._tail = Block()  # Until it is known whether a pause does.

    def add(self, name: bytes, body: bytes) -> None:
        self.budget.spend(pulses.BLOCK_PRICE + len(body) // 4)
        if name == b"PULS":
            self.flush()
            self._pilot = self._pulses(body)
        elif name == b"DATA":
            self._data(body)
        elif name == b"PAUS":
            (word,) = struct.unpack_from("<I", body)
            level, length = divmod(word, 2**31)
            if length >= MILLISECOND:
                self._gap(length // MILLISECOND)
            else:
                self.flush()
                self.append(pulses.from_lengths([length], level))
        elif name == b"STOP":
            self._gap(tapes.STOP_PAUSE)
        elif name == b"BRWS":
            self.flush()
            self.label(body)

    def flush(self) -> None:
        self.append(self._tail)
        self.append(self._pilot)
        self._pilot = self._tail = Block()

    def _gap(self, milliseconds: int) -> None:
        if not self._pilot.pulse_count:
            self._tail = Block()  # A pause starts with one of its own.
        self.flush()
        self.pause(milliseconds)

    def _pulses(self, body: bytes) -> Block:
        words = iter(np.frombuffer(body, "<u2").tolist())
        counts, lengths = [], []
        for word in words:
            count, length = (word - _LONG, next(words)) if word > _LONG else (1, word)
            counts.append(count)
            lengths.append((length - _LONG) << 16 | next(words) if length >= _LONG else length)
        first = next((at for at, length in enumerate(lengths) if length), len(lengths))
        level, pilot, count = sum(counts[:first]) & 1, 0, 0
        # A pulse of no length after the tone would have to join its last one.
        tone = first < len(lengths) and counts[first] > 1 and lengths[first] <= 0xFFFF
        if tone and lengths[first + 1 : first + 2] != [0]:
            pilot, count, first = lengths[first], counts[first], first + 1
        self.budget.spend(sum(counts[first:]))
        rest = pulses.from_lengths(np.repeat(lengths[first:], counts[first:]) if lengths else (), 0)
        return Block(1 if level else 0, pilot, count, rest.pulses)

    def _data(self, body: bytes) -> None:
        word, tail, zeros, ones = struct.unpack_from("<IHBB", body)
        level, bits = divmod(word, 2**31)
        lengths = struct.unpack_from(f"<{zeros + ones}H", body, 8)
        zero, one = lengths[:zeros], lengths[zeros:]
        data = np.frombuffer(body, np.uint8, (bits + 7) // 8, 8 + 2 * len(lengths))
        if not (zeros == ones == 2 and zero[0] == zero[1] > 0 and one[0] == one[1] > 0):
            self.flush()
            self.budget.spend(bits * max(zeros, ones, 1))
            spelt = [n for bit in np.unpackbits(data, count=bits) for n in (one if bit else zero)]
            self.append(pulses.from_lengths([*spelt, tail], level))
            return
        pilot = self._pilot
        if pilot.pulse_count and (pilot.level ^ pilot.pulse_count) & 1 == level:
            self._pilot = Block()
        else:
            pilot = Block(1 if level else 0)
        self.flush()
        block = replace(pilot, zero=zero[0], one=one[0], data=data.tobytes(), spare_bits=-bits % 8)
        self.append(block)
        self._tail = pulses.from_lengths([tail], level)
        if tail > _TAIL_MAX:
            self.flush()
