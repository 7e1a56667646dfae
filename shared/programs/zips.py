"""Reads a zip, within bounds."""

import io
import re
import zipfile
import zlib

from shared.errors import BadData
from shared.files import PROGRAM_BYTES_MAX
from shared.programs.program import printable

_MEMBERS_MAX = 1000
_ENCRYPTED = 0x1
# zipfile unpacks the other methods without a limit on their size.
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, OverflowError, RuntimeError)
_FIRST_SIDE = re.compile(r"(side[ _-]*)([a1])(?![a-z0-9])", re.IGNORECASE)


def is_zip(data: bytes) -> bool:
    return data.startswith((b"PK\x03\x04", b"PK\x05\x06", b"PK00PK", b"PK\x07\x08PK"))


def unpack(data: bytes, member: str | None = None) -> dict[str, bytes]:
    """The files by name, or only the one that `member` names and its other side. Raises BadData."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            entries = _entries(archive)
            if member is not None and (name := named(member, list(entries))):
                entries = {n: entries[n] for n in (name, other_side(name)) if n in entries}
            _check(list(entries.values()))
            return {name: _extract(archive, entry) for name, entry in entries.items()}
    except _DAMAGE:
        raise BadData("the zip is cut short or damaged: find another copy") from None


def _entries(archive: zipfile.ZipFile) -> dict[str, zipfile.ZipInfo]:
    if len(archive.infolist()) > _MEMBERS_MAX:
        raise BadData(f"the zip holds more than {_MEMBERS_MAX:,} files: unpack the one you want")
    entries: dict[str, zipfile.ZipInfo] = {}
    for place, entry in enumerate(archive.infolist(), 1):
        name = printable(entry.filename.replace("\\", "/"))[-200:]
        if name and not name.endswith("/") and "__MACOSX/" not in name:
            entries[f"{name} ({place})" if name in entries else name] = entry
    return entries


def named(member: str, names: list[str]) -> str | None:
    """The one name that `member` is, perhaps without its folder or in another case."""
    if member in names:
        return member
    ending = "/" + member.replace("\\", "/").casefold()
    alike = [name for name in names if f"/{name}".casefold().endswith(ending)]
    return alike[0] if len(alike) == 1 else None


def other_side(name: str) -> str:
    """What side B of a tape would be called, or else `name` itself."""
    return _FIRST_SIDE.sub(lambda side: side[1] + chr(ord(side[2]) + 1), name)


def _check(entries: list[zipfile.ZipInfo]) -> None:
    if sum(entry.file_size for entry in entries) > PROGRAM_BYTES_MAX:
        raise BadData(
            f"the zip expands past the limit of {PROGRAM_BYTES_MAX >> 20} MiB: "
            "unpack the program you want"
        )
    if any(entry.flag_bits & _ENCRYPTED for entry in entries):
        raise BadData("the zip is encrypted: unpack it with its password first")
    if any(entry.compress_type not in _METHODS for entry in entries):
        raise BadData("the zip uses a compression method other than deflate: unpack it first")


def _extract(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes:
    # A sized read inflates no more than it is asked for, even if the directory lies.
    with archive.open(entry) as file:
        return file.read(entry.file_size + 1)
