"""The .cas file: the bytes of a cassette, one block after another.

A block is a leader, a type and a name. A program goes on with its first address and the one after
its last, its image and a checksum. What PRINT# writes goes on with its text.
"""

import re
import struct
from typing import NamedTuple

from shared.errors import BadData
from shared.machines.recorder import Blocks, Save, TapeFormat

BASIC, MACHINE_CODE, DATA = 0xF0, 0xF1, 0xF2
RAW = 0x00  # Our own type, for bytes that machine code sent with no leader.
PROGRAMS = (BASIC, MACHINE_CODE)
NAME_MAX = 16

_TONE = b"\x80"
SYNC = _TONE * 16 + b"\xfe" * 5
_LEADER = 255
# Any reader takes any leader. A longer one than the ROM's starts a series of data records.
_STARTS_SERIES, _GOES_ON = 256, 128
_HEADER = re.compile(rb"(\x80{16,}+)\xfe{5}(.)([^\0]{0,16})\0", re.DOTALL)
_ADDRESSES = struct.Struct("<HH")
_TRAILER = bytes(20)


class Header(NamedTuple):
    kind: int
    name: bytes
    end: int  # In its block.


class Image(NamedTuple):
    address: int
    data: bytes


def header(block: bytes) -> Header:
    """`block` must be one that a tape has taken."""
    match = _HEADER.match(block)
    assert match
    return Header(match[2][0], match[3], match.end())


def starts_block(data: bytes) -> bool:
    return bool(_HEADER.match(data))


def opening(kind: int, name: bytes, leader: int = _LEADER) -> bytes:
    return _TONE * (leader - 16) + SYNC + bytes([kind]) + name + b"\0"


def program_body(address: int, image: bytes) -> bytes:
    body = _ADDRESSES.pack(address, address + len(image) & 0xFFFF) + image
    return body + (sum(body) & 0xFFFF).to_bytes(2, "little") + _TRAILER


def least_end(data: bytes, at: int = 0) -> int:
    """Where the block at `at` ends at the earliest, going by its header."""
    if not (match := _HEADER.match(data, at)):
        return at
    if match[2][0] not in PROGRAMS:
        return match.end()
    start, end = _ADDRESSES.unpack(data[match.end() : match.end() + 4].ljust(4, b"\0"))
    size: int = end - start & 0xFFFF
    return match.end() + _ADDRESSES.size + size + 2


def finished(sent: bytes, starts_series: bool) -> bytes:
    """A block, from whatever a program sent to the tape."""
    if not starts_block(sent):
        return opening(RAW, b"") + sent
    kind, name, end = header(sent)
    if kind == DATA:
        return opening(DATA, name, _STARTS_SERIES if starts_series else _GOES_ON) + sent[end:]
    # A program that BREAK cut short must not make the whole file look cut short.
    return sent.ljust(least_end(sent), b"\0")


def image(block: bytes) -> Image | None:
    """The program in a block, unless there is none or its checksum is wrong."""
    kind, _, start = header(block)
    end = least_end(block) - 2
    if kind not in PROGRAMS or sum(block[start:end]) & 0xFFFF != block[end] | block[end + 1] << 8:
        return None
    return Image(_ADDRESSES.unpack_from(block, start)[0], block[start + 4 : end])


def _is_block(block: bytes) -> bool:
    return starts_block(block) and least_end(block) <= len(block)


def _split(data: bytes) -> Blocks:
    if data and not starts_block(data):
        raise BadData("it is not a VZ200 .cas file, or is cut short")
    blocks, rest = whole_blocks(data)
    if rest:
        raise BadData(f"block {len(blocks) + 1} of the cassette is cut short")
    return blocks


def whole_blocks(data: bytes) -> tuple[Blocks, bytes]:
    """Of data that starts with a block. With them comes the last one, if that is cut short."""
    blocks: list[bytes] = []
    at = 0
    while at < len(data) and (least := least_end(data, at)) <= len(data):
        end = data.find(SYNC, least)
        while end >= 0 and not _HEADER.match(data, end):
            end = data.find(SYNC, end + 1)
        end = len(data) if end < 0 else least + len(data[least:end].rstrip(_TONE))
        blocks.append(data[at:end])
        at = end
    return tuple(blocks), data[at:]


class FileKey(NamedTuple):
    kind: int
    name: bytes
    sound: bool  # A program with a wrong checksum replaces no good one.


def _saves(blocks: Blocks) -> list[Save]:
    """A series of data records is one save, whose key is the set of their names."""
    spans: list[range] = []
    headers = [header(block) for block in blocks]
    for at, (kind, _, _) in enumerate(headers):
        follows_data = at and kind == headers[at - 1].kind == DATA
        if follows_data and not blocks[at].startswith(_TONE * _STARTS_SERIES):
            spans[-1] = range(spans[-1].start, at + 1)
        else:
            spans.append(range(at, at + 1))
    saves = []
    for span in spans:
        kind, name, _ = headers[span.start]
        if kind == DATA:
            saves.append(Save(frozenset(headers[at].name for at in span), span))
        else:
            saves.append(Save(FileKey(kind, name, bool(image(blocks[span.start]))), span))
    return saves


FORMAT = TapeFormat(".cas", _split, _is_block, _saves)
