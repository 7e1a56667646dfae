"""TZX files: their blocks in playing order, with loops, jumps and calls worked out."""

import struct
from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace
from skoolkit.tape import parse_tzx

from shared.errors import BadData
from shared.machines.spectrum import pulses, tapes
from shared.machines.spectrum.program import BLOCKS_MAX, Block, Parsed

SIGNATURE = b"ZXTape!\x1a"
_START = SIGNATURE + b"\x01\x14"

_STANDARD, _TURBO, _TONE, _PULSES, _PURE_DATA, _SAMPLES = range(0x10, 0x16)
_CSW, _GENERALISED = 0x18, 0x19
_PAUSE, _GROUP, _GROUP_END, _JUMP, _LOOP, _LOOP_END, _CALL, _RETURN, _MENU = range(0x20, 0x29)
_STOP_IF_48K, _LEVEL = 0x2A, 0x2B
_COMMENT, _MESSAGE, _ARCHIVE, _HARDWARE, _HINTS, _CUSTOM = range(0x30, 0x36)
_EMBEDDED, _GLUE = 0x40, 0x5A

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
    _EMBEDDED: (4, 3, 1),
    _GLUE: (9, 0, 0),
}
_ANY_OTHER = (4, 4, 1)  # The format's rule for every kind that it gains after version 1.10.
_FOREIGN_DATA = {0x16: "Commodore 64", 0x17: "Commodore 64", 0x4B: "MSX"}

_STEPS_MAX = 8 * BLOCKS_MAX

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


def read(data: bytes) -> Parsed:
    if len(data) < len(_START):
        raise BadData("the tape is cut short: it ends inside its header")
    if data[8] > 1:
        raise BadData(f"the tape is TZX version {data[8]}, and only version 1 is supported")
    chunks = list(_split(data))
    builder = _TzxBuilder()
    for number in _playing_order(chunks):
        try:
            builder.add(*chunks[number])
        except (IndexError, ValueError, struct.error):
            kind = chunks[number].kind
            raise BadData(f"the tape is damaged: block {number + 1} (type {kind:02X})") from None
    sides = builder.finished()
    tapes.refuse_other_computers(sides[0])
    skipped = [
        f"block {number} of the tape was skipped: type {kind:02X} is "
        + ("an embedded snapshot" if kind == _EMBEDDED else "of an unknown kind")
        for number, (kind, _) in enumerate(chunks, 1)
        if kind == _EMBEDDED or kind not in _LAYOUTS
    ]
    if skipped and not sides[0]:
        raise BadData(f"there is nothing to load, since {skipped[0]}")
    parsed = tapes.make_tape(sides, _needs_128(chunks), _title(chunks))
    return parsed._replace(notes=tuple(skipped))


def _split(data: bytes) -> Iterator[_Chunk]:
    at, number = len(_START), 0
    while at < len(data):
        kind, at, number = data[at], at + 1, number + 1
        if number > BLOCKS_MAX:
            raise tapes.too_many_blocks()
        if kind in _FOREIGN_DATA:
            raise tapes.another_computer(_FOREIGN_DATA[kind])
        if len(data) - at < 1024 and not data[at - 1 :].strip(b"\x00\x1a"):
            return  # Padding.
        fixed, width, unit = _LAYOUTS.get(kind, _ANY_OTHER)
        end = at + fixed + unit * int.from_bytes(data[at + fixed - width : at + fixed], "little")
        if end > len(data) and kind not in _LAYOUTS:
            raise BadData(f"the tape is damaged: block {number} has the unknown type {kind:02X}")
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


class _TzxBuilder(tapes.Builder):
    def add(self, kind: int, body: bytes) -> None:
        # A loop can repeat any block, so reading one is paid for too.
        self.budget.spend(pulses.BLOCK_PRICE + len(body) // (2 if kind == _PULSES else 4))
        if kind == _STANDARD and body[4:]:
            pause = int.from_bytes(body[:2], "little")
            self.append(tapes.standard_block(body[4:], pause, self.level))
        elif kind in (_TURBO, _TONE, _PULSES, _PURE_DATA):
            self.append(_timed(kind, body, self.level))
        elif kind == _SAMPLES:
            self.append(pulses.from_samples(body, self.budget))
        elif kind == _CSW:
            self.append(pulses.from_csw(body, self.level, self.budget))
        elif kind == _GENERALISED:
            self.append(pulses.from_symbols(body, self.level, self.budget))
        elif kind == _PAUSE:
            self.pause(int.from_bytes(body, "little") or tapes.STOP_PAUSE)
        elif kind == _STOP_IF_48K:
            self.pause(tapes.STOP_PAUSE)
        elif kind == _LEVEL:
            self.level = int(body[4] > 0)
        elif kind in (_GROUP, _COMMENT, _MESSAGE):
            self.label(body[_LAYOUTS[kind][0] :])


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
        raise tapes.another_computer(_OTHER_COMPUTERS[min(runs_on)])
    if _USES in (fits.get(_SPECTRUM_128), fits.get(_SPECTRUM_PLUS_2)):
        return True
    if fits.get(_SPECTRUM_48) == _DOES_NOT_RUN or any(kind == _STOP_IF_48K for kind, _ in chunks):
        return True
    if fits.get(_SPECTRUM_128) == _DOES_NOT_RUN:
        return False
    return None
