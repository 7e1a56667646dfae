"""Finds out what a file holds, from its content alone."""

from pathlib import Path, PureWindowsPath

from shared import files
from shared.errors import BadData
from shared.programs import reading
from shared.programs.formats import FORMATS
from shared.programs.program import MACHINES, Program, SeveralPrograms, WhichMachine, printable


def read_file(path: Path) -> bytes:
    """As much as a file of its kind may have. Raises ZedcadeError."""
    return files.read(path, lambda head: reading.bytes_max(FORMATS, head))


def recognise(
    data: bytes, name: str, machine: str | None = None, member: str | None = None
) -> Program:
    """The program in a file. Its `name` serves only for the title and for messages.

    Raises BadData. That is SeveralPrograms or WhichMachine if an answer, given as `member` or
    `machine`, would help.
    """
    name = printable(PureWindowsPath(name).name)[-80:] or "the file"
    try:
        if machine is not None and (machine := machine.strip().lower()) not in MACHINES:
            raise BadData(f"machine must be {' or '.join(MACHINES)}, not {machine[:40]!r}")
        program = reading.read(FORMATS, reading.File(data, name, machine, member))
        if machine not in (None, program.game):
            raise BadData(f"it is for the {MACHINES[program.game]}, not the {MACHINES[machine]}")
    except SeveralPrograms as error:
        raise SeveralPrograms(error.members, name) from None
    except WhichMachine:
        raise WhichMachine(name) from None
    except BadData as error:
        raise BadData(f"{name}: {error}") from None
    return program
