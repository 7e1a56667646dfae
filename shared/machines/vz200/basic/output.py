"""Statements that print, draw, sound and POKE."""

from collections.abc import Callable

from shared.machines.vz200.basic import (
    costs,
    expressions,
    functions,
    notes,
    numerals,
    system,
    tape,
    using,
)
from shared.machines.vz200.basic.errors import BasicError, Fault
from shared.machines.vz200.basic.program import Action
from shared.machines.vz200.basic.reader import CLOSE, COMMA, OPEN, SEMICOLON, Reader
from shared.machines.vz200.basic.runtime import Basic
from shared.machines.vz200.basic.screen import CELLS
from shared.machines.vz200.basic.state import Phase
from shared.machines.vz200.basic.terms import typed
from shared.machines.vz200.basic.tokens import Token
from shared.machines.vz200.board import GRAPHICS_BIT, ORANGE_BIT, RAM, VIDEO

_ZONE, _LAST_PRINTER_ZONE = 16, 112


def _within(value: int, low: int, high: int) -> int:
    if not low <= value <= high:
        raise BasicError(Fault.FUNCTION_CODE)
    return value


def print_(reader: Reader) -> Action:
    reader.cost += costs.PRINT
    screen = reader.basic.screen
    if not reader.basic.board.first_rules and reader.accept(ord("#")):
        return tape.print_(reader)
    if not reader.accept(ord("@")):
        return print_item(reader)
    reader.cost += costs.PRINT_AT
    cell = expressions.integer(reader)
    reader.expect(COMMA)
    reader.phase = Phase.PRINT
    return lambda: screen.move_to(_within(cell(), 0, CELLS - 1))


def lprint(reader: Reader) -> Action:
    reader.phase = Phase.PRINT
    board = reader.basic.board
    return lambda: board.write(system.DEVICE, system.TO_PRINTER)


def copy(reader: Reader) -> Action:
    reader.cost += costs.COPY
    return reader.basic.printer.copy_screen


def _last(basic: Basic, item: Action) -> Action:
    """The item that ends a PRINT."""

    def action() -> None:
        item()
        basic.back_to_screen()

    return action


def print_item(reader: Reader) -> Action:
    basic = reader.basic
    if reader.at_end():
        return _last(basic, lambda: basic.write(b"\r"))
    if reader.accept(Token.USING):
        return _using(reader)
    if spacing := _spacing(reader):
        # After one of these, the statement ends without a new line.
        if reader.at_end():
            return _last(basic, spacing)
        reader.phase = Phase.PRINT
        return spacing
    reader.cost += costs.PRINT_ITEM
    evaluate = expressions.expression(reader).evaluate
    reader.phase = Phase.PRINT

    def action() -> None:
        value = evaluate()
        if not isinstance(value, bytes):
            text, cost = numerals.show(value)
            basic.board.clock += cost
            value = text + b" "
        basic.write(value)

    return action


def _spacing(reader: Reader) -> Action | None:
    basic = reader.basic
    if reader.accept(SEMICOLON):
        reader.cost += costs.SIMPLE
        return basic.screen.wait
    if reader.accept(COMMA):
        return lambda: basic.write(_comma(basic))
    if reader.accept(Token.TAB):
        column = expressions.byte(reader)
        reader.expect(CLOSE)
        return lambda: basic.write(b" " * ((column() & 63) - _tab_column(basic)))
    return None


def _comma(basic: Basic) -> bytes:
    device = basic.device
    if device == system.TO_TAPE:
        return b","
    if device == system.TO_PRINTER and basic.printer.column >= _LAST_PRINTER_ZONE:
        return b"\r"
    column = system.PRINTER_COLUMN if device == system.TO_PRINTER else system.COMMA_COLUMN
    return b" " * (_ZONE - basic.memory[column] % _ZONE)


def _tab_column(basic: Basic) -> int:
    device = basic.device
    if device == system.TO_TAPE:
        raise BasicError(Fault.FUNCTION_CODE)
    return basic.printer.column if device == system.TO_PRINTER else basic.screen.column


def _using(reader: Reader) -> Action:
    state = reader.basic.state
    pattern = typed(expressions.expression(reader), string=True).evaluate
    reader.expect(SEMICOLON)
    reader.phase = Phase.USING

    def action() -> None:
        state.format, state.format_at = pattern(), 0

    return action


def using_item(reader: Reader) -> Action:
    reader.cost += costs.PRINT_USING
    basic, evaluate = reader.basic, expressions.expression(reader).evaluate
    state, write = basic.state, basic.write
    ends_line = not (reader.accept(SEMICOLON) or reader.accept(COMMA))
    if ends_line:
        reader.expect_end()
    elif not reader.at_end():
        reader.phase = Phase.USING

    def action() -> None:
        value = evaluate()
        field = using.FIELD.search(state.format, state.format_at)
        write(state.format[state.format_at : field.start() if field else None])
        if not field:
            raise BasicError(Fault.FUNCTION_CODE)
        write(using.fill(field, value))
        # The text up to the next field goes out now. After the last, the format starts again.
        following = using.FIELD.search(state.format, field.end())
        write(state.format[field.end() : following.start() if following else None])
        state.format_at = following.start() if following else 0
        if ends_line:
            write(b"\r")

    return action if reader.phase == Phase.USING else _last(basic, action)


def cls(reader: Reader) -> Action:
    return reader.basic.screen.clear


def mode(reader: Reader) -> Action:
    reader.cost += costs.MODE
    basic = reader.basic
    reader.expect(OPEN)
    number = expressions.byte(reader)
    reader.expect(CLOSE)

    def action() -> None:
        graphics = _within(number(), 0, 1)
        basic.screen.set_latch(basic.memory[system.LATCH] & ~GRAPHICS_BIT | graphics * GRAPHICS_BIT)
        basic.board.load(VIDEO, (b"\0" if graphics else b" ") * (RAM - VIDEO))

    return action


def color(reader: Reader) -> Action:
    reader.cost += costs.COLOR
    basic, memory = reader.basic, reader.basic.memory
    foreground = None if reader.peek() == COMMA else expressions.byte(reader)
    background = expressions.byte(reader) if reader.accept(COMMA) else None

    def action() -> None:
        if foreground:
            memory[system.COLOUR] = _within(foreground(), 1, 8) - 1 << 4
        if background:
            orange = _within(background(), 0, 1) * ORANGE_BIT
            basic.screen.set_latch(memory[system.LATCH] & ~ORANGE_BIT | orange)

    return action


def plot(reader: Reader, lit: bool) -> Action:
    reader.cost += costs.PLOT
    locate = functions.pixel(reader, *expressions.arguments(reader, (2,)))
    memory = reader.basic.memory
    return lambda: paint(memory, *locate(), lit)


def paint(memory: memoryview, address: int, shift: int, lit: bool) -> None:
    colour = memory[system.COLOUR] >> 4 & 3 if lit else 0
    memory[address] = memory[address] & ~(3 << shift) | colour << shift


def sound(reader: Reader) -> Action:
    basic = reader.basic
    pitch, duration = _pair(reader, expressions.byte)
    if reader.accept(SEMICOLON):
        reader.phase = Phase.SOUND
    return lambda: notes.play(basic, pitch(), duration())


def _pair(
    reader: Reader, first: Callable[[Reader], Callable[[], int]]
) -> tuple[Callable[[], int], Callable[[], int]]:
    head = first(reader)
    reader.expect(COMMA)
    return head, expressions.byte(reader)


def poke(reader: Reader) -> Action:
    reader.cost += costs.POKE
    address, value = _pair(reader, expressions.integer)
    store = reader.basic.poke
    return lambda: store(address() & 0xFFFF, value())


def out(reader: Reader) -> Action:
    """No port takes output, but the arguments must be good."""
    port, value = _pair(reader, expressions.byte)

    def action() -> None:
        port()
        value()

    return action
