"""From a text with a BASIC listing in it to a program."""

from dataclasses import replace
from itertools import islice

from shared.errors import BadData
from shared.files import unreadable
from shared.machines.spectrum import tapes
from shared.programs import dialect, listing, spectrum_files, spectrum_listing, vz_files, vz_listing
from shared.programs.listing import Listing
from shared.programs.program import MACHINES, VZ200, Program, WhichMachine, brief, printable
from shared.programs.reading import File, NotAProgram

NO_BASIC = "not a program: the text has no numbered lines of BASIC"

_ROWS_MAX = 40_000
_LISTING_CHARACTERS_MAX = 150_000  # Far more than either machine can hold.
_ROWS_SAMPLED = 30


def has_basic(file: File) -> bool:
    if not file.decoded or unreadable(file.text):
        return False
    rows = islice(listing.numbered(*file.decoded), _ROWS_MAX)
    return any(map(listing.reads_as_basic, rows))


def is_mostly_prose(file: File) -> bool:
    """Instructions often quote some BASIC."""
    assert file.decoded
    rows = list(listing.numbered(*file.decoded))
    sample = rows[:: len(rows) // _ROWS_SAMPLED + 1]
    basic = sum(map(listing.reads_as_basic, sample))
    return 3 * basic <= len(sample) or 2 * sum(len(row) + 8 for row in rows) < len(file.text)


def read(file: File) -> Program:
    assert file.decoded
    if file.text.count("\n") > _ROWS_MAX:
        raise NotAProgram(f"it has more than {_ROWS_MAX:,} rows, too many for a listing")
    if not (found := listing.find(*file.decoded)):
        raise NotAProgram(f"it is {NO_BASIC}")
    if len(found) > 1:
        rows = ", ".join(str(other.first_row) for other in found[1:6])
        more = ", ..." if len(found) > 6 else ""
        found[0].notes.append(f"another listing was left out, at row {rows}{more}")
    # A few lines beside a long listing are an example, and no rival.
    rivals = [one for one in found if 2 * len(one.lines) > len(found[0].lines)]
    if len(rivals) < 2:
        return _tokenised(found[0], file)
    choices = {f"row-{one.first_row}": one for one in sorted(rivals, key=lambda r: r.first_row)}
    return _tokenised(choices[file.choose(list(choices))], file)


def _tokenised(found: Listing, file: File) -> Program:
    lines, notes = found.lines, found.notes
    if found.fault:
        raise BadData(found.fault)
    if sum(len(line) + 5 for line in lines.values()) > _LISTING_CHARACTERS_MAX:
        raise BadData("the listing needs more memory than a VZ200 or a Spectrum has")
    as_spectrum = spectrum_listing.read(found)
    evident = dialect.machine_for(found, as_spectrum, file.text)
    if (machine := file.machine or evident) is None:
        raise WhichMachine
    if machine == VZ200:
        program = vz_files.as_program(vz_listing.compose(lines), file.title)
    else:
        tape = spectrum_listing.tape(as_spectrum, spectrum_listing.first_line(file.text))
        program = spectrum_files.as_program(tapes.read_tap(tape), file)
        faulty = [line.number for line in as_spectrum if line.reading is None]
        notes += [f"line {number} is not valid Spectrum BASIC" for number in faulty]
    if not found.raw:
        notes += _missing_characters(lines, machine)
    return replace(program, notes=brief(notes), either=not evident)


def _missing_characters(lines: dict[int, str], machine: str) -> list[str]:
    known = vz_listing.CHARACTERS if machine == VZ200 else spectrum_listing.CHARACTERS
    return [
        f"line {number} has {printable(missing[0])}, which a {MACHINES[machine]} lacks"
        for number, line in lines.items()
        if (missing := [letter for letter in line if letter > "\x9f" and letter not in known])
    ]
