"""The parts of BASIC that statements work on, and what it does to all of them at once."""

from enum import Enum, auto

from shared.machines.vz200.basic import costs, numbers, system
from shared.machines.vz200.basic.cassette import Cassette
from shared.machines.vz200.basic.editor import Editor
from shared.machines.vz200.basic.numbers import DOUBLE, SINGLE, STRING, Number
from shared.machines.vz200.basic.printer import Printer
from shared.machines.vz200.basic.program import Program
from shared.machines.vz200.basic.screen import CLEAR, Screen
from shared.machines.vz200.basic.stack import Stack
from shared.machines.vz200.basic.state import Phase, State
from shared.machines.vz200.basic.strings import Strings
from shared.machines.vz200.basic.tokens import PROGRAM_START
from shared.machines.vz200.basic.variables import Variables
from shared.machines.vz200.board import FRAME, RAM, SPEAKER_BITS, VIDEO, Board
from shared.machines.vz200.drive import Drive

JP, RET = 0xC3, 0xC9  # The Z80 instructions.
USR_UNSET = 0x1E4A  # Where USR goes until a program says otherwise: it gives an error.
DOS_AREA = 0xFEC9  # With a drive, BASIC leaves the top of memory to its routines.

_STRING_SPACE = 50
_BANNER = b"ZEDCADE VZ200\rBASIC V2.0\r\r"
_ACCUMULATOR = slice(system.DOUBLE_ACCUMULATOR, system.DOUBLE_ACCUMULATOR + DOUBLE)


class Callee(Enum):
    USR = auto()
    EXTENSION = auto()  # A program's own routine for &.
    LOADED_CODE = auto()
    READY_HOOK = auto()


class MachineCodeCall(Exception):
    """Abandons a step for machine code. After USR or &, the step is then taken again."""

    def __init__(self, callee: Callee) -> None:
        self.callee = callee


class Basic:
    def __init__(self, board: Board, cassette: Cassette, printer: Printer, drive: Drive) -> None:
        self.board, self.cassette, self.printer, self.drive = board, cassette, printer, drive
        self.memory = board.memory
        self.state = state = State()
        self.key = 0  # The character that is down in this frame.
        self.screen = Screen(board, state)
        self.editor = Editor(board, state, self.screen)
        self.variables = Variables(board, state)
        self.strings = Strings(board, self.variables)
        self.stack = Stack(board, state, self.variables)
        self.program = Program(board, self.variables, drive)

    def take_on(self, state: State) -> None:
        """In place, since every part and compiled step holds the same object."""
        for field in State.__struct_fields__:
            setattr(self.state, field, getattr(state, field))

    def reread(self) -> None:
        """Call after anything that may have written to any part of memory."""
        self.variables.reread()
        self.program.reread()

    def leave_machine_code(self, place: int | None = None) -> None:
        """Go back to what BASIC was doing, or else give that up and go to `place`."""
        state = self.state
        state.in_processor = False
        if place is not None:
            state.place, state.owed, state.editing = int(place), 0, False
            state.usr_results.clear()
        self.reread()

    def cold_start(self) -> None:
        board, memory = self.board, self.memory
        self.take_on(State(held=self.state.held))
        memory[RAM:PROGRAM_START] = bytes(PROGRAM_START - RAM)
        memory[system.HOOK] = RET
        memory[system.COLOUR] = 0x10
        memory[system.FLAGS] = system.PROMPT_FLAGS
        board.set_word(system.USR, USR_UNSET)
        board.set_word(system.LINE, system.DIRECT)
        board.set_word(system.PROGRAM, PROGRAM_START)
        self.set_memory_top(DOS_AREA - 1 if self.drive.fitted else 0xFFFF)
        self.drive.files.clear()
        self.screen.set_latch(0x20)
        self.show(bytes([CLEAR]) + _BANNER)
        self.new()

    def set_memory_top(self, address: int) -> None:
        self.board.set_word(system.MEMORY_TOP, address)
        self.board.set_word(system.STRING_FLOOR, address - _STRING_SPACE)

    def on_interrupt(self) -> None:
        self.board.clock += costs.INTERRUPT + (costs.INTERRUPT_KEY_DOWN if self.key else 0)
        self.screen.on_interrupt()
        if self.state.editing:
            self.editor.blink()

    def show(self, text: bytes) -> None:
        """Print in no time."""
        for code in text:
            self.screen.put(code)

    @property
    def device(self) -> int:
        return system.TO_SCREEN if self.board.first_rules else self.memory[system.DEVICE]

    def write(self, text: bytes) -> None:
        """Print on the screen, the printer or the tape."""
        device = self.device
        if device == system.TO_PRINTER:
            self.board.clock += len(text) * costs.PRINTED_BYTE
            self.printer.write(text)
        elif device == system.TO_TAPE:
            self.board.clock += len(text) * costs.TAPE_BYTE
            self.cassette.write(text)
        else:
            self.screen.write(text)

    def back_to_screen(self) -> None:
        device = self.device
        if device == system.TO_TAPE:
            self.cassette.finish_block()
        if device in (system.TO_PRINTER, system.TO_TAPE):
            self.memory[system.DEVICE] = system.TO_SCREEN

    def new(self) -> None:
        start = min(max(self.program.start, PROGRAM_START), 0xFFFD)
        self.board.set_word(start, 0)
        self.board.set_word(system.VARIABLES, start + 2)
        self.clear()

    def adopt_program(self, address: int, size: int) -> None:
        """Of one that has just been loaded."""
        self.board.set_word(system.PROGRAM, address)
        self.board.set_word(system.VARIABLES, min(address + size, 0xFFFF))
        self.program.relink()
        self.clear()

    def clear(self) -> None:
        self.memory[system.DEFAULT_TYPES : system.DEFAULT_TYPES + 26] = bytes([SINGLE]) * 26
        self.memory[system.HANDLING_ERROR] = 0
        self.board.set_word(system.ERROR_HANDLER, 0)
        self.state.stopped = 0
        self.restore_data()
        self.variables.clear()
        self.program.reread()
        self.stack.clear()
        self.board.clock += costs.CLEAR

    def restore_data(self) -> None:
        self.board.set_word(system.DATA, self.program.start - 1)

    def stop(self) -> int:
        """Say BREAK. Gives the place to go to."""
        self.screen.fresh_row()
        self.screen.write(b"BREAK" + self.whereabouts())
        return Phase.READY

    def allow_cont(self, place: int) -> None:
        if (line := self.board.word(system.LINE)) != system.DIRECT:
            self.board.set_word(system.STOPPED_LINE, line)
            self.state.stopped = place

    def whereabouts(self) -> bytes:
        line = self.board.word(system.LINE)
        return b"" if line == system.DIRECT else b" IN %d" % line

    def poke(self, address: int, value: int) -> None:
        self.board.write(address, value)
        if RAM <= address < self.variables.end:
            self.reread()

    def random(self, limit: int) -> float:
        """RND: a whole number from 1 to `limit`, or a fraction for 0."""
        seed = int.from_bytes(self.memory[system.SEED : system.SEED + 3], "little")
        seed = seed * 0x40E64D + 0x05B065 & 0xFFFFFF
        self.memory[system.SEED : system.SEED + 3] = seed.to_bytes(3, "little")
        if not limit:
            return seed / 0x1000000
        self.board.clock += costs.RND_RANGE
        return float((seed * limit >> 24) + 1)

    def begin_tone(self, half_period: int, cycles: int, resting: bool = False) -> None:
        state = self.state
        state.tone_half_period, state.tone_edges, state.resting = half_period, 2 * cycles, resting

    def play_tone(self) -> None:
        """Go on with the tone, up to the end of the frame."""
        board, state = self.board, self.state
        latch = self.memory[system.LATCH]
        while state.tone_edges and board.clock < FRAME:
            state.tone_edges -= 1
            if not state.resting:
                board.set_latch(latch ^ SPEAKER_BITS * (state.tone_edges & 1), board.clock)
            board.clock += state.tone_half_period

    def set_accumulator(self, value: Number | bytes) -> None:
        """Leave a value where machine code looks for it."""
        if isinstance(value, bytes):
            self.memory[system.ACCUMULATOR_TYPE] = STRING
            self.strings.write(system.STRING_DESCRIPTOR, value)
            self.board.set_word(system.ACCUMULATOR, system.STRING_DESCRIPTOR)
        else:
            self.memory[system.ACCUMULATOR_TYPE] = kind = numbers.type_of(value)
            address = system.DOUBLE_ACCUMULATOR if kind == DOUBLE else system.ACCUMULATOR
            numbers.WRITERS[kind](self.memory, address, value)

    def saved_accumulator(self) -> bytes:
        return self.memory[_ACCUMULATOR].tobytes() + bytes([self.memory[system.ACCUMULATOR_TYPE]])

    def value_of(self, accumulator: bytes) -> Number | bytes:
        kind, saved = accumulator[-1], memoryview(accumulator)
        if kind == STRING:
            descriptor = numbers.read_integer(saved, 4) & 0xFFFF
            return self.strings.read(descriptor) if VIDEO <= descriptor <= 0xFFFD else b""
        return numbers.READERS.get(kind, numbers.read_single)(saved, 0 if kind == DOUBLE else 4)
