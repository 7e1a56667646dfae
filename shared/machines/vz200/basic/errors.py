"""What can go wrong in a BASIC program."""

from enum import IntEnum


class Fault(IntEnum):
    NEXT_WITHOUT_FOR = 1
    SYNTAX = 2
    RETURN_WITHOUT_GOSUB = 3
    OUT_OF_DATA = 4
    FUNCTION_CODE = 5
    OVERFLOW = 6
    OUT_OF_MEMORY = 7
    UNDEFINED_STATEMENT = 8
    BAD_SUBSCRIPT = 9
    REDIMENSIONED_ARRAY = 10
    DIVISION_BY_ZERO = 11
    ILLEGAL_DIRECT = 12
    TYPE_MISMATCH = 13
    OUT_OF_SPACE = 14
    STRING_TOO_LONG = 15
    FORMULA_TOO_COMPLEX = 16
    CANT_CONT = 17
    NO_RESUME = 18
    RESUME_WITHOUT = 19
    UNPRINTABLE = 20
    MISSING_OPERAND = 21
    BAD_FILE_DATA = 22
    DISK_COMMAND = 23

    @property
    def text(self) -> bytes:
        return _ODD_TEXTS.get(self) or self.name.replace("_", " ").encode()


_ODD_TEXTS = {
    Fault.RETURN_WITHOUT_GOSUB: b"RET'N WITHOUT GOSUB",
    Fault.UNDEFINED_STATEMENT: b"UNDEF'D STATEMENT",
    Fault.REDIMENSIONED_ARRAY: b"REDIM'D ARRAY",
    Fault.CANT_CONT: b"CAN'T CONT",
    # The real machine's message runs on into other text.
    Fault.DISK_COMMAND: b"DISK COMMAND?SYNTAX ERROR\r\r>",
}


class BasicError(Exception):
    """Stops the program, or sends it to its ON ERROR line. It never leaves the interpreter."""

    def __init__(self, fault: Fault) -> None:
        self.fault = fault
