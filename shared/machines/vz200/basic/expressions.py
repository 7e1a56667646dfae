"""Compiling expressions and the names of variables into closures."""

import re
from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple

from shared.machines.vz200.basic import costs, numbers, numerals, operators, terms
from shared.machines.vz200.basic.errors import BasicError, Fault
from shared.machines.vz200.basic.functions import FUNCTIONS, extension, natural
from shared.machines.vz200.basic.numbers import DOUBLE, INTEGER, SINGLE, STRING, Number
from shared.machines.vz200.basic.operators import RELATIONS
from shared.machines.vz200.basic.reader import CLOSE, COMMA, DIGITS, LETTERS, OPEN, QUOTE, Reader
from shared.machines.vz200.basic.terms import Term, typed, whole
from shared.machines.vz200.basic.tokens import TOKENS, Token

_NOT, _COMPARISON, _SIGN = 3, 4, 7
_PRECEDENCE: dict[int, int] = {
    Token.OR: 1,
    Token.AND: 2,
    **dict.fromkeys(RELATIONS, _COMPARISON),
    **dict.fromkeys((Token.PLUS, Token.MINUS), 5),
    **dict.fromkeys((Token.TIMES, Token.DIVIDE), 6),
    Token.POWER: 8,
}
_STRINGS_HELD_MAX = 10
_STRING_LITERAL = re.compile(rb'[^"\0]{0,255}')
_ZEROS: dict[int, Number] = {INTEGER: 0, SINGLE: 0.0, DOUBLE: Fraction(0)}
_DISK_FUNCTIONS = {
    *(TOKENS[word] for word in ("FN", "INSTR", "TIME$")),
    *range(TOKENS["CVI"], TOKENS["MKD$"] + 1),
}


class Target(NamedTuple):
    """A variable or an element that is to be given a value."""

    locate: Callable[[], int]
    kind: int


def expression(reader: Reader) -> Term:
    reader.cost += costs.EXPRESSION
    return _operation(reader, 0)


def number(reader: Reader) -> Term:
    return typed(expression(reader), string=False)


def integer(reader: Reader) -> Callable[[], int]:
    return whole(reader, expression(reader), numbers.to_integer)


def byte(reader: Reader) -> Callable[[], int]:
    return whole(reader, expression(reader), numbers.to_byte)


def arguments(reader: Reader, counts: tuple[int, ...] = ()) -> list[Term]:
    """A list in brackets, which must have one of `counts` items if those are given."""
    reader.expect(OPEN)
    reader.cost += costs.BRACKETS
    found = [expression(reader)]
    while reader.accept(COMMA):
        found.append(expression(reader))
    reader.expect(CLOSE)
    if counts and len(found) not in counts:
        raise BasicError(Fault.SYNTAX)
    return found


def subscripts(reader: Reader) -> list[Callable[[], int]]:
    found = [whole(reader, term, natural) for term in arguments(reader)]
    reader.cost += costs.SUBSCRIPT * len(found)
    return found


def target(reader: Reader) -> Target:
    name, variables = reader.name(), reader.basic.variables
    if reader.peek() == OPEN:
        return Target(_element(reader, name), name & 0xFF)
    return Target(lambda: variables.place(name), name & 0xFF)


def _element(reader: Reader, name: int) -> Callable[[], int]:
    indices, element = subscripts(reader), reader.basic.variables.element
    return lambda: element(name, [index() for index in indices])


def _operation(reader: Reader, floor: int) -> Term:
    """Operands joined by the operators that bind more tightly than `floor`."""
    left = _operand(reader)
    while (precedence := _PRECEDENCE.get(reader.peek(), 0)) > floor:
        token = reader.take()
        relation = RELATIONS.get(token, 0)
        while relation and reader.peek() in RELATIONS:
            if relation & RELATIONS[reader.peek()]:
                raise BasicError(Fault.SYNTAX)
            relation |= RELATIONS[reader.take()]
        held = left.kind == STRING and not left.descriptor
        reader.strings_held += held
        right = _operation(reader, precedence)
        reader.strings_held -= held
        if relation:
            left = operators.compare(reader, relation, left, right)
        else:
            left = operators.combine(reader, token, left, right)
    return left


def _operand(reader: Reader) -> Term:
    reader.count_operand()
    while reader.accept(Token.PLUS):
        reader.cost += costs.BLANK
    code = reader.peek()
    if reader.at_end():
        raise BasicError(Fault.MISSING_OPERAND)
    if code in LETTERS:
        return _variable(reader)
    if code in DIGITS or code == ord("."):
        numeral = numerals.parse(reader.rest())
        reader.at += numeral.length
        reader.cost += costs.LITERAL + numeral.cost
        if numeral.cost > costs.DOUBLE_DECIMAL_PLACE:
            reader.count_operand(converts=True)
        return terms.constant(numeral.value)
    if code == OPEN:
        return arguments(reader, (1,))[0]
    reader.take()
    if code == QUOTE:
        return string_literal(reader)
    if code == Token.MINUS:
        reader.cost += costs.NEGATE
        operand = typed(_operation(reader, _SIGN), string=False)
        evaluate = operand.evaluate
        return Term(lambda: numbers.negate(evaluate()), operand.kind)
    if code == Token.NOT:
        reader.cost += costs.NOT
        bits = whole(reader, _operation(reader, _NOT), numbers.to_integer)
        return Term(lambda: ~bits(), INTEGER)
    if code == TOKENS["VARPTR"]:
        return _varptr(reader)
    if code == ord("&") and not reader.basic.board.first_rules:
        return extension(reader)
    if code in FUNCTIONS:
        call, counts = FUNCTIONS[code]
        reader.cost += costs.FUNCTION
        return call(reader, *arguments(reader, counts)) if counts[0] else call(reader)
    raise BasicError(Fault.DISK_COMMAND if code in _DISK_FUNCTIONS else Fault.SYNTAX)


def string_literal(reader: Reader) -> Term:
    """From just after its opening quote."""
    if reader.strings_held >= _STRINGS_HELD_MAX:
        raise BasicError(Fault.FORMULA_TOO_COMPLEX)
    start, match = reader.at, _STRING_LITERAL.match(reader.rest())
    assert match
    text = match[0]
    reader.at += len(text)
    reader.accept(QUOTE)
    reader.cost += costs.STRING_LITERAL + len(text) * costs.STRING_BYTE
    return Term(lambda: text, STRING, text, literal_at=start)


def _variable(reader: Reader) -> Term:
    name, basic = reader.name(), reader.basic
    kind, memory = name & 0xFF, basic.memory
    locate = _source(reader, name)
    if kind == STRING:
        read_string = basic.strings.read
        return Term(lambda: read_string(at) if (at := locate()) else b"", kind, descriptor=locate)
    read, zero = numbers.READERS[kind], _ZEROS[kind]
    return Term(lambda: read(memory, at) if (at := locate()) else zero, kind)


def _source(reader: Reader, name: int) -> Callable[[], int]:
    """Reading a simple variable does not make it: its address is then 0."""
    if reader.peek() == OPEN:
        return _element(reader, name)
    board, variables = reader.basic.board, reader.basic.variables
    known, search = variables.known.get, variables.search

    def locate() -> int:
        address, cost = known(name) or search(name)
        board.clock += cost
        return address

    return locate


def _varptr(reader: Reader) -> Term:
    reader.expect(OPEN)
    locate = _source(reader, reader.name())
    reader.expect(CLOSE)

    def varptr() -> int:
        if not (address := locate()):
            raise BasicError(Fault.FUNCTION_CODE)
        return numbers.signed(address)

    return Term(varptr, INTEGER)
