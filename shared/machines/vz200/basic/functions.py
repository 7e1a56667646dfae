"""BASIC's functions. Each takes its compiled arguments and gives a compiled call."""

from collections.abc import Callable
from fractions import Fraction
from math import floor, trunc

from shared.machines.vz200.basic import costs, maths, numbers, numerals, system
from shared.machines.vz200.basic.errors import BasicError, Fault
from shared.machines.vz200.basic.numbers import (
    DOUBLE,
    INTEGER,
    SINGLE,
    STRING,
    Number,
    to_byte,
    to_integer,
    to_single,
)
from shared.machines.vz200.basic.reader import Reader
from shared.machines.vz200.basic.runtime import Callee, MachineCodeCall
from shared.machines.vz200.basic.state import ACCUMULATOR_BYTES, USR_CALLS_MAX
from shared.machines.vz200.basic.terms import EITHER, Term, typed, whole
from shared.machines.vz200.basic.tokens import TOKENS
from shared.machines.vz200.board import VIDEO

Call = Callable[..., Term]  # Takes the reader, and then the arguments.

_WIDTH, _HEIGHT = 128, 64
_STACK_IN_USE = 12  # By the real interpreter, while it works out MEM.


def _numeric(function: Callable[[Number], Number], kind: int = 0) -> Call:
    """Without a `kind`, the result is of the argument's."""

    def call(reader: Reader, argument: Term) -> Term:
        argument = typed(argument, string=False)
        evaluate = argument.evaluate
        return Term(lambda: function(evaluate()), kind or argument.kind)

    return call


def _transcendental(function: Callable[[float], float], cost: int) -> Call:
    def call(reader: Reader, argument: Term) -> Term:
        reader.cost += cost
        return _numeric(lambda number: function(to_single(number)), SINGLE)(reader, argument)

    return call


def _rounding(function: Callable[[Number], int]) -> Call:
    def rounded(number: Number) -> Number:
        result = function(number)
        return Fraction(result) if type(number) is Fraction else numbers.fitted(result)

    def call(reader: Reader, argument: Term) -> Term:
        if argument.kind == INTEGER:
            return _numeric(rounded)(reader, argument)
        reader.cost += costs.INT
        return _numeric(rounded, DOUBLE if argument.kind == DOUBLE else INTEGER)(reader, argument)

    return call


def natural(number: Number) -> int:
    if (value := to_integer(number)) < 0:
        raise BasicError(Fault.FUNCTION_CODE)
    return value


def _rnd(reader: Reader, argument: Term) -> Term:
    reader.cost += costs.RND
    limit, random = whole(reader, argument, natural), reader.basic.random
    return Term(lambda: random(limit()), SINGLE)


def _peek(reader: Reader, argument: Term) -> Term:
    reader.cost += costs.PEEK
    address, read = whole(reader, argument, to_integer), reader.basic.board.read
    return Term(lambda: read(address() & 0xFFFF), INTEGER)


def _inp(reader: Reader, argument: Term) -> Term:
    port, read = whole(reader, argument, to_byte), reader.basic.board.read_port
    return Term(lambda: read(port()), INTEGER)


def pixel(reader: Reader, across: Term, down: Term) -> Callable[[], tuple[int, int]]:
    """The address of a MODE(1) pixel, and how far up its two bits lie."""
    column, row = whole(reader, across, to_byte), whole(reader, down, to_byte)

    def locate() -> tuple[int, int]:
        x, y = column(), row()
        if x >= _WIDTH or y >= _HEIGHT:
            raise BasicError(Fault.FUNCTION_CODE)
        return pixel_at(x, y)

    return locate


def pixel_at(x: int, y: int) -> tuple[int, int]:
    return VIDEO + (y * _WIDTH + x >> 2), 6 - 2 * (x & 3)


def _point(reader: Reader, across: Term, down: Term) -> Term:
    reader.cost += costs.POINT
    locate, memory = pixel(reader, across, down), reader.basic.memory

    def point() -> int:
        address, shift = locate()
        return (memory[address] >> shift & 3) + 1

    return Term(point, INTEGER)


def _usr(reader: Reader, argument: Term) -> Term:
    basic, site = reader.basic, reader.at
    reader.calls_usr = True

    def usr() -> Number | bytes:
        results = basic.state.usr_results
        if site in results:
            return basic.value_of(results[site][:ACCUMULATOR_BYTES])
        value = argument.evaluate()
        if len(results) >= USR_CALLS_MAX:
            raise BasicError(Fault.FORMULA_TOO_COMPLEX)
        basic.set_accumulator(value)
        basic.state.usr_site = site
        raise MachineCodeCall(Callee.USR)

    return Term(usr, EITHER)


def extension(reader: Reader) -> Term:
    """From just after an &. Only the program's own routine knows where its text ends.

    So that is called before the step is compiled, and the step is never remembered.
    """
    basic, site = reader.basic, reader.at - 1
    results = basic.state.usr_results
    if not basic.board.word(system.EXTENSION):
        raise BasicError(Fault.DISK_COMMAND)
    reader.calls_usr, reader.cacheable = True, False
    if site in results:
        accumulator, onward = results[site][:ACCUMULATOR_BYTES], results[site][ACCUMULATOR_BYTES:]
        reader.at = max(int.from_bytes(onward, "little"), reader.at)
        return Term(lambda: basic.value_of(accumulator), EITHER)
    if len(results) >= USR_CALLS_MAX:
        raise BasicError(Fault.FORMULA_TOO_COMPLEX)
    basic.state.usr_site = site
    raise MachineCodeCall(Callee.EXTENSION)


def _inkey(reader: Reader) -> Term:
    reader.cost += costs.INKEY
    basic, memory = reader.basic, reader.basic.memory

    def inkey() -> bytes:
        code = memory[system.INKEY] or basic.key
        memory[system.INKEY] = 0
        return bytes((code,)) if code else b""

    return Term(inkey, STRING)


def _len(reader: Reader, argument: Term) -> Term:
    text = typed(argument, string=True).evaluate
    return Term(lambda: len(text()), INTEGER)


def _first_code(text: bytes) -> int:
    if not text:
        raise BasicError(Fault.FUNCTION_CODE)
    return text[0]


def _asc(reader: Reader, argument: Term) -> Term:
    text = typed(argument, string=True).evaluate
    return Term(lambda: _first_code(text()), INTEGER)


def _val(reader: Reader, argument: Term) -> Term:
    reader.cost += costs.VAL
    reader.count_operand(converts=True)
    text, board = typed(argument, string=True).evaluate, reader.basic.board

    def val() -> Number:
        numeral = numerals.parse(text().lstrip(b" "), precise=True)
        board.clock += numeral.cost
        return numeral.value

    return Term(val, SINGLE)


def _made(reader: Reader, make: Callable[[], bytes]) -> Term:
    """A new string, for which there must be room."""
    need = reader.basic.strings.need

    def made() -> bytes:
        text = make()
        need(len(text))
        return text

    return Term(made, STRING)


def _str(reader: Reader, argument: Term) -> Term:
    reader.count_operand(converts=True)
    number, board = typed(argument, string=False).evaluate, reader.basic.board

    def show() -> bytes:
        text, cost = numerals.show(number())
        board.clock += cost
        return text

    return _made(reader, show)


def _chr(reader: Reader, argument: Term) -> Term:
    reader.cost += costs.CHR
    code = whole(reader, argument, to_byte)
    return _made(reader, lambda: bytes((code(),)))


def _string(reader: Reader, count: Term, filler: Term) -> Term:
    reader.cost += costs.SLICE
    length = whole(reader, count, to_byte)
    first = _asc(reader, filler) if filler.kind == STRING else filler
    code = whole(reader, first, to_byte)
    return _made(reader, lambda: length() * bytes((code(),)))


def _slicing(cut: Callable[..., bytes]) -> Call:
    def call(reader: Reader, source: Term, *positions: Term) -> Term:
        reader.cost += costs.SLICE
        source = typed(source, string=True)
        text, temporary = source.evaluate, source.temporary
        bounds = [whole(reader, position, to_byte) for position in positions]
        board, need = reader.basic.board, reader.basic.strings.need

        def part() -> bytes:
            original = text()
            piece = cut(original, *[bound() for bound in bounds])
            need(len(piece) + len(original) * temporary)
            board.clock += len(piece) * costs.STRING_BYTE
            return piece

        return Term(part, STRING)

    return call


def _middle(text: bytes, start: int, length: int = 255) -> bytes:
    if not start:
        raise BasicError(Fault.FUNCTION_CODE)
    return text[start - 1 : start - 1 + length]


def _mem(reader: Reader) -> Term:
    basic = reader.basic
    return Term(lambda: float(basic.state.stack - _STACK_IN_USE - basic.variables.end), SINGLE)


def _fre(reader: Reader, argument: Term) -> Term:
    strings, memory_left = reader.basic.strings, _mem(reader).evaluate
    if argument.kind != STRING:
        return _numeric(lambda _: memory_left(), SINGLE)(reader, argument)
    # An expression leaves no garbage, so once is enough.
    first, reader.collects_strings = not reader.collects_strings, True

    def fre() -> float:
        argument.evaluate()
        if first:
            strings.collect()
        return float(strings.room())

    return Term(fre, SINGLE)


def _pos(reader: Reader, argument: Term) -> Term:
    screen = reader.basic.screen
    return _numeric(lambda _: screen.column, INTEGER)(reader, argument)


def _err(reader: Reader) -> Term:
    memory = reader.basic.memory
    return Term(lambda: memory[system.ERROR_CODE], INTEGER)


def _erl(reader: Reader) -> Term:
    board = reader.basic.board
    return Term(lambda: float(board.word(system.ERROR_LINE)), SINGLE)


_BY_ARGUMENT_COUNTS: dict[tuple[int, ...], dict[str, Call]] = {
    (0,): {"INKEY$": _inkey, "MEM": _mem, "ERR": _err, "ERL": _erl},
    (1,): {
        "SGN": _numeric(lambda number: (number > 0) - (number < 0), INTEGER),
        "ABS": _numeric(lambda number: numbers.negate(number) if number < 0 else number),
        "INT": _rounding(floor),
        "FIX": _rounding(trunc),
        "CINT": _numeric(to_integer, INTEGER),
        "CSNG": _numeric(to_single, SINGLE),
        "CDBL": _numeric(lambda number: Fraction(number), DOUBLE),
        "SQR": _transcendental(maths.square_root, costs.SQR),
        "LOG": _transcendental(maths.log, costs.LOG),
        "EXP": _transcendental(maths.exp, costs.EXP),
        "SIN": _transcendental(maths.sine, costs.SIN),
        "COS": _transcendental(maths.cosine, costs.SIN + costs.ADD),
        "TAN": _transcendental(maths.tangent, 2 * costs.SIN + costs.DIVIDE),
        "ATN": _transcendental(maths.arctangent, costs.ATN),
        "RND": _rnd,
        "PEEK": _peek,
        "INP": _inp,
        "USR": _usr,
        "FRE": _fre,
        "POS": _pos,
        "LEN": _len,
        "ASC": _asc,
        "VAL": _val,
        "STR$": _str,
        "CHR$": _chr,
    },
    (2,): {
        "POINT": _point,
        "STRING$": _string,
        "LEFT$": _slicing(lambda text, length: text[:length]),
        "RIGHT$": _slicing(lambda text, length: text[-length:] if length else b""),
    },
    (2, 3): {"MID$": _slicing(_middle)},
}
# By token: how to compile a call, and the numbers of arguments that it may have.
FUNCTIONS = {
    TOKENS[word]: (call, counts)
    for counts, calls in _BY_ARGUMENT_COUNTS.items()
    for word, call in calls.items()
}
