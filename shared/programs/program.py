"""What a user's file turns out to be, and the questions that it may raise."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from shared.errors import BadData

VZ200, SPECTRUM = "vz200", "spectrum"
MACHINES = {VZ200: "VZ200", SPECTRUM: "ZX Spectrum"}  # Catalogue id to name.
SEVERAL_FILES = "the set of files"  # What messages call them.

_MEMBERS_LISTED_MAX = 30
_NOTES_MAX = 8


@dataclass(frozen=True)
class Program:
    game: str  # One of MACHINES.
    title: str  # Printable, and at most 40 characters.
    content: dict[str, bytes]  # For the recipe.
    notes: tuple[str, ...] = ()  # Lines for whoever brought it, such as what was left out.
    member: str = ""  # Which of several in its file, if the user was asked.
    # If it is only the first of several that could start: all of them, for whoever can ask.
    members: tuple[str, ...] = ()
    either: bool = False  # A listing that would suit the other machine as well.


class SeveralPrograms(BadData):
    """Ask which of `members` is meant, and pass the answer as `member`."""

    def __init__(self, members: Sequence[str], name: str = "the zip") -> None:
        super().__init__(tuple(members), name)
        self.members = tuple(members)
        self.name = name

    def __str__(self) -> str:
        listed = ", ".join(self.members[:_MEMBERS_LISTED_MAX])
        more = ", ..." if len(self.members) > _MEMBERS_LISTED_MAX else ""
        return (
            f"{self.name} holds {len(self.members)} programs ({listed}{more}): "
            "choose one with --option member=NAME"
        )


class WhichMachine(BadData):
    """Ask which of MACHINES a listing is for, and pass the answer as `machine`."""

    def __init__(self, name: str = "the listing") -> None:
        super().__init__(name)
        self.name = name

    def __str__(self) -> str:
        return (
            f"{self.name} could be VZ200 or ZX Spectrum BASIC: "
            "say which with --option machine=vz200|spectrum"
        )


def printable(text: str) -> str:
    """Untrusted text, fit for one line of a terminal or a window."""
    return "".join(letter if letter.isprintable() else "?" for letter in text)


def distinct(stored: Iterable[bytes]) -> list[str]:
    """Names from a tape, each different from the others."""
    names: dict[str, None] = {}
    for number, name in enumerate(stored, 1):
        plain = bytes(code for code in name if 0x20 <= code < 0x7F).decode().strip()
        plain = plain or f"program {number}"
        names[f"{plain} #{number}" if plain in names or "#" in plain else plain] = None
    return list(names)


def brief(notes: Sequence[str]) -> tuple[str, ...]:
    more = [f"and {len(notes) - _NOTES_MAX} more"] if len(notes) > _NOTES_MAX else []
    return (*notes[:_NOTES_MAX], *more)
