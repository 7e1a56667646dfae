"""Statements that give variables their values."""

import re

from shared.machines.vz200.basic import costs, expressions, flow, numbers, numerals, system, tape
from shared.machines.vz200.basic.errors import BasicError, Fault
from shared.machines.vz200.basic.expressions import Target
from shared.machines.vz200.basic.functions import natural
from shared.machines.vz200.basic.numbers import INTEGER, STRING
from shared.machines.vz200.basic.program import HEADER_BYTES, Action
from shared.machines.vz200.basic.reader import COMMA, LETTERS, OPEN, QUOTE, SEMICOLON, Reader
from shared.machines.vz200.basic.runtime import Basic
from shared.machines.vz200.basic.state import ADDRESS, Phase
from shared.machines.vz200.basic.terms import Term, typed, whole
from shared.machines.vz200.basic.tokens import PROGRAM_START, Token

_ITEM = re.compile(rb' *(?:"([^"\0]{0,255})"? *|([^,:\0]{0,255}))')
_DATA_STATEMENT = re.compile(rb" *\x88")
_STATEMENTS_PASSED_MAX = 250
_ITEM_WINDOW = 300
_STACK_ROOM = 40


def let(reader: Reader) -> Action:
    locate, kind = target = expressions.target(reader)
    reader.expect(Token.EQUAL)
    reader.cost += costs.LET
    value = typed(expressions.expression(reader), kind == STRING)
    if kind == STRING:
        return _let_string(reader, target, value)
    if (kind == INTEGER) != (value.kind == INTEGER):
        reader.cost += costs.TO_INTEGER if kind == INTEGER else costs.TO_SINGLE
    write, memory, evaluate = numbers.WRITERS[kind], reader.basic.memory, value.evaluate
    return lambda: write(memory, locate(), evaluate())


def _let_string(reader: Reader, target: Target, value: Term) -> Action:
    reader.cost += costs.LET_STRING
    strings, locate, source = reader.basic.strings, target.locate, value.descriptor
    if value.literal_at >= PROGRAM_START:
        length = len(value.evaluate())
        return lambda: strings.point(locate(), length, value.literal_at)
    if source:
        return lambda: strings.copy(locate(), source())
    evaluate = value.evaluate
    return lambda: strings.write(locate(), evaluate())


def dim(reader: Reader) -> Action:
    name, variables = reader.name(), reader.basic.variables
    bounds = expressions.subscripts(reader) if reader.peek() == OPEN else []
    if reader.accept(COMMA):
        reader.phase = Phase.DIM

    def action() -> None:
        if bounds:
            variables.dimension(name, [bound() + 1 for bound in bounds])
        else:
            variables.place(name)

    return action


def clear(reader: Reader) -> Action:
    basic = reader.basic
    if reader.at_end():
        return basic.clear
    size = whole(reader, expressions.expression(reader), natural)

    def action() -> None:
        floor = basic.board.word(system.MEMORY_TOP) - size()
        if floor <= basic.variables.start + _STACK_ROOM:
            raise BasicError(Fault.OUT_OF_MEMORY)
        basic.board.set_word(system.STRING_FLOOR, floor)
        basic.clear()

    return action


def default_type(reader: Reader, kind: int) -> Action:
    basic, initials = reader.basic, b""
    while not initials or reader.accept(COMMA):
        first = reader.take()
        last = reader.take() if reader.accept(Token.MINUS) else first
        if first not in LETTERS or last not in LETTERS or last < first:
            raise BasicError(Fault.SYNTAX)
        initials += bytes(range(first, last + 1))
    reader.cost += len(initials) * costs.BLANK

    def action() -> None:
        for initial in initials:
            basic.memory[system.DEFAULT_TYPES + initial - ord("A")] = kind
        basic.program.reread()

    return action


def _assign_item(basic: Basic, address: int, kind: int, text: bytes, origin: int = 0) -> int | None:
    """Store the item that starts `text`, which lies at `origin` if it is in the program.

    Gives its length, or None if it is followed by anything but a separator.
    """
    if kind == STRING:
        item = _ITEM.match(text)
        assert item and item.lastindex
        value, length = item[item.lastindex], item.end()
        basic.board.clock += costs.STRING_LITERAL + len(value) * costs.STRING_BYTE
        if origin:
            basic.strings.point(address, len(value), origin + item.start(item.lastindex))
        else:
            basic.strings.write(address, value)
    else:
        digits = text.lstrip(b" ")
        numeral = numerals.parse(digits, precise=kind == numbers.DOUBLE)
        basic.board.clock += costs.LITERAL + numeral.cost
        numbers.WRITERS[kind](basic.memory, address, numeral.value)
        length = len(text) - len(digits[numeral.length :].lstrip(b" "))
    return length if text[length : length + 1] in b",:\0" else None


def restore(reader: Reader) -> Action:
    return reader.basic.restore_data


def read(reader: Reader) -> Action:
    reader.cost += costs.READ
    basic, target = reader.basic, expressions.target(reader)
    if reader.accept(COMMA):
        reader.phase = Phase.READ

    def action() -> int | None:
        if (start := _next_item(basic)) is None:
            return basic.state.place
        address = target.locate()
        text = basic.memory[start : start + _ITEM_WINDOW].tobytes()
        length = _assign_item(basic, address, target.kind, text, start)
        if length is None:
            basic.board.set_word(system.LINE, basic.board.word(system.DATA_LINE))
            raise BasicError(Fault.SYNTAX)
        basic.board.set_word(system.DATA, start + length)
        return None

    return action


def _next_item(basic: Basic) -> int | None:
    """The address of the next DATA item, or None if it is too far off to reach in one step."""
    board, memory = basic.board, basic.memory
    at = board.word(system.DATA)
    if memory[at] == COMMA:
        return at + 1
    for _ in range(_STATEMENTS_PASSED_MAX):
        start, at = at, at + 1
        if not memory[start]:
            if (number := basic.program.number_at(at)) is None:
                raise BasicError(Fault.OUT_OF_DATA)
            board.set_word(system.DATA_LINE, number)
            at += HEADER_BYTES
        if data := _DATA_STATEMENT.match(memory, at):
            return data.end()
        at = flow.statement_end(memory, at)
        board.clock += costs.STATEMENT_PASSED + (at - start) * costs.SKIPPED_BYTE
        if at == ADDRESS:
            raise BasicError(Fault.OUT_OF_DATA)
    board.set_word(system.DATA, at)
    return None


def input_(reader: Reader) -> Action:
    if not reader.basic.board.first_rules and reader.accept(ord("#")):
        return tape.input_(reader)
    basic, prompt = reader.basic, b""
    if reader.accept(QUOTE):
        prompt = expressions.string_literal(reader).evaluate()
        reader.expect(SEMICOLON)
    reader.phase = Phase.INPUT

    def action() -> None:
        if basic.board.word(system.LINE) == system.DIRECT:
            raise BasicError(Fault.ILLEGAL_DIRECT)
        basic.screen.write(prompt + b"? ")
        basic.editor.open(at_input=True)

    return action


def input_item(reader: Reader) -> Action:
    reader.cost += costs.READ
    basic, target = reader.basic, expressions.target(reader)
    state, more = basic.state, reader.accept(COMMA)
    if more:
        reader.phase = Phase.INPUT

    def action() -> int | None:
        length = _assign_item(basic, target.locate(), target.kind, state.answer)
        if length is None:
            basic.screen.write(b"?REDO\r")
            return state.statement
        separator, state.answer = state.answer[length : length + 1], state.answer[length + 1 :]
        if more and separator != b",":
            basic.screen.write(b"?? ")
            basic.editor.open(at_input=True)
        elif separator and not more:
            basic.screen.write(b"?EXTRA IGNORED\r")
        return None

    return action


def tape_item(reader: Reader) -> Action:
    """A variable of INPUT# or IN#."""
    reader.cost += costs.READ
    basic, target = reader.basic, expressions.target(reader)
    state, more = basic.state, reader.accept(COMMA)
    if more:
        reader.phase = Phase.TAPE_INPUT

    def action() -> None:
        length = _assign_item(basic, target.locate(), target.kind, state.answer)
        if length is None:
            raise BasicError(Fault.BAD_FILE_DATA)
        separator, state.answer = state.answer[length : length + 1], state.answer[length + 1 :]
        if more and separator != b",":
            raise BasicError(Fault.OUT_OF_DATA)
        if separator and not more:
            basic.screen.write(b"?EXTRA IGNORED\r")

    return action
