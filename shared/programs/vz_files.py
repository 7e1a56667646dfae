"""From a VZ200's file to a program."""

from shared.machines.vz200 import vzfile
from shared.programs.program import VZ200, Program
from shared.programs.reading import File


def has_magic(file: File) -> bool:
    return vzfile.has_magic(file.data, textual=file.decoded is not None)


def read_vz(file: File) -> Program:
    return as_program(vzfile.read(file.data), file.title)


def as_program(found: vzfile.VzFile, title: str) -> Program:
    return Program(VZ200, title, {"program": vzfile.write(found)})
