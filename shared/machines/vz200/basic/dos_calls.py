"""The disk cartridge's routines, for machine code, from what they are seen to do.

Their arguments lie in the area that IY points to. Most give 0 in A, or else a fault's number.
"""

from collections.abc import Callable
from functools import partial

from shared.machines.vz200 import disk
from shared.machines.vz200.basic import dos, system
from shared.machines.vz200.basic.reader import Reader
from shared.machines.vz200.basic.runtime import DOS_AREA, Basic
from shared.machines.vz200.basic.state import Phase
from shared.machines.vz200.board import FRAME, TOP
from shared.machines.vz200.disk import SECTOR_BYTES, TRACK_SECTORS, DiskError, DiskFault

CARTRIDGE = range(0x4000, 0x6000)
SIGNATURE = b"\xaa\x55\xe7\x18"  # By which programs know that there is one.

# From IY.
_NAME, _KIND, _FOUND_KIND, _SECTOR, _TRACK, _NEW_SECTOR = 1, 9, 10, 17, 18, 21
_BUFFER_POINTER, _MAP_POINTER, _BUFFER, _MAP = 49, 52, 77, 231
_MAP_BYTES = 80
_AREA_BYTES = TOP - DOS_AREA
_BREAK = 17  # In place of a fault.
_ZERO = 0x40


def lay_out(basic: Basic, area: int) -> None:
    basic.board.processor.registers.iy = area
    for pointer, offset in (_BUFFER_POINTER, _BUFFER), (_MAP_POINTER, _MAP):
        _set(basic, pointer, (area + offset & 0xFFFF).to_bytes(2, "little"))


def _get(basic: Basic, offset: int, size: int = 1) -> bytes:
    at = basic.board.processor.registers.iy + offset
    return basic.memory[at : at + size].tobytes().ljust(size, b"\0")


def _set(basic: Basic, offset: int, data: bytes) -> None:
    basic.board.load(basic.board.processor.registers.iy + offset, data)


def _pointer(basic: Basic, offset: int) -> int:
    return min(int.from_bytes(_get(basic, offset, 2), "little"), TOP - _MAP_BYTES)


def _go_to(basic: Basic, number: int, offset: int = _SECTOR) -> None:
    _set(basic, offset, bytes(divmod(number, TRACK_SECTORS))[::-1])


def _chosen(basic: Basic) -> int:
    return disk.number_of(_get(basic, _TRACK)[0], _get(basic, _SECTOR)[0])


def _name(basic: Basic) -> bytes:
    return _get(basic, _NAME, disk.NAME_BYTES)


def _read(basic: Basic) -> None:
    if (held := basic.drive.sectors[_chosen(basic)]) == disk.UNREADABLE:
        raise DiskError(DiskFault.DISK_IO_ERROR)
    basic.board.load(_pointer(basic, _BUFFER_POINTER), held)


def _put(basic: Basic, held: bytes) -> None:
    changes = {_chosen(basic): held.ljust(SECTOR_BYTES, b"\0")}
    basic.drive.write(disk.changed(basic.drive.sectors, changes))


def _write(basic: Basic) -> None:
    at = _pointer(basic, _BUFFER_POINTER)
    _put(basic, basic.memory[at : at + SECTOR_BYTES].tobytes())


def _read_map(basic: Basic) -> None:
    _go_to(basic, disk.MAP)
    _read(basic)
    basic.board.load(_pointer(basic, _MAP_POINTER), basic.drive.sectors[disk.MAP][:_MAP_BYTES])


def _map(basic: Basic) -> memoryview:
    at = _pointer(basic, _MAP_POINTER)
    return basic.memory[at : at + _MAP_BYTES]


def _write_map(basic: Basic) -> None:
    _go_to(basic, disk.MAP)
    _put(basic, _map(basic).tobytes())


def _take_sector(basic: Basic) -> None:
    """From the map in memory."""
    used = int.from_bytes(_map(basic), "little")
    number = (~used & used + 1).bit_length() - 1 + TRACK_SECTORS
    if number >= disk.SECTORS:
        raise DiskError(DiskFault.DISK_FULL)
    taken = (used | used + 1).to_bytes(_MAP_BYTES, "little")
    basic.board.load(_pointer(basic, _MAP_POINTER), taken)
    _go_to(basic, number, _NEW_SECTOR)


def _search(basic: Basic) -> None:
    """If the file is there, DE points to the link in its entry."""
    if entry := disk.search(basic.drive.sectors, _name(basic)):
        number, place = divmod(entry.slot, 8)
        _go_to(basic, number)
        _read(basic)
        _set(basic, _FOUND_KIND, bytes([entry.kind]))
        link = _pointer(basic, _BUFFER_POINTER) + place * 16 + 10
        basic.board.processor.registers.de = link & 0xFFFF
        raise DiskError(DiskFault.FILE_ALREADY_EXISTS)


def _take_name(basic: Basic) -> None:
    registers = basic.board.processor.registers
    reader = Reader(basic, registers.hl)
    _set(basic, _NAME, dos.name(reader))
    registers.hl = reader.at


def _load(basic: Basic) -> None:
    file = dos.load(basic, _name(basic), _get(basic, _KIND)[0])
    basic.board.set_word(system.PROGRAM, file.address)
    basic.board.set_word(system.VARIABLES, file.address + len(file.data))


def _save(basic: Basic) -> None:
    dos.save_program(basic, _name(basic), _get(basic, _KIND)[0])


def _answering(routine: Callable[[Basic], object], basic: Basic) -> None:
    registers = basic.board.processor.registers
    dos.pay(basic)
    try:
        routine(basic)
        registers.a, registers.f = 0, _ZERO
    except DiskError as error:
        registers.a, registers.f = error.fault, 0


def _nothing(basic: Basic) -> None:
    """There is no motor to start, and no head to move."""


def _delay(basic: Basic) -> None:
    """For BC milliseconds."""
    registers = basic.board.processor.registers
    basic.board.clock += registers.bc * FRAME // 20
    registers.a, registers.f, registers.bc = 0, _ZERO, 0


def _report(basic: Basic) -> bool:
    """The fault in A."""
    number = basic.board.processor.registers.a
    if number not in (0, _BREAK):
        raise DiskError(DiskFault(number) if number in [*DiskFault] else DiskFault.DISK_IO_ERROR)
    basic.leave_machine_code(basic.stop() if number else Phase.READY)
    return True


def _start_afresh(basic: Basic) -> bool:
    """The area goes below whatever the program has made the top of memory. The program stays."""
    area = basic.board.word(system.MEMORY_TOP) + 1 - _AREA_BYTES & 0xFFFF
    lay_out(basic, area)
    basic.set_memory_top(area - 1)
    basic.drive.files.clear()
    basic.clear()
    basic.leave_machine_code(Phase.READY)
    return True


def _run(basic: Basic) -> bool:
    """The program whose name is at HL."""
    called = dos.name(Reader(basic, basic.board.processor.registers.hl))
    basic.state.interrupts = True
    basic.leave_machine_code(dos.run_program(basic, called))
    return True


_ANSWERING: dict[int, Callable[[Basic], object]] = {
    0x4011: _read_map,
    0x4014: partial(_put, held=b""),
    0x4017: _write_map,
    0x401D: _take_name,
    0x4023: _chosen,
    0x4029: _take_sector,
    0x402C: _search,
    0x4032: _write,
    0x4035: _read,
    0x4041: _load,
    0x4044: _save,
}
SERVICES: dict[int, Callable[[Basic], bool | None]] = {
    **{address: partial(_answering, routine) for address, routine in _ANSWERING.items()},
    **dict.fromkeys((0x4008, 0x400B, 0x403B, 0x403E), _nothing),
    0x4004: _start_afresh,
    0x400E: _report,
    0x4038: _delay,
    0x45DB: _run,
}
