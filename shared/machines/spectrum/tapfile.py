"""The recorder's tape as a TAP file: each block is its length, a flag, data and a checksum."""

import struct
from typing import NamedTuple

from shared.errors import BadData
from shared.machines.recorder import Blocks, Save, TapeFormat
from shared.machines.spectrum.loaders import checksum

HEADER_BYTES = 17
ARRAYS = (1, 2)  # Types of header.
_FLAG = 2
_OVERHEAD = 4
_PADDING = (b"\x00", b"\x1a", b"\xff")
# Leaves the screen as RUN would. OVER 0, AT 1,0 and a comma rub out "Program:". AT 0,0 and a
# backspace then go above the top row, so that the new line after the name comes down to it.
_VANISHING_NAME = bytes.fromhex("1500 160100 06 160000 08")


class FileKey(NamedTuple):
    """Of a header with its data."""

    kind: int
    name: bytes
    variable: int  # An array's letter: programs save several under one name.

    @classmethod
    def of(cls, header: bytes) -> "FileKey":
        return cls(header[0], header[1:11], header[14] & 0x1F if header[0] in ARRAYS else 0)


class Shape(NamedTuple):
    """All that tells one headerless block from another."""

    flag: int
    length: int


HEADER = Shape(0, HEADER_BYTES)


def block(flag: int, payload: bytes) -> bytes:
    data = bytes([flag]) + payload
    return (len(data) + 1).to_bytes(2, "little") + data + bytes([checksum(data)])


def basic(program: bytes, first_line: int, variables_at: int) -> bytes:
    """A tape that runs the program on a clear screen."""
    header = struct.pack("<B10sHHH", 0, _VANISHING_NAME, len(program), first_line, variables_at)
    return block(0, header) + block(0xFF, program)


def contents(block: bytes) -> bytes:
    """Flag, data and checksum."""
    return block[_FLAG:]


def shape(block: bytes) -> Shape:
    return Shape(block[_FLAG], len(block) - _OVERHEAD)


def _is_block(block: bytes) -> bool:
    return len(block) >= _OVERHEAD and int.from_bytes(block[:2], "little") == len(block) - 2


def _split(data: bytes) -> Blocks:
    if data.startswith(b"ZXTape!"):
        raise BadData("it is a TZX file, and the recorder needs a TAP")
    blocks: list[bytes] = []
    at, end = 0, min(len(data.rstrip(byte)) for byte in _PADDING)
    while at < len(data):
        part = data[at : at + 2 + int.from_bytes(data[at : at + 2], "little")]
        if _is_block(part) and (blocks or not checksum(contents(part))):
            blocks.append(part)
            at += len(part)
        elif blocks and at >= end:
            break
        elif blocks or data.startswith(b"\x13\0\0"):
            raise BadData(f"block {len(blocks) + 1} of the tape is cut short or damaged")
        else:
            raise BadData("it is not a ZX Spectrum TAP file")
    return tuple(blocks)


def _saves(blocks: Blocks) -> list[Save]:
    saves, at = [], 0
    while at < len(blocks):
        first = shape(blocks[at])
        # A header whose data never followed replaces nothing.
        if first == HEADER and at + 1 < len(blocks):
            header, data = blocks[at][_FLAG + 1 : -1], shape(blocks[at + 1])
            if data.flag and data.length == int.from_bytes(header[11:13], "little"):
                saves.append(Save(FileKey.of(header), range(at, at + 2)))
                at += 2
                continue
        saves.append(Save(first, range(at, at + 1)))
        at += 1
    return saves


FORMAT = TapeFormat(".tap", _split, _is_block, _saves)
