"""BASIC's binary operators."""

import operator
from collections.abc import Callable
from typing import Any

from shared.machines.vz200.basic import costs, maths, numbers
from shared.machines.vz200.basic.errors import BasicError, Fault
from shared.machines.vz200.basic.numbers import DOUBLE, INTEGER, SINGLE, STRING, Number
from shared.machines.vz200.basic.reader import Reader
from shared.machines.vz200.basic.terms import Term, typed, whole
from shared.machines.vz200.basic.tokens import Token

STRING_BYTES_MAX = 255

# A comparison is any mix of these three tokens, read as bits.
RELATIONS: dict[int, int] = {Token.GREATER: 1, Token.EQUAL: 2, Token.LESS: 4}
_TESTS: dict[int, Callable[[Any, Any], bool]] = {
    1: operator.gt,
    2: operator.eq,
    3: operator.ge,
    4: operator.lt,
    5: operator.ne,
    6: operator.le,
    7: lambda left, right: True,
}


def _power(base: Number, exponent: Number) -> Number:
    return maths.power(numbers.to_single(base), numbers.to_single(exponent))


def compare(reader: Reader, relation: int, left: Term, right: Term) -> Term:
    string = STRING in (left.kind, right.kind)
    left, right = typed(left, string), typed(right, string)
    if string:
        reader.cost += costs.COMPARE_STRINGS
    else:
        _charge(reader, left, right, costs.INTEGER_COMPARE, costs.COMPARE)
    test, first, second, fixed = _TESTS[relation], left.evaluate, right.evaluate, right.constant
    if fixed is not None:
        return Term(lambda: -test(first(), fixed), INTEGER)
    return Term(lambda: -test(first(), second()), INTEGER)


def combine(reader: Reader, token: int, left: Term, right: Term) -> Term:
    if token == Token.PLUS and STRING in (left.kind, right.kind):
        return _join(reader, typed(left, string=True), typed(right, string=True))
    if token in (Token.AND, Token.OR):
        return _logic(reader, token, left, right)
    left, right = typed(left, string=False), typed(right, string=False)
    apply, integer_cost, cost = {
        Token.PLUS: (numbers.add, costs.INTEGER_ADD, costs.ADD),
        Token.MINUS: (numbers.subtract, costs.INTEGER_ADD, costs.ADD),
        Token.TIMES: (numbers.multiply, costs.INTEGER_MULTIPLY, costs.MULTIPLY),
        Token.DIVIDE: (numbers.divide, None, costs.DIVIDE),
        Token.POWER: (_power, None, costs.POWER),
    }[Token(token)]
    kind = _charge(reader, left, right, integer_cost, cost)
    first, second = left.evaluate, right.evaluate
    return Term(lambda: apply(first(), second()), kind)


def _charge(reader: Reader, left: Term, right: Term, integer_cost: int | None, cost: int) -> int:
    """Gives the kind of number in which the work is done."""
    kinds = left.kind, right.kind
    if kinds == (INTEGER, INTEGER) and integer_cost is not None:
        reader.cost += integer_cost
        return INTEGER
    reader.cost += kinds.count(INTEGER) * costs.TO_SINGLE
    reader.cost += cost * costs.DOUBLE_FACTOR if DOUBLE in kinds else cost
    return DOUBLE if DOUBLE in kinds else SINGLE


def _logic(reader: Reader, token: int, left: Term, right: Term) -> Term:
    reader.cost += costs.LOGIC
    first = whole(reader, left, numbers.to_integer)
    second = whole(reader, right, numbers.to_integer)
    if token == Token.AND:
        return Term(lambda: first() & second(), INTEGER)
    return Term(lambda: first() | second(), INTEGER)


def _join(reader: Reader, left: Term, right: Term) -> Term:
    reader.cost += costs.JOIN
    board, strings = reader.basic.board, reader.basic.strings
    first, second = left.evaluate, right.evaluate
    # A temporary operand still takes its own room while the result is made.
    first_copies, second_copies = 1 + left.temporary, 1 + right.temporary

    def join() -> bytes:
        head, tail = first(), second()
        text: bytes = head + tail
        if len(text) > STRING_BYTES_MAX:
            raise BasicError(Fault.STRING_TOO_LONG)
        strings.need(len(head) * first_copies + len(tail) * second_copies)
        board.clock += len(text) * costs.STRING_BYTE
        return text

    return Term(join, STRING)
