"""A frame as the television's beam met it, with border stripes and multicolour."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from shared.machines.spectrum import display
from shared.machines.spectrum.cpu import T
from shared.machines.spectrum.display import COLUMNS, LEFT, LINES, TOP
from shared.machines.spectrum.machine import Machine, Outputs
from shared.machines.spectrum.models import Model
from shared.picture import HEIGHT, WIDTH, Picture, Pixels

# Where each line's pixels and colours lie in the display file.
_ROWS = tuple(
    (slice(pixels, pixels + COLUMNS), slice(colours, colours + COLUMNS))
    for pixels, colours in (
        (display.line_offset(y), display.attribute_offset(y)) for y in range(LINES)
    )
)
_LEAD = 40  # No instruction that starts this long before a line is still running when it begins.


class Beam:
    """Runs the machine a line at a time, and copies each line as it is fetched.

    Multicolour programs rewrite a line while the beam is on it. Near where that happened in the
    last frame shown, lines are followed an instruction at a time.
    """

    def __init__(self) -> None:
        self._raced = set(range(LINES // 8))  # Rows of characters.
        self._bitmap: list[bytes] = []
        self._attributes: list[bytes] = []

    def scan(self, machine: Machine) -> None:
        """Run the frame as far as the end of the picture."""
        cpu, run, raced, line = machine.cpu, machine.run, self._raced, machine.model.line
        self._raced = set()
        self._bitmap, self._attributes = bitmap, attributes = [], []
        start = machine.model.contended
        run(start - _LEAD)
        for y, (pixels, colours) in enumerate(_ROWS):
            screen = cpu.screen
            before = fetched = screen[pixels].tobytes(), screen[colours].tobytes()
            if y >> 3 in raced:
                fetched = _follow(machine, start, pixels, colours)
            bitmap.append(fetched[0])
            attributes.append(fetched[1])
            start += line
            run(start - _LEAD)
            screen = cpu.screen
            after = screen[pixels].tobytes(), screen[colours].tobytes()
            if not before == fetched == after:
                self._raced.update(range((y >> 3) - 1, (y >> 3) + 2))

    def picture(self, model: Model, outputs: Outputs, flash: bool) -> Picture:
        border: int | Pixels = outputs.port_fe & 7
        if outputs.fe_writes:
            times, values = np.array([(0, outputs.port_fe), *outputs.fe_writes]).T
            colours = (values & 7).astype(np.uint8)
            if (colours != border).any():
                border = colours[times.searchsorted(_border_times(model)) - 1]
        return display.decode(_lines(self._bitmap), _lines(self._attributes), border, flash)


def _follow(machine: Machine, start: int, pixels: slice, colours: slice) -> tuple[bytes, bytes]:
    """Run through the line that begins at `start`, in which two columns are fetched every 8 T."""
    cpu, run = machine.cpu, machine.run
    bitmap = attributes = b""
    screen = None
    now = cpu.registers[T]
    while (done := len(bitmap)) < COLUMNS:
        if screen is not cpu.screen:
            screen = cpu.screen
            read_bitmap, read_attributes = screen[pixels].tobytes, screen[colours].tobytes
        old_bitmap, old_attributes = read_bitmap(), read_attributes()
        # Loading can leap ahead, and running on from there might pass the end of the frame.
        if now < start + 4 * COLUMNS:
            run(now + 7)  # A store takes at least 7 T, so only the last instruction can be one.
            now = cpu.registers[T]
        if now >= start + 3:
            passed = (now - 3 - start) // 8 * 2 + 2
            bitmap += old_bitmap[done:passed]
            attributes += old_attributes[done:passed]
    return bitmap, attributes


def _lines(rows: list[bytes]) -> Pixels:
    return np.frombuffer(b"".join(rows), dtype=np.uint8).reshape(LINES, COLUMNS)


@cache
def _border_times(model: Model) -> NDArray[np.int64]:
    """For every eight pixels, the time before which a write to port FE colours them."""
    # The simulator times a write 4 T after it takes effect, and a cell takes 4 T to draw.
    corner = model.contended + 1 + 8 - TOP * model.line - LEFT // 2
    return np.add.outer(np.arange(HEIGHT) * model.line, np.arange(WIDTH // 8) * 4) + corner
