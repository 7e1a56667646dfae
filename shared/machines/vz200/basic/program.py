"""The program in memory: finding and editing its lines, and knowing when it has changed."""

import re
from collections.abc import Callable
from typing import NamedTuple

from shared.machines.vz200.basic import costs, system
from shared.machines.vz200.basic.errors import BasicError, Fault
from shared.machines.vz200.basic.tokens import PROGRAM_START
from shared.machines.vz200.basic.variables import Variables
from shared.machines.vz200.board import TOP, Board
from shared.machines.vz200.drive import Drive

HEADER_BYTES = 4  # A line's link and number.
_LINES_MAX = 7000  # More than fit in memory: links can be made to run in a circle.
_REST_OF_LINE = re.compile(rb"[^\0]*")

Action = Callable[[], int | None]  # Gives the place to go to, unless that is the following one.


class Step(NamedTuple):
    """A statement or a part of one, compiled."""

    action: Action
    cost: int
    following: int
    begins_statement: bool
    line: int | None  # The number of the line that it enters.


class Program:
    def __init__(self, board: Board, variables: Variables, drive: Drive) -> None:
        self._drive = drive
        self._board = board
        self._memory = board.memory
        self._variables = variables
        # Only ever short cuts. They hold what was read between PROGRAM_START and the variables,
        # where BASIC itself writes nothing without calling `reread`.
        self.steps: dict[int, Step] = {}
        self._searches: dict[tuple[int, int], tuple[int, int]] = {}
        self._source = b""

    def reread(self) -> None:
        """Forget what was compiled, if the text, the default types or the drive have changed."""
        types = self._memory[system.DEFAULT_TYPES : system.DEFAULT_TYPES + 26]
        text = self._memory[PROGRAM_START : self._variables.start]
        source = b"".join((bytes([self._drive.fitted]), types, text))
        if source != self._source:
            self._source = source
            self.steps.clear()
            self._searches.clear()

    def is_cacheable(self, start: int, end: int) -> bool:
        """Whether what is read from these addresses may be remembered."""
        return start >= PROGRAM_START and end <= self._variables.start

    @property
    def start(self) -> int:
        return self._board.word(system.PROGRAM)

    def number_at(self, line: int) -> int | None:
        """The number of the line at an address, or None at the end of the program."""
        if line + HEADER_BYTES >= TOP or not self._board.word(line):
            return None
        return self._board.word(line + 2)

    def line_end(self, address: int) -> int:
        """The address of the next zero."""
        match = _REST_OF_LINE.match(self._memory, address)
        assert match
        return min(match.end(), TOP - 1)

    def find(self, number: int, here: int = 0) -> int:
        """The address of a line. A later one is sought from the line after address `here`."""
        onward = here > 0 and number > self._board.word(system.LINE)
        key = number, here if onward else -self.start
        if not (found := self._searches.get(key)):
            found = self._search(key, onward)
        self._board.clock += found[1]
        if not found[0]:
            raise BasicError(Fault.UNDEFINED_STATEMENT)
        return found[0]

    def _search(self, key: tuple[int, int], onward: bool) -> tuple[int, int]:
        number, origin = key[0], abs(key[1])
        first = self.line_end(origin) + 1 if onward else origin
        visited = self._walk(first, number)
        line = visited[-1] if self.number_at(visited[-1]) == number else 0
        found = line, (first - origin) * costs.SKIPPED_BYTE + len(visited) * costs.LINE_PASSED
        if self.is_cacheable(min(origin, *visited), max(visited) + HEADER_BYTES):
            self._searches[key] = found
        return found

    def _walk(self, line: int, number: int) -> list[int]:
        """Follow the links as far as the first line from `number` on, or the end."""
        visited = [line]
        while len(visited) < _LINES_MAX:
            found = self.number_at(visited[-1])
            if found is None or found >= number:
                break
            visited.append(self._board.word(visited[-1]))
        return visited

    def first_from(self, number: int) -> int:
        visited = self._walk(self.start, number)
        self._board.clock += len(visited) * costs.LINE_PASSED
        return visited[-1]

    def replace(self, first: int, last: int, text: bytes = b"") -> None:
        """Delete the lines from `first` to `last`. Any `text` becomes line `first`."""
        self.relink()
        start, stop, end = self.first_from(first), self.first_from(last + 1), self._variables.start
        if not PROGRAM_START <= start <= stop <= end:
            raise BasicError(Fault.OUT_OF_MEMORY)
        line = b"\xff\xff" + first.to_bytes(2, "little") + text + b"\0" if text else b""
        rest = line + self._memory[stop:end]
        self._variables.need(start + len(rest) - self._variables.end)
        self._board.load(start, rest)
        self._board.set_word(system.VARIABLES, start + len(rest))
        self.relink()

    def relink(self) -> int:
        """Point each line at the next. Gives the address of the end marker."""
        line = max(self.start, PROGRAM_START)
        while self.number_at(line) is not None:
            following = min(self.line_end(line + HEADER_BYTES) + 1, TOP - 1)
            self._board.set_word(line, following)
            self._board.clock += costs.LINE_PASSED + (following - line) * costs.SKIPPED_BYTE // 4
            line = following
        return line
