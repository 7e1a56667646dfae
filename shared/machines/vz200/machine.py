"""The VZ200 as a simulation."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Annotated

from msgspec import Meta, Struct

from shared import codec
from shared.errors import BadData, Refused
from shared.machines.recorder import UNUSED, Blocks, RecorderState
from shared.machines.vz200 import display, drive, media, processor
from shared.machines.vz200.basic.cassette import Head
from shared.machines.vz200.basic.state import State, Time
from shared.machines.vz200.basic.variables import whole_numbers
from shared.machines.vz200.board import FRAME, GRAPHICS_BIT, RAM, ROM_BYTES, TOP, VIDEO, Board
from shared.machines.vz200.deck import Deck, cassette_blocks
from shared.machines.vz200.disk import Sectors
from shared.machines.vz200.drive import Disk, Drive, DriveState
from shared.machines.vz200.firmware import Firmware
from shared.machines.vz200.media import Media
from shared.machines.vz200.own_basic import OwnBasic
from shared.machines.vz200.user_rom import UserRom
from shared.machines.vz200.vzfile import VzFile
from shared.picture import Picture
from shared.profiles.computer import Computer
from shared.simulation import INSERT_BYTES_MAX, Event, Recording, View
from shared.sound import Samples

RESET = "reset"  # The owner's command: switch off and on, and load the program again.
NEXT_DISK = "disk"  # Of those that were brought together.


class _Snapshot(Struct, array_like=True):
    clock: Time
    latch: Annotated[int, Meta(ge=0, le=0xFF)]
    registers: bytes
    basic: State | None
    ram: Annotated[bytes, Meta(min_length=TOP - VIDEO, max_length=TOP - VIDEO)]


class _FullSnapshot(_Snapshot):
    """Only once the recorder or the printer has been used, so that older digests still hold."""

    recorder: RecorderState = UNUSED
    head: Head | None = None


class _DiskSnapshot(_FullSnapshot):
    drive: DriveState | None = None


class _CassetteSnapshot(_DiskSnapshot):
    played: Annotated[int, Meta(ge=0)] = 0
    # In place of the cassette that came with the program.
    inserted: Annotated[bytes, Meta(max_length=2 * INSERT_BYTES_MAX)] = b""


class VZ200(Computer):
    """Tick 0 is the start of the program, or else the READY prompt. All seats share the keys."""

    rows, text_memory = display.ROWS, range(VIDEO, VIDEO + display.TEXT_BYTES)
    dot_memory = range(VIDEO, RAM)

    def __init__(
        self,
        program: VzFile | Disk | None = None,
        rom: bytes | None = None,
        tape: bytes = b"",
        disks: Mapping[str, Sectors] | None = None,
        extras: Media | None = None,
        first_rules: bool = False,
    ) -> None:
        """`disks` are those that the recipe brings, as they are now."""
        self._drive = Drive(disks or {})
        extras = extras or Media()
        self._disks = extras.disks or ((program,) if isinstance(program, Disk) else ())
        if self._disks:
            self._drive.insert(self._disks[0])
        if isinstance(program, Disk):
            name = program.start  # An earlier match may have replaced that file, or erased it.
            program = drive.program(self._drive.sectors, name) or drive.program(
                program.sectors, name
            )
        if not processor.installed() and (rom is not None or (program and not program.basic)):
            what = "A machine-code program" if rom is None else "A VZ200 ROM"
            raise Refused(f"{what} needs the z80 package: {processor.ADVICE}")
        if rom is not None and len(rom) != ROM_BYTES:
            raise BadData(f"a VZ200 ROM has {ROM_BYTES:,} bytes, and this file has {len(rom):,}")
        self._recorder = recorder = Deck(tape)
        self._first_cassette, self._inserted = cassette_blocks(extras.cassette), b""
        recorder.put_in(self._first_cassette, extras.played)
        self._board = board = Board(first_rules)
        self.memory = board.memory  # Write to it only through `poke`.
        self._firmware: Firmware = (
            OwnBasic(board, recorder, self._drive) if rom is None else UserRom(board, recorder, rom)
        )
        self._cassette = self._firmware.cassette
        try:
            self._firmware.start(program)
        except BadData:
            self.close()
            raise
        self._switched_on = self.snapshot()

    def step(
        self, inputs: Sequence[int], events: Sequence[Event] = (), shown: bool = False
    ) -> None:
        for event in events:
            if event.kind == RESET:
                self._reset()
            elif event.kind == NEXT_DISK and self._disks:
                self._next_disk()
            elif isinstance(event.value, bytes):
                with suppress(BadData):  # Only a forged log has such content.
                    self._insert(media.unpack(event.value))
        held = 0
        for keys in inputs:
            held |= keys
        self._board.begin_frame(held, shown)
        self._firmware.run_frame()
        self._board.clock -= FRAME
        if self._cassette.in_use:
            self._cassette.end_frame(self._firmware.takes_line())

    def _reset(self) -> None:
        """The tape, the paper and the disks stay as they are, and what came first goes back in."""
        self._cassette.finish_block()
        self._recorder.position = None
        recorded, disks = self._recorder.state(), self._drive.disks
        self.restore(self._switched_on)
        self._recorder.restore(recorded)
        self._drive.disks = disks
        if self._disks:
            self._drive.insert(self._disks[0])
        self._firmware.follow_drive()

    def insert_disk(self, disk: Disk, kept: Sectors | None = None) -> None:
        """Between steps, in place of any other. One that was in before still has its writes."""
        self._drive.insert(disk, kept)
        self._firmware.follow_drive()

    def _next_disk(self) -> None:
        keys, held = [disk.key for disk in self._disks], self._drive.disks
        following = keys.index(held[-1].key) + 1 if held and held[-1].key in keys else 0
        self.insert_disk(self._disks[following % len(keys)])

    def _insert(self, new: Media) -> None:
        if cassette := new.as_cassette():
            self._cassette.finish_block()
            self._recorder.put_in(cassette_blocks(cassette), 0)
            self._inserted, self._cassette.head.offset = cassette, 0
            self._firmware.follow_deck()
        if new.disks:
            self.insert_disk(new.disks[0], new.sectors()[new.disks[0].key])

    def _cassette_of(self, inserted: bytes) -> Blocks:
        """Raises BadData."""
        if inserted == self._inserted:
            return self._recorder.cassette
        return cassette_blocks(inserted) if inserted else self._first_cassette

    def snapshot(self) -> bytes:
        board = self._board
        registers, ram = board.processor.snapshot(), self.memory[VIDEO:].tobytes()
        fields = board.clock, board.latch, registers, self._firmware.state, ram
        recorder, head = self._recorder.state(), self._cassette.head
        disks = self._drive.state()
        if self._recorder.cassette:
            cassette = self._recorder.played, self._inserted
            return codec.pack(_CassetteSnapshot(*fields, recorder, head, disks, *cassette))
        if disks:
            return codec.pack(_DiskSnapshot(*fields, recorder, head, disks))
        if recorder == UNUSED and not head.sent:
            return codec.pack(_Snapshot(*fields))
        return codec.pack(_FullSnapshot(*fields, recorder, head))

    def restore(self, snapshot: bytes) -> None:
        saved = codec.unpack(snapshot, _CassetteSnapshot, "the snapshot")
        processor.check_registers(saved.registers)
        if (saved.basic is None) != (self._firmware.state is None):
            raise BadData("the snapshot is of a VZ200 with another ROM")
        cassette = self._cassette_of(saved.inserted)
        self._recorder.check_with(cassette, saved.recorder)
        self._recorder.put_in(cassette, saved.played)
        self._inserted = saved.inserted
        self._recorder.restore(saved.recorder)
        self._cassette.head = saved.head or Head()
        self._drive.restore(saved.drive)
        board = self._board
        board.clock, board.latch, board.listening = saved.clock, saved.latch, False
        board.processor.restore(saved.registers)
        self.memory[VIDEO:] = saved.ram
        if saved.basic is not None:
            self._firmware.take_on(saved.basic)

    @property
    def latch(self) -> int:
        return self._board.latch

    def poke(self, address: int, value: int) -> None:
        if isinstance(self._firmware, OwnBasic):
            self._firmware.basic.poke(address, value)
        else:
            self._board.write(address, value)

    def picture(self, view: View) -> Picture:
        return display.picture(self.memory[VIDEO:RAM].tobytes(), self.latch)

    def sound(self) -> Samples:
        return self._board.sound()

    def wants_text(self) -> bool:
        return self._firmware.wants_text()

    def at_ready(self) -> bool:
        return self._firmware.at_ready()

    def notice(self) -> str:
        if self._drive.fitted and isinstance(self._firmware, UserRom) and self.at_ready():
            return "The disk's commands need the built-in BASIC: run it without --rom"
        return self._firmware.notice() or self._recorder.notice()

    def idle_commands(self) -> tuple[str, ...]:
        return () if self._disks else (NEXT_DISK,)

    def recording(self, seat: int | None = None) -> Recording:
        return self._recorder.recording()._replace(disks=self._drive.disks)

    def peek(self, address: int, length: int) -> bytes:
        return (
            bytes(max(0, min(length, VIDEO - address)))
            + self.memory[max(address, VIDEO) : address + length]
        )

    def variables(self) -> Iterator[tuple[str, int]]:
        return whole_numbers(self._board)

    def text_row(self, row: int) -> str:
        return display.plain_row(self.memory[VIDEO:RAM], self.latch, row)

    def program_over(self) -> bool:
        return self.at_ready()

    def report(self) -> dict[str, object]:
        video = self.memory[VIDEO:RAM].tobytes()
        shown = video if self.latch & GRAPHICS_BIT else video[: display.TEXT_BYTES]
        return {
            "screen": display.screen_rows(video, self.latch),
            "vram_hex": shown.hex(),
            "latch": self.latch,
        }

    def close(self) -> None:
        self._board.processor.close()
        self._firmware.close()
