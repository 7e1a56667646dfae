"""Files from a +3's disk or a Next's card: a tape's header, within one of 128 bytes."""

import re
import struct

from shared.errors import BadData
from shared.machines.spectrum import clues, tapes, tapfile
from shared.machines.spectrum.program import CODE_HEADER, PROGRAM_HEADER, Parsed

SIGNATURE = b"PLUS3DOS\x1a"

_HEADER = struct.Struct("<15xBHHH106x")  # Type, length, and two values as on a tape.
_BASIC_BYTES_MAX = 41_400
_NO_LINE = 0x8000
_SCREEN = 16_384
# Only the Next has keywords among the graphics, "%" for integers, and dot commands.
_NEXT = re.compile(rb"[\x81-\xa2%]|(?:^|[:\xcb]) *\.[A-Za-z./]")
# RUN AT sets its speed, and OPEN # a window.
_NEXT_ONLY = re.compile(rb'(?s)\xf7 *\xac *[0-3]\x0e|\xd3[0-9]+\x0e.{5}, *"[wW]>')
_COLOURS = re.compile(rb"(?s)[\x10-\x15].|[\x16\x17]..")
_LOADS = re.compile(rb"(?:^|[:\xcb]) *[\xef\xd5](?! *!)")  # LOAD or MERGE.


def read(data: bytes) -> Parsed:
    kind, length, first, second = _HEADER.unpack(data[: _HEADER.size].ljust(_HEADER.size, b"\0"))
    body = data[_HEADER.size : _HEADER.size + length]
    if not body or len(body) < length:
        raise BadData(f"the PLUS3DOS file is cut short: it has {len(body):,} of {length:,} bytes")
    if kind == CODE_HEADER:
        return _code(body, first)
    if kind != PROGRAM_HEADER:
        raise BadData("the PLUS3DOS file holds a program's saved data, and no program")
    lines = [_COLOURS.sub(b"", line) for line in clues.statements(body[:second])]
    if any(map(_NEXT.search, lines)) or _NEXT_ONLY.search(body[:second]):
        raise BadData("it is BASIC for the ZX Spectrum Next, which is not emulated")
    if length > _BASIC_BYTES_MAX:
        raise BadData(f"the program needs {length:,} bytes, more than a Spectrum has")
    found = tapes.read_tap(tapfile.basic(body, 0 if first >= _NO_LINE else first, second))
    if any(map(_LOADS.search, lines)):
        return found._replace(notes=("it loads other files: open them together with it",))
    return found


def _code(body: bytes, address: int) -> Parsed:
    """Nothing in the file says where it starts, or whether it is a program at all."""
    if len(body) > 0x10000 - _SCREEN:
        raise BadData(f"the PLUS3DOS file has {len(body):,} bytes, more than a Spectrum can load")
    header = struct.pack("<B10sHHH", CODE_HEADER, b"code".ljust(10), len(body), address, _NO_LINE)
    found = tapes.read_tap(tapfile.block(0, header) + tapfile.block(0xFF, body))
    if address == _SCREEN:
        return found
    note = f"it is CODE, which is loaded and not run: RANDOMIZE USR {address} may start it"
    return found._replace(notes=(note,))
