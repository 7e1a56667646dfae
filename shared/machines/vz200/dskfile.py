"""The .dsk file: what the drive's head meets on each of 40 tracks, gaps and all.

Each emulator leaves gaps of its own length, so a sector is found by its marks, never by its place.
"""

import re

from shared.errors import BadData
from shared.machines.vz200.disk import (
    DIRECTORY,
    SECTOR_BYTES,
    SECTORS,
    TRACK_SECTORS,
    TRACKS,
    UNREADABLE,
    Sectors,
)

SUFFIX = ".dsk"
BYTES_MAX = 128 * 1024

_ADDRESS_MARK, _DATA_MARK = b"\xfe\xe7\x18\xc3", b"\xc3\x18\xe7\xfe"
_START = re.compile(rb"(?s).{0,64}?\x80\x80\0%b" % _ADDRESS_MARK)
# Track, sector and their sum; a gap; the data and their sum.
_SECTOR = re.compile(
    rb"(?s)%b(...).{0,16}?%b(.{%d})(..)" % (_ADDRESS_MARK, _DATA_MARK, SECTOR_BYTES)
)
_INTERLEAVE = 11
_TRACK_GAP = bytes(16)


def is_image(data: bytes) -> bool:
    return bool(_START.match(data))


def read(data: bytes) -> Sectors:
    """Raises BadData. A sector that is missing or has a wrong sum is UNREADABLE."""
    if len(data) > BYTES_MAX:
        raise BadData(f"the disk image has {len(data):,} bytes, more than a VZ200's disk holds")
    sectors = [UNREADABLE] * SECTORS
    for (track, sector, check), held, total in _SECTOR.findall(data):
        in_place = track < TRACKS and sector < TRACK_SECTORS and check == track + sector
        if in_place and total == _sum(held):
            sectors[track * TRACK_SECTORS + sector] = held
    if sectors[DIRECTORY.start] is UNREADABLE:
        raise BadData("the disk's directory is damaged: find another copy")
    return tuple(sectors)


def write(sectors: Sectors) -> bytes:
    parts: list[bytes] = []
    for track in range(TRACKS):
        for place in range(TRACK_SECTORS):
            sector = place * _INTERLEAVE % TRACK_SECTORS
            held = sectors[track * TRACK_SECTORS + sector]
            parts += b"\x80" * 6, b"\0", _ADDRESS_MARK, bytes([track, sector, track + sector])
            parts += b"\x80" * 5, b"\0", _DATA_MARK, held, _sum(held)
        parts.append(_TRACK_GAP)
    return b"".join(parts).removesuffix(_TRACK_GAP)


def _sum(held: bytes) -> bytes:
    return sum(held).to_bytes(2, "little")
