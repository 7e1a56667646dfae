"""What a tape's bytes tell of the Spectrum that it is for."""

import re
from collections.abc import Iterator
from itertools import pairwise

from shared.machines.spectrum.program import PROGRAM_HEADER, Block, Side, Start

# LD BC with the paging port or one of the sound chip's. FFFD is also -3, so it needs an OUT too.
_CODE_128 = re.compile(rb"(?s)\x01\xfd([\x7f\xbf]|\xff.{0,16}\xed[\x51\x59\x61\x69\x79])")
_OUT = rb'\xdf\s*(?:\xb0")?'  # Perhaps with VAL.
_PAGES = re.compile(_OUT + rb"32765")
_PORTS_128 = re.compile(rb"32765|" + _OUT + rb"(?:65533|49149)")
# POKE 23388, the RAM disk's "!", or PLAY and SPECTRUM, which a 48K takes for graphics.
_BASIC_128 = re.compile(rb"23388|[:\xcb]\s*(?:[\xa3\xa4]|[\xf8\xef\xd5\xcf\xd2]\s*!)")
# Numbers' hidden bytes, text in quotes (but not a VAL's), and remarks.
_NO_STATEMENT = re.compile(rb'(?s)\x0e.{5}|(\xb0"[^"]*")|"[^"]*"|\xea.*')
_BYTES_48 = 49_152 + 6912 + 2048  # All of memory, a loading screen, and a loader.


def named_128(side: Side, title: str) -> bool | None:
    """Whether the tape's name says 128 or 48, if either."""
    headers = [block.data for block in side if block.header_type is not None]
    name = title + (headers[0][2:12].decode("latin-1") if headers else "")
    return "128" in name if "128" in name or "48" in re.findall(r"\d+", name) else None


def start_for(side: Side, needs_128: bool | None) -> Start:
    """Most programs run on either, but a 48K is the safer home for those that do not ask."""
    if needs_128 is False:
        return "48"
    if needs_128_basic(side):
        return "128"
    basic = _basic(side)
    if _PAGES.search(basic):
        return "usr0"  # 128 BASIC would put its own bank back after each statement.
    too_much = sum(len(block.data) for block in side) > _BYTES_48
    uses_ports = _PORTS_128.search(basic) or any(_CODE_128.search(block.data) for block in side)
    return "128" if needs_128 or too_much or uses_ports else "48"


def needs_128_basic(side: Side) -> bool:
    return bool(_BASIC_128.search(_basic(side)))


def _basic(side: Side) -> bytes:
    pairs = pairwise((Block(), *side))
    programs = (block.data[1:-1] for head, block in pairs if head.header_type == PROGRAM_HEADER)
    return b"".join(b":" + line for basic in programs for line in statements(basic))


def statements(basic: bytes) -> Iterator[bytes]:
    """Each line of a stored program, with only what BASIC obeys."""
    start = 0
    while start < len(basic) and basic[start] < 0x40:  # Variables follow the last line.
        end = start + 4 + int.from_bytes(basic[start + 2 : start + 4], "little")
        yield _NO_STATEMENT.sub(rb"\1", basic[start + 4 : end])
        start = end
