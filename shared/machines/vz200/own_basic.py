"""Our BASIC as the machine's firmware. It shares each frame between Python and the Z80."""

from shared.machines.vz200 import keyboard, processor
from shared.machines.vz200.basic import costs, dos_calls, entry_points, interpreter, keys, system
from shared.machines.vz200.basic.cassette import NOT_FOUND
from shared.machines.vz200.basic.errors import BasicError, Fault
from shared.machines.vz200.basic.runtime import DOS_AREA, RET, USR_UNSET, Basic
from shared.machines.vz200.basic.state import Phase, State
from shared.machines.vz200.board import FRAME, ROM_BYTES, Board
from shared.machines.vz200.deck import Deck
from shared.machines.vz200.disk import DiskError
from shared.machines.vz200.drive import Drive
from shared.machines.vz200.firmware import Firmware
from shared.machines.vz200.vzfile import VzFile

_STACK_GAP = 16  # What the real interpreter has on the stack when it calls machine code.


class OwnBasic(Firmware):
    state: State

    def __init__(self, board: Board, recorder: Deck, drive: Drive) -> None:
        super().__init__(board, recorder)
        board.memory[:ROM_BYTES] = entry_points.image()
        board.processor.trap(range(ROM_BYTES))
        for address, code in entry_points.CODE.items():
            board.processor.trap(range(address, address + len(code)), on=False)
        self.basic = Basic(board, self.cassette, self.printer, drive)
        self.state = self.basic.state
        self._has_cartridge = False

    def start(self, program: VzFile | None) -> None:
        basic = self.basic
        basic.cold_start()
        self.follow_drive()
        basic.show(b"READY\r")
        if program is None:
            basic.editor.open(at_input=False)
            self.state.place = int(Phase.COMMAND)
        else:
            self.load(program)
            basic.memory[system.FLAGS] |= system.RUNNING
            if program.basic:
                basic.show(b"RUN\r")
                self.board.set_word(system.LINE, 0)
                basic.clear()
                self.state.place = Phase.LINE + program.address
            else:
                basic.reread()
                self._call(program.address, entry_points.READY_ENTRY)
        self.board.clock = 0

    def take_on(self, state: State) -> None:
        self.basic.take_on(state)
        self.follow_drive()

    def follow_drive(self) -> None:
        if (fitted := self.basic.drive.fitted) != self._has_cartridge:
            self._has_cartridge = fitted
            self.board.processor.trap(dos_calls.CARTRIDGE, on=fitted)
            at = dos_calls.CARTRIDGE.start
            self.board.memory[at : at + 4] = dos_calls.SIGNATURE if fitted else b"\xff" * 4
        self.basic.reread()

    def follow_deck(self) -> None:
        """Whatever waits for the tape tries again."""
        state = self.state
        if state.place == Phase.TAPE:
            state.place = state.statement
        elif state.stuck_at in entry_points.SERVICES:
            state.stuck_at = None

    def at_ready(self) -> bool:
        return self.state.editing and self.state.place == Phase.COMMAND

    def wants_text(self) -> bool:
        """Also while a typed command runs, so that nothing typed after it is lost."""
        state = self.state
        return state.editing or (
            not state.in_processor and self.board.word(system.LINE) == system.DIRECT
        )

    def takes_line(self) -> bool:
        return self.state.editing

    def notice(self) -> str:
        address = self.state.stuck_at
        if self.state.place == Phase.TAPE or address in entry_points.SERVICES:
            return NOT_FOUND
        if address is None:
            return ""
        if not processor.installed():
            return (
                f"This program runs machine code, which needs the z80 package: {processor.ADVICE}"
            )
        if address in dos_calls.CARTRIDGE:
            return (
                f"The program called the disk's ROM at {address:04X}, which Zedcade does not have"
            )
        return (
            f"The program called the ROM at {address:04X} ({address}), which the built-in BASIC"
            " does not have: run it with --rom and a VZ200 ROM file"
        )

    def run_frame(self) -> None:
        basic, board, state = self.basic, self.board, self.state
        held = board.held & keyboard.KEY_BITS
        if held or state.held or state.typed:
            typing = self.wants_text()
            keys.scan(state, held, typing)
            if not typing:
                state.typed = b""
            basic.key = keys.character(state)
        else:
            basic.key = 0
        board.memory[entry_points.KEY_DOWN] = basic.key
        if state.interrupts and not state.in_processor and not state.tone_edges:
            self._interrupt()
        while board.clock < FRAME:
            if state.stuck_at is not None:
                self._wait_for_break()
            elif state.in_processor:
                self._run_machine_code()
            elif interpreter.run(basic):
                self._call_from_basic()

    def _wait_for_break(self) -> None:
        self.board.clock = FRAME
        if self.state.breaking:
            self.state.stuck_at = None
            self.board.memory[system.HOOK] = RET
            self.basic.leave_machine_code(Phase.READY)

    def _interrupt(self) -> None:
        board = self.board
        if board.memory[system.HOOK] == RET:
            self.basic.on_interrupt()
        elif self.state.stuck_at is None:
            self.state.owed, board.clock = board.clock, 0
            self.state.interrupts = False
            self._call(entry_points.INTERRUPT, entry_points.HOOK_RETURN)

    def _call_from_basic(self) -> None:
        if self.state.place == Phase.LOADED_CODE:
            self.state.place = int(Phase.READY)
            self._call(self.board.word(system.TAPE_START), entry_points.READY_ENTRY)
        else:
            self._call_usr()

    def _call_usr(self) -> None:
        address = self.board.word(system.USR)
        if address == USR_UNSET:  # This needs no Z80.
            interpreter.fail(self.basic, Fault.FUNCTION_CODE)
            return
        self._call(address, entry_points.USR_RETURN)
        if self.state.in_processor:
            registers = self.board.processor.registers
            registers.a = self.board.memory[system.ACCUMULATOR_TYPE]
            registers.de, registers.hl = entry_points.USR_RETURN, address

    def _call(self, address: int, back: int) -> None:
        if not processor.installed():
            self.state.stuck_at = address
            return
        self.state.in_processor = True
        cpu = self.board.processor
        cpu.registers.sp = self.state.stack - _STACK_GAP
        cpu.registers.iff1 = cpu.registers.iff2 = self.state.interrupts
        if self._has_cartridge and not cpu.registers.iy:
            dos_calls.lay_out(self.basic, DOS_AREA)
        cpu.push(back)
        cpu.jump(address)

    def _run_machine_code(self) -> None:
        basic, cpu = self.basic, self.board.processor
        if not processor.installed():  # The snapshot came from a computer that has it.
            self.state.stuck_at = 0
            return
        if not self.board.run_processor():
            return
        address = cpu.registers.pc
        if not (service := entry_points.SERVICES.get(address)):
            self.state.stuck_at = address
            return
        self.board.clock += costs.SERVICE
        try:
            if not service(basic):
                cpu.jump(cpu.pop())
        except BasicError as error:
            basic.leave_machine_code(self.state.place)
            interpreter.fail(basic, error.fault)
        except DiskError as error:
            basic.leave_machine_code(self.state.place)
            interpreter.fail_disk(basic, error.fault)
