"""From a VZ200's disk to the program that is chosen, with the disk in its drive."""

import re
from collections import Counter

from shared.errors import BadData
from shared.machines.vz200 import disk, drive, dskfile
from shared.machines.vz200.board import RAM, VIDEO
from shared.machines.vz200.vzfile import VzFile
from shared.programs.program import VZ200, Program
from shared.programs.reading import File, named
from shared.text import TITLE_MAX

_PART = re.compile(rb'BLOAD *"([^"\0]+)"')
# So many files of one address and size, a screenful or more, are the frames of an animation.
_FRAMES_MIN, _FRAME_BYTES = 3, RAM - VIDEO


def read(file: File) -> Program:
    sectors = dskfile.read(file.data)
    if file.whole:
        return Program(VZ200, file.title, {"program": drive.pack(drive.Disk(sectors))})
    names = {_spelt(entry.name): entry.name for entry in reversed([*disk.entries(sectors)])}
    found = {name: drive.program(sectors, stored) for name, stored in names.items()}
    runnable = {name: program for name, program in found.items() if program}
    if file.member is not None and (name := named(file.member, list(names))):
        if name not in runnable:
            raise BadData(f"{name} on the disk is damaged, or is not a program")
        listed = [name]
    else:
        listed = sorted(_without_parts(runnable))
    if not listed:
        if file.member is not None:
            raise BadData(f"the disk has no {file.member[:80]!r}, and no program")
        note = "the disk has no program to start: DIR lists its files"
        return Program(VZ200, file.title, {"program": drive.pack(drive.Disk(sectors))}, (note,))
    name = file.choose(listed)
    title = f"{file.title[: TITLE_MAX - len(name) - 2].rstrip()}: {name}"
    content = {"program": drive.pack(drive.Disk(sectors, names[name]))}
    return Program(VZ200, file.title if name == file.title.upper() else title, content)


def _spelt(stored: bytes) -> str:
    """Inverse letters read as ordinary ones."""
    codes = (code & 0x3F if code >= 0xC0 else code for code in stored)
    letters = (chr(code + 0x40 if code < 0x20 else code) if code < 0x7F else "?" for code in codes)
    return "".join(letters).strip() or "?"


def _without_parts(files: dict[str, VzFile]) -> list[str]:
    """Pictures, and what a BASIC program on the disk loads, are not for starting."""
    texts = (file.image for file in files.values() if file.basic)
    parts = {_spelt(disk.padded(name)) for text in texts for name in _PART.findall(text)}
    whole = {
        name: file
        for name, file in files.items()
        if file.basic or not (name in parts or _is_picture(file))
    }
    shapes = Counter(map(_shape, whole.values()))
    programs = [
        name
        for name, file in whole.items()
        if file.basic or len(file.image) < _FRAME_BYTES or shapes[_shape(file)] < _FRAMES_MIN
    ]
    return programs or list(whole)  # With nothing to show them, they may be programs after all.


def _shape(file: VzFile) -> tuple[int, int]:
    return file.address, len(file.image)


def _is_picture(file: VzFile) -> bool:
    return file.address == VIDEO and len(file.image) <= RAM - VIDEO + 1
