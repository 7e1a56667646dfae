"""The formats of PRINT USING."""

import re
from fractions import Fraction

from shared.machines.vz200.basic import numerals
from shared.machines.vz200.basic.errors import BasicError, Fault
from shared.machines.vz200.basic.numbers import Number

FIELD = re.compile(
    rb"""(?P<string> ! | %\ *% )
    | (?P<plus>\+)?
      (?P<whole> (?: \*\*\$? | \$\$ | \# ) [\#,]* | (?=\.\#) )
      (?P<places> \.\#* )?
      (?P<exponent> \[{4} )?
      (?(plus) | (?P<sign>[-+])? )""",
    re.VERBOSE,
)
_DIGITS_MAX = 24
_TOO_LARGE = 10**16


def fill(field: re.Match[bytes], value: Number | bytes) -> bytes:
    if isinstance(value, bytes) != bool(field["string"]):
        raise BasicError(Fault.TYPE_MISMATCH)
    width = len(field[0])
    if isinstance(value, bytes):
        return value[:width].ljust(width)

    whole, point = field["whole"], field["places"] or b""
    places = len(point[1:])
    if len(whole) + len(point) > _DIGITS_MAX:
        raise BasicError(Fault.FUNCTION_CODE)
    if not -_TOO_LARGE < value < _TOO_LARGE and not field["exponent"]:
        return b"%" + numerals.show(value)[0]
    signed = field["plus"] or field["sign"]
    sign = b"-" if value < 0 else b"+" if signed == b"+" else b" " if signed else b""
    before, after = (b"", sign) if field["sign"] else (sign, b"")
    if b"$" in whole:
        before += b"$"

    digits, tens = numerals.significant_digits(value) if value else (0, 0)
    if field["exponent"]:
        # The first column is kept for the sign, unless that has its own.
        leading = max(len(whole) - (not signed), -1 if places else 1)
        exponent = len(str(digits)) + tens - leading if value else 0
        after = b"%b%+03d" % (b"D" if type(value) is Fraction else b"E", exponent) + after
        tens -= exponent
    units, fraction = divmod(
        int(digits * Fraction(10) ** (tens + places) + Fraction(1, 2)), 10**places
    )
    body = format(units, "," if b"," in whole and not field["exponent"] else "").encode()
    if point:
        after = b"." + (b"%0*d" % (places, fraction) if places else b"") + after
    if point and not units and len(before + body + after) > width:
        body = b""
    text = before + body + after
    if len(text) > width:
        return b"%" + text
    return text.rjust(width, b"*" if whole.startswith(b"*") else b" ")
