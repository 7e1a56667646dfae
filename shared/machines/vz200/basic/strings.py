"""String space.

A string's descriptor is its length and address. Its text lies in the program or in string space.
The strings within an expression are plain bytes, for which room is checked but not taken.
"""

from shared.machines.vz200.basic import costs, system
from shared.machines.vz200.basic.errors import BasicError, Fault
from shared.machines.vz200.basic.variables import Variables
from shared.machines.vz200.board import Board


class Strings:
    def __init__(self, board: Board, variables: Variables) -> None:
        self._board = board
        self._memory = board.memory
        self._variables = variables

    def read(self, descriptor: int) -> bytes:
        memory = self._memory
        address = memory[descriptor + 1] | memory[descriptor + 2] << 8
        return memory[address : address + memory[descriptor]].tobytes()

    def point(self, descriptor: int, length: int, address: int) -> None:
        self._memory[descriptor] = length
        self._board.set_word(descriptor + 1, address)

    def write(self, descriptor: int, text: bytes) -> None:
        top = self.need(len(text))
        self._memory[top + 1 - len(text) : top + 1] = text
        self._board.set_word(system.STRING_FREE, top - len(text))
        self.point(descriptor, len(text), top + 1 - len(text))

    def copy(self, descriptor: int, source: int) -> None:
        """Text that lies in the program is shared. A `source` of 0 is a variable not yet made."""
        if not source:
            self.point(descriptor, 0, 0)
        elif (address := self._board.word(source + 1)) <= self._floor():
            self.point(descriptor, self._memory[source], address)
        else:
            self.write(descriptor, self.read(source))

    def need(self, size: int) -> int:
        """Make room for `size` bytes. Gives the highest free address."""
        if size > self.room():
            self.collect()
            if size > self.room():
                raise BasicError(Fault.OUT_OF_SPACE)
        return self._board.word(system.STRING_FREE)

    def room(self) -> int:
        return max(self._board.word(system.STRING_FREE) - self._floor(), 0)

    def collect(self) -> None:
        """Pack the strings that are in use together at the top."""
        board, floor = self._board, self._floor()
        top = board.word(system.MEMORY_TOP)
        descriptors = list(self._variables.descriptors())
        board.clock += costs.STRING_COLLECTED * (len(descriptors) + 1)
        in_use = sorted(
            (
                (board.word(descriptor + 1), descriptor, self.read(descriptor))
                for descriptor in descriptors
                if self._memory[descriptor] and floor < board.word(descriptor + 1) <= top
            ),
            reverse=True,
        )
        for _, descriptor, text in in_use:
            if top - len(text) >= floor:
                self._memory[top + 1 - len(text) : top + 1] = text
                top -= len(text)
                board.clock += len(text) * costs.MOVED_BYTE
                self.point(descriptor, len(text), top + 1)
        board.set_word(system.STRING_FREE, top)
        # The real machine searches all the descriptors again for each string.
        board.clock += costs.STRING_COLLECTED * min(len(descriptors) * len(in_use), 100_000)

    def _floor(self) -> int:
        return max(self._board.word(system.STRING_FLOOR), self._variables.end)
