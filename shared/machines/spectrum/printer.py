"""What the ROMs send to a printer, as text. The addresses were found by watching them.

48K BASIC sends rows of dots to a ZX Printer, and 128 BASIC sends characters to the serial port.
"""

from shared.machines.recorder import Recorder
from shared.machines.spectrum import cpu as z80
from shared.machines.spectrum import text
from shared.machines.spectrum.cpu import Cpu
from shared.machines.spectrum.display import COLUMNS

DOTS_OUT = 0x0EFA  # Starts a line of dots at HL, with B lines still to go.
DOTS_IN = 0x0F0C  # Asks if there is a printer. Told that there is none, the ROM sends no dots.
# For the 128K and the +2: the OUT that starts a character, and where COPY goes on after its first.
SERIAL_OUT = {0x08AD: ("128", 0x08FB), 0x08CC: ("+2", 0x091A)}

_BUFFER = 0x5B00
_CHARS = 0x5C36
_COPY_ROWS = 22
_COPY_FRAME = 8  # How far up the stack COPY's return address is.


def print_dots(cpu: Cpu, recorder: Recorder) -> bool:
    """True if this line of dots starts a row of text."""
    if cpu.registers[z80.B] % 8:
        return False
    start = z80.pair(cpu.registers, z80.H)
    stride = COLUMNS if start == _BUFFER else 256
    dots = b"".join(cpu.read(start + line * stride, COLUMNS) for line in range(8))
    recorder.print(_line(cpu, dots))
    return True


def _line(cpu: Cpu, dots: bytes) -> str:
    font = cpu.read(cpu.word(_CHARS) + 256, text.FONT_BYTES)
    return text.printed_row(dots, font).rstrip() + "\n"


def print_serial(cpu: Cpu, recorder: Recorder) -> bool:
    """True if it was COPY."""
    registers = cpu.registers
    model, copying = SERIAL_OUT[registers[z80.PC]]
    if cpu.model.name != model:
        return False
    stack = registers[z80.SP]
    if cpu.word(stack + _COPY_FRAME) == copying:
        for row in range(_COPY_ROWS):
            start = 2048 * (row // 8) + COLUMNS * (row % 8)
            lines = (cpu.screen[start + 256 * line :][:COLUMNS] for line in range(8))
            recorder.print(_line(cpu, b"".join(lines)))
        # Have this character return to COPY's caller, in place of a minute of dots.
        cpu.write(stack + _COPY_FRAME, cpu.read(stack, 2))
        registers[z80.SP] = stack + _COPY_FRAME & 0xFFFF
        return True
    if (code := cpu.peek(stack + 1)) == ord("\n"):
        recorder.print("\n")
    elif 0x20 <= code < 0x80:
        recorder.print(text.CHARACTERS[code - 0x20])
    return False
