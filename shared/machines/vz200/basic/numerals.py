"""Numbers as text, in both directions. Each step rounds, as on the real machine."""

import re
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from shared.machines.vz200.basic import costs
from shared.machines.vz200.basic.errors import BasicError, Fault
from shared.machines.vz200.basic.numbers import (
    Number,
    add,
    divide,
    multiply,
    negate,
    to_single,
)

# Blanks count for nothing. In a program the exponent's sign is a token.
_NUMERAL = re.compile(
    rb"([-+]?)([0-9 ]*)(?:(\.)([0-9 ]*))?(?:([ED]) *([-+\xcd\xce]?)([0-9 ]*)|([%!#]))?"
)
# One more digit after these makes a single, and a double.
_INTEGER_LIMIT, _SINGLE_LIMIT = 3277, 1_000_000
_EXPONENT_MAX = 99


class Numeral(NamedTuple):
    value: Number
    length: int
    cost: int


@lru_cache(maxsize=512)
def _convert(numeral: bytes, precise: bool) -> Numeral:
    match = _NUMERAL.fullmatch(numeral)
    assert match
    sign, whole, point, places, letter, exponent_sign, exponent, suffix = (
        part.replace(b" ", b"") for part in match.groups(b"")
    )
    value: Number = Fraction(0) if precise else 0
    cost = 0
    for place, digit in enumerate(whole + places):
        if type(value) is float and value >= _SINGLE_LIMIT:
            value = Fraction(value)
        if not value or (type(value) is int and place < len(whole) and value < _INTEGER_LIMIT):
            cost += costs.DIGIT
        else:
            cost += costs.DOUBLE_DIGIT if type(value) is Fraction else costs.LONG_DIGIT
        if value or digit != ord("0"):
            value = add(multiply(value, 10), digit - ord("0"))
    if suffix == b"%" and (point or type(value) is not int):
        raise BasicError(Fault.SYNTAX)
    if letter == b"D" or suffix == b"#":
        value = Fraction(value)
    elif letter or suffix == b"!" or (point and type(value) is int):
        value = to_single(value)
    tens = min(int(exponent or 0), _EXPONENT_MAX)
    tens = (-tens if exponent_sign in (b"-", b"\xce") else tens) - len(places)
    for _ in range(abs(tens)):
        if value:
            value = multiply(value, 10) if tens > 0 else divide(value, 10)
    if tens > 0:
        cost += tens * costs.POWER_OF_TEN
    else:
        cost -= tens * (
            costs.DOUBLE_DECIMAL_PLACE if type(value) is Fraction else costs.DECIMAL_PLACE
        )
    return Numeral(negate(value) if sign == b"-" else value, len(numeral), cost)


def parse(text: bytes, precise: bool = False) -> Numeral:
    """The number that `text` starts with, which may be an empty 0. `precise` asks for a double."""
    match = _NUMERAL.match(text, 0, 255)
    assert match
    return _convert(match[0], precise)


def significant_digits(number: Number) -> tuple[int, int]:
    """The 6 digits (16 for a double) of a number that is not 0, and their power of ten."""
    value: Number = abs(number) if type(number) is Fraction else abs(float(number))
    top = 10**16 if type(number) is Fraction else 10**6
    tens = 0
    while 20 * value < 2 * top - 1:
        value, tens = multiply(value, 10), tens - 1
    while 2 * value >= 2 * top - 1:
        value, tens = divide(value, 10), tens + 1
    return (int(2 * value) + 1) // 2, tens


def show(number: Number) -> tuple[bytes, int]:
    """As STR$ gives it, with a column for the sign; and the cost of that."""
    if type(number) is int or not number:
        return b"% d" % int(number), costs.FORMAT_INTEGER
    whole, tens = significant_digits(number)
    digits = b"%d" % whole
    point = len(digits) + tens  # Digits before the point.
    suffix = b""
    if not -1 <= point <= len(digits):
        suffix = b"%b%+03d" % (b"D" if type(number) is Fraction else b"E", point - 1)
        point = 1
    elif point < 0:
        digits, point = b"0" + digits, 0
    text = (digits[:point] + b"." + digits[point:].rstrip(b"0")).rstrip(b".")
    cost = costs.FORMAT_DOUBLE if type(number) is Fraction else costs.FORMAT_SINGLE
    cost += tens * costs.DECIMAL_PLACE if tens > 0 else -tens * costs.FORMAT_SCALING
    return (b"-" if number < 0 else b" ") + text + suffix, cost
