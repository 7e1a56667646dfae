"""The Z80, and the only module that knows the `z80` library."""

import struct
from collections.abc import Callable
from typing import Any

from shared.errors import BadData

try:
    import z80
except ImportError:
    z80 = None

ENGINE = "z80 1.2.0"
ADVICE = "run `zedcade build`, which takes a few minutes and needs no compiler of yours"
MEMORY_BYTES = 0x10000

# The library's state is one buffer: these fields, then the memory.
REGISTER_BYTES = 44
_TIMERS, _SWITCHES, _MODES = 16, 38, 42
_TIMER_PAIR = struct.Struct("<II")  # T-states to run for, and T-states run.
_BREAKPOINT = 1


def installed() -> bool:
    return z80 is not None


def check_registers(registers: bytes) -> None:
    """The library trusts its flip-flops and modes to be in range."""
    if (
        len(registers) != REGISTER_BYTES
        or max(registers[_SWITCHES:_MODES]) > 1
        or max(registers[_MODES:]) > 2
    ):
        raise BadData("the snapshot is malformed: its Z80 registers are out of range")


def _unplugged(*_: int) -> int:
    return 0xFF


class Processor:
    """Without the library it still has memory and a state to save, but must not be run."""

    def __init__(
        self, ram_start: int, write: Callable[[int, int], None], read_port: Callable[[int], int]
    ) -> None:
        """Writes below `ram_start` go to `write` and not to memory."""
        self.registers: Any = None  # With attributes a, f, bc, de, hl, sp, pc, iff1 and so on.
        if z80 is None:
            state = memoryview(bytearray(REGISTER_BYTES + MEMORY_BYTES))
        else:
            self.registers = core = z80.Z80Machine()
            core.mark_addrs(0, ram_start, core.WRITE_MARK)
            core.set_write_callback(write)
            core.set_input_callback(read_port)
            state = core.get_state_view()
        self._ram_start = ram_start
        self._state = state
        self.memory = state[REGISTER_BYTES:]
        self.restore(bytes(REGISTER_BYTES))

    def trap(self, addresses: range, on: bool = True) -> None:
        """Make `run` stop before an instruction at any of these addresses."""
        if core := self.registers:
            mark = core.mark_addrs if on else core.unmark_addrs
            mark(addresses.start, len(addresses), _BREAKPOINT)

    def run(self, tstates: int) -> tuple[int, bool]:
        """Run for 1 to 99,000 T-states. Gives the time taken, and whether a trap ended it."""
        _TIMER_PAIR.pack_into(self._state, _TIMERS, tstates, 0)
        trapped = self.registers.run() & _BREAKPOINT
        return _TIMER_PAIR.unpack_from(self._state, _TIMERS)[1], bool(trapped)

    def elapsed(self) -> int:
        """T-states since `run` began, for a callback."""
        taken: int = _TIMER_PAIR.unpack_from(self._state, _TIMERS)[1]
        return taken

    def interrupt(self) -> int:
        """Offer an interrupt. Gives the time that accepting it took, or 0."""
        if not self._state[_SWITCHES]:
            return 0
        _TIMER_PAIR.pack_into(self._state, _TIMERS, 0, 0)
        return self.elapsed() if self.registers.on_handle_active_int() else 0

    def push(self, value: int) -> None:
        for byte in (value >> 8, value & 0xFF):
            self.registers.sp = address = self.registers.sp - 1 & 0xFFFF
            if address >= self._ram_start:
                self.memory[address] = byte

    def pop(self) -> int:
        address: int = self.registers.sp
        self.registers.sp = address + 2 & 0xFFFF
        return self.memory[address] | self.memory[address + 1 & 0xFFFF] << 8

    def jump(self, address: int) -> None:
        """Start afresh at `address`, whatever instruction was under way."""
        self.registers.pc = address
        self._state[_SWITCHES + 2 : _MODES] = b"\0\0"  # Not just after EI, and not halted.
        self._state[_MODES + 1] = 0  # No index prefix.

    def snapshot(self) -> bytes:
        _TIMER_PAIR.pack_into(self._state, _TIMERS, 0, 0)
        return bytes(self._state[:REGISTER_BYTES])

    def restore(self, registers: bytes) -> None:
        self._state[:REGISTER_BYTES] = registers

    def close(self) -> None:
        """The library hides its callbacks from the garbage collector."""
        if core := self.registers:
            core.set_write_callback(_unplugged)
            core.set_input_callback(_unplugged)
