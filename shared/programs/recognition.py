"""Finds out what a file holds, from its content alone."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import PureWindowsPath
from typing import NamedTuple

from shared.errors import BadData
from shared.files import PROGRAM_BYTES_MAX, decode, unreadable
from shared.machines.spectrum import media
from shared.machines.vz200 import vzfile
from shared.programs import (
    dialect,
    kept,
    listing,
    spectrum_listing,
    unsupported_files,
    vz_listing,
    zips,
)
from shared.programs.program import (
    MACHINES,
    SPECTRUM,
    VZ200,
    Program,
    SeveralPrograms,
    WhichMachine,
    printable,
)
from shared.text import TITLE_MAX

_TEXT_BYTES_MAX = 1024 * 1024
_ROWS_MAX = 40_000
_LISTING_CHARACTERS_MAX = 150_000  # Far more than either machine can hold.
_NOTES_MAX = 8
_CONTROL_CODES = re.compile("[\x01-\x08\x0e-\x19\x1c-\x1f]")


class _NotAProgram(BadData):
    """As against a program that is damaged or cannot be played."""


class _Text(NamedTuple):
    """A listing that has been found, and is yet to be tokenised."""

    listing: listing.Listing
    whole: str
    title: str

    @property
    def is_manual(self) -> bool:
        return 2 * sum(len(line) + 8 for line in self.listing.lines.values()) < len(self.whole)


_Found = Program | _Text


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
        if len(data) > PROGRAM_BYTES_MAX:
            raise BadData(f"it is larger than the limit of {PROGRAM_BYTES_MAX >> 20} MiB")
        zipped = zips.is_zip(data)
        found = _in_zip(data, member, machine) if zipped else _in_file(data, name, member)
        program = _tokenised(found, machine) if isinstance(found, _Text) else found
        if machine not in (None, program.game):
            raise BadData(f"it is for the {MACHINES[program.game]}, not the {MACHINES[machine]}")
    except SeveralPrograms as error:
        raise SeveralPrograms(error.members, name) from None
    except WhichMachine:
        raise WhichMachine(name) from None
    except BadData as error:
        raise BadData(f"{name}: {error}") from None
    return program


def _in_zip(data: bytes, member: str | None, machine: str | None) -> _Found:
    files = zips.unpack(data, member)
    programs: dict[str, _Found] = {}
    faults = []
    for name, content in files.items():
        try:
            programs[name] = _identify(content, name)[0]
        except BadData as error:
            if len(files) == 1 or not isinstance(error, _NotAProgram):
                faults.append(f"{name}: {error}")
    if not programs:
        raise BadData(faults[0] if faults else "the zip holds no VZ200 or Spectrum program")
    _join_sides(programs)
    # Instructions often quote some BASIC. They count only where there is nothing else.
    names = [
        n for n, found in programs.items() if isinstance(found, Program) or not found.is_manual
    ]
    names = sorted(names or programs, key=str.casefold)
    names = [name for name in names if _may_be_for(programs[name], machine)] or names
    if len(names) > 1:
        raise SeveralPrograms(names)
    if member is not None and not zips.named(member, list(files)):
        raise BadData(f"the zip has no {member[:80]!r}: its program is {names[0]}")
    return _noted(programs[names[0]], faults)


def _may_be_for(found: _Found, machine: str | None) -> bool:
    return isinstance(found, _Text) or machine in (None, found.game)


def _join_sides(programs: dict[str, _Found]) -> None:
    """Makes one tape, which the owner can turn over, of each "Side A" and its "Side B"."""
    tapes = {n: p for n, p in programs.items() if isinstance(p, Program) and p.game == SPECTRUM}
    for name, first in tapes.items():
        if (other := zips.other_side(name)) != name and other in tapes:
            tape = media.both_sides(first.content["program"], tapes[other].content["program"])
            if tape:
                programs[name] = replace(first, content={"program": tape})
                del programs[other]


def _in_file(data: bytes, name: str, member: str | None) -> _Found:
    found = _identify(data, name)
    texts = [text for text in found if isinstance(text, _Text)]
    # A few lines beside a long listing are an example, and no rival.
    rivals = [text for text in texts if 2 * len(text.listing.lines) > len(texts[0].listing.lines)]
    if len(rivals) < 2:
        return found[0]
    rivals.sort(key=lambda text: text.listing.first_row)
    choices = {f"row-{text.listing.first_row}": text for text in rivals}
    if member not in choices:
        raise SeveralPrograms(list(choices))
    return choices[member]


def _identify(data: bytes, name: str) -> Sequence[_Found]:
    """At least one program, the likeliest first."""
    title = PureWindowsPath(name).stem.replace("_", " ").strip()[:TITLE_MAX] or "Program"
    if not data:
        raise _NotAProgram("it is empty")
    if data.startswith(kept.MAGIC):
        return [kept.read(data)]
    if zips.is_zip(data):
        raise BadData("it is a zip inside a zip: unpack it first")
    text, raw = decode(data) if len(data) <= _TEXT_BYTES_MAX else (None, False)
    if text is not None and 50 * len(_CONTROL_CODES.findall(text)) > len(text):
        text = None
    if vzfile.has_magic(data, textual=text is not None):
        return [_vz(vzfile.read(data), title)]
    if text is not None and (cause := unsupported_files.by_markup(text)):
        raise _NotAProgram(cause)
    if (cause := unsupported_files.by_signature(data)) and text is None:
        raise _NotAProgram(cause)
    try:
        if content := media.load(data):
            return [Program(SPECTRUM, title, {"program": content})]
    except BadData:
        if not vzfile.is_plausible(data):
            raise
    if text is not None and (why := unreadable(text)):
        raise _NotAProgram(why)
    if text is not None and (texts := _listings(text, raw, title)):
        return texts
    if vzfile.is_plausible(data) or data.startswith(vzfile.BLANK_MAGIC):
        return [_vz(vzfile.read(data), title)]
    if text is not None and "\n" in text and not cause:
        raise _NotAProgram("it is not a program: the text has no numbered lines of BASIC")
    raise _NotAProgram(
        cause
        or unsupported_files.by_size(data)
        or "it is not a VZ200 or Spectrum program: use a .vz, .tap, .tzx, .z80, .sna or .szx "
        "file, or a BASIC listing of up to 1 MiB"
    )


def _listings(text: str, raw: bool, title: str) -> list[_Text]:
    if text.count("\n") > _ROWS_MAX:
        raise _NotAProgram(f"it has more than {_ROWS_MAX:,} rows, too many for a listing")
    found = listing.find(text, raw)
    if len(found) > 1:
        rows = ", ".join(str(other.first_row) for other in found[1:6])
        more = ", ..." if len(found) > 6 else ""
        found[0].notes.append(f"another listing was left out, at row {rows}{more}")
    return [_Text(each, text, title) for each in found]


def _tokenised(text: _Text, machine: str | None) -> Program:
    lines, notes = text.listing.lines, text.listing.notes
    if text.listing.fault:
        raise BadData(text.listing.fault)
    if sum(len(line) + 5 for line in lines.values()) > _LISTING_CHARACTERS_MAX:
        raise BadData("the listing needs more memory than a VZ200 or a Spectrum has")
    as_spectrum = [] if machine == VZ200 else spectrum_listing.read(text.listing)
    machine = machine or dialect.machine_for(text.listing, as_spectrum, text.whole)
    if machine is None:
        raise WhichMachine
    if machine == VZ200:
        program = _vz(vz_listing.compose(lines), text.title)
    else:
        start = spectrum_listing.first_line(text.whole)
        content = media.load(spectrum_listing.tape(as_spectrum, start))
        assert content is not None
        program = Program(SPECTRUM, text.title, {"program": content})
        faulty = [line.number for line in as_spectrum if line.reading is None]
        notes += [f"line {number} is not valid Spectrum BASIC" for number in faulty]
    if not text.listing.raw:
        notes += _missing_characters(lines, machine)
    return replace(program, notes=_brief(notes))


def _missing_characters(lines: dict[int, str], machine: str) -> list[str]:
    known = vz_listing.CHARACTERS if machine == VZ200 else spectrum_listing.CHARACTERS
    return [
        f"line {number} has {printable(missing[0])}, which a {MACHINES[machine]} lacks"
        for number, line in lines.items()
        if (missing := [letter for letter in line if letter > "\x9f" and letter not in known])
    ]


def _vz(file: vzfile.VzFile, title: str) -> Program:
    return Program(VZ200, title, {"program": vzfile.write(file)})


def _noted(found: _Found, notes: list[str]) -> _Found:
    if isinstance(found, Program):
        return replace(found, notes=_brief(notes))
    found.listing.notes += notes
    return found


def _brief(notes: list[str]) -> tuple[str, ...]:
    more = [f"and {len(notes) - _NOTES_MAX} more"] if len(notes) > _NOTES_MAX else []
    return (*notes[:_NOTES_MAX], *more)
