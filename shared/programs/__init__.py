"""Turns a file that someone brings into something playable."""

from shared.programs.program import MACHINES, Program, SeveralPrograms, WhichMachine
from shared.programs.recognition import recognise

__all__ = ["MACHINES", "Program", "SeveralPrograms", "WhichMachine", "recognise"]
