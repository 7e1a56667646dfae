"""The ROM's line editor: telling when it is in charge, and typing at it without losing a key."""

from shared.machines.spectrum import cpu as z80
from shared.machines.spectrum.cpu import Cpu
from shared.machines.spectrum.keyboard import ARROWS, CAPS, MATRIX_BITS, SYMBOL, cursor_key

WAITING_MAX = 64

_KSTATE, _ERR_NR, _FLAGS, _ERR_SP = 0x5C00, 0x5C3A, 0x5C3B, 0x5C3D
_BASIC_128, _NEW_KEY, _RUNNING = 0x10, 0x20, 0x80  # In FLAGS.
_FLAGX, _IN_INPUT = 0x5C71, 0x20
_INTERRUPT = 0x0038

# The top of the error stack tells what the ROM is doing. These were found by watching it.
_EDITING = 0x107F
_REDRAWING = 0x1167
_TAKING_LINE = range(0x1280, 0x1303)
# The 128K's menu and editor use bank 7, and have their own stack and some code in this page.
_PAGE_128 = 0x5B
_ROUTINES_IN_BANK_7 = range(0xFC00, 0xFE00)
_IDLE_STACK_128 = 0x5BF9

_SHIFTS = CAPS | SYMBOL


def at_prompt(cpu: Cpu) -> bool:
    """The editor, a menu or INPUT has the keyboard. Asked between frames."""
    registers = cpu.registers
    if registers[z80.IM] != 1 or z80.pair(registers, z80.IY) != _ERR_NR:
        return False
    address = registers[z80.PC]
    if address == _INTERRUPT:
        address = cpu.word(registers[z80.SP])
    in_system = address < 0x4000 or address >> 8 == _PAGE_128
    if _in_128_editor(cpu):
        return in_system or address in _ROUTINES_IN_BANK_7
    if not in_system:
        return False
    if cpu.model.paged and cpu.peek(_FLAGS) & (_BASIC_128 | _RUNNING) == _BASIC_128:
        return True  # It is checking or storing a line.
    handler = cpu.word(cpu.word(_ERR_SP))
    return handler in (_EDITING, _REDRAWING) or handler in _TAKING_LINE


def takes_command(cpu: Cpu) -> bool:
    """No program is running, not even one that waits at an INPUT."""
    return at_prompt(cpu) and (_in_128_editor(cpu) or not cpu.peek(_FLAGX) & _IN_INPUT)


def _in_128_editor(cpu: Cpu) -> bool:
    return cpu.registers[z80.SP] >> 8 == _PAGE_128 and cpu.paging & 7 == 7


def is_ready(cpu: Cpu) -> bool:
    """At a prompt: the ROM is about to scan the keyboard, and has nothing left to do."""
    if cpu.registers[z80.PC] != _INTERRUPT or cpu.peek(_FLAGS) & _NEW_KEY:
        return False
    if cpu.peek(_KSTATE) & cpu.peek(_KSTATE + 4) != 0xFF:  # It still remembers a key as down.
        return False
    if _in_128_editor(cpu):
        return cpu.registers[z80.SP] >= _IDLE_STACK_128
    return cpu.word(cpu.word(_ERR_SP)) == _EDITING


class TypeAhead:
    """Keeps presses made at a prompt until the editor is ready for them.

    The ROM remembers only one key, misses two that overlap, and can be busy for a second.
    """

    def __init__(self, held: int = 0, waiting: tuple[int, ...] = ()) -> None:
        self.held = held
        self.waiting = list(waiting)

    def take(self, held: int, cpu: Cpu) -> None:
        """Note what the players hold in this tick."""
        fresh, self.held = held & ~self.held, held
        if not fresh or len(self.waiting) == WAITING_MAX or not at_prompt(cpu):
            return
        press = cursor_key(fresh) if fresh & ARROWS else (fresh | held & _SHIFTS) & MATRIX_BITS
        if press & ~_SHIFTS or press == _SHIFTS:
            self.waiting.append(press)

    def next_frame(self, cpu: Cpu) -> int:
        """What the machine should find held in the coming frame."""
        if self.waiting or self.held & ARROWS:
            if not at_prompt(cpu):
                self.waiting.clear()
            elif self.waiting:
                return self.waiting.pop(0) if is_ready(cpu) else 0
            else:
                return cursor_key(self.held)
        return self.held
