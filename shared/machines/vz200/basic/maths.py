"""Logarithms, powers and trigonometry, in single precision and without the C library.

The polynomials are from Hastings, "Approximations for Digital Computers" (1955), and Abramowitz
and Stegun, "Handbook of Mathematical Functions" (4.2.45 and 4.4.49). Their last digits are
tuned to what the real machine prints, since some programs lean on its errors.
"""

from collections.abc import Sequence
from math import floor, frexp, ldexp

from shared.machines.vz200.basic.errors import BasicError, Fault
from shared.machines.vz200.basic.numbers import add_singles, single

_HALF_PI = single(1.5707963267948966)
_LN_2 = single(0.6931471805599453)
_LOG2_E = single(1.4426950408889634)
_ROOT_HALF = single(0.7071067811865476)


def _singles(*coefficients: float) -> tuple[float, ...]:
    return tuple(map(single, coefficients))


# Highest power first.
_LOG2 = _singles(0.59897864, 0.9614706, 2.8853924)
_EXP = _singles(-0.0001413161, 0.001329882, -0.00830136, 0.04165735, -0.16666532, 0.49999997, -1, 1)
_SINE = _singles(39.71067, -76.575, 81.602234, -41.341675, 6.283185)
_ARCTANGENT = _singles(
    *(0.0028662258, -0.016165737, 0.042909615, -0.075289637),
    *(0.106562644, -0.14208901, 0.1999355, -0.33333147, 1),
)


def _polynomial(coefficients: Sequence[float], x: float) -> float:
    total = coefficients[0]
    for coefficient in coefficients[1:]:
        total = add_singles(single(total * x), coefficient)
    return total


def _odd_polynomial(coefficients: Sequence[float], x: float) -> float:
    return single(_polynomial(coefficients, single(x * x)) * x)


def log(x: float) -> float:
    if x <= 0:
        raise BasicError(Fault.FUNCTION_CODE)
    mantissa, exponent = frexp(x)
    ratio = add_singles(1, -single(2 * _ROOT_HALF / add_singles(mantissa, _ROOT_HALF)))
    log2 = add_singles(add_singles(_odd_polynomial(_LOG2, ratio), -0.5), exponent)
    return single(log2 * _LN_2)


def exp(x: float) -> float:
    twos = floor(single(x * _LOG2_E)) + 1
    if twos > 126:
        raise BasicError(Fault.OVERFLOW)
    if twos < -127:
        return 0.0
    return single(ldexp(_polynomial(_EXP, add_singles(single(twos * _LN_2), -x)), twos))


def power(base: float, exponent: float) -> float:
    if not exponent:
        return 1.0
    if not base:
        if exponent < 0:
            raise BasicError(Fault.DIVISION_BY_ZERO)
        return 0.0
    if base < 0 and exponent.is_integer():
        return power(-base, exponent) * (-1 if int(exponent) & 1 else 1)
    return exp(single(log(base) * exponent))


def square_root(x: float) -> float:
    return power(x, 0.5)


def sine(x: float) -> float:
    turns = single(x / (4 * _HALF_PI))
    past_peak = add_singles(0.25, -add_singles(turns, -float(floor(turns))))
    # Fold the turn into the quarter on either side of zero.
    if past_peak >= 0:
        return _odd_polynomial(_SINE, add_singles(0.25, -past_peak))
    from_trough = add_singles(past_peak, 0.5)
    return _odd_polynomial(_SINE, add_singles(abs(from_trough), -0.25))


def cosine(x: float) -> float:
    return sine(add_singles(x, _HALF_PI))


def tangent(x: float) -> float:
    if not (across := cosine(x)):
        raise BasicError(Fault.DIVISION_BY_ZERO)
    return single(sine(x) / across)


def arctangent(x: float) -> float:
    if x < 0:
        return -arctangent(-x)
    if x < 1:
        return _odd_polynomial(_ARCTANGENT, x)
    return add_singles(_HALF_PI, -_odd_polynomial(_ARCTANGENT, single(1 / x)))
