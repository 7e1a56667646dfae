"""The disk drive, and the form in which a disk travels in a recipe.

A disk is known by a hash of what it held when it was brought. The state has only the sectors that
differ from those in the recipe.
"""

import hashlib
from collections.abc import Mapping
from typing import Annotated, NamedTuple

from msgspec import Meta, Struct

from shared import codec
from shared.errors import BadData
from shared.machines.vz200 import disk
from shared.machines.vz200.disk import (
    BLANK,
    NAME_BYTES,
    RECORD_BYTES,
    SECTOR_BYTES,
    SECTORS,
    DiskError,
    DiskFault,
    Sectors,
)
from shared.machines.vz200.vzfile import VzFile
from shared.simulation import DiskInUse

KEPT_DISKS = "disks"  # The role of a recipe's content: its disks as earlier matches left them.
DISKS_MAX = 4  # The one in the drive, and those that were written on and taken out.
OPEN_FILES_MAX = 2

_MAGIC, _FORMAT = b"ZVD\x1a", 1
_KEY_LENGTH = 12

_Key = Annotated[str, Meta(pattern=rf"\A[0-9a-f]{{{_KEY_LENGTH}}}\Z")]
_Number = Annotated[int, Meta(ge=0, lt=SECTORS)]
_Sector = Annotated[bytes, Meta(min_length=SECTOR_BYTES, max_length=SECTOR_BYTES)]
_Sectors = Annotated[tuple[_Sector, ...], Meta(min_length=SECTORS, max_length=SECTORS)]
_Name = Annotated[bytes, Meta(max_length=NAME_BYTES)]


class Disk(Struct, frozen=True, array_like=True):
    sectors: _Sectors
    start: _Name = b""  # The file to run, if any.

    @property
    def key(self) -> str:
        return hashlib.sha256(b"".join(self.sectors)).hexdigest()[:_KEY_LENGTH]


def is_disk(content: bytes) -> bool:
    return content.startswith(_MAGIC)


def _pack(value: object) -> bytes:
    return _MAGIC + _FORMAT.to_bytes(2) + codec.pack(value)


def _body(content: bytes) -> bytes:
    if (found := int.from_bytes(content[len(_MAGIC) : len(_MAGIC) + 2])) > _FORMAT:
        raise BadData(f"the disk is in format {found}, and this Zedcade reads up to {_FORMAT}")
    return content[len(_MAGIC) + 2 :]


def pack(brought: Disk) -> bytes:
    return _pack(brought)


def unpack(content: bytes) -> Disk:
    """Raises BadData."""
    return codec.unpack(_body(content), Disk, "the disk")


def pack_kept(kept: Mapping[str, Sectors]) -> bytes:
    return _pack(dict(kept))


def unpack_kept(content: bytes) -> dict[str, Sectors]:
    """Raises BadData."""
    return codec.unpack(_body(content), dict[_Key, _Sectors], "the kept disk")


def program(sectors: Sectors, name: bytes) -> VzFile | None:
    """The file of that name, if it is one that can be run."""
    try:
        kind, _, address, data = disk.read(sectors, disk.find(sectors, name))
    except DiskError:
        return None
    runs = kind in (disk.BASIC, disk.BINARY) and data and 0x7000 <= address <= 0x10000 - len(data)
    return VzFile("", kind == disk.BASIC, address, data) if runs else None


class OpenFile(Struct, frozen=True, array_like=True):
    name: _Name
    writing: bool
    sector: _Number  # The last of the file, or the one being read. 0 is past the end.
    offset: Annotated[int, Meta(ge=0, lt=RECORD_BYTES)] = 0


class _Changes(NamedTuple):
    key: _Key
    writes: Annotated[int, Meta(ge=0, lt=2**48)]
    sectors: dict[_Number, _Sector]


class DriveState(Struct, frozen=True, array_like=True):
    disks: Annotated[tuple[_Changes, ...], Meta(min_length=1, max_length=DISKS_MAX)]
    files: Annotated[tuple[OpenFile, ...], Meta(max_length=OPEN_FILES_MAX)]


class Drive:
    """A machine has none until it is given a disk."""

    def __init__(self, brought: Mapping[str, Sectors]) -> None:
        self._brought = brought
        self.disks: tuple[DiskInUse, ...] = ()  # The last is in the drive.
        self.files: dict[bytes, OpenFile] = {}
        self._saved: tuple[tuple[DiskInUse, ...], tuple[_Changes, ...]] = (), ()

    @property
    def fitted(self) -> bool:
        return bool(self.disks)

    @property
    def sectors(self) -> Sectors:
        return self.disks[-1].sectors

    def insert(self, new: Disk, kept: Sectors | None = None) -> None:
        key = new.key
        fresh = DiskInUse(key, 0, self._brought.get(key, kept or new.sectors))
        others = [held for held in self.disks if held.writes and held.key != key]
        held = next((held for held in self.disks if held.key == key), fresh)
        self.disks, self.files = (*others, held)[-DISKS_MAX:], {}

    def write(self, sectors: Sectors) -> None:
        key, writes, old = self.disks[-1]
        if sectors != old:
            self.disks = (*self.disks[:-1], DiskInUse(key, writes + 1, sectors))

    def open(self, name: bytes, writing: bool) -> None:
        """A file that is opened for writing is made, or else added to."""
        if name in self.files:
            raise DiskError(DiskFault.FILE_ALREADY_OPEN)
        if len(self.files) == OPEN_FILES_MAX:
            raise DiskError(DiskFault.DISK_BUFFER_FULL)
        if writing and not disk.search(self.sectors, name):
            self.write(disk.save(self.sectors, disk.File(disk.DATA, name, 0, b"")))
        numbers = list(disk.chain(self.sectors, disk.find(self.sectors, name, disk.DATA)))
        if not numbers:
            raise DiskError(DiskFault.DISK_IO_ERROR)
        self.files[name] = OpenFile(name, writing, numbers[-1 if writing else 0])

    def _open_file(self, name: bytes, writing: bool) -> OpenFile:
        if not (file := self.files.get(name)):
            raise DiskError(DiskFault.FILE_NOT_OPEN)
        if file.writing != writing:
            raise DiskError(DiskFault.ILLEGAL_WRITE if writing else DiskFault.ILLEGAL_READ)
        return file

    def print(self, name: bytes, text: bytes) -> None:
        sectors, last = disk.append(self.sectors, self._open_file(name, True).sector, text)
        self.write(sectors)
        self.files[name] = OpenFile(name, True, last)

    def input(self, name: bytes, limit: int) -> bytes:
        """Up to the next RETURN, or `limit` bytes. At the end of the file it gives nothing."""
        file, line = self._open_file(name, False), bytearray()
        number, offset = file.sector, file.offset
        while number and len(line) < limit:
            onward, code = disk.following(self.sectors, number), self.sectors[number][offset]
            if not code and not onward:
                break
            number, offset = (number, offset + 1) if offset + 1 < RECORD_BYTES else (onward, 0)
            if code == ord("\r"):
                break
            line.append(code)
        self.files[name] = OpenFile(name, False, number, offset)
        return bytes(line)

    def state(self) -> DriveState | None:
        if not self.disks:
            return None
        if self.disks is not self._saved[0]:
            self._saved = self.disks, tuple(map(self._changes, self.disks))
        return DriveState(self._saved[1], tuple(self.files.values()))

    def _changes(self, held: DiskInUse) -> _Changes:
        pairs = enumerate(zip(self._brought.get(held.key, BLANK), held.sectors, strict=True))
        return _Changes(held.key, held.writes, {at: new for at, (old, new) in pairs if old != new})

    def restore(self, state: DriveState | None) -> None:
        changes, files = (state.disks, state.files) if state else ((), ())
        self.files = {file.name: file for file in files}
        if changes != self._saved[1] or self.disks is not self._saved[0]:
            self.disks = tuple(
                DiskInUse(key, writes, disk.changed(self._brought.get(key, BLANK), sectors))
                for key, writes, sectors in changes
            )
            self._saved = self.disks, changes
