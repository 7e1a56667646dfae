"""Variables and arrays, laid out in memory as on the real machine.

A name is its type, second letter and first letter, as three bytes from the lowest. Programs may
POKE any pointer, so each is held within bounds when it is read.
"""

from collections.abc import Callable, Iterator, Sequence
from math import prod

from shared.machines.vz200.basic import costs, numbers, system
from shared.machines.vz200.basic.errors import BasicError, Fault
from shared.machines.vz200.basic.numbers import STRING
from shared.machines.vz200.basic.state import State
from shared.machines.vz200.basic.tokens import PROGRAM_START
from shared.machines.vz200.board import TOP, Board

_NAME_BYTES = 3
_ARRAY_HEADER = 6  # Name, size and number of dimensions. Their lengths follow, last first.
_DEFAULT_LENGTH = 11
_STACK_MARGIN = 58
_LISTED_BYTES_MAX = 1400  # Two hundred variables.
_READERS: dict[int, tuple[Callable[[memoryview, int], numbers.Number], str]] = {
    numbers.INTEGER: (numbers.read_integer, "%"),
    numbers.SINGLE: (numbers.read_single, ""),
    numbers.DOUBLE: (numbers.read_double, "#"),
}


def name_of(letters: bytes, kind: int) -> int:
    return letters[0] << 16 | (letters[1] << 8 if len(letters) > 1 else 0) | kind


def whole_numbers(board: Board) -> Iterator[tuple[str, int]]:
    """The simple variables, read without disturbing whichever BASIC is running."""
    memory, at = board.memory, board.word(system.VARIABLES)
    end = min(board.word(system.ARRAYS), at + _LISTED_BYTES_MAX, TOP - 11)
    while at < end and memory[at] in (STRING, *_READERS):
        kind, second, first = memory[at : at + _NAME_BYTES]
        if kind != STRING:
            read, suffix = _READERS[kind]
            name = bytes([first & 127, second & 127]).decode().rstrip("\0")
            yield name + suffix, int(read(memory, at + _NAME_BYTES))
        at += _NAME_BYTES + kind


class Variables:
    def __init__(self, board: Board, state: State) -> None:
        self._board = board
        self._memory = board.memory
        self._state = state
        # What searches have passed so far, with the cost of finding each. Only ever a short cut.
        self.known: dict[int, tuple[int, int]] = {}
        self._known_arrays: dict[int, tuple[int, int, int]] = {}
        self.reread()

    def reread(self) -> None:
        """Call when anything but this class may have changed the tables or their pointers."""
        word = self._board.word
        self.start = max(word(system.VARIABLES), PROGRAM_START)
        self._arrays = max(word(system.ARRAYS), self.start)
        self.end = max(word(system.FREE), self._arrays)
        self.known.clear()
        self._known_arrays.clear()
        self._searched = self.start
        self._passed: dict[int, int] = {}  # How many of each type.
        self._arrays_searched = self._array_search_cost = 0

    def clear(self) -> None:
        board = self._board
        board.set_word(system.ARRAYS, board.word(system.VARIABLES))
        board.set_word(system.FREE, board.word(system.VARIABLES))
        board.set_word(system.STRING_FREE, board.word(system.MEMORY_TOP))
        self.reread()

    def need(self, size: int) -> None:
        """Check that there are `size` bytes between the arrays and the stack."""
        if self.end + size + _STACK_MARGIN > self._state.stack:
            raise BasicError(Fault.OUT_OF_MEMORY)

    def search(self, name: int) -> tuple[int, int]:
        """The address of a simple variable's value, or 0; and the cost of looking."""
        memory = self._memory
        while name not in self.known:
            at = self._searched
            if at >= self._arrays or at + _NAME_BYTES + memory[at] > self._arrays:
                return 0, self._search_cost(name & 0xFF)
            kind = memory[at]
            self.known.setdefault(self._name_at(at), (at + _NAME_BYTES, self._search_cost(kind)))
            self._searched += _NAME_BYTES + kind
            self._passed[kind] = self._passed.get(kind, 0) + 1
        return self.known[name]

    def _search_cost(self, kind: int) -> int:
        passed = self._passed
        return sum(passed.values()) * costs.VARIABLE_PASSED + passed.get(kind, 0) * costs.SAME_TYPE

    def place(self, name: int) -> int:
        """The address of a simple variable's value. It is made if need be."""
        address, cost = self.known.get(name) or self.search(name)
        self._board.clock += cost
        return address or self._make(name)

    def _make(self, name: int) -> int:
        size, at = _NAME_BYTES + (name & 0xFF), self._arrays
        if self._searched != at:
            raise BasicError(Fault.OUT_OF_MEMORY)  # The table has been spoilt.
        self.need(size)
        self._memory[at : self.end + size] = name.to_bytes(size, "little") + bytes(
            self._memory[at : self.end]
        )
        self._board.clock += costs.NEW_VARIABLE + (self.end - at) * costs.MOVED_BYTE
        self._set_ends(at + size, self.end + size)
        return at + _NAME_BYTES

    def _set_ends(self, arrays: int, end: int) -> None:
        self._arrays, self.end = arrays, end
        self._board.set_word(system.ARRAYS, arrays)
        self._board.set_word(system.FREE, end)

    def _name_at(self, address: int) -> int:
        return int.from_bytes(self._memory[address : address + _NAME_BYTES], "little")

    def _array_end(self, at: int) -> int:
        """Where the array at `at` ends, or 0 if there is no whole one."""
        if at + _ARRAY_HEADER > self.end:
            return 0
        end = at + _NAME_BYTES + 2 + self._board.word(at + _NAME_BYTES)
        return end if at + _ARRAY_HEADER + 2 * self._memory[at + 5] <= end <= self.end else 0

    def _find_array(self, name: int) -> tuple[int, int] | None:
        """Its start and end. They are noted as offsets, since each new variable moves them."""
        base = self._arrays
        while name not in self._known_arrays:
            offset = self._arrays_searched
            if not (end := self._array_end(base + offset)):
                self._board.clock += self._array_search_cost
                return None
            found = offset, end - base, self._array_search_cost
            self._known_arrays.setdefault(self._name_at(base + offset), found)
            self._arrays_searched = end - base
            self._array_search_cost += costs.VARIABLE_PASSED
        start, end, cost = self._known_arrays[name]
        self._board.clock += cost
        return base + start, base + end

    def dimension(self, name: int, lengths: Sequence[int]) -> tuple[int, int]:
        if self._find_array(name):
            raise BasicError(Fault.REDIMENSIONED_ARRAY)
        size = _ARRAY_HEADER + 2 * len(lengths) + (name & 0xFF) * prod(lengths)
        at = self.end
        if at + size >= TOP:
            raise BasicError(Fault.BAD_SUBSCRIPT)
        if self._arrays + self._arrays_searched != at:
            raise BasicError(Fault.OUT_OF_MEMORY)  # The table has been spoilt.
        self.need(size)
        header = name.to_bytes(3, "little") + (size - 5).to_bytes(2, "little")
        header += bytes([len(lengths)]) + b"".join(n.to_bytes(2, "little") for n in lengths[::-1])
        self._memory[at : at + size] = header.ljust(size, b"\0")
        self._board.clock += costs.NEW_VARIABLE + size * costs.MOVED_BYTE
        self._set_ends(self._arrays, at + size)
        return at, at + size

    def element(self, name: int, subscripts: Sequence[int]) -> int:
        """The address of an element. An array that is used before DIM goes up to 10."""
        count = len(subscripts)
        at, end = self._find_array(name) or self.dimension(name, [_DEFAULT_LENGTH] * count)
        if self._memory[at + 5] != count:
            raise BasicError(Fault.BAD_SUBSCRIPT)
        at += _ARRAY_HEADER
        index = 0
        for subscript in reversed(subscripts):
            length = self._board.word(at)
            if subscript >= length:
                raise BasicError(Fault.BAD_SUBSCRIPT)
            index = index * length + subscript
            at += 2
        size = name & 0xFF
        if at + (index + 1) * size > end:
            raise BasicError(Fault.BAD_SUBSCRIPT)
        return at + index * size

    def descriptors(self) -> Iterator[int]:
        """The addresses of all string variables and elements."""
        memory, at = self._memory, self.start
        while at < self._arrays and at + _NAME_BYTES + memory[at] <= self._arrays:
            if memory[at] == STRING:
                yield at + _NAME_BYTES
            at += _NAME_BYTES + memory[at]
            self._board.clock += costs.VARIABLE_PASSED
        at = self._arrays
        while end := self._array_end(at):
            if memory[at] == STRING:
                yield from range(at + _ARRAY_HEADER + 2 * memory[at + 5], end - 2, STRING)
            at = end
            self._board.clock += costs.VARIABLE_PASSED
