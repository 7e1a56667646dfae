"""Turns a listing in Spectrum BASIC into a tape that starts by itself."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from shared.errors import BadData
from shared.machines.spectrum import tapfile
from shared.machines.spectrum.text import BLOCKS
from shared.programs import spectrum_syntax
from shared.programs.listing import Listing
from shared.programs.spectrum_tokens import (
    ESCAPED,
    HIDDEN_NUMBER,
    NAME,
    STRING_NAME,
    TOKENS,
    Piece,
    cut,
)

LINE_NUMBER_MAX = 9999
_PROGRAM_BYTES_MAX = 41_400  # From PROG to RAMTOP on a 48K, less room for the stacks.

# As BASin and txt2bas write it.
_AUTOSTART = re.compile(r"(?im)^(?:Auto|#autostart) +([0-9]{1,4}) *$")

CHARACTERS = {"↑": 0x5E, "£": 0x60, "©": 0x7F} | {
    block: code for code, block in enumerate(BLOCKS[1:], 0x81)
}
_CONTROLS = ("INK", "PAPER", "FLASH", "BRIGHT", "INVERSE", "OVER", "AT", "TAB")  # From code 16.

# As TXT2Emu and BAS2TAP write them.
BRACES = re.compile(
    r"\{(?:(?P<hex>[0-9A-F]{2})|(?P<graphic>[A-U])|(?P<block>[-+][1-8])|(?P<copyright>\(C\))"
    rf"|(?P<control>(?:{'|'.join(_CONTROLS)}) *[0-9]{{1,3}}(?: *, *[0-9]{{1,3}})?)"
    r"|(?P<keyword>CODE|CAT))\}",
    re.IGNORECASE | re.ASCII,
)
# As zmakebas writes them.
_BACKSLASHES = re.compile(
    r"\\(?:\{0X(?P<hex>[0-9A-F]{1,2})\}|\{(?P<decimal>[0-9]{1,3})\}|(?P<graphic>[A-U])"
    r"|(?P<columns>[ '.:]{2})|(?P<copyright>\*)|(?P<itself>[\\@]))",
    re.IGNORECASE | re.ASCII,
)
_LET = re.compile(r"(?<![A-Za-z])(?i:LET) +([A-Za-z][A-Za-z0-9]+) *=")


class Line(NamedTuple):
    number: int
    pieces: Sequence[Piece]  # Empty for a line with a number that is too big.
    reading: spectrum_syntax.Reading | None  # None if a Spectrum would not accept the line.
    crunched: bool = False  # It is valid only if keywords may run into names.


def read(listing: Listing) -> list[Line]:
    whole = "\n".join(listing.lines.values())
    # Where braces are the escapes, a backslash is an ordinary character.
    braces = any(not whole.endswith("\\", 0, found.start()) for found in BRACES.finditer(whole))
    escapes = BRACES if braces else _BACKSLASHES
    codes = _character_codes(whole, listing.raw)
    names = set(_LET.findall(whole))
    return [
        _read_line(number, escapes.sub(_escaped, text.translate(codes)), names)
        for number, text in sorted(listing.lines.items())
    ]


def _character_codes(text: str, raw: bool) -> dict[int, int]:
    """What each character outside ASCII becomes."""
    graphics = raw and re.search("[\x80-\xa2]", text)  # Or else A3 is a pound sign.
    codes = {}
    for letter in set(text):
        if letter in CHARACTERS and not graphics:
            codes[ord(letter)] = ESCAPED + CHARACTERS[letter]
        elif not letter.isascii():
            codes[ord(letter)] = ESCAPED + ord(letter) if raw or letter < "\xa5" else ord("?")
    return codes | {ord("↑"): ord("^")}


def _escaped(found: re.Match[str]) -> str:
    body = found[found.lastgroup or 0].upper()
    match found.lastgroup:
        case "hex":
            codes = [int(body, 16)]
        case "decimal":
            codes = [int(body)]
        case "graphic":
            codes = [0x90 + ord(body) - ord("A")]
        case "block":
            codes = [0x80 + int(body[1]) % 8 if body[0] == "-" else 0x8F - int(body[1]) % 8]
        case "columns":
            left, right = ({" ": 0, "'": 1, ".": 4, ":": 5}[column] for column in body)
            codes = [0x80 + 2 * left + right]
        case "copyright":
            codes = [CHARACTERS["©"]]
        case "keyword":
            codes = [TOKENS[body]]
        case "control":
            word, *arguments = re.findall("[A-Z]+|[0-9]+", body)
            count = 2 if word in ("AT", "TAB") else 1
            codes = [16 + _CONTROLS.index(word), *map(int, [*arguments, "0"][:count])]
        case _:
            codes = [ord(body)]
    return "".join(chr(ESCAPED + code) for code in codes) if max(codes) <= 0xFF else found[0]


def _read_line(number: int, text: str, names: set[str]) -> Line:
    """The first way of cutting the line that makes sense of it, or else the plainest."""
    try:
        plain = list(cut(text, names))
        if reading := spectrum_syntax.check(plain):
            return Line(number, plain, reading)
        for crunched in (False, True):
            pieces = list(cut(text, crunched=crunched))
            if reading := spectrum_syntax.check(pieces):
                return Line(number, pieces, reading, crunched)
    except OverflowError:
        return Line(number, (), None)
    return Line(number, plain, None)


def first_line(text: str) -> int | None:
    """The line at which the text around a listing says to start."""
    found = _AUTOSTART.search(text)
    return int(found[1]) if found else None


def tape(lines: Sequence[Line], start: int | None = None) -> bytes:
    """A TAP file. Raises BadData."""
    program = b"".join(map(_stored, lines))
    if len(program) > _PROGRAM_BYTES_MAX:
        raise BadData(f"the listing needs {len(program):,} bytes, more than a Spectrum has")
    start = lines[0].number if start is None else start
    return tapfile.basic(program, start, len(program))


def _stored(line: Line) -> bytes:
    if line.number > LINE_NUMBER_MAX:
        raise BadData(f"line {line.number} is past a Spectrum's last, which is {LINE_NUMBER_MAX}")
    if not line.pieces and not line.reading:
        raise BadData(f"line {line.number} has a number that is too big for a Spectrum")
    text = bytearray()
    heading = parameters = False
    for piece in line.pieces:
        text += piece.stored
        heading = piece.kind == "DEF FN" or (heading and piece.kind != ")")
        parameters = heading and (parameters or piece.kind == "(")
        if parameters and piece.kind in (NAME, STRING_NAME):
            text += HIDDEN_NUMBER + bytes(5)  # Where FN will put the argument.
    if len(text) > _PROGRAM_BYTES_MAX:
        raise BadData(f"line {line.number} needs more memory than a Spectrum has")
    return line.number.to_bytes(2, "big") + (len(text) + 1).to_bytes(2, "little") + text + b"\r"
