"""The ROM's arithmetic, for machine code and compiled BASIC, from what it is seen to do.

The accumulator is the right operand, and takes the result. A single's left operand is in E, D, C
and B, lowest byte first. Integers are in DE and HL.
"""

from collections.abc import Callable
from functools import partial
from math import floor, trunc

from shared.machines.vz200.basic import costs, entry_points, maths, numbers, numerals, system
from shared.machines.vz200.basic.entry_points import CARRY, SIGN, ZERO, Service, accumulator
from shared.machines.vz200.basic.numbers import DOUBLE, SINGLE, STRING, Number, signed, to_single
from shared.machines.vz200.basic.runtime import Basic

_Operator = Callable[[float, float], Number]

SERVICES: dict[int, Service] = {}
_at = partial(entry_points.serves, SERVICES)


def _bytes_at(basic: Basic, address: int, size: int = SINGLE) -> bytes:
    return basic.memory[address : address + size].tobytes().ljust(size, b"\0")


def _single_at(basic: Basic, address: int = system.ACCUMULATOR) -> float:
    return numbers.read_single(memoryview(_bytes_at(basic, address)), 0)


def _in_registers(basic: Basic) -> float:
    registers = basic.board.processor.registers
    held = (registers.bc << 16 | registers.de).to_bytes(SINGLE, "little")
    return numbers.read_single(memoryview(held), 0)


def _give(basic: Basic, value: Number, cost: int = 0) -> None:
    """An integer is also left in HL."""
    basic.board.clock += cost
    basic.set_accumulator(value)
    if isinstance(value, int):
        basic.board.processor.registers.hl = value & 0xFFFF


def _on_singles(operator: _Operator, cost: int, basic: Basic) -> None:
    _give(basic, to_single(operator(_in_registers(basic), _single_at(basic))), cost)


def _on_single_at_hl(operator: _Operator, cost: int, basic: Basic) -> None:
    left = _single_at(basic, basic.board.processor.registers.hl)
    _give(basic, to_single(operator(left, _single_at(basic))), cost)


def _on_integers(operator: _Operator, cost: int, basic: Basic) -> None:
    registers = basic.board.processor.registers
    _give(basic, operator(signed(registers.de), signed(registers.hl)), cost)


def _of_single(function: Callable[[float], float], cost: int, basic: Basic) -> None:
    _give(basic, function(_single_at(basic)), cost)


def _of_number(function: Callable[[Number], Number], basic: Basic) -> None:
    _give(basic, function(accumulator(basic)), costs.TO_SINGLE)


def _sign(number: Number) -> int:
    return (number > 0) - (number < 0)


# The costs in BASIC also cover the reading of an operator, which takes this long.
_READING = 1600
SERVICES |= {
    0x0716: partial(_on_singles, numbers.add, costs.ADD - _READING),
    0x0713: partial(_on_singles, numbers.subtract, costs.ADD - _READING),
    0x0847: partial(_on_singles, numbers.multiply, costs.MULTIPLY - _READING),
    0x08A2: partial(_on_singles, numbers.divide, costs.DIVIDE - _READING),
    0x13F7: partial(_on_singles, maths.power, costs.POWER - _READING),
    0x070B: partial(_on_single_at_hl, numbers.add, costs.ADD - _READING),
    0x0710: partial(_on_single_at_hl, numbers.subtract, costs.ADD - _READING),
    0x0BD2: partial(_on_integers, numbers.add, 0),
    0x0BC7: partial(_on_integers, numbers.subtract, 0),
    0x0BF2: partial(_on_integers, numbers.multiply, costs.INTEGER_MULTIPLY - _READING),
    0x2490: partial(_on_integers, numbers.divide, costs.DIVIDE),
    0x13E7: partial(_of_single, maths.square_root, costs.SQR),
    0x0809: partial(_of_single, maths.log, costs.LOG),
    0x1439: partial(_of_single, maths.exp, costs.EXP),
    0x1547: partial(_of_single, maths.sine, costs.SIN),
    0x1541: partial(_of_single, maths.cosine, costs.SIN),
    0x15A8: partial(_of_single, maths.tangent, 2 * costs.SIN + costs.DIVIDE),
    0x15BD: partial(_of_single, maths.arctangent, costs.ATN),
    0x0977: partial(_of_number, lambda number: numbers.negate(number) if number < 0 else number),
    0x098A: partial(_of_number, _sign),
    0x0B37: partial(_of_number, lambda number: numbers.fitted(floor(number))),
    0x0B26: partial(_of_number, lambda number: numbers.fitted(trunc(number))),
    0x0A8A: partial(_of_number, numbers.to_integer),
    **dict.fromkeys((0x097B, 0x0982), partial(_of_number, numbers.negate)),
    **dict.fromkeys((0x0AB1, 0x0ACC), partial(_of_number, to_single)),
}


@_at(0x0ACF)
def _hl_to_single(basic: Basic) -> None:
    _give(basic, float(signed(basic.board.processor.registers.hl)), costs.TO_SINGLE)


def _give_sign(basic: Basic, difference: Number) -> None:
    registers, sign = basic.board.processor.registers, _sign(difference)
    registers.a = sign & 0xFF
    registers.f = (SIGN | CARRY) * (sign < 0) | ZERO * (not sign)


@_at(0x0955, 0x0994)
def _test_sign(basic: Basic) -> None:
    _give_sign(basic, accumulator(basic))


@_at(0x0A0C)
def _compare_singles(basic: Basic) -> None:
    _give_sign(basic, _single_at(basic) - _in_registers(basic))


@_at(0x0A39)
def _compare_integers(basic: Basic) -> None:
    registers = basic.board.processor.registers
    _give_sign(basic, signed(registers.hl) - signed(registers.de))


@_at(0x0020, 0x25D9)
def _test_type(basic: Basic) -> None:
    """Minus for an integer, zero for a string, and carry unless it is a double."""
    registers, kind = basic.board.processor.registers, basic.memory[system.ACCUMULATOR_TYPE]
    registers.a = kind - STRING & 0xFF
    registers.f = SIGN * (kind < STRING) | ZERO * (kind == STRING) | CARRY * (kind < DOUBLE)


@_at(0x09C2)
def _memory_to_registers(basic: Basic) -> None:
    registers = basic.board.processor.registers
    held = int.from_bytes(_bytes_at(basic, registers.hl), "little")
    registers.bc, registers.de = divmod(held, 0x10000)
    registers.hl = registers.hl + SINGLE & 0xFFFF


@_at(0x09BF)
def _accumulator_to_registers(basic: Basic) -> None:
    basic.board.processor.registers.hl = system.ACCUMULATOR
    _memory_to_registers(basic)


@_at(0x09B1)
def _memory_to_accumulator(basic: Basic) -> None:
    _memory_to_registers(basic)
    entry_points.SERVICES[0x09B4](basic)


def _copy_to_hl(basic: Basic, source: int, size: int) -> None:
    registers = basic.board.processor.registers
    basic.board.load(registers.hl, _bytes_at(basic, source, size))
    registers.b, registers.de, registers.hl = (
        0,
        source + size & 0xFFFF,
        registers.hl + size & 0xFFFF,
    )


@_at(0x09CB)
def _accumulator_to_memory(basic: Basic) -> None:
    _copy_to_hl(basic, system.ACCUMULATOR, SINGLE)


@_at(0x09D7)
def _copy_b_bytes(basic: Basic) -> None:
    registers = basic.board.processor.registers
    _copy_to_hl(basic, registers.de, registers.b or 256)


@_at(0x09A4)
def _push_accumulator(basic: Basic) -> None:
    cpu, word = basic.board.processor, basic.board.word
    for value in word(system.ACCUMULATOR), word(system.ACCUMULATOR + 2), cpu.pop():
        cpu.push(value)


@_at(0x0E6C)
def _from_text(basic: Basic, precise: bool = False) -> None:
    """At HL, which is left after it."""
    registers = basic.board.processor.registers
    numeral = numerals.parse(_bytes_at(basic, registers.hl, 255), precise)
    basic.board.clock += numeral.cost
    basic.set_accumulator(numeral.value)
    registers.hl = registers.hl + numeral.length & 0xFFFF


SERVICES[0x0E65] = partial(_from_text, precise=True)


@_at(0x132F)
def _five_digits(basic: Basic) -> None:
    """Of the accumulator, to HL. B counts down to a point, and C to a comma."""
    registers, text = basic.board.processor.registers, b""
    point, comma = registers.b, registers.c
    for digit in [*(b"%c" % code for code in b"%05d" % basic.board.word(system.ACCUMULATOR)), b""]:
        point, comma = point - 1, comma - 1
        if not point:
            text, comma = text + b".", 0
        elif not comma:
            text, comma = text + b",", 3
        text += digit
    basic.board.clock += costs.FORMAT_INTEGER // 2
    basic.board.load(registers.hl, text + b"\0")
    basic.board.set_word(system.ACCUMULATOR, 0)
    registers.a, registers.hl = 0, registers.hl + len(text) & 0xFFFF


@_at(0x27C9)
def _free_memory(basic: Basic) -> None:
    basic.reread()
    _give(basic, float(basic.board.processor.registers.sp - basic.variables.end), costs.TO_SINGLE)


@_at(0x27D4)
def _free_space(basic: Basic) -> None:
    """For strings, if the accumulator holds one."""
    if basic.memory[system.ACCUMULATOR_TYPE] == STRING:
        basic.reread()
        basic.strings.collect()
        _give(basic, float(basic.strings.room()), costs.TO_SINGLE)
    else:
        _free_memory(basic)
