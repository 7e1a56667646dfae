"""From a Spectrum's file to a program."""

from collections.abc import Callable, Sequence

from msgspec import structs

from shared.errors import BadData
from shared.machines.spectrum import program, trial
from shared.machines.spectrum.program import PROGRAM_HEADER, SIDES_MAX, Parsed, Snapshot, Tape
from shared.programs.program import SPECTRUM, Program, brief
from shared.programs.reading import File

Parser = Callable[[bytes], Parsed]

_TRD_INFO = 8 * 256  # The sector after the catalogue.


def read(parse: Parser, file: File) -> Program:
    return as_program(parse(file.data), file)


def as_program(parsed: Parsed, file: File) -> Program:
    found = parsed.program
    content = program.encode(found)
    if isinstance(found, Tape) and file.trial and not file.whole:
        content = program.encode(structs.replace(found, model=trial.start(found, parsed.guessed)))
    return Program(SPECTRUM, file.title, {"program": content}, brief(parsed.notes))


def is_snapshot(content: bytes) -> bool:
    return isinstance(program.decode(content), Snapshot)


def can_start(content: bytes) -> bool:
    found = program.decode(content)
    return isinstance(found, Snapshot) or program.first_file(found.sides[0]) == PROGRAM_HEADER


def joined(contents: Sequence[bytes]) -> bytes:
    """The first, with the others' tapes as further sides. Raises BadData."""
    parts = [program.decode(content) for content in contents]
    sides = tuple(side for part in parts for side in part.sides)
    if len(sides) > SIDES_MAX:
        raise BadData(f"that is more than {SIDES_MAX} sides of tape")
    return program.encode(structs.replace(parts[0], sides=sides))


def is_trd(file: File) -> bool:
    """It has no signature at its start, but a disk type and TR-DOS's mark."""
    info = file.data[_TRD_INFO : _TRD_INFO + 256]
    whole = len(info) == 256 and not len(file.data) % 256
    return whole and 0x16 <= info[0xE3] <= 0x19 and info[0xE7] == 0x10
