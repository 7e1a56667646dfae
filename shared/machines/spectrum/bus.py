"""The floating bus: what a port reads when nothing answers it."""

from array import array
from functools import cache

from shared.machines.spectrum.cpu import PC, VECTOR, Cpu, Registers, T
from shared.machines.spectrum.display import LINES, attribute_offset, line_offset
from shared.machines.spectrum.models import Model

_WAITS = bytes((6, 5, 4, 3, 2, 1, 0, 0)) * 16  # Along a line of the picture.
_FETCH_LAG = 3  # The first byte is on the bus this long after contention starts.
_IN_A_N = 0xDB
_LONGEST_IN = 13  # Up to the end of its read, if nothing holds it up.
_IDLE = -1


@cache
def _timetable(model: Model) -> tuple[bytes, "array[int]", bytes]:
    """By time: how long an access is held up, what a read that ends then finds being fetched, and
    whether one that starts then is over before the next line of the picture."""
    length = model.contended + (LINES + 1) * model.line
    waits, fetched = bytearray(length), array("h", [_IDLE]) * length
    far = bytearray(b"\1") * length
    for y in range(LINES):
        start, rows = model.contended + y * model.line, (line_offset(y), attribute_offset(y))
        waits[start : start + len(_WAITS)] = _WAITS
        far[start - _LONGEST_IN : start + len(_WAITS)] = bytes(_LONGEST_IN + len(_WAITS))
        for x in range(len(_WAITS)):
            if not x & 4:
                fetched[start + x + 1 + _FETCH_LAG] = rows[x & 1] + (x >> 3) * 2 + (x >> 1 & 1)
    return bytes(waits), fetched, bytes(far)


class Bus:
    def __init__(self, cpu: Cpu) -> None:
        self.reads = 0
        self._cpu, model = cpu, cpu.model
        self._last = model.contended + LINES * model.line
        self._waits, self._fetched, self._far = _timetable(model)

    def floating(self, registers: Registers, port: int) -> int:
        """The byte that the video circuit is fetching as the current instruction reads `port`."""
        self.reads += 1
        now = registers[T]
        if now >= self._last or self._far[now]:
            return 0xFF

        # The simulator tells only when the instruction began, so follow its steps to the read.
        cpu, pc, waits = self._cpu, registers[PC], self._waits
        contended, short = cpu.contended_pages, cpu.pages[pc >> 14][pc & 0x3FFF] == _IN_A_N
        now += 4 + waits[now] if contended[pc >> 14] else 4
        if contended[pc + 1 >> 14 & 3]:
            now += waits[now]
        now += 3 if short else 4
        if not short and cpu.peek(pc + 1) >= 0x80:  # INI and its kin, and not IN r,(C).
            now += 1 + waits[now] if contended[registers[VECTOR] >> 6] else 1
        if contended[port >> 14]:
            for _ in range(4):
                now += 1 + waits[now]
        else:
            now += 4
        offset = self._fetched[now]
        return 0xFF if offset == _IDLE else cpu.screen[offset]
