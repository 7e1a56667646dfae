"""Lists the programs in a zip, and reads the one that is chosen, within bounds."""

import io
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace

from shared.errors import BadData
from shared.files import PROGRAM_BYTES_MAX
from shared.programs import joining, reading
from shared.programs.joining import other_side
from shared.programs.program import (
    Program,
    SeveralPrograms,
    WhichMachine,
    brief,
    printable,
)
from shared.programs.reading import HEAD_BYTES, File, Format, NotAProgram

_MEMBERS_MAX = 1000
_LISTED_BYTES_MAX = 4 * PROGRAM_BYTES_MAX
_CHECKED_MAX = 4  # Among more files than this, a damaged one is found only when it is chosen.
_ENCRYPTED = 0x1
# zipfile unpacks the other methods without a limit on their size.
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, OverflowError, RuntimeError)
_NESTED = "it is a zip inside a zip: unpack it first"


def is_zip(file: File) -> bool:
    return file.data.startswith((b"PK\x03\x04", b"PK\x05\x06", b"PK00PK", b"PK\x07\x08PK"))


def read(formats: Sequence[Format], file: File) -> Program:
    """A program inside a file of the zip, such as a disk, is the member "FILE/PROGRAM"."""
    archive = _Archive(formats, file)
    name, inner = reading.find(file.member, archive.names)
    if name is None:
        names = archive.programs()
        if len(names) > 1:
            raise SeveralPrograms(names)
        name, inner = names[0], file.member
    with reading.inside(name):
        program = archive.program(name, inner)
    if inner is not None and not program.member:
        raise BadData(f"the zip has no {inner[:80]!r}: its program is {name}")
    members = tuple(f"{name}/{member}" for member in program.members)
    file.chosen, file.members = file.member or "", members
    return replace(program, notes=brief([*program.notes, *archive.faults]))


@contextmanager
def _unpacking() -> Iterator[None]:
    try:
        yield
    except _DAMAGE:
        raise BadData("the zip is cut short or damaged: find another copy") from None


class _Archive:
    def __init__(self, formats: Sequence[Format], file: File) -> None:
        self._formats, self._file, self._machine = formats, file, file.machine
        self.faults: list[str] = []  # Of the files that look like programs, and are not sound.
        with _unpacking():
            self._zip = zipfile.ZipFile(io.BytesIO(file.data))
        if len(self._zip.infolist()) > _MEMBERS_MAX:
            raise BadData(
                f"the zip holds more than {_MEMBERS_MAX:,} files: unpack the one you want"
            )
        self._entries: dict[str, zipfile.ZipInfo] = {}
        for place, entry in enumerate(self._zip.infolist(), 1):
            name = printable(entry.filename.replace("\\", "/"))[-200:]
            if name and not name.endswith("/") and "__MACOSX/" not in name:
                self._entries[f"{name} ({place})" if name in self._entries else name] = entry

    @property
    def names(self) -> list[str]:
        return list(self._entries)

    def programs(self) -> list[str]:
        """At least one, going by how the files start."""
        found = {name: self._kind(file) for name, file in self._glimpses()}
        for minor in (False, True):
            kinds = {name: kind[0] for name, kind in found.items() if kind and kind[1] == minor}
            names = sorted(kinds, key=str.casefold)
            names = [
                n for n in names if self._machine in (None, kinds[n].machine or self._machine)
            ] or names
            if (minor or len(names) > 1) and len(names) <= _CHECKED_MAX:
                names = [n for n in names if (kinds[n].slow and not minor) or self._is_sound(n)]
            tapes = [n for n in names if kinds[n].two_sided]
            backs = {other_side(n) for n in tapes if other_side(n) != n}.intersection(tapes)
            if names := [name for name in names if name not in backs]:
                return names
        if len(found) == 1:
            return list(found)  # Reading it will tell what is wrong.
        raise BadData(
            self.faults[0] if self.faults else "the zip holds no VZ200 or Spectrum program"
        )

    def _glimpses(self) -> Iterator[tuple[str, File]]:
        """Each file whole, or only its start if it is too long for a program, or a recording."""
        left = _LISTED_BYTES_MAX
        for name, entry in self._entries.items():
            data = self._extract(name, HEAD_BYTES)
            if entry.file_size <= PROGRAM_BYTES_MAX == reading.bytes_max(self._formats, data):
                if (left := left - entry.file_size) < 0:
                    raise _too_large(_LISTED_BYTES_MAX)
                data = self._extract(name, entry.file_size + 1)
            yield name, File(data, name)

    def _kind(self, file: File) -> tuple[Format, bool] | None:
        """Its format, and whether it counts only as a last resort. None if it is no program."""
        if is_zip(file):
            self.faults.append(f"{file.name}: {_NESTED}")
            return None
        format_ = next(reading.matching(self._formats, file), None)
        if format_ and not format_.playable and format_.endings:
            self.faults.append(f"{file.name}: {format_.read}")
        if format_ is None or not format_.playable:
            return None
        return format_, format_.minor(file)

    def _is_sound(self, name: str) -> bool:
        try:
            self._read(name, None, trial=False)
        except (SeveralPrograms, WhichMachine):
            pass
        except BadData as error:
            if not isinstance(error, NotAProgram):
                self.faults.append(f"{name}: {error}")
            return False
        return True

    def program(self, name: str, member: str | None) -> Program:
        """With its side B, if it is the side A of a tape."""
        self.faults = [fault for fault in self.faults if not fault.startswith(f"{name}: ")]
        first = self._read(name, member)
        if name != (other := other_side(name)) in self._entries:
            with suppress(BadData):
                return joining.joined(first, [self._read(other, None, whole=True)])
        return first

    def _read(
        self, name: str, member: str | None, whole: bool = False, trial: bool = True
    ) -> Program:
        head = self._extract(name, HEAD_BYTES)
        if is_zip(File(head)):
            raise BadData(_NESTED)
        size = self._entries[name].file_size
        if size > (limit := reading.bytes_max(self._formats, head)):
            raise _too_large(limit)
        whole, trial = whole or self._file.whole, trial and self._file.trial
        file = File(self._extract(name, size + 1), name, self._machine, member, whole, trial)
        return reading.read(self._formats, file)

    def _extract(self, name: str, size: int) -> bytes:
        entry = self._entries[name]
        if entry.flag_bits & _ENCRYPTED:
            raise BadData("the zip is encrypted: unpack it with its password first")
        if entry.compress_type not in _METHODS:
            raise BadData("the zip uses a compression method other than deflate: unpack it first")
        # A sized read inflates no more than it is asked for, even if the directory lies.
        with _unpacking(), self._zip.open(entry) as file:
            return file.read(size)


def _too_large(limit: int) -> BadData:
    return BadData(
        f"the zip expands past the limit of {limit >> 20} MiB: unpack the program you want"
    )
