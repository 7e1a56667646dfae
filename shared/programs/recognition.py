"""Finds out what a file holds, from its content alone."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path, PureWindowsPath

from shared import files
from shared.errors import BadData
from shared.programs import joining, reading
from shared.programs.formats import FORMATS
from shared.programs.program import (
    MACHINES,
    SEVERAL_FILES,
    Program,
    SeveralPrograms,
    WhichMachine,
    printable,
)
from shared.programs.reading import File


def read_file(path: Path) -> bytes:
    """As much as a file of its kind may have. Raises ZedcadeError."""
    return files.read(path, bytes_max)


def read_files(paths: Sequence[Path]) -> list[tuple[str, bytes]]:
    """With their names. Raises ZedcadeError."""
    joining.check_count(len(paths))
    return [(path.name, read_file(path)) for path in paths]


def bytes_max(head: bytes) -> int:
    """How long a file that starts so may be."""
    return reading.bytes_max(FORMATS, head)


def recognise(
    data: bytes, name: str, machine: str | None = None, member: str | None = None
) -> Program:
    """The program in a file. Its `name` serves only for the title and for messages.

    Raises BadData. That is SeveralPrograms or WhichMachine if an answer, given as `member` or
    `machine`, would help.
    """
    return recognise_together([(name, data)], machine, member)


def recognise_together(
    named: Sequence[tuple[str, bytes]],
    machine: str | None = None,
    member: str | None = None,
    whole: bool = False,
) -> Program:
    """The same for the files of one program. With `whole`, it is to go in a running machine."""
    brought = [(printable(PureWindowsPath(name).name)[-80:], data) for name, data in named]
    name = (brought[0][0] or "the file") if len(brought) == 1 else SEVERAL_FILES
    try:
        if machine is not None and (machine := machine.strip().lower()) not in MACHINES:
            raise BadData(f"machine must be {' or '.join(MACHINES)}, not {machine[:40]!r}")
        found = [File(data, one or name, machine, whole=whole) for one, data in brought]
        if len(found) == 1:
            program = reading.read(FORMATS, replace(found[0], member=member))
        else:
            program = joining.read(FORMATS, found, member)
        if machine not in (None, program.game):
            raise BadData(f"it is for the {MACHINES[program.game]}, not the {MACHINES[machine]}")
    except SeveralPrograms as error:
        raise SeveralPrograms(error.members, name) from None
    except WhichMachine:
        raise WhichMachine(name) from None
    except BadData as error:
        raise BadData(f"{name}: {error}") from None
    return program
