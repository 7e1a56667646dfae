"""The prompt, and the commands that work on the program itself."""

from shared.machines.vz200.basic import costs, system, tokens
from shared.machines.vz200.basic.errors import BasicError, Fault
from shared.machines.vz200.basic.program import HEADER_BYTES, Action
from shared.machines.vz200.basic.reader import DIGITS, Reader
from shared.machines.vz200.basic.runtime import JP, Basic, Callee, MachineCodeCall
from shared.machines.vz200.basic.state import Phase
from shared.machines.vz200.basic.tokens import LINE_NUMBER_MAX, Token

_BUFFER_BYTES = 160  # Twice a line, since ELSE and the apostrophe grow when they are stored.
_LISTED_BYTES_MAX = 255


def ready(reader: Reader) -> Action:
    basic = reader.basic

    def action() -> int:
        basic.state.breaking = False
        basic.back_to_screen()
        basic.printer.finish_line()
        if basic.memory[system.READY_HOOK] == JP and not basic.board.first_rules:
            raise MachineCodeCall(Callee.READY_HOOK)
        return say_ready(basic)

    return action


def say_ready(basic: Basic) -> int:
    basic.screen.fresh_row()
    basic.show(b"READY\r")
    return _prompt(basic)


def _prompt(basic: Basic) -> int:
    basic.board.set_word(system.LINE, system.DIRECT)
    basic.state.interrupts = True
    basic.editor.open(at_input=False)
    return Phase.COMMAND


def command(reader: Reader) -> Action:
    """Store the line that was typed if it has a number, or else run it."""
    basic = reader.basic

    def action() -> int:
        text = basic.state.answer.lstrip(b" ")
        if not text:
            return _prompt(basic)
        if text[0] in DIGITS:
            _store(basic, text)
            return _prompt(basic)
        # Two more zeros mark the end of this one-line program.
        line = b":" + tokens.tokenise(text)[:_BUFFER_BYTES] + b"\0\0\0"
        basic.board.load(system.INPUT_BUFFER - 1, line)
        return Phase.SEPARATOR + system.INPUT_BUFFER - 1

    return action


def _store(basic: Basic, text: bytes) -> None:
    statements = text.lstrip(DIGITS + b" ")
    digits = text[: len(text) - len(statements)].rstrip(b" ")
    number = int(digits.replace(b" ", b""))
    if number > LINE_NUMBER_MAX:
        raise BasicError(Fault.SYNTAX)
    _replace(basic, number, number, tokens.tokenise(text[len(digits) :].removeprefix(b" ")))


def _replace(basic: Basic, first: int, last: int, line: bytes = b"") -> None:
    try:
        basic.program.replace(first, last, line)
    finally:
        basic.clear()


def _line_range(reader: Reader) -> tuple[int, int]:
    single = reader.peek() in DIGITS
    first = last = reader.line_number()
    if reader.accept(Token.MINUS) or not single:
        last = reader.line_number() if reader.peek() in DIGITS else LINE_NUMBER_MAX
    reader.expect_end()
    return first, last


def list_(reader: Reader, printed: bool = False) -> Action:
    basic, (first, last) = reader.basic, _line_range(reader)

    def action() -> int:
        basic.board.set_word(system.LINE, system.DIRECT)
        basic.state.last_listed = last
        if printed:
            basic.memory[system.DEVICE] = system.TO_PRINTER
        return Phase.LIST + basic.program.first_from(first)

    return action


def list_line(reader: Reader) -> Action:
    basic, line = reader.basic, reader.at
    program = basic.program

    def action() -> int:
        number = program.number_at(line)
        if number is None or number > basic.state.last_listed or basic.state.breaking:
            return Phase.READY
        start = line + HEADER_BYTES
        stored = basic.memory[start : start + _LISTED_BYTES_MAX].tobytes().partition(b"\0")[0]
        basic.write(b"%d %b\r" % (number, tokens.spell(stored)))
        return Phase.LIST + basic.board.word(line)

    return action


def delete(reader: Reader) -> Action:
    basic, (first, last) = reader.basic, _line_range(reader)

    def action() -> int:
        if first > last or basic.program.number_at(basic.program.first_from(last)) != last:
            raise BasicError(Fault.FUNCTION_CODE)
        _replace(basic, first, last)
        return Phase.READY

    return action


def new(reader: Reader) -> Action:
    reader.expect_end()
    basic = reader.basic

    def action() -> int:
        basic.screen.clear()
        basic.new()
        return Phase.READY

    return action


def system_(reader: Reader) -> Action:
    reader.cost += costs.CLEAR_SCREEN
    basic = reader.basic

    def action() -> int:
        basic.cold_start()
        return Phase.READY

    return action


def random(reader: Reader) -> Action:
    """The real machine takes the Z80's refresh counter, which goes with the time."""
    board = reader.basic.board
    return lambda: board.write(system.SEED + 1, board.clock >> 3 & 0x7F)
