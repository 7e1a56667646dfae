"""The Z80 and its memory: SkoolKit's contended simulator, behind one small class."""

from array import array
from collections.abc import MutableSequence, Sequence
from typing import Any, Protocol

import skoolkit

from shared.errors import Refused
from shared.machines.spectrum.models import BANK, Model

Registers = MutableSequence[int]

# SkoolKit's order. A pair is its high register and the one after it.
A, F, B, C, D, E, H, L = range(8)
IX, IY, SP, VECTOR, REFRESH = 8, 10, 12, 14, 15
ALTERNATE = 16  # Added to any of A to L.
PC, T, IFF, IM, HALTED, MEMPTR = range(24, 30)
CARRY, ZERO = 0x01, 0x40

NOWHERE = 0x10000  # A stop address that is never reached.

# The simulator indexes tables by its registers unchecked: one out of range crashes the process.
_LIMITS = (*[255] * 12, 0xFFFF, 0, *[255] * 10, 0xFFFF, 70_907, 1, 2, 1, 0xFFFF)


def in_range(registers: Sequence[int]) -> bool:
    return len(registers) == len(_LIMITS) and all(
        0 <= value <= limit for value, limit in zip(registers, _LIMITS, strict=True)
    )


def pair(registers: Registers, high: int) -> int:
    return registers[high] << 8 | registers[high + 1]


def set_pair(registers: Registers, high: int, value: int) -> None:
    registers[high], registers[high + 1] = divmod(value & 0xFFFF, 256)


class Ports(Protocol):
    """Called as an instruction starts: `registers` still hold its address and time."""

    border: int  # Unused, but the simulator asks for it.

    def read_port(self, registers: Registers, port: int) -> int: ...

    def write_port(self, registers: Registers, port: int, value: int, delay: int) -> None: ...


class _PagedMemory:
    """What the simulator asks of a 128K's memory. Unlike its own, this is never copied."""

    def __init__(self, roms: tuple[bytes, ...], banks: list[memoryview], paging: int) -> None:
        self.roms, self.banks, self.o7ffd = roms, banks, paging

    def __len__(self) -> int:
        return 8 * BANK

    def convert(self) -> None:
        pass


def _banks_of(ram: memoryview) -> list[memoryview]:
    return [ram[start : start + BANK] for start in range(0, len(ram), BANK)]


class Cpu:
    registers: Registers
    ram: memoryview  # 4000-FFFF on a 48K; banks 0 to 7 on a 128K.
    pages: tuple[memoryview, ...]  # What the processor sees in each 16K.
    screen: memoryview  # The bank that is shown.

    def __init__(self, model: Model, ports: Ports) -> None:
        if None in (skoolkit.CCMIOSimulator, skoolkit.CSimulator):
            raise Refused("the Spectrum's processor is not built: run `zedcade build`")
        self.model = model
        self.paging = 0  # Port 7FFD.
        self.contended_pages = (0, 1, 0, 0)
        self._coming_paging: int | None = None
        self._ports = ports
        self._contended = True
        if model.paged:
            self.ram = memoryview(bytearray(8 * BANK))
            banks = self._banks = _banks_of(self.ram)
            roms = [memoryview(rom) for rom in model.roms]
            self._maps = [[(rom, banks[5], banks[2], top) for top in banks] for rom in roms]
            self._build_paged(0)
        else:
            self._build_unpaged(bytes(3 * BANK))

    def _build_unpaged(self, ram: bytes | memoryview) -> None:
        rom = self.model.roms[0]
        self.ram = memoryview(self._build(rom + ram).memory)[BANK:]
        self.pages = (memoryview(rom), *_banks_of(self.ram))
        self.screen = self.pages[1]

    def _build(self, memory: bytes | _PagedMemory) -> Any:
        timing = {"frame_duration": self.model.frame, "int_active": self.model.interrupt}
        kind = skoolkit.CCMIOSimulator if self._contended else skoolkit.CSimulator
        self._simulator = simulator = kind(memory, None, None, timing)
        simulator.set_tracer(self._ports)
        self.registers = simulator.registers
        self._trace = simulator.trace
        return simulator

    def _build_paged(self, paging: int) -> None:
        # The simulator keeps a copy of port 7FFD that only an OUT or a new simulator can set.
        self._build(_PagedMemory(self.model.roms, self._banks, paging))
        self.follow_paging(paging)

    def contend(self, contended: bool) -> None:
        """Between frames: whether the video circuit holds up the processor."""
        if contended != self._contended:
            self._contended, registers = contended, self.registers
            if self.model.paged:
                self._build_paged(self.paging)
            else:
                self._build_unpaged(self.ram)
            self.registers[:] = registers

    def follow_paging(self, paging: int) -> None:
        """Take note of a write to port 7FFD, which the simulator has already obeyed."""
        self.paging, self.contended_pages = paging, (0, 1, 0, paging & 1)
        self.pages = self._maps[paging >> 4 & 1][paging & 7]
        self.screen = self._banks[7 if paging & 8 else 5]

    def load(self, registers: Sequence[int], ram: bytes, paging: int) -> None:
        """The registers must be `in_range`."""
        if paging != self.paging:
            self._build_paged(paging)
        self.registers[:] = array("Q", registers)
        self.ram[:] = ram

    def run(self, until: int, stop: int) -> None:
        """Run one instruction, and more until the time is `until` or PC is `stop`."""
        self._trace(None, stop, 0, until, True, None, None, None, None, None)
        if self._coming_paging is not None:
            registers = self.registers
            registers[T] -= 2 * self.model.frame
            self._build_paged(self._coming_paging)
            self.registers[:] = registers
            self._coming_paging = None

    def page_after_instruction(self, paging: int) -> None:
        """Set port 7FFD from inside a port's callback."""
        if paging != self.paging:
            self._coming_paging = paging
            self.registers[T] += 2 * self.model.frame  # Only the time can end a run early.

    @property
    def can_page(self) -> bool:
        return self.model.paged and not self.paging & 0x20

    @property
    def in_basic_rom(self) -> bool:
        """The ROM that is paged in is 48K BASIC."""
        return bool(self.paging & 0x10) or not self.model.paged

    def peek(self, address: int) -> int:
        return self.pages[address >> 14 & 3][address & 0x3FFF]

    def word(self, address: int) -> int:
        return self.peek(address) | self.peek(address + 1) << 8

    def read(self, address: int, count: int) -> bytes:
        """Up to a bank's worth, wrapping at the top of memory."""
        page, start = address >> 14 & 3, address & 0x3FFF
        data = bytes(self.pages[page][start : start + count])
        return data + self.pages[page + 1 & 3][: count - len(data)]

    def write(self, address: int, data: bytes) -> None:
        """Store as the processor would: wrapping at the top, and with no effect on the ROM."""
        while data:
            page, start = address >> 14 & 3, address & 0x3FFF
            part, data = data[: BANK - start], data[BANK - start :]
            if page:
                self.pages[page][start : start + len(part)] = part
            address += len(part)

    def close(self) -> None:
        """Break the cycle between simulator and ports, so that memory is freed at once."""
        self._simulator.set_tracer(None)
        del self._ports
