"""Turns a file that someone brings into something playable."""

from shared.errors import BadData
from shared.programs.formats import ENDINGS
from shared.programs.program import MACHINES, SEVERAL_FILES, Program, SeveralPrograms, WhichMachine
from shared.programs.recognition import (
    bytes_max,
    read_file,
    read_files,
    recognise,
    recognise_together,
)

__all__ = [
    "ENDINGS",
    "MACHINES",
    "SEVERAL_FILES",
    "BadData",
    "Program",
    "SeveralPrograms",
    "WhichMachine",
    "bytes_max",
    "read_file",
    "read_files",
    "recognise",
    "recognise_together",
]
