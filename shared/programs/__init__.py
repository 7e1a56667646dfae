"""Turns a file that someone brings into something playable."""

from shared.errors import BadData
from shared.programs.program import MACHINES, Program, SeveralPrograms, WhichMachine
from shared.programs.recognition import recognise

__all__ = ["MACHINES", "BadData", "Program", "SeveralPrograms", "WhichMachine", "recognise"]
