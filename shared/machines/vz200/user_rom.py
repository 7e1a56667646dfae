"""A user's own ROM as the machine's firmware, running on the Z80."""

from shared.errors import BadData
from shared.machines.vz200.basic import costs, system
from shared.machines.vz200.basic.cassette import NOT_FOUND
from shared.machines.vz200.basic.device_calls import FIND_FILE, HARDWARE
from shared.machines.vz200.basic.entry_points import READY_ENTRY
from shared.machines.vz200.board import FRAME, ROM_BYTES, Board
from shared.machines.vz200.deck import Deck
from shared.machines.vz200.firmware import Firmware
from shared.machines.vz200.keyboard import KEYS
from shared.machines.vz200.vzfile import VzFile

_BOOT_FRAMES_MAX = 200
# V1.2, V2.0 and V2.1 have this message here, and their tape and printer routines in one place.
_MESSAGE_AT, _MESSAGE = 0x3842, b"WAITING"
# While it listens to a silent tape, the ROM is in this loop, or testing for BREAK from it.
_LISTENING, _TESTING_BREAK = range(FIND_FILE, FIND_FILE + 10), range(0x3AE8, 0x3AFC)


class UserRom(Firmware):
    def __init__(self, board: Board, recorder: Deck, rom: bytes) -> None:
        super().__init__(board, recorder)
        board.memory[:ROM_BYTES] = rom
        if rom.startswith(_MESSAGE, _MESSAGE_AT) and not board.first_rules:
            for address in HARDWARE:
                self._trap(address)

    def _trap(self, address: int, on: bool = True) -> None:
        self.board.processor.trap(range(address, address + 1), on)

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
        board, cpu = self.board, self.board.processor
        unanswered = []
        while board.run_processor():
            address = cpu.registers.pc
            if HARDWARE[address](self):
                board.clock += costs.SERVICE
                cpu.jump(cpu.pop())
            else:  # For the rest of the frame the ROM listens for itself, and minds BREAK.
                unanswered.append(address)
                self._trap(address, on=False)
        for address in unanswered:
            self._trap(address)

    def notice(self) -> str:
        registers = self.board.processor.registers
        callers = (self.board.word(min(registers.sp + depth, 0xFFFE)) for depth in (0, 2))
        testing = registers.pc in _TESTING_BREAK and any(back in _LISTENING for back in callers)
        return NOT_FOUND if testing or registers.pc in _LISTENING else ""

    def at_ready(self) -> bool:
        return self.wants_text() and self.board.word(system.LINE) == system.DIRECT

    def wants_text(self) -> bool:
        """A machine-code program may clear the flag too, but it runs outside the ROM."""
        flags = self.board.memory[system.FLAGS] & (system.RUNNING | system.BUFFERED)
        return flags == system.BUFFERED and self.board.processor.registers.pc < ROM_BYTES
