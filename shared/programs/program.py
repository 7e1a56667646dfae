"""What a user's file turns out to be, and the questions that it may raise."""

from collections.abc import Sequence
from dataclasses import dataclass

from shared.errors import BadData

VZ200, SPECTRUM = "vz200", "spectrum"
MACHINES = {VZ200: "VZ200", SPECTRUM: "ZX Spectrum"}  # Catalogue id to name.

_MEMBERS_LISTED_MAX = 30
_NOTES_MAX = 8


@dataclass(frozen=True)
class Program:
    game: str  # One of MACHINES.
    title: str  # Printable, and at most 40 characters.
    content: dict[str, bytes]  # For the recipe.
    notes: tuple[str, ...] = ()  # Lines for whoever brought it, such as what was left out.
    member: str = ""  # Which of several in its file, if the user was asked.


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


def brief(notes: Sequence[str]) -> tuple[str, ...]:
    more = [f"and {len(notes) - _NOTES_MAX} more"] if len(notes) > _NOTES_MAX else []
    return (*notes[:_NOTES_MAX], *more)
