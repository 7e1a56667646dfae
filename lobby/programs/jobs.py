"""What the child process is asked, and what it answers."""

from msgspec import Struct

from shared.simulation import OptionValue
from shared.wire.shelf import Item


class Recognise(Struct, tag=True):
    data: bytes  # It can be long, so it follows the packed job without being copied.
    name: str
    machine: str | None
    member: str | None
    together: list[tuple[str, int]] = []  # The names and sizes, if `data` is several files.
    whole: bool = False


class Preview(Struct, tag=True):
    game: str


class Prepare(Struct, tag=True):
    """Put a profile on a program, which means playing up to its start."""

    game: str
    title: str
    content: dict[str, bytes]
    profile: bytes


class Describe(Struct, tag=True):
    data: bytes
    name: str


class Described(Struct, tag=True):
    item: Item


class Found(Struct, tag=True):
    game: str
    title: str
    content: dict[str, bytes]
    notes: tuple[str, ...] = ()
    options: dict[str, OptionValue] = {}


class Unsure(Struct, tag=True):
    about: str  # The field of a Recognise that would settle it.
    text: str
    choices: list[tuple[str, str]]  # With their labels.


class Drawn(Struct, tag=True):
    png: bytes


class Failed(Struct, tag=True):
    text: str


Job = Recognise | Preview | Prepare | Describe
Answer = Found | Unsure | Drawn | Described
