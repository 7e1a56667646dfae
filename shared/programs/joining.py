"""Several files as one program: its sides, its parts or its disks."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import PureWindowsPath

from shared.errors import BadData
from shared.machines.vz200 import media
from shared.programs import reading, spectrum_files
from shared.programs.program import (
    MACHINES,
    SPECTRUM,
    Program,
    SeveralPrograms,
    WhichMachine,
    brief,
)
from shared.programs.reading import File, Format, NotAProgram

FILES_MAX = 32

_FIRST_SIDE = re.compile(r"(side[ _-]*)([a1])(?![a-z0-9])", re.IGNORECASE)
_ONE_OF = re.compile(r"([0-9]+) of [0-9]", re.IGNORECASE)


def other_side(name: str) -> str:
    """What side B of a tape would be called, or else `name` itself."""
    return _FIRST_SIDE.sub(lambda side: side[1] + chr(ord(side[2]) + 1), name)


def joined(first: Program, others: Sequence[Program]) -> Program:
    """Raises BadData."""
    if any(other.game != first.game for other in others):
        raise BadData(f"some are for the {' and some for the '.join(MACHINES.values())}")
    join = spectrum_files.joined if first.game == SPECTRUM else media.joined
    content = join([program.content["program"] for program in (first, *others)])
    return replace(first, content={"program": content})


def check_count(files: int) -> None:
    if files > FILES_MAX:
        raise BadData(f"a program can have up to {FILES_MAX} files, and these are {files:,}")


def in_order(name: str) -> list[str]:
    """For sorting: "game" comes before "game 2", and that before "game 10". "2 of 3" says more."""
    numbered = _ONE_OF.search(name)
    parts = re.split("([0-9]+)", PureWindowsPath(name).stem.casefold())
    parts.insert(0, numbered[1] if numbered else "")
    return [part.zfill(20) if part.isdigit() else part for part in parts]


def read(formats: Sequence[Format], files: Sequence[File], member: str | None) -> Program:
    """`member` is the file that starts, or "FILE/PROGRAM". Raises BadData."""
    check_count(len(files))
    by_name: dict[str, File] = {}
    for place, file in enumerate(sorted(files, key=lambda file: in_order(file.name)), 1):
        by_name[f"{file.name} ({place})" if file.name in by_name else file.name] = file
    parts, notes = _parts(formats, by_name)
    starters = _starters(parts)
    name, inner = reading.find(member, list(parts))
    if name is None:
        name, inner = starters[0], member
    with reading.inside(name):
        machine = parts[name].game
        first = reading.read(formats, replace(by_name[name], machine=machine, member=inner))
    if inner is not None and not first.member:
        raise SeveralPrograms(starters)
    names = list(parts)
    others = [parts[n] for n in names[names.index(name) + 1 :] + names[: names.index(name)]]
    inside = [f"{name}/{one}" for one in first.members] or [name]
    members = () if member or len(inside + starters) < 3 else (*inside, *starters[1:])
    notes = [*first.notes, *notes]
    return replace(joined(first, others), notes=brief(notes), member=member or "", members=members)


def _parts(
    formats: Sequence[Format], files: dict[str, File]
) -> tuple[dict[str, Program], list[str]]:
    """Each program whole, and notes on what is left out."""
    parts: dict[str, Program] = {}
    unsure, faults = [], []
    for name, file in files.items():
        try:
            parts[name] = reading.read(formats, replace(file, whole=True))
        except WhichMachine:
            unsure.append(name)
        except SeveralPrograms:
            raise BadData(f"{name} holds several programs: open it by itself") from None
        except NotAProgram as error:
            faults.append(f"{name} was left out: {error}")
        except BadData as error:
            raise BadData(f"{name}: {error}") from None
    for name in unsure:
        if not parts:
            raise WhichMachine
        machine = next(iter(parts.values())).game
        with reading.inside(name):
            parts[name] = reading.read(formats, replace(files[name], machine=machine, whole=True))
    if not parts:
        raise BadData(faults[0])
    return {name: parts[name] for name in files if name in parts}, faults


def _starters(parts: dict[str, Program]) -> list[str]:
    """The files that could start, of which there is always one."""
    backs = {other_side(name) for name in parts if other_side(name) != name}
    names = [name for name in parts if name not in backs]
    spectrum = {n: parts[n].content["program"] for n in names if parts[n].game == SPECTRUM}
    for test in spectrum_files.is_snapshot, spectrum_files.can_start:
        if found := [name for name, content in spectrum.items() if test(content)]:
            return found
    return names[:1] if spectrum else names
