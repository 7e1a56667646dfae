"""What the child process is asked, and what it answers."""

from msgspec import Struct


class Recognise(Struct, tag=True):
    data: bytes
    name: str
    machine: str | None
    member: str | None


class Preview(Struct, tag=True):
    game: str


class Found(Struct, tag=True):
    game: str
    title: str
    content: dict[str, bytes]
    notes: tuple[str, ...]


class Unsure(Struct, tag=True):
    about: str  # The field of a Recognise that would settle it.
    text: str
    choices: list[tuple[str, str]]  # With their labels.


class Drawn(Struct, tag=True):
    png: bytes


class Failed(Struct, tag=True):
    text: str


Job = Recognise | Preview
Answer = Found | Unsure | Drawn
