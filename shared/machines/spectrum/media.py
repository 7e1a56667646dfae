"""Users' tapes and snapshots, recognised by their content."""

import re

from shared.errors import BadData
from shared.files import PROGRAM_BYTES_MAX
from shared.machines.spectrum import program, snapshots, tapes, tzx
from shared.machines.spectrum.program import Program, Tape

# Files that are found beside the Spectrum's, or under the same extensions.
_OTHER_COMPUTERS = {
    rb"MV - SNA": "an Amstrad CPC snapshot",
    rb"\x1d\x00\x2c[\x00\x20-\x7e]{16}": "an Amstrad CPC tape",
    rb"(C64|C16)-TAPE-RAW": "a Commodore tape",
    rb"\x16{3,}\x24": "an Oric tape",
    rb"\xc3KC-TAPE": "a KC 85 tape",
    rb"\x1a\x00[\x00\x20][\x20-\x7e]{10}": "a Jupiter Ace tape",
    rb"[\x00-\xff]{12}[A-Za-z]\xd3\xd3\xd3[\x20-\x7e]{4}": "a Robotron Z1013 program",
}
_OTHER_FORMATS = {
    rb"PZXT": "a PZX tape",
    rb"Compressed Square Wave\x1a": "a CSW recording",
    rb"RZX!": "an RZX recording",
    rb"SINCLAIR[\x00-\x1f]": "an SCL disk",
    rb"(MV - CPC|EXTENDED CPC DSK)": "a DSK disk",
}


def load(data: bytes) -> bytes | None:
    """A TAP, TZX, Z80, SNA or SZX file as a recipe's "program", or None if it is none of them.

    Raises BadData for one that is cut short, is another computer's, or needs what we lack.
    """
    if len(data) > PROGRAM_BYTES_MAX:
        raise BadData(f"the file is larger than the limit of {PROGRAM_BYTES_MAX:,} bytes")
    found = _read(data)
    return None if found is None else program.encode(found)


def both_sides(first: bytes, second: bytes) -> bytes | None:
    """One tape of two results of `load`, or None unless each is a tape with one side."""
    a, b = program.decode(first), program.decode(second)
    if isinstance(a, Tape) and isinstance(b, Tape) and len(a.sides) == len(b.sides) == 1:
        return program.encode(Tape(a.model, a.sides + b.sides))
    return None


def _read(data: bytes) -> Program | None:
    """Tries the surest signs first, since three of the formats have no signature."""
    if data.startswith(tzx.SIGNATURE[:7]):
        return tzx.read(data)
    if data.startswith(snapshots.SZX_SIGNATURE):
        return snapshots.read_szx(data)
    for signature, name in _OTHER_COMPUTERS.items():
        if re.match(signature, data):
            raise BadData(f"this is {name}, not a ZX Spectrum file")
    for signature, name in _OTHER_FORMATS.items():
        if re.match(signature, data):
            raise BadData(f"this is {name}, which is not supported: use TAP, TZX, Z80, SNA or SZX")

    damage = None
    for matches, read in (
        (tapes.starts_as_tap, tapes.read_tap),
        (snapshots.has_z80_extension, snapshots.read_z80),
        (snapshots.is_whole_z80_v1, snapshots.read_z80_v1),
        (snapshots.starts_as_sna, snapshots.read_sna),
        (snapshots.starts_as_z80_v1, snapshots.read_z80_v1),
    ):
        # A snapshot's registers can look like the start of another format.
        try:
            if matches(data):
                return read(data)
        except BadData as error:
            damage = damage or error
    if damage:
        raise damage
    return None
