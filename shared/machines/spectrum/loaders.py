"""Quick loading: standing in for the ROM's loader, and speeding up those that tapes bring."""

import re
from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np
from skoolkit.loadsample import ACCELERATORS

from shared.machines.spectrum import cpu as z80
from shared.machines.spectrum.cpu import ALTERNATE, REFRESH, Cpu, Registers, T
from shared.machines.spectrum.deck import Deck

# Where the ROM's loader starts to listen, with the wanted flag and load-or-verify in AF'.
ROM_LISTENS = 0x056B
ROM_RETURNS = 0x05E2

_BEFORE, _AFTER = 16, 16  # How much code around an IN instruction tells what it is for.
_TURN_MAX = 128  # T-states.


def checksum(data: bytes) -> int:
    """Zero for a whole block that is sound."""
    return int(np.bitwise_xor.reduce(np.frombuffer(data, dtype=np.uint8)))


def load_at_once(cpu: Cpu, deck: Deck) -> bool:
    """Do the work of the ROM's loader, unless the case is one that needs the real pulses."""
    registers = cpu.registers
    index = deck.upcoming()
    blocks = deck.sides[deck.side]
    if index is None or index == len(blocks) or not blocks[index].is_standard:
        return False
    if registers[ALTERNATE + z80.F] & (z80.CARRY | z80.ZERO) != z80.CARRY:
        return False  # It verifies, or takes the flag for data.
    data = blocks[index].data
    if mismatch := data[0] ^ registers[ALTERNATE + z80.A]:
        registers[z80.A], registers[z80.F] = mismatch, 0
        registers[z80.H] = registers[z80.L] = data[0]
    elif len(data) == z80.pair(registers, z80.D) + 2:
        start = z80.pair(registers, z80.IX)
        cpu.write(start, data[1:-1])
        z80.set_pair(registers, z80.IX, start + len(data) - 2)
        z80.set_pair(registers, z80.D, 0)
        registers[z80.A] = registers[z80.H] = damage = checksum(data)
        registers[z80.F] = 0x02 if damage else 0x93  # Carry means success.
        registers[z80.B], registers[z80.L] = 0xB0, data[-1]
    else:
        return False
    registers[z80.PC] = ROM_RETURNS
    deck.idle = 0
    deck.wind(deck.side, index + 1)
    return True


class EdgeLoop(Protocol):
    """A loop that counts its turns until the tape's signal changes."""

    def skip(self, registers: Registers, level: int, due: int) -> None:
        """Make at once the turns that would find the signal at `level`, which lasts until `due`."""


class _KnownLoop(NamedTuple):
    counter: int  # A register.
    counts_up: bool
    turn: int  # T-states.
    fetches: int  # How far a turn moves R.
    last: int  # The register that holds the level last seen,
    mask: int  # and its bit. Without one, the loop waits on a fixed level.
    inverted: int

    def skip(self, registers: Registers, level: int, due: int) -> None:
        counter, counts_up, turn, fetches, last, mask, inverted = self
        level ^= inverted
        if registers[last] & mask == level * mask if mask else level:
            _make_turns(registers, due, counter, counts_up, turn, fetches)


class _WatchedLoop:
    """Any other loop: one turn of it is watched, to learn what it does."""

    def __init__(self) -> None:
        self._level, self._time, self._refresh = -1, 0, 0
        self._counters: Sequence[int] = ()

    def skip(self, registers: Registers, level: int, due: int) -> None:
        turn = registers[T] - self._time
        if level == self._level and 0 < turn < _TURN_MAX:
            changes = [
                (register, registers[register] - old)
                for register, old in enumerate(self._counters, z80.B)
                if registers[register] != old
            ]
            if len(changes) == 1 and abs(changes[0][1]) == 1:
                fetches = registers[REFRESH] - self._refresh
                _make_turns(registers, due, changes[0][0], changes[0][1] > 0, turn, fetches)
                level = -1
        self._level, self._time, self._refresh = level, registers[T], registers[REFRESH]
        self._counters = registers[z80.B : z80.L + 1]


def _make_turns(
    registers: Registers, due: int, counter: int, counts_up: bool, turn: int, fetches: int
) -> None:
    """Go round until `due`, but leave it to the loop itself to run out of count."""
    count = registers[counter]
    room = 255 - count if counts_up else count - 1 & 255
    turns = (due - registers[T]) // turn + 1
    if turns > room:
        turns = room
    registers[counter] = (count + turns if counts_up else count - turns) & 255
    registers[T] += turns * turn
    refresh = registers[REFRESH]
    registers[REFRESH] = refresh & 0x80 | refresh + turns * fetches & 0x7F


def _known_loops() -> tuple[re.Pattern[bytes], list[_KnownLoop]]:
    """SkoolKit's table of the loops in published loaders, as one pattern with a group each."""
    patterns, loops = [], []
    for _, code, offset, *timing in ACCELERATORS.values():
        text = b"".join(b"\\x%02x" % byte if isinstance(byte, int) else b"." for byte in code)
        patterns.append(b"(.{%d}%b)" % (_BEFORE - offset, text))
        loops.append(_KnownLoop(*timing))
    return re.compile(b"|".join(patterns), re.DOTALL), loops


_KNOWN, _LOOPS = _known_loops()

# An IN, and soon after it a test of bit 6: by AND or BIT, rotated right or left, or by parity.
_IN = rb"(?s)(?:\xdb\xfe|\xed[\x40\x48\x50\x58\x60\x68\x78]).{0,5}?"
_TESTS_EAR = re.compile(
    _IN + rb"(\xe6\x40|\xcb[\x70-\x77]|[\x0f\x1f].{0,5}\xe6\x20"
    rb"|\x87[\xf0\xf2\xf8\xfa]|[\x07\x17\x87]{2}[\x30\x38\xa8-\xad\xd0\xd2\xd8\xda])"
    rb"|\xed\x70[\xe0\xe2\xe8\xea]"
)
_MASKS_WITH_REGISTER = re.compile(_IN + rb"([\xa0-\xa5])")


def edge_loop(cpu: Cpu, address: int) -> EdgeLoop | None:
    """The loop around the IN instruction at `address`, if it listens to the tape, not the keys."""
    code = cpu.read(address - _BEFORE, _BEFORE + _AFTER)
    if (known := _KNOWN.match(code)) and known.lastindex:
        return _LOOPS[known.lastindex - 1]
    if _TESTS_EAR.match(code, _BEFORE):
        return _WatchedLoop()
    masked = _MASKS_WITH_REGISTER.match(code, _BEFORE)
    if masked and cpu.registers[z80.B + (masked[1][0] & 7)] in (0x20, 0x40):
        return _WatchedLoop()
    return None
