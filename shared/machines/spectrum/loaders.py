"""Quick loading: standing in for the ROM's loader, and hurrying those that tapes bring."""

import re
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from skoolkit.loadsample import ACCELERATORS

from shared.machines.spectrum import cpu as z80
from shared.machines.spectrum.cpu import ALTERNATE, REFRESH, Cpu, Registers, T
from shared.machines.spectrum.deck import Deck

# Where the ROM's loader starts to listen, with the wanted flag and load-or-verify in AF'.
ROM_LISTENS = 0x056B
_ROM_RETURNS = 0x05E2


def checksum(data: bytes) -> int:
    """Zero for a whole block that is sound."""
    return int(np.bitwise_xor.reduce(np.frombuffer(data, dtype=np.uint8)))


def load_at_once(cpu: Cpu, deck: Deck) -> bool:
    """Do the work of the ROM's loader, unless the case is one that needs the real pulses."""
    registers = cpu.registers
    index = deck.upcoming()
    if index is None or not (block := deck.sides[deck.side][index]).is_standard:
        return False
    if registers[ALTERNATE + z80.F] & (z80.CARRY | z80.ZERO) != z80.CARRY:
        return False  # It verifies, or takes the flag for data.
    data = block.data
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
    registers[z80.PC] = _ROM_RETURNS
    deck.idle = 0
    deck.wind(deck.side, index + 1)
    return True


class EdgeLoop(NamedTuple):
    """A loop that counts its turns until the tape's signal changes."""

    counter: int = 0  # A register.
    counts_up: bool = True
    turn: int = 0  # T-states. Zero for a loop that we can tell is a loader's, and no more.
    fetches: int = 0  # How far a turn moves R.
    last: int = 0  # The register that holds the level last seen,
    mask: int = 0  # and its bit. Without one, the loop waits on a fixed level.
    inverted: int = 0

    def skip(self, registers: Registers, level: int, due: int) -> None:
        """Make at once all the turns that would find the signal still at `level`."""
        counter, counts_up, turn, fetches, last, mask, inverted = self
        level ^= inverted
        if registers[last] & mask == level * mask if mask else level:
            count = registers[counter]
            room = 255 - count if counts_up else count - 1 & 255
            turns = (due - registers[T]) // turn + 1
            if turns > room:
                turns = room
            registers[counter] = (count + turns if counts_up else count - turns) & 255
            registers[T] += turns * turn
            refresh = registers[REFRESH]
            registers[REFRESH] = refresh & 0x80 | refresh + turns * fetches & 0x7F


_BEFORE, _AFTER = 16, 14  # How much code around an IN instruction tells what it is for.


def _known_loops() -> tuple[re.Pattern[bytes], list[EdgeLoop]]:
    """SkoolKit's table of the loops in published loaders, as one pattern with a group each."""
    patterns, loops = [], []
    for _, code, offset, *timing in ACCELERATORS.values():
        text = b"".join(b"\\x%02x" % byte if isinstance(byte, int) else b"." for byte in code)
        patterns.append(b"(.{%d}%b)" % (_BEFORE - offset, text))
        loops.append(EdgeLoop(*timing))
    return re.compile(b"|".join(patterns), re.DOTALL), loops


# An IN, and soon after it a test of bit 6: by AND, by BIT, or by rotating it right or left.
_TESTS_EAR = re.compile(
    rb"(\xdb\xfe|\xed\x78).{0,4}"
    rb"(\xe6\x40|\xcb\x77|[\x0f\x1f].{0,4}\xe6\x20|\x87[\xf2\xfa\xf0\xf8]|[\x07\x17\x87]{2})",
    re.DOTALL,
)
_KNOWN, _LOOPS = _known_loops()


def edge_loop(cpu: Cpu, address: int) -> EdgeLoop | None:
    """The loop around the IN instruction at `address`, if it is listening to the tape."""
    return _recognise(cpu.read(address - _BEFORE, _BEFORE + _AFTER))


@lru_cache(maxsize=256)
def _recognise(code: bytes) -> EdgeLoop | None:
    if (known := _KNOWN.match(code)) and known.lastindex:
        return _LOOPS[known.lastindex - 1]
    return EdgeLoop() if _TESTS_EAR.match(code, _BEFORE) else None
