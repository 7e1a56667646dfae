"""The ROM routines that machine-code programs call, written afresh from what they are seen to do.

Those that must be quick or keep exact time are Z80 code. The others are Python: the processor
stops at their address, and they work on its registers.
"""

import hashlib
import re
from collections.abc import Callable
from functools import cache

from shared.machines.vz200.basic import (
    costs,
    device_calls,
    dos_calls,
    keys,
    numbers,
    numerals,
    system,
)
from shared.machines.vz200.basic.errors import BasicError, Fault
from shared.machines.vz200.basic.functions import natural
from shared.machines.vz200.basic.numbers import INTEGER, STRING, Number
from shared.machines.vz200.basic.runtime import USR_UNSET, Basic
from shared.machines.vz200.basic.state import USR_CALLS_MAX, Phase
from shared.machines.vz200.board import ROM_BYTES

INTERRUPT = 0x0038
USR_RETURN = 0x0890
READY_ENTRY = 0x1A19  # Where a machine-code program goes if it returns.
HOOK_RETURN = 0x3FF0  # Where an interrupt that came during BASIC goes back to.
KEY_DOWN = 0x3FF8  # Holds the character that is down, so that polling needs no Python.
_HOUSEKEEPING = 0x2ED2

_LISTING = """
    # Jump to the next two.
    0010 C3 78 1D    JP   1D78
    0018 C3 90 1C    JP   1C90

    # Step HL to the next non-blank. Carry for a digit; zero for a colon or 00.
    1D78 23          INC  HL
    1D79 7E          LD   A,(HL)
    1D7A FE 20       CP   20
    1D7C 28 FA       JR   Z,1D78
    1D7E FE 30       CP   30
    1D80 38 03       JR   C,1D85
    1D82 FE 3A       CP   3A
    1D84 C9          RET
    1D85 B7          OR   A
    1D86 C9          RET

    # Compare HL with DE.
    1C90 7C          LD   A,H
    1C91 BA          CP   D
    1C92 C0          RET  NZ
    1C93 7D          LD   A,L
    1C94 BB          CP   E
    1C95 C9          RET

    # The interrupt: the hook, then the housekeeping at 2ED2.
    0038 F5 C5 D5 E5 PUSH AF BC DE HL
    003C C3 CF 2E    JP   2ECF
    2ECF CD 7D 78    CALL 787D
    2ED5 E1 D1 C1 F1 POP  HL DE BC AF
    2ED9 FB          EI
    2EDA C9          RET

    # Wait for 26 T-states, BC times.
    0060 0B          DEC  BC
    0061 79          LD   A,C
    0062 B0          OR   B
    0063 20 FB       JR   NZ,0060
    0065 C9          RET

    # The key that is down, after as long as a scan takes. 002B keeps BC, and 0049 waits for one.
    2EF4 06 12       LD   B,12
    2EF6 10 FE       DJNZ 2EF6
    2EF8 3A F8 3F    LD   A,(3FF8)
    2EFB B7          OR   A
    2EFC C8          RET  Z
    2EFD 06 40       LD   B,40
    2EFF 10 FE       DJNZ 2EFF
    2F01 C9          RET
    002B C3 30 3F    JP   3F30
    3F30 C5          PUSH BC
    3F31 06 14       LD   B,14
    3F33 10 FE       DJNZ 3F33
    3F35 CD F4 2E    CALL 2EF4
    3F38 C1          POP  BC
    3F39 C9          RET
    0049 CD 2B 00    CALL 002B
    004C 28 FB       JR   Z,0049
    004E C9          RET

    # The key beep, and a tone of BC cycles that each take 52 HL + 147 T-states.
    3450 C3 00 3F    JP   3F00
    3F00 E5          PUSH HL
    3F01 21 A0 00    LD   HL,00A0
    3F04 01 06 00    LD   BC,0006
    3F07 CD 5C 34    CALL 345C
    3F0A E1          POP  HL
    3F0B C9          RET
    345C 3A 3B 78    LD   A,(783B)
    345F 57          LD   D,A
    3460 CD 69 34    CALL 3469
    3463 0B          DEC  BC
    3464 78          LD   A,B
    3465 B1          OR   C
    3466 20 F8       JR   NZ,3460
    3468 C9          RET

    # One cycle, with the latch's value in D.
    3469 C3 10 3F    JP   3F10
    3F10 7A          LD   A,D
    3F11 EE 21       XOR  21
    3F13 32 00 68    LD   (6800),A
    3F16 E5          PUSH HL
    3F17 2B 7D B4    DEC  HL; LD A,L; OR H
    3F1A 20 FB       JR   NZ,3F17
    3F1C E1          POP  HL
    3F1D 7A          LD   A,D
    3F1E 32 00 68    LD   (6800),A
    3F21 E5          PUSH HL
    3F22 2B 7D B4    DEC  HL; LD A,L; OR H
    3F25 20 FB       JR   NZ,3F22
    3F27 E1          POP  HL
    3F28 00          NOP
    3F29 C9          RET
"""
CODE = {
    int(address, 16): bytes.fromhex(code)
    for address, code in re.findall(r"(?m)^ +(\w{4}) (.{11}) ", _LISTING)
}


@cache
def image() -> bytes:
    """What reads give in place of the ROM. It is noise, since programs use it for randomness."""
    rom = bytearray(hashlib.shake_128(b"VZ200").digest(ROM_BYTES))
    for address, code in CODE.items():
        rom[address : address + len(code)] = code
    return bytes(rom)


# A service gives True if it has not finished, or has seen to what runs next. Otherwise it returns
# to its caller.
Service = Callable[[Basic], bool | None]
SERVICES: dict[int, Service] = device_calls.SERVICES | dos_calls.SERVICES

_CARRY, _ZERO = 0x01, 0x40
_PRINTED_AT_ONCE = 32


def _at(*addresses: int) -> Callable[[Service], Service]:
    def register(service: Service) -> Service:
        SERVICES.update(dict.fromkeys(addresses, service))
        return service

    return register


def _to_basic(basic: Basic, place: int | None = None) -> bool:
    basic.state.interrupts = basic.board.processor.registers.iff1
    basic.leave_machine_code(place)
    return True


@_at(_HOUSEKEEPING)
def _housekeeping(basic: Basic) -> bool:
    basic.on_interrupt()
    basic.board.processor.jump(_HOUSEKEEPING + 3)
    return True


@_at(HOOK_RETURN)
def _resume(basic: Basic) -> bool:
    basic.board.clock += basic.state.owed
    basic.state.owed = 0
    return _to_basic(basic)


@_at(USR_RETURN)
def _finish_usr(basic: Basic) -> bool:
    if len(basic.state.usr_results) < USR_CALLS_MAX:
        basic.state.usr_results[basic.state.usr_site] = basic.saved_accumulator()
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


def _print(basic: Basic, text: bytes, on_screen: bool = False) -> None:
    (basic.screen.write if on_screen else basic.write)(text)
    if text and basic.memory[system.FLAGS] & system.BUFFERED:
        registers = basic.board.processor.registers
        registers.iff1 = registers.iff2 = True


@_at(0x01C9)
def _clear_screen(basic: Basic) -> None:
    _print(basic, b"\x1c\x1f", on_screen=True)


@_at(0x033A)
def _show_character(basic: Basic) -> None:
    _print(basic, bytes([basic.board.processor.registers.a]), on_screen=True)


@_at(0x032A)
def _print_character(basic: Basic) -> None:
    _print(basic, bytes([basic.board.processor.registers.a]))


@_at(0x28A7)
def _print_string(basic: Basic) -> None:
    registers = basic.board.processor.registers
    text = re.split(rb'["\0]', basic.memory[registers.hl : registers.hl + 255].tobytes())[0]
    _print(basic, text)
    basic.memory[system.ACCUMULATOR_TYPE] = STRING
    basic.strings.point(system.STRING_DESCRIPTOR, len(text), registers.hl)
    basic.board.set_word(system.ACCUMULATOR, system.STRING_DESCRIPTOR)


@_at(0x2B75)
def _print_to_zero(basic: Basic) -> bool:
    registers = basic.board.processor.registers
    ahead = basic.memory[registers.hl : registers.hl + _PRINTED_AT_ONCE].tobytes()
    text, ended, _ = ahead.partition(b"\0")
    _print(basic, text)
    registers.hl = registers.hl + len(text) & 0xFFFF
    registers.a, registers.f = 0, _ZERO
    return not ended


@_at(0x0FAF)
def _print_hl(basic: Basic) -> None:
    basic.board.clock += costs.FORMAT_INTEGER
    _print(basic, b"%d" % basic.board.processor.registers.hl)


@_at(0x3AE8)
def _test_break(basic: Basic) -> None:
    basic.board.processor.registers.f = _CARRY * (basic.key == keys.BREAK)


def _accumulator(basic: Basic) -> Number:
    value = basic.value_of(basic.saved_accumulator())
    if isinstance(value, bytes):
        raise BasicError(Fault.TYPE_MISMATCH)
    return value


@_at(0x0A7F)
def _accumulator_to_hl(basic: Basic) -> None:
    value = numbers.to_integer(_accumulator(basic))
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
    text, cost = numerals.show(_accumulator(basic))
    basic.board.clock += cost
    basic.board.load(system.NUMBER_TEXT, text + b"\0")
    basic.board.processor.registers.hl = system.NUMBER_TEXT


@_at(0x14C9)
def _random(basic: Basic) -> None:
    basic.board.clock += costs.RND
    basic.set_accumulator(basic.random(natural(_accumulator(basic))))
