"""The .vz file: a 24-byte header, and an image of memory with no length and no checksum.

The cassette images (.cas, .cvz) of other emulators hold the same, and are read too.
"""

import re
import struct
from typing import NamedTuple

from shared.errors import BadData
from shared.machines.vz200 import casfile

_HEADER = struct.Struct("<4s17sBH")  # Magic, name, type, load address.
_TYPE_AT = 21
_BASIC, _MACHINE_CODE = casfile.PROGRAMS
_MAGICS = (b"VZF0", b"VZFO", b"VZF1", b"VCF0")
BLANK_MAGIC = b"  \0\0"
_CONVERTED_MAGIC = b"  \r\n"  # Left by a transfer that took the file for text.

# Leader, type, name, first address and the one after the last. The image and a checksum follow.
_CASSETTE = re.compile(rb"\x80{16}\xfe{5}([\xf0\xf1])([^\0]{0,16})\0(..)(..)", re.DOTALL)

_RAM_START, _RAM_END = 0x7000, 0x10000


class VzFile(NamedTuple):
    name: str
    basic: bool  # Or else machine code, which starts at its first byte.
    address: int
    image: bytes


def has_magic(data: bytes, textual: bool = False) -> bool:
    """Whether `data` starts as most .vz files do. Some have only their type byte to go by."""
    if data.startswith((BLANK_MAGIC, _CONVERTED_MAGIC)):
        return _has_type(data) or not textual  # An indented listing may start so too.
    return data.startswith(_MAGICS) or casfile.starts_block(data)


def is_plausible(data: bytes) -> bool:
    """Whether `data` has a sound header, magic apart."""
    if len(data) <= _HEADER.size or not _has_type(data):
        return False
    _, name, _, address = _HEADER.unpack_from(data)
    readable = all(32 <= code < 127 for code in name.split(b"\0")[0])
    return readable and _RAM_START <= address <= _RAM_END - len(data) + _HEADER.size


def _has_type(data: bytes) -> bool:
    return len(data) > _TYPE_AT and data[_TYPE_AT] in (_BASIC, _MACHINE_CODE)


def read(data: bytes) -> VzFile:
    """Raises BadData. The image is kept as it is, whatever its links and end marker."""
    if data.startswith(_CONVERTED_MAGIC):
        raise BadData("the .vz file was damaged by being copied as text: find another copy")
    if casfile.starts_block(data):
        data = _from_cassette(data)
    if len(data) <= _HEADER.size:
        raise BadData("the .vz file is cut short: it holds no program")
    _, name, kind, address = _HEADER.unpack_from(data)
    image = data[_HEADER.size :]
    if not _has_type(data):
        raise BadData(f"the .vz file has type {kind:02X}, neither BASIC (F0) nor machine code (F1)")
    if address < _RAM_START:
        raise BadData(f"the .vz file loads at {address:04X}, where a VZ200 has no RAM")
    if address + len(image) > _RAM_END:
        raise BadData(
            f"the .vz file does not fit in a VZ200: it has {len(image):,} bytes for {address:04X}"
        )
    return VzFile(
        _printable(name.split(b"\0")[0].decode("latin-1")), kind == _BASIC, address, image
    )


def _from_cassette(data: bytes) -> bytes:
    """Its first program, which may follow some data."""
    header = _CASSETTE.search(data)
    if header is None:
        raise BadData("the cassette holds a program's saved data, and no program")
    start, end = (int.from_bytes(header[group], "little") for group in (3, 4))
    size = (end - start) % _RAM_END
    image = header.string[header.end() : header.end() + size]
    if len(image) < size:
        raise BadData(f"the cassette is cut short: it has {len(image):,} of {size:,} bytes")
    return _HEADER.pack(_MAGICS[0], header[2], header[1][0], start) + image


def from_block(block: bytes) -> VzFile | None:
    """The program in one of the recorder's blocks, if it holds one."""
    kind, name, _ = casfile.header(block)
    image = casfile.image(block)
    return VzFile(_printable(name.decode("latin-1")), kind == _BASIC, *image) if image else None


def write(file: VzFile) -> bytes:
    name = _printable(file.name).encode("ascii")[:16]
    kind = _BASIC if file.basic else _MACHINE_CODE
    return _HEADER.pack(_MAGICS[0], name, kind, file.address) + file.image


def _printable(name: str) -> str:
    return "".join(letter for letter in name if " " <= letter <= "~").strip()
