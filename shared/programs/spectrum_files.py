"""From a Spectrum's file to a program."""

from collections.abc import Callable

from shared.machines.spectrum import program
from shared.machines.spectrum.program import Tape
from shared.programs.program import SPECTRUM, Program
from shared.programs.reading import File

Parser = Callable[[bytes], program.Program]

_TRD_INFO = 8 * 256  # The sector after the catalogue.


def read(parse: Parser, file: File) -> Program:
    return Program(SPECTRUM, file.title, {"program": program.encode(parse(file.data))})


def both_sides(first: bytes, second: bytes) -> bytes | None:
    """One program of two, or None unless each is a tape with one side."""
    a, b = program.decode(first), program.decode(second)
    if isinstance(a, Tape) and isinstance(b, Tape) and len(a.sides) == len(b.sides) == 1:
        return program.encode(Tape(a.model, a.sides + b.sides))
    return None


def is_trd(file: File) -> bool:
    """It has no signature at its start, but a disk type and TR-DOS's mark."""
    info = file.data[_TRD_INFO : _TRD_INFO + 256]
    whole = len(info) == 256 and not len(file.data) % 256
    return whole and 0x16 <= info[0xE3] <= 0x19 and info[0xE7] == 0x10
