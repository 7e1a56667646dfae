"""Finds out what a file holds, from its content alone."""

from shared.errors import BadData
from shared.machines.spectrum import media
from shared.machines.vz200 import vzfile
from shared.programs.program import SPECTRUM, VZ200, Program


def recognise(
    data: bytes, name: str, machine: str | None = None, member: str | None = None
) -> Program:
    if vzfile.has_magic(data):
        return Program(VZ200, name, {"program": vzfile.write(vzfile.read(data))})
    if content := media.load(data):
        return Program(SPECTRUM, name, {"program": content})
    raise BadData(f"{name} is not a program")
