"""The `.zcp` file: a program just as Zedcade has recognised it, so that its profile still fits."""

from typing import Literal

from msgspec import Struct

from shared.codec import pack, unpack
from shared.errors import BadData
from shared.programs.program import Program, printable
from shared.text import TITLE_MAX

MAGIC = b"ZCP\x1a"
FORMAT = 1
SUFFIX = ".zcp"


class _Kept(Struct):
    game: Literal["vz200", "spectrum"]
    title: str
    program: bytes


def write(game: str, title: str, program: bytes) -> bytes:
    return MAGIC + FORMAT.to_bytes(2) + pack({"game": game, "title": title, "program": program})


def read(data: bytes) -> Program:
    if (found := int.from_bytes(data[len(MAGIC) : len(MAGIC) + 2])) > FORMAT:
        raise BadData(f"it is in format {found}, and this Zedcade reads up to {FORMAT}: upgrade")
    kept = unpack(data[len(MAGIC) + 2 :], _Kept, "it")
    return Program(kept.game, printable(kept.title)[:TITLE_MAX], {"program": kept.program})
