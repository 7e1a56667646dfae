"""The ROM routines that machine-code programs call, written afresh from what they are seen to do.

The processor stops at their address, and they work on its registers. These are all that rules 1
has: later ones are in the `_calls` modules.
"""

import re
from collections.abc import Callable
from functools import partial
from typing import TypeVar

from shared.machines.vz200.basic import costs, keys, numbers, numerals, rom, system
from shared.machines.vz200.basic.errors import BasicError, Fault
from shared.machines.vz200.basic.functions import natural
from shared.machines.vz200.basic.numbers import INTEGER, STRING, Number
from shared.machines.vz200.basic.runtime import USR_UNSET, Basic
from shared.machines.vz200.basic.state import USR_CALLS_MAX, Phase

USR_RETURN = 0x0890
READY_ENTRY = 0x1A19  # Where a machine-code program goes if it returns.
HOOK_RETURN = 0x3FF0  # Where an interrupt that came during BASIC goes back to.
CARRY, ZERO, SIGN = 0x01, 0x40, 0x80
_PRINTED_AT_ONCE = 32

# A service gives True if it has not finished, or has seen to what runs next. Otherwise it returns
# to its caller.
Service = Callable[[Basic], bool | None]
_S = TypeVar("_S", bound=Service)


def serves(services: dict[int, Service], *addresses: int) -> Callable[[_S], _S]:
    def register(service: _S) -> _S:
        services.update(dict.fromkeys(addresses, service))
        return service

    return register


SERVICES: dict[int, Service] = {}
_at = partial(serves, SERVICES)


def _to_basic(basic: Basic, place: int | None = None) -> bool:
    basic.state.interrupts = basic.board.processor.registers.iff1
    basic.leave_machine_code(place)
    return True


@_at(rom.HOUSEKEEPING)
def _housekeeping(basic: Basic) -> bool:
    basic.on_interrupt()
    basic.board.processor.jump(rom.HOUSEKEEPING + 3)
    return True


@_at(HOOK_RETURN)
def _resume(basic: Basic) -> bool:
    basic.board.clock += basic.state.owed
    basic.state.owed = 0
    return _to_basic(basic)


@_at(USR_RETURN)
def finish_usr(basic: Basic, onward: bytes = b"") -> bool:
    if len(basic.state.usr_results) < USR_CALLS_MAX:
        basic.state.usr_results[basic.state.usr_site] = basic.saved_accumulator() + onward
    return _to_basic(basic)


@_at(USR_UNSET)
def _function_code_error(basic: Basic) -> None:
    raise BasicError(Fault.FUNCTION_CODE)


@_at(0x0000)
def _cold_start(basic: Basic) -> bool:
    basic.board.clock += costs.CLEAR_SCREEN
    basic.cold_start()
    return True


@_at(READY_ENTRY)
def _ready(basic: Basic) -> bool:
    return _to_basic(basic, Phase.READY)


@_at(0x06CC)
def _warm_start(basic: Basic) -> bool:
    _to_basic(basic, Phase.READY)
    basic.stack.clear()
    return True


@_at(0x1D1E)
def _interpret_from_hl(basic: Basic) -> bool:
    """Machine-code files that wrap a BASIC program start it this way, or the next."""
    return _to_basic(basic, Phase.SEPARATOR + basic.board.processor.registers.hl)


@_at(0x36E9)
def _run(basic: Basic) -> bool:
    basic.program.relink()
    basic.clear()
    return _to_basic(basic, Phase.LINE + basic.program.start)


def _clearing(basic: Basic, clear: Callable[[], None]) -> None:
    """These also move the processor's stack, keeping only the return address."""
    processor = basic.board.processor
    back = processor.pop()
    clear()
    processor.registers.sp = basic.state.stack
    processor.registers.hl = basic.program.start - 1 & 0xFFFF
    processor.push(back)


@_at(0x1B4A)
def _clear_screen_and_new(basic: Basic) -> None:
    _clear_screen(basic)
    _new(basic)


@_at(0x1B4D)
def _new(basic: Basic) -> None:
    _clearing(basic, basic.new)


@_at(0x1B5D)
def _clear(basic: Basic) -> None:
    _clearing(basic, basic.clear)


@_at(0x1AF8)
def _relink(basic: Basic) -> None:
    registers = basic.board.processor.registers
    registers.hl = registers.de = basic.program.relink()


def print_text(basic: Basic, text: bytes, on_screen: bool = False) -> None:
    (basic.screen.write if on_screen else basic.write)(text)
    if text and basic.memory[system.FLAGS] & system.BUFFERED:
        registers = basic.board.processor.registers
        registers.iff1 = registers.iff2 = True


@_at(0x01C9)
def _clear_screen(basic: Basic) -> None:
    print_text(basic, b"\x1c\x1f", on_screen=True)


@_at(0x033A)
def _show_character(basic: Basic) -> None:
    print_text(basic, bytes([basic.board.processor.registers.a]), on_screen=True)


@_at(0x032A)
def _print_character(basic: Basic) -> None:
    print_text(basic, bytes([basic.board.processor.registers.a]))


@_at(0x28A7)
def _print_string(basic: Basic) -> None:
    registers = basic.board.processor.registers
    text = re.split(rb'["\0]', basic.memory[registers.hl : registers.hl + 255].tobytes())[0]
    print_text(basic, text)
    basic.memory[system.ACCUMULATOR_TYPE] = STRING
    basic.strings.point(system.STRING_DESCRIPTOR, len(text), registers.hl)
    basic.board.set_word(system.ACCUMULATOR, system.STRING_DESCRIPTOR)


@_at(0x2B75)
def _print_to_zero(basic: Basic) -> bool:
    registers = basic.board.processor.registers
    ahead = basic.memory[registers.hl : registers.hl + _PRINTED_AT_ONCE].tobytes()
    text, ended, _ = ahead.partition(b"\0")
    print_text(basic, text)
    registers.hl = registers.hl + len(text) & 0xFFFF
    registers.a, registers.f = 0, ZERO
    return not ended


@_at(0x0FAF)
def _print_hl(basic: Basic) -> None:
    basic.board.clock += costs.FORMAT_INTEGER
    print_text(basic, b"%d" % basic.board.processor.registers.hl)


@_at(0x3AE8)
def _test_break(basic: Basic) -> None:
    basic.board.processor.registers.f = CARRY * (basic.key == keys.BREAK)


def accumulator(basic: Basic) -> Number:
    value = basic.value_of(basic.saved_accumulator())
    if isinstance(value, bytes):
        raise BasicError(Fault.TYPE_MISMATCH)
    return value


@_at(0x0A7F)
def _accumulator_to_hl(basic: Basic) -> None:
    value = numbers.to_integer(accumulator(basic))
    basic.set_accumulator(value)
    basic.board.processor.registers.hl = value & 0xFFFF


@_at(0x0A9A)
def _hl_to_accumulator(basic: Basic) -> None:
    basic.set_accumulator(numbers.signed(basic.board.processor.registers.hl))


@_at(0x0A9D)
def _mark_integer(basic: Basic) -> None:
    basic.memory[system.ACCUMULATOR_TYPE] = INTEGER


@_at(0x09B4)
def _registers_to_accumulator(basic: Basic) -> None:
    registers = basic.board.processor.registers
    basic.board.set_word(system.ACCUMULATOR, registers.de)
    basic.board.set_word(system.ACCUMULATOR + 2, registers.bc)
    registers.de = registers.bc


@_at(0x0FBD)
def _accumulator_to_text(basic: Basic) -> None:
    text, cost = numerals.show(accumulator(basic))
    basic.board.clock += cost
    basic.board.load(system.NUMBER_TEXT, text + b"\0")
    basic.board.processor.registers.hl = system.NUMBER_TEXT


@_at(0x14C9)
def _random(basic: Basic) -> None:
    basic.board.clock += costs.RND
    basic.set_accumulator(basic.random(natural(accumulator(basic))))
