"""The ROM's tape and printer routines, for machine code, from what they are seen to do.

As with the other entry points, one gives True if it has seen to what runs next.
"""

from collections.abc import Callable
from functools import partial
from typing import Protocol

from shared.machines.vz200 import casfile
from shared.machines.vz200.basic import costs, tape
from shared.machines.vz200.basic.cassette import Cassette, Wanted
from shared.machines.vz200.basic.printer import Printer
from shared.machines.vz200.basic.reader import Reader
from shared.machines.vz200.basic.runtime import Basic
from shared.machines.vz200.basic.state import Phase
from shared.machines.vz200.board import FRAME, Board

FIND_FILE = 0x35E7
_ZERO = 0x40
_CALLERS = {0x3670: Wanted.PROGRAM, 0x3B7F: Wanted.DATA}  # Where CLOAD and INPUT# go on.
_MESSAGES = {0x3842: b"WAITING", 0x385A: b"FOUND", 0x3860: b"LOADING"}  # In the ROM.


class Devices(Protocol):
    board: Board
    cassette: Cassette
    printer: Printer


# These few stand in for the hardware, on a user's ROM too. They give False for a tape that has
# nothing to give.


def _write_byte(devices: Devices) -> bool:
    registers = devices.board.processor.registers
    devices.cassette.write(bytes([registers.a]))
    return True


def _read_byte(devices: Devices) -> bool:
    if (byte := devices.cassette.read()) is None:
        return False
    registers = devices.board.processor.registers
    registers.a, registers.f = byte, 0
    return True


def _find_file(devices: Devices) -> bool:
    board, cassette = devices.board, devices.cassette
    registers = board.processor.registers
    wanted = _CALLERS.get(board.word(min(registers.sp, 0xFFFE)), Wanted.ANY)
    if not cassette.find(cassette.wanted_name(), wanted):
        return False
    registers.a, registers.f = 0, _ZERO
    board.clock += FRAME
    return True


def _print_c(devices: Devices) -> bool:
    registers = devices.board.processor.registers
    devices.printer.send(bytes([registers.c]))
    registers.a = registers.c
    return True


def _print_a(devices: Devices) -> bool:
    devices.printer.send(bytes([devices.board.processor.registers.a]))
    return True


def _copy(devices: Devices) -> bool:
    devices.printer.copy_screen()
    devices.board.clock += costs.COPY
    return True


HARDWARE: dict[int, Callable[[Devices], bool]] = {
    0x3511: _write_byte,
    0x3775: _read_byte,
    FIND_FILE: _find_file,
    0x058D: _print_c,
    0x3ABA: _print_a,
    0x3912: _copy,
}


# The rest are those that a user's ROM has for itself.


def _or_wait(routine: Callable[[Devices], bool], basic: Basic) -> bool:
    if routine(basic):
        return False
    basic.state.stuck_at = basic.board.processor.registers.pc  # Until BREAK, or another tape.
    return True


def _take_name(basic: Basic) -> None:
    """From the text at HL, as it follows a statement."""
    registers = basic.board.processor.registers
    reader = Reader(basic, registers.hl)
    basic.cassette.set_wanted_name(tape.name(reader))
    registers.hl = reader.at


def _write_leader(basic: Basic, named: bool = False) -> None:
    """With the type in C."""
    registers, cassette = basic.board.processor.registers, basic.cassette
    if not named:
        _take_name(basic)
    cassette.finish_block()
    cassette.write(casfile.opening(registers.c, cassette.wanted_name()))
    registers.a = registers.f = 0
    basic.board.clock += FRAME


def _save(basic: Basic, kind: int | None = None) -> None:
    registers = basic.board.processor.registers
    _take_name(basic)
    tape.save(basic, kind or registers.c, basic.cassette.wanted_name())
    registers.iff1 = registers.iff2 = True


def _load(loader: tape.Loader, basic: Basic) -> bool:
    registers = basic.board.processor.registers
    text = registers.hl
    _take_name(basic)
    basic.state.interrupts = True
    if (place := loader(basic, basic.cassette.wanted_name())) == Phase.TAPE:
        registers.hl, basic.state.stuck_at = text, registers.pc
    else:
        basic.leave_machine_code(place)
    return True


def _read_addresses(basic: Basic) -> None:
    """The first to DE and the last to HL. They start the checksum."""
    read = bytes(basic.cassette.read() or 0 for _ in range(4))
    registers = basic.board.processor.registers
    registers.de, registers.hl, registers.f = read[0] | read[1] << 8, read[2] | read[3] << 8, 0
    _set_checksum(basic, sum(read))


def _add_to_checksum(basic: Basic) -> None:
    board, registers = basic.board, basic.board.processor.registers
    total = board.memory[registers.ix] | board.memory[registers.ix + 1 & 0xFFFF] << 8
    _set_checksum(basic, total + registers.a)


def _set_checksum(basic: Basic, total: int) -> None:
    """It lies at IX."""
    registers = basic.board.processor.registers
    basic.board.load(registers.ix, (total & 0xFFFF).to_bytes(2, "little"))
    registers.a = total >> 8 & 0xFF


def _show_status(basic: Basic, afresh: bool = False) -> None:
    at = basic.board.processor.registers.hl
    if afresh:
        basic.cassette.clear_status()
    basic.cassette.show_status(
        _MESSAGES.get(at) or basic.memory[at : at + 32].tobytes().partition(b"\0")[0]
    )


def _await_file(basic: Basic) -> bool:
    basic.cassette.clear_status()
    basic.cassette.show_status(b"WAITING")
    basic.board.processor.jump(FIND_FILE)
    return True


def _stop_at_break(basic: Basic) -> bool:
    if basic.state.breaking:
        basic.leave_machine_code(basic.stop())
    return basic.state.breaking


def _loading_error(basic: Basic) -> bool:
    basic.screen.write(b"\rLOADING ERROR\r")
    basic.leave_machine_code(Phase.READY)
    return True


def _printer_ready(basic: Basic) -> None:
    registers = basic.board.processor.registers
    registers.a, registers.f = 0, _ZERO


SERVICES: dict[int, Callable[[Basic], bool | None]] = {
    **{address: partial(_or_wait, routine) for address, routine in HARDWARE.items()},
    0x3F73: partial(_or_wait, _read_byte),
    0x358C: _take_name,
    0x3558: _write_leader,
    0x355B: partial(_write_leader, named=True),
    0x34A9: partial(_save, kind=casfile.BASIC),
    0x34AC: _save,
    0x3656: partial(_load, tape.load),
    0x372E: partial(_load, tape.run),
    0x3738: partial(_load, tape.verify),
    0x3868: _read_addresses,
    0x388E: _add_to_checksum,
    0x35B1: tape.go_to_status_row,
    0x35E1: _await_file,
    **dict.fromkeys((0x37F4, 0x37F9), partial(_show_status, afresh=True)),
    0x3804: _show_status,
    0x3AF8: _stop_at_break,
    0x3711: _loading_error,
    0x3AE2: lambda basic: basic.printer.write(b"\r"),
    0x05C4: _printer_ready,
}
