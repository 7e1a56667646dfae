"""A VZ200 program that comes with more than itself: the rest of its cassette, or further disks."""

from collections.abc import Mapping, Sequence
from typing import Annotated

from msgspec import Meta, Struct

from shared import codec
from shared.errors import BadData
from shared.machines.vz200 import casfile, drive, vzfile
from shared.machines.vz200.deck import cassette_blocks
from shared.machines.vz200.disk import Sectors
from shared.machines.vz200.drive import KEPT_DISKS, Disk
from shared.machines.vz200.vzfile import VzFile

DISKS_MAX = 16

_MAGIC, _FORMAT = b"ZVM\x1a", 1


class Media(Struct, frozen=True, array_like=True):
    program: bytes = b""  # A .vz file. Without one, the first disk starts.
    cassette: bytes = b""  # A .cas file,
    played: Annotated[int, Meta(ge=0)] = 0  # wound on by so many blocks.
    disks: Annotated[tuple[Disk, ...], Meta(max_length=DISKS_MAX)] = ()
    kept: bytes = b""  # What a recipe has as KEPT_DISKS, for a disk that is put in later.

    @property
    def first(self) -> VzFile | Disk | None:
        """Raises BadData."""
        return vzfile.read(self.program) if self.program else next(iter(self.disks), None)

    def as_cassette(self) -> bytes:
        """With its program on it, where CLOAD finds it."""
        if self.cassette or not self.program:
            return self.cassette
        name, basic, address, image = vzfile.read(self.program)
        kind = casfile.BASIC if basic else casfile.MACHINE_CODE
        return casfile.opening(kind, name.encode()) + casfile.program_body(address, image)

    def sectors(self) -> dict[str, Sectors]:
        """Of its disks, by key. Raises BadData."""
        kept = drive.unpack_kept(self.kept) if self.kept else {}
        return {disk.key: disk.sectors for disk in self.disks} | kept


def pack(media: Media) -> bytes:
    """A lone program or disk keeps its own form."""
    if media == Media(media.program):
        return media.program
    if media == Media(disks=media.disks[:1]):
        return drive.pack(media.disks[0])
    return _MAGIC + _FORMAT.to_bytes(2) + codec.pack(media)


def unpack(content: bytes) -> Media:
    """Any program of a recipe. Raises BadData."""
    if drive.is_disk(content):
        return Media(disks=(drive.unpack(content),))
    if not content.startswith(_MAGIC):
        vzfile.read(content)
        return Media(content)
    if (found := int.from_bytes(content[len(_MAGIC) : len(_MAGIC) + 2])) > _FORMAT:
        raise BadData(f"the program is in format {found}, and this Zedcade reads up to {_FORMAT}")
    media = codec.unpack(content[len(_MAGIC) + 2 :], Media, "the program")
    if media.played > len(cassette_blocks(media.as_cassette())):
        raise BadData("the program's cassette is wound past its end")
    media.sectors()
    return media


def joined(contents: Sequence[bytes]) -> bytes:
    """The first starts. Cassettes follow each other on one tape, and disks wait their turn."""
    first, *others = map(unpack, contents)
    disks = {disk.key: disk for disk in first.disks}
    for disk in (disk for one in others for disk in one.disks):
        disks.setdefault(disk.key, disk)
    if len(disks) > DISKS_MAX:
        raise BadData(f"that is more than {DISKS_MAX} disks")
    cassette = first.cassette + b"".join(one.as_cassette() for one in others)
    cassette_blocks(cassette)
    return pack(Media(first.program, cassette, first.played, tuple(disks.values())))


def _may_have_disks(content: bytes) -> bool:
    """At a glance."""
    return drive.is_disk(content) or content.startswith(_MAGIC)


def disks_in(content: Mapping[str, bytes]) -> dict[str, Sectors]:
    """A recipe's disks, by key, as they are when the match starts. Raises BadData."""
    program, kept = content.get("program", b""), content.get(KEPT_DISKS)
    brought = unpack(program).sectors() if _may_have_disks(program) else {}
    return brought | (drive.unpack_kept(kept) if kept else {})
