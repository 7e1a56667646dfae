"""The stack of FOR loops and GOSUB calls. It lies in memory, below string space."""

import struct

from shared.machines.vz200.basic import costs, numbers, system
from shared.machines.vz200.basic.errors import BasicError, Fault
from shared.machines.vz200.basic.numbers import INTEGER, Number
from shared.machines.vz200.basic.state import Phase, State
from shared.machines.vz200.basic.tokens import Token
from shared.machines.vz200.basic.variables import Variables
from shared.machines.vz200.board import RAM, Board

_CALL = struct.Struct("<BHH")  # GOSUB's token, the line and the address to go back to.
_LOOP = struct.Struct("<BHHI")  # The same with FOR's token, and the variable's name.
_STEP, _LIMIT, _LOOP_BYTES = 9, 13, 17  # These follow, as singles.
_LOOP_TAG, _CALL_TAG = int(Token.FOR), int(Token.GOSUB)
_SEPARATOR = int(Phase.SEPARATOR)


class Stack:
    def __init__(self, board: Board, state: State, variables: Variables) -> None:
        self._board = board
        self._memory = board.memory
        self._state = state
        self._variables = variables

    def clear(self) -> None:
        self._state.stack = max(self._board.word(system.STRING_FLOOR) - 2, RAM)
        if self._state.stack >= self._variables.end:
            self._memory[self._state.stack] = 0

    def call(self, back: int) -> None:
        self._variables.need(_CALL.size)
        self._state.stack -= _CALL.size
        line = self._board.word(system.LINE)
        _CALL.pack_into(self._memory, self._state.stack, _CALL_TAG, line, back)

    def come_back(self) -> int:
        """Gives the address at which the last GOSUB left off."""
        at = self._find_loop(-1)
        if at + _CALL.size > 0xFFFF or self._memory[at] != _CALL_TAG:
            raise BasicError(Fault.RETURN_WITHOUT_GOSUB)
        _, line, back = _CALL.unpack_from(self._memory, at)
        self._board.set_word(system.LINE, line)
        self._state.stack = at + _CALL.size
        return int(back)

    def begin_loop(self, name: int, limit: Number, step: Number, body: int) -> None:
        at = self._find_loop(name)
        if self._is_loop(at):
            self._state.stack = at + _LOOP_BYTES
        self._variables.need(_LOOP_BYTES)
        at = self._state.stack = self._state.stack - _LOOP_BYTES
        _LOOP.pack_into(self._memory, at, _LOOP_TAG, self._board.word(system.LINE), body, name)
        numbers.write_single(self._memory, at + _STEP, step)
        numbers.write_single(self._memory, at + _LIMIT, limit)

    def repeat_loop(self, name: int) -> int | None:
        """Step the loop of `name`, or the innermost for 0. Gives its body's place if it goes on."""
        memory, board = self._memory, self._board
        at = self._find_loop(name) if name else self._state.stack
        if not self._is_loop(at):
            raise BasicError(Fault.NEXT_WITHOUT_FOR)
        _, line, body, counter = _LOOP.unpack_from(memory, at)
        address, search_cost = self._variables.known.get(counter) or self._variables.search(counter)
        if name:
            board.clock += search_cost
        step = numbers.read_single(memory, at + _STEP)
        if address and counter & 0xFF == numbers.SINGLE:
            value = numbers.add(numbers.read_single(memory, address), step)
            numbers.write_single(memory, address, value)
            board.clock += costs.NEXT
        elif address and counter & 0xFF == INTEGER:
            value = numbers.read_integer(memory, address) + step
            numbers.write_integer(memory, address, value)
            board.clock += costs.NEXT_INTEGER
        else:
            raise BasicError(Fault.NEXT_WITHOUT_FOR)
        limit = numbers.read_single(memory, at + _LIMIT)
        if value > limit if step > 0 else value < limit if step else value == limit:
            self._state.stack = at + _LOOP_BYTES
            return None
        self._state.stack = at
        board.set_word(system.LINE, line)
        return _SEPARATOR + int(body)

    def _is_loop(self, at: int) -> bool:
        return at + _LOOP_BYTES <= 0xFFFF and self._memory[at] == _LOOP_TAG

    def _find_loop(self, name: int) -> int:
        """The frame of the loop on `name`, or else the first frame that is no loop."""
        at = self._state.stack
        while self._is_loop(at) and _LOOP.unpack_from(self._memory, at)[3] != name:
            at += _LOOP_BYTES
            self._board.clock += costs.FRAME_PASSED
        return at
