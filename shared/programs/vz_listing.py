"""Turns a listing in VZ BASIC into a .vz file."""

import re
from collections.abc import Mapping

from shared.errors import BadData
from shared.machines.vz200 import vzfile
from shared.machines.vz200.basic.tokens import LINE_NUMBER_MAX, PROGRAM_START, link, tokenise
from shared.machines.vz200.display import BLOCKS

_PROGRAM_BYTES_MAX = 0x10000 - PROGRAM_START - 256  # Leaves BASIC room for its stack.

_HEX = re.compile(rb"\{([0-9A-F]{2})\}")
CHARACTERS = {"↑": b"^", "←": b"_"} | {
    block: bytes([code]) for code, block in enumerate(BLOCKS, 0x80)
}


def compose(lines: Mapping[int, str], title: str = "") -> vzfile.VzFile:
    """Raises BadData."""
    if (last := max(lines)) > LINE_NUMBER_MAX:
        raise BadData(f"line {last} is past a VZ200's last, which is {LINE_NUMBER_MAX}")
    # Among Unicode's blocks, a middle dot is the empty one, as in `screen_rows`.
    drawn = any(block in text for text in lines.values() for block in BLOCKS[1:])
    lines = {n: text.replace(BLOCKS[0], "\x80") for n, text in lines.items()} if drawn else lines
    image = link({number: _stored(number, text) for number, text in lines.items()})
    if len(image) > _PROGRAM_BYTES_MAX:
        raise BadData(f"the listing needs {len(image):,} bytes, more than a VZ200 has")
    return vzfile.VzFile(title.upper(), True, PROGRAM_START, image)


def _stored(number: int, text: str) -> bytes:
    # The VZ has no lower case: in a string it would show as punctuation, and match no key.
    typed = b"".join(map(_code, text)).upper()
    typed = _HEX.sub(lambda escape: bytes([int(escape[1], 16)]), typed)
    if 0 in typed:
        raise BadData(f"line {number} has the code 00, which would end it: use CHR$(0)")
    return tokenise(typed)


def _code(letter: str) -> bytes:
    if letter <= "\xff":
        return letter.encode("latin-1")
    # Graphics bytes may have been through a Windows editor, or may happen to be valid UTF-8.
    return (
        CHARACTERS.get(letter)
        or letter.encode("cp1252", "ignore")
        or (letter.encode() if letter < "\u0800" else b"?")
    )
