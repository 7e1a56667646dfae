"""Our BASIC as the machine's firmware. It shares each frame between Python and the Z80."""

from shared.machines.vz200 import keyboard, processor
from shared.machines.vz200.basic import (
    costs,
    device_calls,
    dos_calls,
    entry_points,
    interpreter,
    interpreter_calls,
    keys,
    number_calls,
    rom,
    system,
)
from shared.machines.vz200.basic.cassette import NOT_FOUND
from shared.machines.vz200.basic.errors import BasicError, Fault
from shared.machines.vz200.basic.runtime import DOS_AREA, JP, RET, USR_UNSET, Basic, Callee
from shared.machines.vz200.basic.state import Phase, State
from shared.machines.vz200.board import FRAME, ROM_BYTES, SYNC, Board
from shared.machines.vz200.deck import Deck
from shared.machines.vz200.disk import DiskError
from shared.machines.vz200.drive import Drive
from shared.machines.vz200.firmware import Firmware
from shared.machines.vz200.vzfile import VzFile

_STACK_GAP = 16  # What the real interpreter has on the stack when it calls machine code.
_SERVICES = (
    entry_points.SERVICES
    | interpreter_calls.SERVICES
    | number_calls.SERVICES
    | device_calls.SERVICES
    | dos_calls.SERVICES
)
# As the ROM's prompt leaves them. Some programs read them before they have set them.
_FIRST_REGISTERS = {"af": 0x7041, "bc": 0x2F2F, "de": 0x0028, "hl": system.FLAGS}
_BC_AT_USR = 0x0028


class OwnBasic(Firmware):
    state: State

    def __init__(self, board: Board, recorder: Deck, drive: Drive) -> None:
        super().__init__(board, recorder)
        board.memory[:ROM_BYTES] = rom.image(board.first_rules)
        board.processor.trap(range(ROM_BYTES))
        for address, code in rom.code(board.first_rules).items():
            board.processor.trap(range(address, address + len(code)), on=False)
        self.basic = Basic(board, self.cassette, self.printer, drive)
        self.state = self.basic.state
        self._has_cartridge = False
        self._services = entry_points.SERVICES if board.first_rules else _SERVICES

    def close(self) -> None:
        self.basic.program.steps.clear()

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
                if not self.board.first_rules:
                    for name, value in _FIRST_REGISTERS.items():
                        setattr(self.board.processor.registers, name, value)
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
        elif state.stuck_at in self._services:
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
        if self.state.place == Phase.TAPE or address in self._services:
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
        board.memory[rom.KEY_DOWN] = basic.key
        if state.interrupts and not state.in_processor and not state.tone_edges:
            self._interrupt()
        elif self._is_still_printing():
            basic.on_interrupt()
        while board.clock < FRAME:
            if state.stuck_at is not None:
                self._wait_for_break()
            elif state.in_processor and state.tone_edges:
                basic.play_tone()
            elif state.in_processor:
                self._run_machine_code()
            elif callee := interpreter.run(basic):
                self._call_from_basic(callee)

    def _is_still_printing(self) -> bool:
        """For machine code, which would otherwise be spared this frame's interrupt."""
        state, board = self.state, self.board
        if board.first_rules or not state.in_processor or state.tone_edges or board.clock < SYNC:
            return False
        return processor.installed() and bool(board.processor.registers.iff1)

    def _wait_for_break(self) -> None:
        self.board.clock = FRAME
        if self.state.breaking:
            self.state.stuck_at = None
            self.board.memory[system.HOOK] = RET
            if self.board.memory[system.READY_HOOK] == JP and not self.board.first_rules:
                self.board.memory[system.READY_HOOK] = RET
            self.basic.leave_machine_code(Phase.READY)

    def _interrupt(self) -> None:
        board = self.board
        if board.memory[system.HOOK] == RET:
            self.basic.on_interrupt()
        elif self.state.stuck_at is None:
            self.state.owed, board.clock = board.clock, 0
            self.state.interrupts = False
            self._call(rom.INTERRUPT, entry_points.HOOK_RETURN)

    def _call_from_basic(self, callee: Callee) -> None:
        if callee is Callee.LOADED_CODE:
            self.state.place = int(Phase.READY)
            self._call(self.board.word(system.TAPE_START), entry_points.READY_ENTRY)
        elif callee is Callee.READY_HOOK:
            self._call(system.READY_HOOK, interpreter_calls.READY_HOOK_RETURN)
        elif callee is Callee.EXTENSION:
            self._call(self.board.word(system.EXTENSION), interpreter_calls.EXTENSION_RETURN)
            if self.state.in_processor:
                self.board.processor.registers.hl = self.state.usr_site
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
            if not self.board.first_rules:
                registers.bc = _BC_AT_USR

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
        if not (service := self._services.get(address)):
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
