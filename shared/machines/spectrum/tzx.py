"""TZX files: their blocks in playing order, with loops, jumps and calls worked out."""

import re
import struct
from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace
from skoolkit.tape import parse_tzx

from shared.errors import BadData
from shared.machines.spectrum import pulses, tapes
from shared.machines.spectrum.program import BLOCKS_MAX, Block, Tape

SIGNATURE = b"ZXTape!\x1a"
_START = SIGNATURE + b"\x01\x14"

_STANDARD, _TURBO, _TONE, _PULSES, _PURE_DATA, _SAMPLES = range(0x10, 0x16)
_CSW, _GENERALISED = 0x18, 0x19
_PAUSE, _GROUP, _GROUP_END, _JUMP, _LOOP, _LOOP_END, _CALL, _RETURN, _MENU = range(0x20, 0x29)
_STOP_IF_48K, _LEVEL = 0x2A, 0x2B
_COMMENT, _MESSAGE, _ARCHIVE, _HARDWARE, _HINTS, _CUSTOM = range(0x30, 0x36)
_GLUE = 0x5A

# A body is a fixed part, which ends with a count of this width, and then units of this size.
_LAYOUTS = {
    _STANDARD: (4, 2, 1),
    _TURBO: (18, 3, 1),
    _TONE: (4, 0, 0),
    _PULSES: (1, 1, 2),
    _PURE_DATA: (10, 3, 1),
    _SAMPLES: (8, 3, 1),
    _CSW: (4, 4, 1),
    _GENERALISED: (4, 4, 1),
    _PAUSE: (2, 0, 0),
    _GROUP: (1, 1, 1),
    _GROUP_END: (0, 0, 0),
    _JUMP: (2, 0, 0),
    _LOOP: (2, 0, 0),
    _LOOP_END: (0, 0, 0),
    _CALL: (2, 2, 2),
    _RETURN: (0, 0, 0),
    _MENU: (2, 2, 1),
    _STOP_IF_48K: (4, 0, 0),
    _LEVEL: (5, 0, 0),
    _COMMENT: (1, 1, 1),
    _MESSAGE: (2, 1, 1),
    _ARCHIVE: (2, 2, 1),
    _HARDWARE: (1, 1, 3),
    _HINTS: (8, 0, 0),
    _CUSTOM: (20, 4, 1),
    _GLUE: (9, 0, 0),
}
_UNSUPPORTED = {
    0x16: "Commodore 64 data",
    0x17: "Commodore 64 turbo data",
    0x40: "an embedded snapshot",
    0x4B: "MSX data",
}

_STEPS_MAX = 8 * BLOCKS_MAX
_BLOCK_PRICE = 64  # In pulses.
_STOP_PAUSE = 1000  # The deck stops by itself in any gap, so "stop the tape" needs only to be one.
_SECOND_SIDE = re.compile(rb"(?i)\W*(start of\W*)?(side|cara|lado)\W*[b2]\W*")

# The computers of a hardware list.
_SPECTRUM_48, _SPECTRUM_128, _SPECTRUM_PLUS_2 = 1, 3, 4
_OTHER_COMPUTERS = {
    0x09: "SAM Coupé",
    0x0C: "ZX80",
    0x0D: "ZX81",
    **dict.fromkeys(range(0x15, 0x1A), "Amstrad CPC"),
    0x1A: "Jupiter Ace",
    0x1B: "Enterprise",
    0x1C: "Commodore 64",
}
_USES, _DOES_NOT_RUN = 1, 3


class _Chunk(NamedTuple):
    kind: int
    body: bytes


def read(data: bytes) -> Tape:
    if len(data) < len(_START):
        raise BadData("the tape is cut short: it ends inside its header")
    if data[8] > 1:
        raise BadData(f"the tape is TZX version {data[8]}, and only version 1 is supported")
    chunks = list(_split(data))
    builder = _BlockBuilder()
    for number in _playing_order(chunks):
        try:
            builder.add(*chunks[number])
        except (IndexError, ValueError, struct.error):
            kind = chunks[number].kind
            raise BadData(f"the tape is damaged: block {number + 1} (type {kind:02X})") from None
    sides = [tuple(side) for side in builder.sides if side] or [()]
    _refuse_other_computers(sides[0])
    return tapes.make_tape(sides, _needs_128(chunks), _title(chunks))


def _split(data: bytes) -> Iterator[_Chunk]:
    at, number = len(_START), 0
    while at < len(data):
        kind, at, number = data[at], at + 1, number + 1
        if number > BLOCKS_MAX:
            raise tapes.too_many_blocks()
        if kind not in _LAYOUTS:
            if len(data) - at < 1024 and not data[at - 1 :].strip(b"\x00\x1a"):
                return  # Padding.
            what = _UNSUPPORTED.get(kind, "of an unknown kind")
            raise BadData(f"block {number} of the tape is not supported: type {kind:02X} is {what}")
        fixed, width, unit = _LAYOUTS[kind]
        end = at + fixed + unit * int.from_bytes(data[at + fixed - width : at + fixed], "little")
        if end > len(data):
            raise BadData(f"the tape is cut short: it ends inside block {number}")
        yield _Chunk(kind, data[at:end])
        at = end


def _playing_order(chunks: list[_Chunk]) -> Iterator[int]:
    number = loop_start = passes = 0
    returns: list[int] = []  # Where each coming Return goes: later calls, then back.
    visited = set()
    for _ in range(_STEPS_MAX):
        if number == len(chunks):
            return
        if not 0 <= number < len(chunks):
            raise BadData("the tape is damaged: it jumps to a block that is not there")
        if (place := (number, passes, len(returns), *returns[:1])) in visited:
            return  # From here the tape would repeat itself for ever.
        visited.add(place)
        kind, body = chunks[number]
        following = number + 1
        if kind == _JUMP:
            following = number + int.from_bytes(body, "little", signed=True)
        elif kind == _LOOP:
            loop_start, passes = following, int.from_bytes(body, "little")
        elif kind == _LOOP_END and passes > 1:
            following, passes = loop_start, passes - 1
        elif kind == _CALL:
            if returns:
                raise BadData("the tape is damaged: it has a call inside a call")
            targets = [number + offset for (offset,) in struct.iter_unpack("<h", body[2:])]
            returns = [following, *reversed(targets)]
            following = returns.pop()
        elif kind == _RETURN and returns:
            following = returns.pop()
        else:
            yield number
        number = following
    raise tapes.too_many_blocks()


class _BlockBuilder:
    """Makes our blocks of TZX's, following the signal's level from each to the next."""

    def __init__(self) -> None:
        self.sides: list[list[Block]] = [[]]
        self._level = 0
        self._budget = pulses.PulseBudget()

    def add(self, kind: int, body: bytes) -> None:
        # A loop can repeat any block, so reading one is paid for too.
        self._budget.spend(_BLOCK_PRICE + len(body) // (2 if kind == _PULSES else 4))
        if kind == _STANDARD and body[4:]:
            pause = int.from_bytes(body[:2], "little")
            self._append(tapes.standard_block(body[4:], pause, self._level))
        elif kind in (_TURBO, _TONE, _PULSES, _PURE_DATA):
            self._append(_timed(kind, body, self._level))
        elif kind == _SAMPLES:
            self._append(pulses.from_samples(body, self._budget))
        elif kind == _CSW:
            self._append(pulses.from_csw(body, self._level, self._budget))
        elif kind == _GENERALISED:
            self._append(pulses.from_symbols(body, self._level, self._budget))
        elif kind == _PAUSE:
            self._pause(int.from_bytes(body, "little") or _STOP_PAUSE)
        elif kind == _STOP_IF_48K:
            self._pause(_STOP_PAUSE)
        elif kind == _LEVEL:
            self._level = int(body[4] > 0)
        elif _starts_side(kind, body) and len(self.sides) == 1 and self.sides[0]:
            self.sides.append([])

    def _append(self, block: Block) -> None:
        if not block.pulse_count:
            self._pause(block.pause)
            return
        if len(self.sides[-1]) == BLOCKS_MAX:
            raise tapes.too_many_blocks()
        self.sides[-1].append(block)
        self._level = 0 if block.pause else (block.level ^ block.pulse_count) & 1

    def _pause(self, milliseconds: int) -> None:
        if milliseconds and (side := self.sides[-1]):
            side[-1] = replace(side[-1], pause=min(side[-1].pause + milliseconds, 0xFFFF))
            self._level = 0


def _timed(kind: int, body: bytes, level: int) -> Block:
    """A block that SkoolKit can time: its pulses come as (count, length)."""
    parsed = parse_tzx(_START + bytes([kind]) + body, info=False, timings=True).blocks[0]
    timings, data = parsed.timings, parsed.data or b""
    runs = list(timings.pulses)
    pilot_count, pilot = runs.pop(0) if kind in (_TURBO, _TONE) else (0, 0)
    block = pulses.from_lengths([length for _, length in runs], level ^ pilot_count & 1)
    return replace(
        block,
        level=block.level ^ pilot_count & 1,
        pilot=pilot,
        pilot_count=pilot_count,
        zero=timings.zero[0] if data else 0,
        one=timings.one[0] if data else 0,
        data=data,
        spare_bits=pulses.spare_bits(timings.used_bits) if data else 0,
        pause=timings.pause // 3500,
    )


def _starts_side(kind: int, body: bytes) -> bool:
    if kind in (_GROUP, _COMMENT, _MESSAGE):
        return bool(_SECOND_SIDE.fullmatch(body[_LAYOUTS[kind][0] :][:40]))
    return False


def _title(chunks: list[_Chunk]) -> str:
    for kind, body in chunks:
        if kind == _ARCHIVE and len(body) > 5 and body[3] == 0:
            return body[5 : 5 + body[4]].decode("latin-1")
    return ""


def _needs_128(chunks: list[_Chunk]) -> bool | None:
    """What the tape says of the model, if anything."""
    fits = {
        computer: fit
        for kind, body in chunks
        if kind == _HARDWARE
        for sort, computer, fit in struct.iter_unpack("3B", body[1:])
        if sort == 0
    }
    runs_on = {computer for computer, fit in fits.items() if fit != _DOES_NOT_RUN}
    if runs_on and runs_on <= _OTHER_COMPUTERS.keys():
        raise _another_computer(_OTHER_COMPUTERS[min(runs_on)])
    if _USES in (fits.get(_SPECTRUM_128), fits.get(_SPECTRUM_PLUS_2)):
        return True
    if fits.get(_SPECTRUM_48) == _DOES_NOT_RUN or any(kind == _STOP_IF_48K for kind, _ in chunks):
        return True
    if fits.get(_SPECTRUM_128) == _DOES_NOT_RUN:
        return False
    return None


def _refuse_other_computers(side: tuple[Block, ...]) -> None:
    """These share the format, and show themselves by their first header."""
    first = next((block for block in side if block.data), None)
    if first is None or first.header_type is not None:
        return
    if first.data[0] == 0x2C and len(first.data) in range(259, 270):
        raise _another_computer("Amstrad CPC")
    if first.data[0] == 0 and len(first.data) == 27:
        raise _another_computer("Jupiter Ace")


def _another_computer(name: str) -> BadData:
    return BadData(f"this is a tape for the {name}, not the ZX Spectrum")
