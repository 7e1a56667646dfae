"""Keeps what a machine saves and prints on the player's disk, and brings its tape back.

Each program has an ordinary tape file in the data folder. Files only ever grow, and one that is
damaged or is something else is left alone: a numbered one beside it takes over.
"""

import hashlib
import logging
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import takewhile
from pathlib import Path
from typing import Any

from msgspec import structs

from client import disks
from shared import files
from shared.errors import BadData, Refused, ZedcadeError
from shared.machines import recorder
from shared.machines.recorder import TAPE, Blocks, TapeFormat
from shared.machines.spectrum import tapfile
from shared.machines.vz200 import casfile, vzfile
from shared.machines.vz200.drive import KEPT_DISKS
from shared.profiles.profile import profile_of
from shared.simulation import Recipe, Recording, Simulation
from shared.text import file_stem

log = logging.getLogger(__name__)

FORMATS = {"spectrum": tapfile.FORMAT, "vz200": casfile.FORMAT}
SAVES = (TAPE, KEPT_DISKS)  # The roles that hold what was saved in earlier matches.
_FILE_BYTES_MAX = files.PROGRAM_BYTES_MAX  # So that every tape opens as a program.


def folder() -> Path:
    return files.data_folder() / "tapes"


def tape_path(recipe: Recipe, title: str) -> Path:
    """Of a machine's recipe. It goes by the program's content, so a new title changes nothing."""
    suffix = FORMATS[recipe.game].suffix
    if "program" not in recipe.content:
        return folder() / f"{recipe.game}{suffix}"
    ending = f"-{hashlib.sha256(recipe.content['program']).hexdigest()[:12]}{suffix}"
    known = min(folder().glob(f"*{ending}"), default=None)
    return known or folder() / f"{file_stem(title) or recipe.game}{ending}"


def with_kept_tape(recipe: Recipe, title: str) -> Recipe:
    """The recipe, with whatever this player has saved from its program before."""
    if not (format_ := FORMATS.get(recipe.game)) or profile_of(recipe):  # Runs must start alike.
        return recipe
    blocks = _kept(tape_path(recipe, title), format_.split)
    return _with_saves(recipe, format_, blocks, folder())


def with_tape_file(recipe: Recipe, path: Path) -> Recipe:
    """The recipe with the tape at `path`, which need not exist yet. Raises ZedcadeError."""
    if not (format_ := FORMATS.get(recipe.game)):
        raise Refused("only the VZ200 and the Spectrum have a tape recorder")
    return _with_saves(recipe, format_, _read_tape(path, format_), path.parent)


def _with_saves(recipe: Recipe, format_: TapeFormat, blocks: Blocks, disks_in: Path) -> Recipe:
    content = {role: data for role, data in recipe.content.items() if role not in SAVES}
    content |= disks.kept_content(content, disks_in)
    if tape := recorder.to_bring(format_, blocks):
        content[TAPE] = tape
    return structs.replace(recipe, content=content)


class Keeper:
    """Follows one match. Give it the confirmed simulation, never a predicted one."""

    def __init__(self, recipe: Recipe, title: str, tape: Path | None = None) -> None:
        """`tape` is a file to use in place of the program's own. A game with no tape is ignored."""
        self._format = FORMATS.get(recipe.game)
        self._path = tape or (tape_path(recipe, title) if self._format else Path())
        self._exports = recipe.game == "vz200" and tape is None
        self._disks = disks.Keeper(recipe.content, self._path.parent, tape.stem if tape else title)
        self._seen: Recording | None = None
        self._brought = recipe.content.get(TAPE, b"")
        # These three are still to be written. What the match held when it was first seen may have
        # been kept on an earlier visit, and be older than what has been saved elsewhere since.
        self._found = Recording()
        self._blocks: list[bytes] = []
        self._printout = b""

    def keep(self, simulation: Simulation[Any], seat: int | None = None) -> list[Path]:
        """`collect`, then `write`."""
        self.collect(simulation, seat)
        return self.write()

    def collect(self, simulation: Simulation[Any], seat: int | None = None) -> None:
        """Note what is new, without touching the disk. Cheap enough for every frame."""
        now, seen = simulation.recording(seat), self._seen
        self._seen = now
        self._disks.collect(now.disks)
        if seen is None:
            self._found = now
        if seen is None or now == seen:
            return
        # After a rewind there is less than before, and what was kept stays kept.
        if now.blocks != seen.blocks[: len(now.blocks)] or now.saved > seen.saved:
            same = _common_start(seen.blocks, now.blocks)
            fresh = now.saved - seen.saved
            dropped = now.saved > len(now.blocks)
            self._blocks += now.blocks[-fresh:] if dropped and fresh > 0 else now.blocks[same:]
        if now.printout.startswith(seen.printout):
            self._printout += now.printout[len(seen.printout) :]
        elif not seen.printout.startswith(now.printout):
            lines = now.printout.splitlines(keepends=True)
            same = _common_start(seen.printout.splitlines(keepends=True), lines)
            self._printout += b"".join(lines[same:])

    def write(self) -> list[Path]:
        """Gives the files that changed. Raises ZedcadeError, and then tries again next time."""
        if not (format_ := self._format):
            return []
        changed, found = [], self._found
        if blocks := (*self._unkept_saves(format_, found.blocks), *self._blocks):
            changed.append(_append(self._path, blocks, format_.split))
        self._found, self._blocks = Recording(printout=found.printout), []
        if blocks and self._exports:
            changed += _export_programs(changed[0], blocks)
        printer = self._path.with_name(f"{self._path.stem}-printer.txt")
        lines = _lines(found.printout)
        if lines := (lines and _unkept(_kept(printer, _lines), lines)) + _lines(self._printout):
            changed.append(_append(printer, lines, _lines))
        self._found, self._printout = Recording(), b""
        return changed + self._disks.write()

    def _unkept_saves(self, format_: TapeFormat, found: Blocks) -> Blocks:
        """All that the tape lacks if the match goes on from its end, or else only new names."""
        if not found:
            return ()
        tape = _kept(self._path, format_.split)
        unkept = _unkept(tape, found)
        if unkept != found or recorder.to_bring(format_, tape) == self._brought:
            return unkept
        taken = {save.key for save in format_.saves(tape)}
        return tuple(
            found[at] for key, span in format_.saves(found) if key not in taken for at in span
        )


def _read(path: Path) -> bytes:
    return files.read(path, _FILE_BYTES_MAX) if files.exists(path) else b""


def _kept(first: Path, split: Callable[[bytes], Blocks]) -> Blocks:
    """All that a file holds, with those that have taken over from it."""
    blocks: list[bytes] = []
    for path in takewhile(files.exists, files.numbered(first)):
        try:
            blocks += split(_read(path))
        except ZedcadeError as error:
            log.warning("cannot use %s: %s", path, error)
    return tuple(blocks)


def _read_tape(path: Path, format_: TapeFormat) -> Blocks:
    data = _read(path)
    try:
        return format_.split(data)
    except BadData as error:
        raise BadData(f"cannot use {path} as the tape: {error}") from None


def _lines(text: bytes) -> Blocks:
    if b"\0" in text:
        raise BadData("it is not text")
    return tuple(text.splitlines(keepends=True))


def _common_start(first: Sequence[bytes], second: Sequence[bytes]) -> int:
    pairs = enumerate(zip(first, second, strict=False))
    return next((at for at, (a, b) in pairs if a != b), min(len(first), len(second)))


def _unkept(old: Blocks, new: Blocks) -> Blocks:
    """Nothing if `old` holds all of `new` in order, or else what follows the end of `old`."""
    rest = iter(old)
    if all(block in rest for block in new):
        return ()
    sizes = range(min(len(old), len(new)), 0, -1)
    return new[next((n for n in sizes if old[-n] == new[0] and old[-n:] == new[:n]), 0) :]


def _append(first: Path, new: Blocks, split: Callable[[bytes], Blocks]) -> Path:
    """Add to the first file that is sound and has room, and that no later one follows."""
    paths = files.numbered(first)
    path, following = next(paths), next(paths)
    while True:
        # A kept tape is read in order, so only its last file may grow.
        if not (first.parent == folder() and files.exists(path) and files.exists(following)):
            with suppress(BadData):
                old = split(_read(path))
                data = b"".join(old + new)
                if not old or len(data) <= _FILE_BYTES_MAX:
                    files.write(path.resolve(), data)
                    return path
        path, following = following, next(paths)


def _export_programs(tape: Path, new: Blocks) -> list[Path]:
    """Most VZ emulators want a .vz file, so the newest program of each name is one too."""
    programs = {file.name: file for block in new if (file := vzfile.from_block(block))}
    if not programs:
        return []
    on_tape = map(vzfile.from_block, _read_tape(tape, casfile.FORMAT))
    replaceable = {vzfile.write(file) for file in on_tape if file}
    written = []
    for name, file in programs.items():
        first = tape.with_name(f"{tape.stem}-{file_stem(name) or 'program'}.vz")
        for path in files.numbered(first):
            with suppress(BadData):
                if not files.exists(path) or _read(path) in replaceable:
                    files.write(path, vzfile.write(file))
                    written.append(path)
                    break
    return written
