"""The files on a disk. A change gives new sectors, so one that fails changes nothing.

Track 0 holds the directory, and a map with a bit for each other sector that is in use. A file is a
chain of sectors, each of which ends with the track and sector of the next.
"""

import struct
from collections.abc import Iterator, Mapping
from enum import IntEnum
from typing import NamedTuple

TRACKS, TRACK_SECTORS, SECTOR_BYTES = 40, 16, 128
SECTORS = TRACKS * TRACK_SECTORS
DIRECTORY, MAP = range(15), 15
RECORD_BYTES = SECTOR_BYTES - 2
NAME_BYTES = 8
BASIC, BINARY, DATA = b"TBD"

Sectors = tuple[bytes, ...]  # Track after track.
EMPTY = bytes(SECTOR_BYTES)
BLANK: Sectors = (EMPTY,) * SECTORS
UNREADABLE = bytes(RECORD_BYTES) + b"\xff\xff"  # It leads off the disk.

_ENTRY = struct.Struct("<BB8s2sHH")  # Type, colon, name, first sector, first and past-last address.
_ENTRIES = SECTOR_BYTES // _ENTRY.size
_UNUSED, _ERASED = 0, 1  # In place of a type.
_END = b"\0\0"  # In place of a link.


class DiskFault(IntEnum):
    """Numbered as machine code gets them."""

    SYNTAX_ERROR = 1
    FILE_ALREADY_EXISTS = 2
    DIRECTORY_FULL = 3
    DISK_WRITE_PROTECTED = 4
    FILE_NOT_OPEN = 5
    DISK_IO_ERROR = 6
    DISK_FULL = 7
    FILE_ALREADY_OPEN = 8
    UNSUPPORTED_DEVICE = 11
    FILE_TYPE_MISMATCH = 12
    FILE_NOT_FOUND = 13
    DISK_BUFFER_FULL = 14
    ILLEGAL_READ = 15
    ILLEGAL_WRITE = 16

    @property
    def text(self) -> bytes:
        return self.name.replace("_IO_", "_I/O_").replace("_", " ").encode()


class DiskError(Exception):
    def __init__(self, fault: DiskFault) -> None:
        self.fault = fault


class Entry(NamedTuple):
    kind: int
    separator: int
    name: bytes  # Padded with blanks.
    link: bytes
    start: int
    end: int
    slot: int


class File(NamedTuple):
    kind: int
    name: bytes
    address: int
    data: bytes


def padded(name: bytes) -> bytes:
    return name[:NAME_BYTES].ljust(NAME_BYTES)


def _slots(sectors: Sectors) -> Iterator[Entry]:
    for number in DIRECTORY:
        for place, fields in enumerate(_ENTRY.iter_unpack(sectors[number])):
            yield Entry._make((*fields, number * _ENTRIES + place))


def entries(sectors: Sectors) -> Iterator[Entry]:
    for entry in _slots(sectors):
        if entry.kind == _UNUSED:
            return
        if entry.kind != _ERASED:
            yield entry


def search(sectors: Sectors, name: bytes) -> Entry | None:
    return next((entry for entry in entries(sectors) if entry.name == name), None)


def find(sectors: Sectors, name: bytes, kind: int | None = None) -> Entry:
    if not (entry := search(sectors, name)):
        raise DiskError(DiskFault.FILE_NOT_FOUND)
    if kind not in (None, entry.kind):
        raise DiskError(DiskFault.FILE_TYPE_MISMATCH)
    return entry


def number_of(track: int, sector: int) -> int:
    if track >= TRACKS or sector >= TRACK_SECTORS:
        raise DiskError(DiskFault.DISK_IO_ERROR)
    return track * TRACK_SECTORS + sector


def following(sectors: Sectors, number: int) -> int:
    """The next sector of its file, or 0."""
    return number_of(*sectors[number][RECORD_BYTES:])


def chain(sectors: Sectors, entry: Entry) -> Iterator[int]:
    """The sectors of a file. It raises DiskError in place of one that cannot be read."""
    number = number_of(*entry.link)
    for _ in range(SECTORS):
        if not number:
            return
        onward = following(sectors, number)
        yield number
        number = onward
    raise DiskError(DiskFault.DISK_IO_ERROR)  # The links run in a circle.


def read(sectors: Sectors, entry: Entry) -> File:
    data = b"".join(sectors[number][:RECORD_BYTES] for number in chain(sectors, entry))
    data = data.rstrip(b"\0") if entry.kind == DATA else data[: entry.end - entry.start & 0xFFFF]
    return File(entry.kind, entry.name, entry.start, data)


def free(sectors: Sectors) -> list[int]:
    used = int.from_bytes(sectors[MAP], "little") << TRACK_SECTORS
    return [number for number in range(TRACK_SECTORS, SECTORS) if not used >> number & 1]


def changed(sectors: Sectors, changes: Mapping[int, bytes]) -> Sectors:
    result = list(sectors)
    for number, held in changes.items():
        result[number] = held
    return tuple(result)


def _link(number: int) -> bytes:
    return bytes(divmod(number, TRACK_SECTORS))


def _marked(sectors: Sectors, numbers: list[int], in_use: bool) -> Sectors:
    bits = sum(1 << number for number in set(numbers)) >> TRACK_SECTORS
    used = int.from_bytes(sectors[MAP], "little")
    used = used | bits if in_use else used & ~bits
    return changed(sectors, {MAP: used.to_bytes(SECTOR_BYTES, "little")})


def _entered(sectors: Sectors, entry: Entry) -> Sectors:
    number, place = divmod(entry.slot, _ENTRIES)
    held = bytearray(sectors[number])
    _ENTRY.pack_into(held, place * _ENTRY.size, *entry[:-1])
    return changed(sectors, {number: bytes(held)})


def _laid(sectors: Sectors, data: bytes, first: list[int]) -> tuple[Sectors, list[int]]:
    """With `data` in a chain that goes on from the sectors `first` into free ones."""
    count = max(1, -(-len(data) // RECORD_BYTES))
    numbers = (first + free(sectors))[:count] if count > len(first) else first
    if len(numbers) < count:
        raise DiskError(DiskFault.DISK_FULL)
    links = [*map(_link, numbers[1:]), _END]
    records = {
        number: data[at * RECORD_BYTES : (at + 1) * RECORD_BYTES].ljust(RECORD_BYTES, b"\0") + link
        for at, (number, link) in enumerate(zip(numbers, links, strict=True))
    }
    return _marked(changed(sectors, records), numbers, in_use=True), numbers


def save(sectors: Sectors, file: File) -> Sectors:
    if search(sectors, file.name):
        raise DiskError(DiskFault.FILE_ALREADY_EXISTS)
    slot = next((entry.slot for entry in _slots(sectors) if entry.kind <= _ERASED), None)
    if slot is None:
        raise DiskError(DiskFault.DIRECTORY_FULL)
    sectors, numbers = _laid(sectors, file.data, [])
    end = 0 if file.kind == DATA else file.address + len(file.data) & 0xFFFF
    entry = Entry(file.kind, ord(":"), file.name, _link(numbers[0]), file.address, end, slot)
    return _entered(sectors, entry)


def append(sectors: Sectors, last: int, data: bytes) -> tuple[Sectors, int]:
    """Add to the data file whose last sector is `last`. Also gives its new last sector."""
    sectors, numbers = _laid(sectors, sectors[last][:RECORD_BYTES].rstrip(b"\0") + data, [last])
    return sectors, numbers[-1]


def erase(sectors: Sectors, name: bytes) -> Sectors:
    entry = find(sectors, name)
    sectors = _marked(sectors, list(chain(sectors, entry)), in_use=False)
    return _entered(sectors, entry._replace(kind=_ERASED))


def rename(sectors: Sectors, name: bytes, new_name: bytes) -> Sectors:
    entry = find(sectors, name)
    if search(sectors, new_name):
        raise DiskError(DiskFault.FILE_ALREADY_EXISTS)
    return _entered(sectors, entry._replace(name=new_name))
