"""The computer: a processor wired to keyboard, sound, tape and printer, a frame at a time."""

from dataclasses import dataclass, field
from functools import lru_cache

from shared.machines.recorder import Recorder
from shared.machines.spectrum import bus, keyboard, loaders, printer, saving, tapfile
from shared.machines.spectrum.cpu import IFF, PC, Cpu, Registers, T
from shared.machines.spectrum.deck import Deck
from shared.machines.spectrum.display import FLASH_TICKS
from shared.machines.spectrum.models import MODELS
from shared.machines.spectrum.program import Hardware

_AY_MASKS = bytes.fromhex("ff0f ff0f ff0f 1f ff 1f1f1f ffff 0f ffff")
_EAR = 0x40
_UNDECODED = 0x27  # With these address lines high, no device answers.
_LISTENED_T = 5000  # At the end of a frame, for a loader that waits for a tape,
_LOADER_READS = 50  # which reads it more often than this in that time.
_ROM_OUTPUTS = frozenset((saving.PILOT_OUT, saving.SYNC_OUT, printer.DOTS_OUT, *printer.SERIAL_OUT))
_LOOPS_MAX = 32  # The IN instructions that are examined in a frame, since that is slow.

_UNKNOWN = bytes(0x10000)
_EVEN_PORTS = [bytes((value, 0)) * 128 for value in range(256)]


@lru_cache(maxsize=64)
def _ports_of(half_rows: bytes, ear: int) -> bytes:
    """What each even port reads while no tape plays. Some programs do little else than that."""
    return b"".join([_EVEN_PORTS[keys | ear] for keys in half_rows])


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
        self.deck, self._bus = deck, bus.Bus(self.cpu)
        self.counting = False  # Every read of the keys, and not only those that may be a loader's.
        self.records = True  # Under the first rules there is no recorder or printer.
        self.recorder = recorder or Recorder(tapfile.FORMAT)
        self.outputs: Outputs | None = None  # Set it to have the next frame recorded.
        self._held = self._kempston = 0
        self._half_rows = keyboard.half_rows(0)
        # These last for one frame, so they are no part of the state.
        self._reads = self._other_io = self._read_at = 0
        self._listening, self._known = False, _UNKNOWN
        self._loops: dict[int, loaders.EdgeLoop | None] = {}
        self.load(hardware)

    def load(self, hardware: Hardware) -> None:
        self.cpu.load(hardware.registers, hardware.ram, hardware.paging)
        self.port_fe = hardware.port_fe
        self._ay = bytearray(hardware.ay)
        self._ay_selected = hardware.ay_selected
        # With no tape playing, its input echoes the speaker, and on issue 2 boards MIC as well.
        self._echoed = 0x18 if hardware.issue_2 else 0x10
        self._frames, self._known = hardware.frames, _UNKNOWN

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
            self._held, self._known = held, _UNKNOWN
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
        if self.deck and not self.counting:
            self.run(length - _LISTENED_T)
            self._listening, self._known = True, _UNKNOWN
        self.run(length)
        self._listening, self._known = False, _UNKNOWN
        self.cpu.registers[T] -= length
        self._frames = (self._frames + 1) % (2 * FLASH_TICKS)
        cost = 120 + self._reads + self._other_io + 3 * self._bus.reads
        if deck := self.deck:
            deck.end_frame(length)
            if deck.motor or deck.edges:
                cost += self._reads // 2 + deck.edges + 8 * len(self._loops)
                deck.edges = 0
            elif self._reads > _LOADER_READS and loaders.edge_loop(self.cpu, self._read_at):
                deck.start_for_loader()
            self._loops.clear()
        self._reads = self._other_io = self._bus.reads = 0
        self.outputs = None
        return cost

    def _serve_rom_loader(self) -> None:
        cpu, deck, self._known = self.cpu, self.deck, _UNKNOWN
        if cpu.in_basic_rom and (
            (self.records and saving.load_block(cpu, self.recorder, deck))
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
        return self._known[port] or (
            self._bus.floating(registers, port)
            if port & _UNDECODED == _UNDECODED
            else self._read_odd_port(registers, port)
            if port & 1
            else self._read_keys(registers, port)
        )

    def _read_keys(self, registers: Registers, port: int) -> int:
        keys, deck = self._half_rows[port >> 8], self.deck
        if deck is None or not deck.motor:
            ear = _EAR if self.port_fe & self._echoed else 0
            if self._listening or self.counting:
                self._reads += 1
                self._read_at = registers[PC]
            else:
                self._known = _ports_of(self._half_rows, ear)
            return keys | ear

        self._reads += 1
        self._read_at = pc = registers[PC]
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
        if not port & 0x20:
            value = self._kempston
        elif port & 0xC002 == 0xC000 and self._ay:
            value = self._read_ay()
        elif registers[PC] == printer.DOTS_IN and self.cpu.in_basic_rom and self.records:
            value = 0xFF
        else:
            return self._read_bus(registers, port)
        self._other_io += 1
        return value

    def _read_bus(self, registers: Registers, port: int) -> int:
        value = self._bus.floating(registers, port)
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
        if registers[PC] in _ROM_OUTPUTS and self.records:
            self._serve_rom_output(registers[PC])
        if not port & 1:
            self.port_fe, self._known = value, _UNKNOWN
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
