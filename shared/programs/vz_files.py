"""From a VZ200's file to a program."""

from collections.abc import Sequence
from dataclasses import replace

from shared.errors import BadData
from shared.machines.vz200 import casfile, media, vzfile
from shared.machines.vz200.deck import cassette_blocks
from shared.machines.vz200.media import Media
from shared.programs.program import VZ200, Program, brief, distinct
from shared.programs.reading import File
from shared.text import TITLE_MAX


def has_magic(file: File) -> bool:
    return vzfile.has_magic(file.data, textual=file.decoded is not None)


def read_vz(file: File) -> Program:
    return as_program(vzfile.read(file.data), file.title)


def as_program(found: vzfile.VzFile, title: str) -> Program:
    return Program(VZ200, title, {"program": vzfile.write(found)})


def read_cassette(file: File) -> Program:
    blocks, rest = casfile.whole_blocks(file.data)
    if not any(map(casfile.image, blocks)) and not (blocks and file.whole):
        return read_vz(file)  # Some tools write no checksum, or a wrong one.
    found = from_cassette(blocks, file)
    cut = [f"block {len(blocks) + 1} of the cassette is cut short"] if rest else []
    return replace(found, notes=brief([*found.notes, *cut]))


def from_cassette(blocks: Sequence[bytes], file: File) -> Program:
    """The whole cassette stays in the recorder, wound past the program that starts."""
    cassette = b"".join(blocks)
    blocks = cassette_blocks(cassette)
    headers = dict(enumerate(map(casfile.header, blocks)))
    programs = {at: name for at, (kind, name, _) in headers.items() if kind in casfile.PROGRAMS}
    names = dict(zip(distinct(programs.values()), programs, strict=True))
    found = {name: vzfile.from_block(blocks[at]) for name, at in names.items()}
    sound = {name: program for name, program in found.items() if program}
    notes = [f"{name} on the cassette is damaged" for name in found if name not in sound]
    if notes and not sound:
        raise BadData(f"{notes[0]}, or cut short: its checksum is wrong")
    if file.whole:
        return Program(VZ200, file.title, {"program": media.pack(Media(cassette=cassette))})
    if not sound:
        raise BadData("the cassette holds a program's saved data, and no program")
    name = file.choose(list(sound), first_will_do=True)
    first = vzfile.write(sound[name])
    vzfile.read(first)
    content = media.pack(Media(first, cassette, names[name] + 1)) if len(blocks) > 1 else first
    title = f"{file.title[: TITLE_MAX - len(name) - 2].rstrip()}: {name}"
    return Program(VZ200, title if file.chosen else file.title, {"program": content}, brief(notes))
