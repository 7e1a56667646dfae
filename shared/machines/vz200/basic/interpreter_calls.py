"""The parts of the ROM's interpreter that machine code borrows, from what they are seen to do.

They read text at HL, take a line, print, plot and play as BASIC's own statements do. As with the
other entry points, one gives True if it has not finished, or has seen to what runs next.
"""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

from shared.machines.vz200.basic import (
    commands,
    costs,
    entry_points,
    expressions,
    functions,
    interpreter,
    notes,
    numbers,
    output,
    rom,
    system,
)
from shared.machines.vz200.basic.entry_points import CARRY, ZERO, Service
from shared.machines.vz200.basic.errors import BasicError, Fault
from shared.machines.vz200.basic.reader import COMMA, SEMICOLON, Reader
from shared.machines.vz200.basic.runtime import Basic, MachineCodeCall
from shared.machines.vz200.basic.state import Phase
from shared.machines.vz200.board import FRAME

EXTENSION_RETURN = 0x3FF4  # Where a program's own routine for & goes back to.
READY_HOOK_RETURN = 0x3FF5
_TAKING_LINE = 0x3FF6  # Where the processor waits while the editor is at work.
_POINT, _RESET = 0, 1  # Anything else is SET.

_T = TypeVar("_T")

SERVICES: dict[int, Service] = {}
_at = partial(entry_points.serves, SERVICES)


def _read(basic: Basic, compiler: Callable[[Reader], Callable[[], _T]], skip: int = 0) -> _T:
    """Work out the text at HL, and leave HL after it."""
    registers = basic.board.processor.registers
    basic.reread()
    reader = Reader(basic, registers.hl + skip & 0xFFFF)
    try:
        value = compiler(reader)()
    except MachineCodeCall:  # There is no way back from machine code within machine code.
        raise BasicError(Fault.FORMULA_TOO_COMPLEX) from None
    reader.peek()
    basic.board.clock += reader.cost
    registers.hl = reader.at
    return value


@_at(0x2337)
def _expression(basic: Basic) -> None:
    basic.set_accumulator(_read(basic, lambda reader: expressions.expression(reader).evaluate))


def _integer(basic: Basic, skip: int = 0) -> int:
    registers = basic.board.processor.registers
    basic.set_accumulator(value := _read(basic, expressions.integer, skip))
    registers.de = value & 0xFFFF
    registers.a, registers.f = registers.d, ZERO * (not registers.d)
    return value


@_at(0x2B02)
def _integer_to_de(basic: Basic, skip: int = 0) -> None:
    _integer(basic, skip)


@_at(0x2B1C)
def _byte_to_a(basic: Basic, skip: int = 0) -> None:
    registers = basic.board.processor.registers
    registers.a = numbers.to_byte(_integer(basic, skip))
    registers.f = ZERO * Reader(basic, registers.hl).at_end()


# These start a character later.
SERVICES |= {0x2B01: partial(_integer_to_de, skip=1), 0x2B1B: partial(_byte_to_a, skip=1)}


@_at(0x260D)
def _variable_to_de(basic: Basic) -> None:
    def locate(reader: Reader) -> Callable[[], int]:
        target = expressions.target(reader)
        basic.memory[system.ACCUMULATOR_TYPE] = target.kind
        return target.locate

    basic.board.processor.registers.de = _read(basic, locate)


@_at(0x1E5A)
def _line_number_to_de(basic: Basic) -> None:
    registers = basic.board.processor.registers
    registers.de = _read(basic, lambda reader: reader.line_number)
    registers.a = basic.memory[registers.hl]
    registers.f = ZERO * Reader(basic, registers.hl).at_end()


@_at(0x1B2C)
def _find_line(basic: Basic) -> None:
    """BC gets line DE, with carry, or else the next. Zero without carry is the program's end."""
    registers, program = basic.board.processor.registers, basic.program
    registers.bc = line = program.first_from(registers.de)
    number = program.number_at(line)
    registers.hl = line if number is None else basic.board.word(line)
    registers.f = ZERO if number is None else (ZERO | CARRY) * (number == registers.de)


@_at(rom.EXPECT, 0x1C96)
def _expect(basic: Basic) -> bool:
    """The text at HL must have the byte that follows the call. HL then steps on."""
    cpu = basic.board.processor
    back = cpu.pop()
    if basic.memory[back] != basic.memory[cpu.registers.hl]:
        raise BasicError(Fault.SYNTAX)
    cpu.push(back + 1 & 0xFFFF)
    cpu.jump(rom.NEXT_CHARACTER)
    return True


@_at(EXTENSION_RETURN)
def _finish_extension(basic: Basic) -> bool:
    onward = basic.board.processor.registers.hl
    return entry_points.finish_usr(basic, onward.to_bytes(2, "little"))


@_at(0x1997)
def _syntax_error(basic: Basic) -> None:
    raise BasicError(Fault.SYNTAX)


@_at(0x19A2)
def _error_in_e(basic: Basic) -> None:
    code = basic.board.processor.registers.e // 2 + 1
    raise BasicError(Fault(code) if code <= max(Fault) else Fault.UNPRINTABLE)


@_at(READY_HOOK_RETURN)
def _finish_ready(basic: Basic) -> bool:
    basic.leave_machine_code(Phase.COMMAND)
    commands.say_ready(basic)
    return True


@_at(0x1A33, 0x1AEF)
def _prompt(basic: Basic) -> bool:
    """With no READY."""
    basic.state.answer = b""
    basic.leave_machine_code(Phase.COMMAND)
    return True


@_at(0x1B49)
def _new_if_zero(basic: Basic) -> None:
    if basic.board.processor.registers.f & ZERO:
        entry_points.SERVICES[0x1B4A](basic)


@_at(0x1B59)
def _end_program_at_hl(basic: Basic) -> None:
    basic.board.set_word(system.VARIABLES, basic.board.processor.registers.hl + 1)
    entry_points.SERVICES[0x1B5D](basic)


@_at(0x1E83)
def _clear_de_bytes(basic: Basic) -> None:
    """For strings."""
    floor = basic.board.word(system.MEMORY_TOP) - basic.board.processor.registers.de
    basic.board.set_word(system.STRING_FLOOR, floor)
    entry_points.SERVICES[0x1B5D](basic)


@_at(0x36CF)
def _finish_loading(basic: Basic) -> bool | None:
    basic.program.relink()
    basic.clear()
    return entry_points.SERVICES[entry_points.READY_ENTRY](basic)


def _take_line(basic: Basic, at_input: bool = True, prompt: bytes = b"") -> bool:
    cpu = basic.board.processor
    basic.screen.write(prompt)
    basic.state.breaking = False
    basic.editor.open(at_input)
    cpu.registers.iff1 = cpu.registers.iff2 = True
    cpu.jump(_TAKING_LINE)
    return True


SERVICES |= {
    0x03E3: partial(_take_line, at_input=False),
    0x053A: _take_line,
    0x1BBD: _take_line,
    0x1BB3: partial(_take_line, prompt=b"? "),
}


@_at(_TAKING_LINE)
def _await_line(basic: Basic) -> bool:
    """The reply lies in the buffer at its column, with HL just before it. BREAK sets carry."""
    state, registers = basic.state, basic.board.processor.registers
    row = basic.screen.cursor - basic.memory[system.COLUMN]
    question = basic.memory[row : row + state.answer_column].tobytes()
    if broken := state.breaking:
        state.breaking, state.typed, state.answer = False, b"", b""
        basic.editor.close()
    elif state.typed:
        interpreter.take_keys(basic)
    else:
        basic.board.clock = max(basic.board.clock, FRAME)
    if state.editing:
        return True
    basic.board.load(system.INPUT_BUFFER, question + state.answer + b"\0")
    registers.bc = len(question)
    registers.hl = system.INPUT_BUFFER + len(question) - 1
    registers.de = registers.hl + 1 + len(state.answer)
    registers.a, registers.f = (1, CARRY) if broken else (0, ZERO)
    return False


@_at(0x20FE)
def _new_line(basic: Basic) -> None:
    entry_points.print_text(basic, b"\r")


@_at(0x20F9)
def _fresh_line(basic: Basic) -> None:
    entry_points.print_text(basic, b"\r" * bool(basic.screen.column))


@_at(0x214B)
def _tab(basic: Basic) -> None:
    """To column E. The stack has the text of a PRINT that ends there."""
    cpu = basic.board.processor
    entry_points.print_text(basic, b" " * (cpu.registers.e - basic.screen.column))
    cpu.registers.hl = cpu.pop() + 1 & 0xFFFF


@_at(0x0150)
def _plot(basic: Basic) -> None:
    """A is the row. The stack has the column, and then what to do. HL is at a closing bracket."""
    cpu = basic.board.processor
    column, operation = cpu.pop() >> 8, cpu.pop() >> 8
    address, shift = functions.pixel_at(column, cpu.registers.a)
    if operation == _POINT:
        basic.set_accumulator((basic.memory[address] >> shift & 3) + 1)
    else:
        output.paint(basic.memory, address, shift, lit=operation != _RESET)
    basic.board.clock += costs.SERVICE
    cpu.registers.hl = cpu.registers.hl + 1 & 0xFFFF


def _play(basic: Basic, pitch: int, duration: int) -> None:
    registers = basic.board.processor.registers
    notes.play(basic, pitch, duration)
    registers.iff1 = registers.iff2 = True


@_at(0x2BF5)
def _sound(basic: Basic) -> bool:
    """The notes at HL, as they follow the statement."""

    def note(reader: Reader) -> Callable[[], tuple[int, int, bool]]:
        pitch = expressions.byte(reader)
        reader.expect(COMMA)
        duration, more = expressions.byte(reader), reader.accept(SEMICOLON)
        return lambda: (pitch(), duration(), more)

    pitch, duration, more = _read(basic, note)
    _play(basic, pitch, duration)
    return more


@_at(0x2C0E)
def _sound_for_a(basic: Basic) -> None:
    duration = min(max(basic.board.processor.registers.a, 1), notes.DURATION_MAX)
    _play(basic, min(basic.memory[system.PITCH], notes.PITCH_MAX), duration)


_ALIASES = {
    0x3484: 0x01C9,
    0x0033: 0x033A,
    0x308B: 0x033A,
    0x36F5: 0x36E9,
    0x19AE: 0x06CC,  # The ROM goes on at BC, which programs point at READY.
    # A program that gets to these has crashed, and the ROM then restarts.
    **dict.fromkeys((0x002E, 0x0047, 0x0066), 0x0000),
}
SERVICES |= {alias: entry_points.SERVICES[address] for alias, address in _ALIASES.items()}
