"""Turns a file that someone brings into something playable."""

from shared.errors import BadData
from shared.programs.formats import ENDINGS
from shared.programs.program import MACHINES, Program, SeveralPrograms, WhichMachine
from shared.programs.recognition import read_file, recognise

__all__ = [
    "ENDINGS",
    "MACHINES",
    "BadData",
    "Program",
    "SeveralPrograms",
    "WhichMachine",
    "read_file",
    "recognise",
]
