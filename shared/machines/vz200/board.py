"""The circuit board: memory map, output latch, speaker and frame timing."""

from shared.machines.vz200 import keyboard
from shared.machines.vz200.processor import Processor
from shared.sound import SILENCE, Samples, speaker

ROM_BYTES = 0x4000
KEYBOARD = 0x6800  # Reads the keys, and writes the latch.
VIDEO = 0x7000
RAM = 0x7800
TOP = 0x10000

FRAME = 71590  # T-states in a fiftieth of a second. A frame starts with field sync.
SYNC = 32 * 228  # The interrupt is held for this long,
_SYNC_STRIDE = SYNC // 8  # and offered this often.

SPEAKER_BITS = 0x21
GRAPHICS_BIT = 0x08
ORANGE_BIT = 0x10
# The speaker lies between two bits of the latch. Zero is where BASIC leaves it.
_CONE = {0x20: 0.0, 0x00: -0.25, 0x21: -0.25, 0x01: -0.5}
_MOVEMENTS_MAX = 4000  # In a frame: more than any tune needs, and few enough to draw in time.


class Board:
    def __init__(self, first_rules: bool = False) -> None:
        # For replays of rules 1, which has no recorder, printer or &, and fewer entry points.
        self.first_rules = first_rules
        self.processor = Processor(VIDEO, self._write_from_processor, self.read_port)
        self.memory = self.processor.memory
        self.memory[:VIDEO] = b"\xff" * VIDEO
        self.clock = 0  # T-states into the frame. Work that overruns leaves it beyond the end.
        self.latch = 0
        self.held = 0  # Keys and joystick switches.
        self.listening = False  # Whether this frame's sound is wanted.
        self._first_latch = self._moved_at = 0
        self._movements: list[tuple[float, float]] = []

    def begin_frame(self, held: int, listening: bool) -> None:
        if held != self.held:
            self.held = held
            self.memory[KEYBOARD:VIDEO] = keyboard.rows(held & keyboard.KEY_BITS, False)
        self.listening = listening
        if listening:
            self._first_latch, self._moved_at = self.latch, 0
            self._movements = []

    def sound(self) -> Samples:
        if not self.listening:
            return SILENCE
        return speaker(_CONE[self._first_latch & SPEAKER_BITS], self._movements, FRAME)

    def set_latch(self, value: int, time: int) -> None:
        if self.listening and (value ^ self.latch) & SPEAKER_BITS:
            self._moved_at = max(time, self._moved_at)
            if len(self._movements) < _MOVEMENTS_MAX:
                self._movements.append((self._moved_at, _CONE[value & SPEAKER_BITS]))
        self.latch = value

    def read(self, address: int) -> int:
        if KEYBOARD <= address < VIDEO and self.clock % FRAME < SYNC:
            return self.memory[address] & 0x7F
        return self.memory[address]

    def write(self, address: int, value: int) -> None:
        if address >= VIDEO:
            self.memory[address] = value
        elif address >= KEYBOARD:
            self.set_latch(value, self.clock)

    def word(self, address: int) -> int:
        return self.memory[address] | self.memory[address + 1] << 8

    def set_word(self, address: int, value: int) -> None:
        self.memory[address] = value & 0xFF
        self.memory[address + 1] = value >> 8 & 0xFF

    def load(self, address: int, image: bytes) -> None:
        """Copy in whatever part of `image` falls on RAM."""
        start, end = max(address, VIDEO), min(address + len(image), TOP)
        if start < end:
            self.memory[start:end] = image[start - address : end - address]

    def read_port(self, port: int) -> int:
        return keyboard.joystick_port(self.held, port)

    def run_processor(self) -> bool:
        """Run to the end of the frame, or else to a trap, which gives True."""
        if self.clock < SYNC and self._run_through_sync():
            return True
        if self.clock >= FRAME:
            return False
        taken, trapped = self.processor.run(FRAME - self.clock)
        self.clock += taken
        return trapped

    def _run_through_sync(self) -> bool:
        # The keys lie in memory, so that polling them costs no call into Python.
        keys = self.held & keyboard.KEY_BITS
        self.memory[KEYBOARD:VIDEO] = keyboard.rows(keys, True)
        trapped = False
        while self.clock < SYNC and not trapped:
            self.clock += self.processor.interrupt()
            taken, trapped = self.processor.run(_SYNC_STRIDE - self.clock % _SYNC_STRIDE)
            self.clock += taken
        self.memory[KEYBOARD:VIDEO] = keyboard.rows(keys, False)
        return trapped

    def _write_from_processor(self, address: int, value: int) -> None:
        if address < KEYBOARD:
            return
        if self.listening and len(self._movements) < _MOVEMENTS_MAX:
            self.set_latch(value, self.clock + self.processor.elapsed())
        else:
            self.latch = value
