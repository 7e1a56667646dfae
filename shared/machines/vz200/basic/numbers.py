"""BASIC's three kinds of number: their arithmetic, and their form in memory.

An integer is an `int` of 16 bits. A single is a `float` that fits in 24 bits of mantissa, and a
double a `Fraction` that fits in 56. Only exact or correctly rounded operations on floats are
used, so every computer gets the same bits.
"""

import struct
from collections.abc import Callable
from fractions import Fraction
from math import fabs, floor, frexp, ldexp

from shared.machines.vz200.basic.errors import BasicError, Fault

Number = int | float | Fraction

# A type's code is also the size of its value in memory.
INTEGER, STRING, SINGLE, DOUBLE = 2, 3, 4, 8

_SINGLE_BITS, _DOUBLE_BITS, _GUARD_BITS = 24, 56, 8
_BIAS = 128
_SMALLEST, _TOO_LARGE = ldexp(1, -128), ldexp(1, 127)
_SPLITTER = float(2**29 + 1)  # Multiplying by this and subtracting leaves a float's top 24 bits.

_INT16, _UINT32, _UINT64 = struct.Struct("<h"), struct.Struct("<I"), struct.Struct("<Q")
# By the top nine bits of a single, which are its exponent and sign.
_SCALES = [
    ldexp(sign, exponent - _BIAS - _SINGLE_BITS) if exponent else 0.0
    for exponent in range(256)
    for sign in (1, -1)
]


def type_of(number: Number) -> int:
    return INTEGER if type(number) is int else SINGLE if type(number) is float else DOUBLE


def single(value: float) -> float:
    """Round to a single, halves away from zero."""
    mantissa, exponent = frexp(value)
    rounded = ldexp(int(mantissa * 0x1000000 + (0.5 if value > 0 else -0.5)), exponent - 24)
    if _SMALLEST <= abs(rounded) < _TOO_LARGE:
        return rounded
    if exponent > 0:
        raise BasicError(Fault.OVERFLOW)
    return 0.0


def _split(value: Fraction, bits: int) -> tuple[int, int]:
    """A mantissa of `bits` bits, rounded half up, and the exponent that `frexp` would give."""
    top, bottom = abs(value.numerator), value.denominator
    exponent = top.bit_length() - bottom.bit_length()
    shift = bits + 1 - exponent
    mantissa = (top << shift) // bottom if shift > 0 else top // (bottom << -shift)
    if mantissa >> bits + 1:
        mantissa, exponent = mantissa >> 1, exponent + 1
    mantissa = mantissa + 1 >> 1
    return (mantissa >> 1, exponent + 1) if mantissa >> bits else (mantissa, exponent)


def _join(mantissa: int, exponent: int) -> Fraction:
    shift = exponent - _DOUBLE_BITS
    return Fraction(mantissa << shift) if shift > 0 else Fraction(mantissa, 1 << -shift)


def double(value: Fraction) -> Fraction:
    mantissa, exponent = _split(value, _DOUBLE_BITS)
    if exponent >= _BIAS:
        raise BasicError(Fault.OVERFLOW)
    if exponent <= -_BIAS:
        return Fraction(0)
    return _join(mantissa if value > 0 else -mantissa, exponent)


def to_single(number: Number) -> float:
    if type(number) is not Fraction:
        return float(number)
    mantissa, exponent = _split(number, _SINGLE_BITS)
    return single(ldexp(mantissa if number > 0 else -mantissa, exponent - _SINGLE_BITS))


def to_integer(number: Number) -> int:
    whole = floor(to_single(number) if type(number) is Fraction else number)
    if -0x8000 <= whole <= 0x7FFF:
        return whole
    raise BasicError(Fault.OVERFLOW)


def to_byte(number: Number) -> int:
    whole = number if type(number) is int else to_integer(number)
    if 0 <= whole <= 0xFF:
        return whole
    raise BasicError(Fault.FUNCTION_CODE)


def signed(word: int) -> int:
    return (word ^ 0x8000) - 0x8000


def fitted(whole: int) -> Number:
    """An integer if it fits in one, or else a single."""
    return whole if -0x8000 <= whole <= 0x7FFF else single(whole)


def negate(number: Number) -> Number:
    return fitted(-number) if type(number) is int else -number


def add(left: Number, right: Number) -> Number:
    if type(left) is Fraction or type(right) is Fraction:
        return double(Fraction(left) + Fraction(right))
    total = left + right
    if type(total) is int:
        return total if -0x8000 <= total <= 0x7FFF else float(total)
    spread = total * _SPLITTER
    if spread - (spread - total) == total and _SMALLEST <= fabs(total) < _TOO_LARGE:
        return total
    return add_singles(float(left), float(right))


def add_singles(left: float, right: float) -> float:
    """The smaller loses whatever does not fit in a guard byte below the larger."""
    larger, smaller = (left, right) if abs(left) >= abs(right) else (right, left)
    exponent = frexp(larger)[1]
    if not smaller or exponent - frexp(smaller)[1] > _SINGLE_BITS:
        return larger
    unit = exponent - _SINGLE_BITS - _GUARD_BITS
    return single(larger + ldexp(int(ldexp(smaller, -unit)), unit))


def subtract(left: Number, right: Number) -> Number:
    return add(left, -right)


def multiply(left: Number, right: Number) -> Number:
    if type(left) is Fraction or type(right) is Fraction:
        return double(Fraction(left) * Fraction(right))
    product = left * right
    return fitted(product) if type(product) is int else single(float(product))


def divide(left: Number, right: Number) -> Number:
    if not right:
        raise BasicError(Fault.DIVISION_BY_ZERO)
    if type(left) is Fraction or type(right) is Fraction:
        return double(Fraction(left) / Fraction(right))
    return single(float(left / right))


def read_integer(memory: memoryview, address: int) -> int:
    value: int = _INT16.unpack_from(memory, address)[0]
    return value


def read_single(memory: memoryview, address: int) -> float:
    bits: int = _UINT32.unpack_from(memory, address)[0]
    return (bits & 0x7FFFFF | 0x800000) * _SCALES[bits >> 23]


def read_double(memory: memoryview, address: int) -> Fraction:
    (bits,) = _UINT64.unpack_from(memory, address)
    if not bits >> _DOUBLE_BITS:
        return Fraction(0)
    sign = 1 << _DOUBLE_BITS - 1
    mantissa = bits & sign - 1 | sign
    return _join(-mantissa if bits & sign else mantissa, (bits >> _DOUBLE_BITS) - _BIAS)


def write_integer(memory: memoryview, address: int, number: Number) -> None:
    _INT16.pack_into(memory, address, to_integer(number))


def write_single(memory: memoryview, address: int, number: Number) -> None:
    mantissa, exponent = frexp(to_single(number) if type(number) is Fraction else number)
    # The mantissa's leading 1 gives way to the sign.
    if mantissa > 0:
        bits = int(mantissa * 0x1000000) - 0x800000 | exponent + _BIAS << 24
    else:
        bits = int(mantissa * -0x1000000) | exponent + _BIAS << 24 if mantissa else 0
    _UINT32.pack_into(memory, address, bits)


def write_double(memory: memoryview, address: int, number: Number) -> None:
    bits = 0
    if number:
        mantissa, exponent = _split(Fraction(number), _DOUBLE_BITS)
        bits = mantissa - ((number > 0) << _DOUBLE_BITS - 1) | exponent + _BIAS << _DOUBLE_BITS
    _UINT64.pack_into(memory, address, bits)


READERS: dict[int, Callable[[memoryview, int], Number]] = {
    INTEGER: read_integer,
    SINGLE: read_single,
    DOUBLE: read_double,
}
WRITERS = {INTEGER: write_integer, SINGLE: write_single, DOUBLE: write_double}
