"""The computer: a processor wired to keyboard, sound, tape and printer, a frame at a time."""

from dataclasses import dataclass, field

from shared.machines.recorder import Recorder
from shared.machines.spectrum import bus, keyboard, loaders, printer, saving, tapfile
from shared.machines.spectrum.cpu import IFF, PC, Cpu, Registers, T
from shared.machines.spectrum.deck import Deck
from shared.machines.spectrum.display import FLASH_TICKS
from shared.machines.spectrum.models import MODELS
from shared.machines.spectrum.program import Hardware

_AY_MASKS = bytes.fromhex("ff0f ff0f ff0f 1f ff 1f1f1f ffff 0f ffff")
_EAR = 0x40
_LOADER_READS = 50  # A loader that waits for a tape reads it far more often than this in a frame.
_ROM_OUTPUTS = frozenset((saving.PILOT_OUT, saving.SYNC_OUT, printer.DOTS_OUT, *printer.SERIAL_OUT))
_LOOPS_MAX = 32  # The IN instructions that are examined in a frame, since that is slow.


@dataclass
class Outputs:
    """What a frame sent to border, speaker and sound chip: as it began, then each write."""

    port_fe: int
    ay: bytes
    fe_writes: list[tuple[int, int]] = field(default_factory=list)  # Time and value.
    ay_writes: list[tuple[int, int, int]] = field(default_factory=list)  # Time, register, value.


class Machine:
    border = 0  # See `Ports`.

    def __init__(
        self, hardware: Hardware, deck: Deck | None = None, recorder: Recorder | None = None
    ) -> None:
        self.model = MODELS[hardware.model]
        self.cpu = Cpu(self.model, self)
        self.deck = deck
        self.recorder = recorder or Recorder(tapfile.FORMAT)
        self.outputs: Outputs | None = None  # Set it to have the next frame recorded.
        self._held = self._kempston = 0
        self._half_rows = keyboard.half_rows(0)
        # These last for one frame, so they are no part of the state.
        self._reads = self._other_io = self._read_at = 0
        self._loops: dict[int, loaders.EdgeLoop | None] = {}
        self.load(hardware)

    def load(self, hardware: Hardware) -> None:
        self.cpu.load(hardware.registers, hardware.ram, hardware.paging)
        self.port_fe = hardware.port_fe
        self._ay = bytearray(hardware.ay)
        self._ay_selected = hardware.ay_selected
        # With no tape playing, its input echoes the speaker, and on issue 2 boards MIC as well.
        self._echoed = 0x18 if hardware.issue_2 else 0x10
        self._frames = hardware.frames

    def save(self) -> Hardware:
        return Hardware(
            self.model.name,
            tuple(self.cpu.registers),
            bytes(self.cpu.ram),
            self.port_fe,
            self.cpu.paging,
            bytes(self._ay),
            self._ay_selected,
            self._echoed == 0x18,
            self._frames,
        )

    @property
    def flash(self) -> bool:
        return self._frames >= FLASH_TICKS

    def hold(self, held: int) -> None:
        """Put down exactly these keys and joystick switches."""
        if held != self._held:
            self._held = held
            self._half_rows = keyboard.half_rows(held & keyboard.MATRIX_BITS)
            self._kempston = held >> keyboard.KEMPSTON_SHIFT & 31

    def record(self) -> Outputs:
        """Keep the outputs of the frame that is about to run."""
        self.outputs = Outputs(self.port_fe, bytes(self._ay))
        return self.outputs

    def run(self, until: int) -> None:
        """Run part of the frame. How a frame is divided has no effect on the state."""
        cpu = self.cpu
        while cpu.registers[T] < until:
            cpu.run(until, loaders.ROM_LISTENS)
            if cpu.registers[PC] == loaders.ROM_LISTENS:
                self._serve_rom_loader()

    def finish_frame(self) -> int:
        """Run the rest of the frame. Returns its cost in about microseconds, alike everywhere."""
        length = self.model.frame
        self.run(length)
        self.cpu.registers[T] -= length
        self._frames = (self._frames + 1) % (2 * FLASH_TICKS)
        cost = 120 + self._reads + self._other_io
        if deck := self.deck:
            deck.end_frame(length)
            if deck.motor or deck.edges:
                cost += self._reads // 2 + deck.edges + 8 * len(self._loops)
                deck.edges = 0
            elif self._reads > _LOADER_READS and loaders.edge_loop(self.cpu, self._read_at):
                deck.start_for_loader()
            self._loops.clear()
        self._reads = self._other_io = 0
        self.outputs = None
        return cost

    def _serve_rom_loader(self) -> None:
        cpu, deck = self.cpu, self.deck
        if cpu.in_basic_rom and (
            saving.load_block(cpu, self.recorder, deck)
            or (deck and loaders.load_at_once(cpu, deck))
        ):
            self._end_frame_early()

    def _serve_rom_output(self, address: int) -> None:
        cpu, recorder = self.cpu, self.recorder
        if not cpu.in_basic_rom:
            if address in printer.SERIAL_OUT and printer.print_serial(cpu, recorder):
                self._end_frame_early()
        elif address == saving.PILOT_OUT:
            saving.shorten_pilot(cpu)
        elif address == saving.SYNC_OUT:
            saving.save_block(cpu, recorder)
            self._end_frame_early()
        elif address == printer.DOTS_OUT and printer.print_dots(cpu, recorder):
            self._end_frame_early()

    def _end_frame_early(self) -> None:
        """So that a frame never serves two blocks, or two lines of print."""
        registers = self.cpu.registers
        registers[T] = max(registers[T], self.model.frame)

    def read_port(self, registers: Registers, port: int) -> int:
        if port & 1:
            return self._read_odd_port(registers, port)
        self._reads += 1
        self._read_at = pc = registers[PC]
        keys = self._half_rows[port >> 8]
        deck = self.deck
        if deck is None or not deck.motor:
            return keys | _EAR if self.port_fe & self._echoed else keys

        try:
            loop = self._loops[pc]
        except KeyError:
            loop = None
            if len(self._loops) < _LOOPS_MAX:
                loop = self._loops[pc] = loaders.edge_loop(self.cpu, pc)
        level = deck.level_at(registers[T])
        if loop:
            deck.idle = 0
            # A skip could pass over an interrupt, so there is none while they are enabled.
            if deck.motor and not registers[IFF]:
                loop.skip(registers, level, deck.due)
                level = deck.level_at(registers[T])
        return keys | _EAR if level else keys

    def _read_odd_port(self, registers: Registers, port: int) -> int:
        self._other_io += 1
        if not port & 0x20:
            return self._kempston
        if port & 0xC002 == 0xC000 and self._ay:
            return self._read_ay()
        if registers[PC] == printer.DOTS_IN and self.cpu.in_basic_rom:
            return 0xFF
        self._other_io += 2
        value = bus.floating(self.cpu, registers, port)
        if not port & 0x8002 and self.cpu.can_page:
            # The paging latch cannot tell a read from a write, and takes what is on the bus.
            self._other_io += 16
            self.cpu.page_after_instruction(value)
        return value

    def _read_ay(self) -> int:
        register, mixer = self._ay_selected, self._ay[7]
        if register == 14:  # The serial port, whose idle lines read BF.
            return self._ay[14] & 0xBF if mixer & 0x40 else 0xBF
        if register > 15 or (register == 15 and not mixer & 0x80):
            return 0xFF
        return self._ay[register] & _AY_MASKS[register]

    def write_port(self, registers: Registers, port: int, value: int, delay: int) -> None:
        self._other_io += 1
        if registers[PC] in _ROM_OUTPUTS:
            self._serve_rom_output(registers[PC])
        if not port & 1:
            self.port_fe = value
            if self.outputs:
                self.outputs.fe_writes.append((registers[T] + delay, value))
        if port & 2:
            return
        if not port & 0x8000:
            if self.cpu.can_page:
                self.cpu.follow_paging(value)
        elif self._ay:
            if port & 0x4000:
                self._ay_selected = value
            elif (register := self._ay_selected) < 16:
                self._ay[register] = value = value & _AY_MASKS[register]
                if self.outputs:
                    self.outputs.ay_writes.append((registers[T] + delay, register, value))
