"""Runs a tape for a moment on a 128K, to see what it does with what a 48K lacks."""

from contextlib import closing, suppress

from shared.errors import Refused
from shared.machines.spectrum import boot, clues, editor, program
from shared.machines.spectrum.cpu import PC, Registers
from shared.machines.spectrum.deck import Deck
from shared.machines.spectrum.keyboard import KEY
from shared.machines.spectrum.machine import Machine
from shared.machines.spectrum.models import BANK
from shared.machines.spectrum.program import Start, Tape

_COST_MAX = 1_000_000  # See `Machine.finish_frame`.
_FRAMES = 300  # After the last that loaded something.
_SETTLED_FRAMES = 5
# Each is tapped in turn, to get past "press any key" and a menu.
_KEYS, _TAP_EVERY, _TAP_FRAMES = ("RETURN", "1", "0", "SPACE", "Y"), 50, 5

_PAGING, _SOUND = 0x7FFD, (0xFFFD, 0xBFFD)
_PAGING_LINES = 0x8002  # All that the machine looks at.
_BANK_AND_SCREEN = 0x0F
_BASIC_OUT = range(0x1E7A, 0x1E80)  # Where the ROM obeys OUT, which was found by watching it.
_SWAPPER = range(0x5B00, 0x5B52)  # Where 128 BASIC keeps the code that changes its ROMs.


class _Watched(Machine):
    def __init__(self, tape: Tape, start: Start) -> None:
        code = program.first_file(tape.sides[0]) == program.CODE_HEADER
        super().__init__(boot.loading(start, code), Deck(tape.sides))
        self.uses_128 = False
        self.overruled = False  # 128 BASIC has put back its own bank, over the program's.
        self.spoilt_basic = False  # The program has taken its memory for a 48K's printer buffer.
        self._swapper = self.cpu.read(_SWAPPER.start, len(_SWAPPER))
        self._has_swapper = start == "128"
        self._chosen: int | None = None
        self._astray = False  # What follows such an accident tells nothing.

    def _look_at_swapper(self) -> None:
        if self._has_swapper and self.cpu.read(_SWAPPER.start, len(_SWAPPER)) != self._swapper:
            self._has_swapper, self.spoilt_basic = False, True

    def write_port(self, registers: Registers, port: int, value: int, delay: int) -> None:
        address = registers[PC]
        by_swapper = address in _SWAPPER and self._has_swapper
        by_program = address >= BANK or (address in _BASIC_OUT and self.cpu.in_basic_rom)
        if by_swapper and self._chosen is not None:
            self.overruled |= self._chosen != value & _BANK_AND_SCREEN
            self._chosen = None
        elif by_program and not (by_swapper or self._astray):
            # A program for the 48K may reach these ports by accident, but not by their numbers.
            self._astray |= port != _PAGING and not port & _PAGING_LINES and not self.uses_128
            self.uses_128 |= port in _SOUND or (port == _PAGING and bool(value & _BANK_AND_SCREEN))
            if port == _PAGING:
                self._chosen = value & _BANK_AND_SCREEN
        super().write_port(registers, port, value, delay)

    def play(self) -> None:
        assert self.deck
        cost = frame = at_prompt = 0
        while cost < _COST_MAX and frame < _FRAMES and at_prompt < _SETTLED_FRAMES:
            if self.overruled or self.spoilt_basic or self._astray:
                return
            loading = self.deck.idle <= 1
            turn, phase = divmod(frame, _TAP_EVERY)
            tapping = turn and phase < _TAP_FRAMES and not loading
            self.hold(KEY[_KEYS[(turn - 1) % len(_KEYS)]] if tapping else 0)
            self.cpu.contend(not (loading and self.deck.motor))
            cost += self.finish_frame()
            if not self._astray:
                self._look_at_swapper()
            frame = 0 if loading else frame + 1
            at_prompt = at_prompt + 1 if editor.takes_command(self.cpu) else 0

    def close(self) -> None:
        self.cpu.close()


def _tried(tape: Tape, start: Start) -> _Watched:
    with closing(_Watched(tape, start)) as machine:
        machine.play()
        return machine


def start(tape: Tape, guessed: bool) -> Start:
    """A trial shows only what a program does first, so it never takes a 128K away."""
    if (tape.model == "48" and not guessed) or tape.model == "usr0" or not tape.sides[0]:
        return tape.model
    if clues.needs_128_basic(tape.sides[0]):
        return tape.model
    with suppress(Refused):  # The processor is not built.
        first = _tried(tape, "128")
        if first.overruled:
            return "usr0"
        if first.spoilt_basic:
            second = _tried(tape, "usr0")
            return "usr0" if second.uses_128 else tape.model
        if first.uses_128:
            return "128"
    return tape.model
