"""TAP files, and what all tapes have in common."""

import re
import struct

from msgspec.structs import replace
from skoolkit.tape import parse_tap

from shared.errors import BadData
from shared.machines.spectrum import clues
from shared.machines.spectrum.loaders import checksum
from shared.machines.spectrum.program import BLOCKS_MAX, PROGRAM_HEADER, Block, Parsed, Side, Tape
from shared.machines.spectrum.pulses import PulseBudget

STOP_PAUSE = 1000  # The deck stops by itself in any gap, so "stop the tape" needs only to be one.

_SECOND_SIDE = re.compile(rb"(?i)\W*(start of\W*)?(side|cara|lado)\W*[b2]\W*")
_SYNC = struct.pack("<2I", 667, 735)
_HEADER_START = re.compile(rb"\x13\x00\x00[\x00-\x03]")
_PADDING = (b"\x00", b"\x1a", b"\xff")  # What fills files up to the size of a sector.


def standard_block(data: bytes, pause: int, level: int = 0) -> Block:
    """Flag, payload and checksum as the ROM saves them."""
    pilot_count = 8063 if data[0] < 0x80 else 3223
    return Block(1 if level else 0, 2168, pilot_count, _SYNC, 855, 1710, data, 0, pause)


def starts_as_tap(data: bytes) -> bool:
    """There is no signature, so go by a header, or by blocks that end just where the file does."""
    if _HEADER_START.match(data):
        return True
    end = count = 0
    while count < BLOCKS_MAX and (length := int.from_bytes(data[end : end + 2], "little")) >= 2:
        end, count = end + 2 + length, count + 1
    first = data[2 : 2 + int.from_bytes(data[:2], "little")]
    if not count or len(first) < 2:
        return False
    sound = not checksum(first)
    return (sound or count > 2) if end == len(data) else (sound and first[0] == 0xFF)


def read_tap(data: bytes) -> Parsed:
    blocks: list[Block] = []
    end, content_end = 0, min(len(data.rstrip(byte)) for byte in _PADDING)
    for number, block in enumerate(parse_tap(data, stop=BLOCKS_MAX + 1).blocks, 1):
        if end >= content_end:
            break
        length = int.from_bytes(data[end : end + 2], "little")
        if len(block.data) < length:
            raise BadData(
                f"the tape is cut short: block {number} has {len(block.data):,} "
                f"of its {length:,} bytes"
            )
        end += 2 + length
        if block.data:
            blocks.append(standard_block(block.data, pause=1000))
    if end + 1 < content_end:
        raise too_many_blocks()
    return make_tape([tuple(blocks)])


class Builder:
    """Makes the sides of a tape, following the signal's level from each block to the next."""

    def __init__(self) -> None:
        self.level = 0
        self.budget = PulseBudget()
        self._sides: list[list[Block]] = [[]]

    def append(self, block: Block) -> None:
        if not block.pulse_count:
            self.pause(block.pause)
            return
        if len(self._sides[-1]) == BLOCKS_MAX:
            raise too_many_blocks()
        self._sides[-1].append(block)
        self.level = 0 if block.pause else (block.level ^ block.pulse_count) & 1

    def pause(self, milliseconds: int) -> None:
        if milliseconds and (side := self._sides[-1]):
            side[-1] = replace(side[-1], pause=min(side[-1].pause + milliseconds, 0xFFFF))
            self.level = 0

    def label(self, text: bytes) -> None:
        """A remark between blocks may say that the second side starts."""
        if _SECOND_SIDE.fullmatch(text[:40]) and len(self._sides) == 1 and self._sides[0]:
            self._sides.append([])

    def finished(self) -> list[Side]:
        return [tuple(side) for side in self._sides if side] or [()]


def refuse_other_computers(side: Side) -> None:
    """These record as a Spectrum does, and show themselves by their first header."""
    first = next((block for block in side if block.data), None)
    if first is None or first.header_type is not None:
        return
    if first.data[0] == 0x2C and len(first.data) in range(259, 270):
        raise another_computer("Amstrad CPC")
    if first.data[0] == 0 and len(first.data) == 27:
        raise another_computer("Jupiter Ace")


def another_computer(name: str) -> BadData:
    return BadData(f"this is a tape for the {name}, not the ZX Spectrum")


def too_many_blocks() -> BadData:
    return BadData(f"the tape has more than {BLOCKS_MAX:,} blocks")


def make_tape(
    sides: list[Side], needs_128: bool | None = None, title: str = "", later: Side = ()
) -> Parsed:
    """`needs_128` and `title` are what the file says of itself, if anything.

    `later` are other programs that follow on the first side, and have no say in the model.
    """
    if needs_128 is None:
        needs_128 = clues.named_128(sides[0], title)
    start = clues.start_for(sides[0], needs_128)
    sides = [sides[0] + later, *sides[1:]]
    tape = Tape(start, tuple(_self_starting(_closed(side)) for side in sides))
    return Parsed(tape, guessed=needs_128 is None)


def _closed(side: Side) -> Side:
    """A loader needs the edge that ends the last pulse, and only a pause lets it be heard."""
    return (*side[:-1], replace(side[-1], pause=max(side[-1].pause, 10))) if side else side


def _self_starting(side: Side) -> Side:
    """Have a BASIC program at the start of the side run, even if it was saved without LINE."""
    if not side or side[0].header_type != PROGRAM_HEADER:
        return side
    header = side[0].data
    if header[15] < 0x80 or checksum(header):
        return side
    header = header[:14] + bytes(2) + header[16:18]
    return (replace(side[0], data=header + bytes([checksum(header)])), *side[1:])
