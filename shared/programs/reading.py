"""A file that someone brings, and what a row of the table of formats does with it."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import PureWindowsPath

from shared.errors import BadData
from shared.files import PROGRAM_BYTES_MAX, Decoded, decode
from shared.programs.program import Program, SeveralPrograms, WhichMachine
from shared.text import TITLE_MAX

TEXT_BYTES_MAX = 1024 * 1024
HEAD_BYTES = 4096  # Enough to know any format whose files may be longer than a program.

_CONTROL_CODES = re.compile("[\x01-\x08\x0e-\x19\x1c-\x1f]")


class NotAProgram(BadData):
    """As against a program that is damaged or cannot be played."""


@dataclass
class File:
    """With the user's answers so far."""

    data: bytes
    name: str = ""
    machine: str | None = None
    member: str | None = None
    whole: bool = False  # It is wanted as a tape or disk, so none of its programs need start.
    trial: bool = True  # Run a tape, to see which model it needs.
    chosen: str = ""  # The program of its own that `member` has named.
    members: tuple[str, ...] = ()  # Those of which the first was taken unasked.

    @property
    def title(self) -> str:
        return PureWindowsPath(self.name).stem.replace("_", " ").strip()[:TITLE_MAX] or "Program"

    @cached_property
    def decoded(self) -> Decoded | None:
        """None unless it is text."""
        if len(self.data) > TEXT_BYTES_MAX:
            return None
        decoded = decode(self.data)
        binary = 50 * len(_CONTROL_CODES.findall(decoded.text)) > len(decoded.text)
        return None if binary else decoded

    @property
    def text(self) -> str:
        return self.decoded.text if self.decoded else ""

    def choose(self, names: Sequence[str], first_will_do: bool = False) -> str:
        """Which of the programs in this file is meant. Raises BadData, or SeveralPrograms."""
        if self.member is not None and (name := named(self.member, names)):
            self.chosen = name
            return name
        if len(names) > 1 and first_will_do and self.member is None:
            self.members = () if self.whole else tuple(names)
        elif len(names) > 1:
            raise SeveralPrograms(names)
        elif self.member is not None:
            raise BadData(f"it has no {self.member[:80]!r}: its program is {names[0]}")
        return names[0]


def named(member: str, names: Sequence[str]) -> str | None:
    """The one name that `member` is, perhaps without its folder or in another case."""
    if member in names:
        return member
    ending = "/" + member.replace("\\", "/").casefold()
    alike = [name for name in names if f"/{name}".casefold().endswith(ending)]
    return alike[0] if len(alike) == 1 else None


def find(member: str | None, names: Sequence[str]) -> tuple[str | None, str | None]:
    """The file that `member` names, and the program in it that the rest of `member` does."""
    if member is None:
        return None, None
    if name := named(member, names):
        return name, None
    for slash in re.finditer("/", member[:300]):
        if name := named(member[: slash.start()], names):
            return name, member[slash.end() :]
    return None, None


@contextmanager
def inside(name: str) -> Iterator[None]:
    """While one of several files is read: what it raises says which."""
    try:
        yield
    except SeveralPrograms as error:
        raise SeveralPrograms([f"{name}/{member}" for member in error.members]) from None
    except WhichMachine:
        raise
    except BadData as error:
        raise BadData(f"{name}: {error}") from None


@dataclass(frozen=True)
class Format:
    """A kind of file. One that holds several programs asks `File.choose`, and reads only that."""

    name: str
    endings: tuple[str, ...]  # For people and file pickers. Recognition never goes by them.
    matches: Callable[[File], object]  # It must be quick.
    read: Callable[[File], Program] | str  # Or why such a file is refused.
    machine: str | None = None  # If it is only ever for one.
    sure: bool = True  # Or else, when `read` finds damage, later rows are tried.
    bytes_max: int = PROGRAM_BYTES_MAX
    two_sided: bool = False  # In a zip, a "Side A" and its "Side B" are one program.
    slow: bool = False  # A zip lists such a file without checking it.
    minor: Callable[[File], bool] = lambda file: False  # In a zip it counts only as a last resort.

    @property
    def playable(self) -> bool:
        return not isinstance(self.read, str)


def matching(formats: Sequence[Format], file: File) -> Iterator[Format]:
    return (format_ for format_ in formats if format_.matches(file))


def bytes_max(formats: Sequence[Format], head: bytes) -> int:
    """How long a file that starts so may be."""
    long = [format_ for format_ in formats if format_.bytes_max > PROGRAM_BYTES_MAX]
    found = next(matching(long, File(head[:HEAD_BYTES])), None)
    return found.bytes_max if found else PROGRAM_BYTES_MAX


def read(formats: Sequence[Format], file: File) -> Program:
    """By the first row that can. Raises BadData."""
    if len(file.data) > (limit := bytes_max(formats, file.data)):
        raise BadData(f"it is larger than the limit of {limit >> 20} MiB")
    damage = None
    for format_ in matching(formats, file):
        if isinstance(format_.read, str):
            raise damage or NotAProgram(format_.read)
        try:
            return replace(format_.read(file), member=file.chosen, members=file.members)
        except BadData as error:
            if format_.sure:
                raise
            damage = damage or error
    endings = dict.fromkeys(ending for one in formats if one.playable for ending in one.endings)
    raise damage or NotAProgram(
        f"it is not a VZ200 or Spectrum program: use one of {' '.join(endings)}"
    )
