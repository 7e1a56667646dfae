"""A user's own ROM as the machine's firmware, running on the Z80."""

from shared.errors import BadData
from shared.machines.vz200.basic import system
from shared.machines.vz200.basic.entry_points import READY_ENTRY
from shared.machines.vz200.board import FRAME, ROM_BYTES, Board
from shared.machines.vz200.firmware import Firmware
from shared.machines.vz200.keyboard import KEYS
from shared.machines.vz200.vzfile import VzFile

_BOOT_FRAMES_MAX = 200


class UserRom(Firmware):
    def __init__(self, board: Board, rom: bytes) -> None:
        super().__init__(board)
        board.memory[:ROM_BYTES] = rom

    def start(self, program: VzFile | None) -> None:
        board, cpu = self.board, self.board.processor
        for _ in range(_BOOT_FRAMES_MAX):
            self._hold(0)
            if self.at_ready():
                break
        if program is None:
            return
        if program.basic:
            if not self.at_ready():
                raise BadData("the ROM never reaches a READY prompt, so it cannot run BASIC")
            for key in "RUN":
                for held in (KEYS[key], KEYS[key], 0, 0):
                    self._hold(held)
            self.load(program)
            self._hold(KEYS["RETURN"])
        else:
            self.load(program)
            board.memory[system.FLAGS] |= system.RUNNING
            cpu.push(READY_ENTRY)
            cpu.jump(program.address)
        board.begin_frame(0, listening=False)

    def _hold(self, keys: int) -> None:
        self.board.begin_frame(keys, listening=False)
        self.run_frame()
        self.board.clock -= FRAME

    def run_frame(self) -> None:
        self.board.run_processor()

    def at_ready(self) -> bool:
        return self.wants_text() and self.board.word(system.LINE) == system.DIRECT

    def wants_text(self) -> bool:
        """A machine-code program may clear the flag too, but it runs outside the ROM."""
        flags = self.board.memory[system.FLAGS] & (system.RUNNING | system.BUFFERED)
        return flags == system.BUFFERED and self.board.processor.registers.pc < ROM_BYTES
