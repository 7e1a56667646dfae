"""The floating bus: what a port reads when nothing answers it."""

from shared.machines.spectrum.cpu import PC, VECTOR, Cpu, Registers, T
from shared.machines.spectrum.display import LINES, attribute_offset, line_offset

_WAITS = (6, 5, 4, 3, 2, 1, 0, 0)
_FETCH_LAG = 3  # The first byte is on the bus this long after contention starts.
_IN_A_N = 0xDB


def floating(cpu: Cpu, registers: Registers, port: int) -> int:
    """The byte that the video circuit is fetching as the current instruction reads `port`."""
    model = cpu.model
    now = registers[T] - model.contended
    if not -32 < now < LINES * model.line:
        return 0xFF

    # The simulator tells only when the instruction began, so follow its steps to the read.
    pc = registers[PC]
    if cpu.peek(pc) == _IN_A_N:
        steps = [(pc, 4), (pc + 1, 3)]
    elif cpu.peek(pc + 1) < 0x80:  # IN r,(C)
        steps = [(pc, 4), (pc + 1, 4)]
    else:  # INI and its kin
        steps = [(pc, 4), (pc + 1, 4), (registers[VECTOR] << 8, 1)]
    contended = cpu.contended_pages
    steps += [(port, 1)] * 4 if contended[port >> 14] else [(0, 4)]
    for address, length in steps:
        if contended[address >> 14 & 3]:
            y, x = divmod(now, model.line)
            if 0 <= y < LINES and x < 128:
                now += _WAITS[x & 7]
        now += length

    y, x = divmod(now - 1 - _FETCH_LAG, model.line)
    if not 0 <= y < LINES or x >= 128 or x & 4:
        return 0xFF
    row = attribute_offset(y) if x & 1 else line_offset(y)
    return cpu.screen[row + (x >> 3) * 2 + (x >> 1 & 1)]
