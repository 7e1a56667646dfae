"""Statements that decide what runs next."""

import re

from shared.machines.vz200.basic import costs, expressions, numbers, system
from shared.machines.vz200.basic.errors import BasicError, Fault
from shared.machines.vz200.basic.numbers import INTEGER, SINGLE
from shared.machines.vz200.basic.program import HEADER_BYTES, Action
from shared.machines.vz200.basic.reader import COMMA, OPEN, Reader
from shared.machines.vz200.basic.state import ADDRESS, Phase
from shared.machines.vz200.basic.tokens import Token

_LINE = int(Phase.LINE)
_SEPARATOR = int(Phase.SEPARATOR)
_REST_OF_STATEMENT = re.compile(rb'(?:[^":\0]+|"[^"\0]*"?)*+')
_IF_ELSE_OR_END = re.compile(rb'"[^"\0]*"?|(?P<if>\x8f)|(?P<else>: *\x95)|(?P<end>\0|\Z)')


def nothing() -> None:
    """The action of a step that only moves on."""


def statement_end(memory: memoryview, address: int) -> int:
    match = _REST_OF_STATEMENT.match(memory, address)
    assert match
    return min(match.end(), ADDRESS)


def skip_statement(reader: Reader) -> Action:
    reader.skip_to(statement_end(reader.basic.memory, reader.at))
    return nothing


def skip_line(reader: Reader) -> Action:
    reader.skip_to(reader.basic.program.line_end(reader.at))
    return nothing


def goto(reader: Reader) -> Action:
    reader.cost += costs.GOTO
    number, find, here = reader.line_number(), reader.basic.program.find, reader.at
    return lambda: _LINE + find(number, here)


def gosub(reader: Reader) -> Action:
    return _calling(reader, goto(reader))


def _calling(reader: Reader, jump: Action) -> Action:
    reader.cost += costs.GOSUB
    skip_statement(reader)
    call, back = reader.basic.stack.call, reader.at

    def action() -> int | None:
        if place := jump():
            call(back)
        return place

    return action


def return_(reader: Reader) -> Action:
    reader.expect_end()
    reader.cost += costs.RETURN
    come_back = reader.basic.stack.come_back
    return lambda: _SEPARATOR + come_back()


def on(reader: Reader) -> Action:
    if reader.accept(Token.ERROR):
        return _on_error(reader)
    reader.cost += costs.ON + costs.GOTO
    choice, verb = expressions.byte(reader), reader.take()
    if verb not in (Token.GOTO, Token.GOSUB):
        raise BasicError(Fault.SYNTAX)
    lines = [reader.line_number()]
    while reader.accept(COMMA):
        lines.append(reader.line_number())
    find, here = reader.basic.program.find, reader.at

    def jump() -> int | None:
        chosen = choice()
        return _LINE + find(lines[chosen - 1], here) if 1 <= chosen <= len(lines) else None

    return _calling(reader, jump) if verb == Token.GOSUB else jump


def _on_error(reader: Reader) -> Action:
    reader.expect(Token.GOTO)
    basic, number = reader.basic, reader.line_number()

    def action() -> None:
        basic.board.set_word(system.ERROR_HANDLER, basic.program.find(number) if number else 0)
        if not number and basic.memory[system.HANDLING_ERROR]:
            code = basic.memory[system.ERROR_CODE] // 2 + 1
            basic.board.set_word(system.LINE, basic.board.word(system.ERROR_LINE))
            raise BasicError(Fault(code) if code <= max(Fault) else Fault.UNPRINTABLE)

    return action


def resume(reader: Reader) -> Action:
    basic, onward = reader.basic, reader.accept(Token.NEXT)
    number = 0 if onward else reader.line_number()
    reader.expect_end()

    def action() -> int:
        if not basic.memory[system.HANDLING_ERROR]:
            basic.board.set_word(system.ERROR_HANDLER, 0)
            raise BasicError(Fault.RESUME_WITHOUT)
        basic.memory[system.HANDLING_ERROR] = basic.memory[system.ERROR_CODE] = 0
        if number:
            return _LINE + basic.program.find(number)
        basic.board.set_word(system.LINE, basic.board.word(system.ERROR_LINE))
        failed = basic.state.failed
        if not onward:
            return failed
        at = failed & ADDRESS
        if failed - at == Phase.LINE:
            at += HEADER_BYTES
        elif failed - at == Phase.SEPARATOR:
            at += 1 if basic.memory[at] else 1 + HEADER_BYTES
        end = statement_end(basic.memory, at)
        basic.board.clock += max(end - at, 0) * costs.SKIPPED_BYTE
        return _SEPARATOR + end

    return action


def if_(reader: Reader) -> Action:
    reader.cost += costs.IF
    condition = expressions.number(reader).evaluate
    reader.accept(COMMA)
    reader.accept(Token.THEN)
    reader.phase = Phase.BRANCH
    otherwise = Phase.ELSE + reader.at
    return lambda: None if condition() else otherwise


def seek_else(reader: Reader) -> Action:
    """Each IF on the way takes the next ELSE for itself."""
    open_ifs = 1
    for found in _IF_ELSE_OR_END.finditer(reader.basic.memory, reader.at):
        open_ifs += (found.lastgroup == "if") - (found.lastgroup == "else")
        if not open_ifs:
            reader.phase = Phase.BRANCH
            reader.skip_to(found.end())
            break
        if found.lastgroup == "end":
            reader.skip_to(found.start())
            break
    return nothing


def for_(reader: Reader) -> Action:
    reader.cost += costs.FOR + costs.LET
    basic, name = reader.basic, reader.name()
    if reader.peek() == OPEN:
        raise BasicError(Fault.SYNTAX)
    kind = name & 0xFF
    reader.expect(Token.EQUAL)
    first = expressions.number(reader).evaluate
    reader.expect(Token.TO)
    if kind not in (INTEGER, SINGLE):
        raise BasicError(Fault.TYPE_MISMATCH)
    limit = expressions.number(reader).evaluate
    step = expressions.number(reader).evaluate if reader.accept(Token.STEP) else lambda: 1
    convert = numbers.to_integer if kind == INTEGER else numbers.to_single
    reader.cost += 2 * costs.TO_SINGLE * (kind == SINGLE)
    body = reader.at

    def action() -> None:
        numbers.WRITERS[kind](basic.memory, basic.variables.place(name), first())
        basic.stack.begin_loop(name, convert(limit()), convert(step()), body)

    return action


def next_(reader: Reader) -> Action:
    repeat = reader.basic.stack.repeat_loop
    if reader.at_end():
        return lambda: repeat(0)
    reader.cost += costs.NEXT_NAMED
    name = reader.name()
    if reader.accept(COMMA):
        reader.phase = Phase.NEXT
    return lambda: repeat(name)


def end(reader: Reader) -> Action:
    reader.expect_end()
    basic, onward = reader.basic, _SEPARATOR + reader.at

    def action() -> int:
        basic.allow_cont(onward)
        return Phase.READY

    return action


def stop(reader: Reader) -> Action:
    basic, finish = reader.basic, end(reader)

    def action() -> int:
        finish()
        return basic.stop()

    return action


def cont(reader: Reader) -> Action:
    basic = reader.basic

    def action() -> int:
        if not basic.state.stopped:
            raise BasicError(Fault.CANT_CONT)
        basic.board.set_word(system.LINE, basic.board.word(system.STOPPED_LINE))
        return basic.state.stopped

    return action


def run(reader: Reader) -> Action:
    basic = reader.basic
    number = None if reader.at_end() else reader.line_number()

    def action() -> int:
        basic.clear()
        return _LINE + (basic.program.start if number is None else basic.program.find(number))

    return action
