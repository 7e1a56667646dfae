"""TAP files, and what all tapes have in common."""

import re
import struct

from msgspec.structs import replace
from skoolkit.tape import parse_tap

from shared.errors import BadData
from shared.machines.spectrum.loaders import checksum
from shared.machines.spectrum.program import BLOCKS_MAX, PROGRAM_HEADER, Block, Side, Tape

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


def read_tap(data: bytes) -> Tape:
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


def too_many_blocks() -> BadData:
    return BadData(f"the tape has more than {BLOCKS_MAX:,} blocks")


def make_tape(sides: list[Side], needs_128: bool | None = None, title: str = "") -> Tape:
    """`needs_128` and `title` are what the file says of itself, if anything."""
    if needs_128 is None:
        needs_128 = _seems_128(sides[0], title)
    return Tape(
        "128" if needs_128 else "48", tuple(_self_starting(_closed(side)) for side in sides)
    )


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


# LD BC with the paging port or one of the sound chip's. FFFD is also -3, so it needs an OUT too.
_CODE_128 = re.compile(rb"(?s)\x01\xfd([\x7f\xbf]|\xff.{0,16}\xed[\x51\x59\x61\x69\x79])")
# OUT 32765, POKE 23388, or the statements PLAY and SPECTRUM, which a 48K takes for graphics.
_BASIC_128 = re.compile(rb"32765|23388|[:\xcb]\s*[\xa3\xa4]")
_BYTES_48 = 49_152 + 6912 + 2048  # All of memory, a loading screen, and a loader.


def _seems_128(side: Side, title: str) -> bool:
    """Most programs run on either, but a 48K is the safer home for those that do not ask."""
    headers = [block.data for block in side if block.header_type is not None]
    name = title + (headers[0][2:12].decode("latin-1") if headers else "")
    if "128" in name or "48" in re.findall(r"\d+", name):
        return "128" in name
    if sum(len(block.data) for block in side) > _BYTES_48:
        return True
    for before, block in zip((Block(), *side), side, strict=False):
        if _CODE_128.search(block.data):
            return True
        if before.header_type == PROGRAM_HEADER and _basic_needs_128(block.data[1:-1]):
            return True
    return False


def _basic_needs_128(basic: bytes) -> bool:
    start = 0
    while start < len(basic) and basic[start] < 0x40:  # Variables follow the last line.
        end = start + 4 + int.from_bytes(basic[start + 2 : start + 4], "little")
        # Leave out numbers' hidden bytes, text in quotes (but not a VAL's), and remarks.
        line = re.sub(rb'(?s)\x0e.{5}|(\xb0"[^"]*")|"[^"]*"|\xea.*', rb"\1", basic[start + 4 : end])
        if _BASIC_128.search(b":" + line):
            return True
        start = end
    return False
