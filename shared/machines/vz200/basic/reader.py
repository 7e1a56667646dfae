"""Reading one step's worth of a tokenised program, and adding up what it will cost."""

from shared.machines.vz200.basic import costs, system
from shared.machines.vz200.basic.errors import BasicError, Fault
from shared.machines.vz200.basic.numbers import DOUBLE, INTEGER, SINGLE, STRING
from shared.machines.vz200.basic.runtime import Basic
from shared.machines.vz200.basic.state import Phase
from shared.machines.vz200.basic.tokens import LINE_NUMBER_MAX
from shared.machines.vz200.basic.variables import name_of
from shared.machines.vz200.board import TOP

COLON, COMMA, SEMICOLON, QUOTE, OPEN, CLOSE = b':,;"()'
DIGITS = b"0123456789"
LETTERS = bytes(range(ord("A"), ord("Z") + 1))
_BLANKS = b" \t\n"
_SUFFIXES = {ord("%"): INTEGER, ord("$"): STRING}
# Both are far beyond a line that can be typed. They bound the time that one step can take, and
# the depth of Python's stack.
_STEP_BYTES_MAX = 512
_OPERANDS_MAX = 100
_CONVERSION_OPERANDS = 6


class Reader:
    def __init__(self, basic: Basic, address: int) -> None:
        self.basic = basic
        self.at = address
        self.cost = 0
        self.phase = Phase.SEPARATOR  # In which the next step reads on.
        self.strings_held = 0  # How many strings wait for an operator.
        self.collects_strings = False
        self.calls_usr = False
        self.cacheable = True
        self._limit = address + _STEP_BYTES_MAX
        self._operands = 0

    def peek(self) -> int:
        """The next code that is no blank."""
        memory = self.basic.memory
        while self.at < TOP - 1:
            if self.at > self._limit:
                raise BasicError(Fault.OUT_OF_MEMORY)
            if memory[self.at] not in _BLANKS:
                return memory[self.at]
            self.at += 1
            self.cost += costs.BLANK
        return 0

    def take(self) -> int:
        code = self.peek()
        self.at += code != 0
        return code

    def accept(self, code: int) -> bool:
        found = self.peek() == code
        self.at += found
        return found

    def expect(self, code: int) -> None:
        if not self.accept(code):
            raise BasicError(Fault.SYNTAX)

    def at_end(self) -> bool:
        return self.peek() in (0, COLON)

    def expect_end(self) -> None:
        if not self.at_end():
            raise BasicError(Fault.SYNTAX)

    def rest(self) -> bytes:
        """Enough of what follows to hold any number or string."""
        return self.basic.memory[self.at : min(self.at + 256, TOP - 1)].tobytes()

    def skip_to(self, address: int) -> None:
        address = min(address, TOP - 1)
        self.cost += (address - self.at) * costs.SKIPPED_BYTE
        self._limit += address - self.at
        self.at = address

    def count_operand(self, converts: bool = False) -> None:
        """One that `converts` a double to or from text counts as several."""
        self._operands += _CONVERSION_OPERANDS if converts else 1
        if self._operands > _OPERANDS_MAX:
            raise BasicError(Fault.OUT_OF_MEMORY)

    def line_number(self) -> int:
        number = 0
        while self.peek() in DIGITS:
            number = number * 10 + self.take() - ord("0")
            self.cost += costs.LINE_NUMBER_DIGIT
            if number > LINE_NUMBER_MAX:
                raise BasicError(Fault.SYNTAX)
        return number

    def name(self) -> int:
        if self.peek() not in LETTERS:
            raise BasicError(Fault.SYNTAX)
        letters = bytearray([self.take()])
        while self.peek() in LETTERS or self.peek() in DIGITS:
            letters.append(self.take())
        kind = self.basic.memory[system.DEFAULT_TYPES + letters[0] - ord("A")]
        if self.peek() in _SUFFIXES:
            kind = _SUFFIXES[self.take()]
        self.cost += costs.NAME + (len(letters) - 1) * costs.NAME_LETTER
        return name_of(bytes(letters), kind if kind in (INTEGER, STRING, DOUBLE) else SINGLE)
