"""Taking steps until the frame's time is used up."""

from shared.machines.vz200.basic import costs, system
from shared.machines.vz200.basic.compiler import compile_step
from shared.machines.vz200.basic.errors import BasicError, Fault
from shared.machines.vz200.basic.runtime import Basic, Callee, MachineCodeCall
from shared.machines.vz200.basic.state import Phase
from shared.machines.vz200.board import FRAME
from shared.machines.vz200.disk import DiskError, DiskFault

_BEEP_HALF_PERIOD, _BEEP_CYCLES = 4231, 6


def run(basic: Basic) -> Callee | None:
    """Run to the end of the frame, or else to a call of machine code."""
    board, state = basic.board, basic.state
    while board.clock < FRAME:
        if state.tone_edges:
            basic.play_tone()
        elif state.editing:
            _edit(basic)
        else:
            try:
                _take_steps(basic)
            except BasicError as error:
                fail(basic, error.fault)
            except DiskError as error:
                fail_disk(basic, error.fault)
            except MachineCodeCall as call:
                return call.callee
    return None


def _take_steps(basic: Basic) -> None:
    board, state, memory, key = basic.board, basic.state, basic.memory, basic.key
    compiled = basic.program.steps.get
    while board.clock < FRAME and not state.tone_edges and not state.editing:
        place = state.place
        action, cost, following, begins, line = compiled(place) or compile_step(basic, place)
        if begins:
            state.statement = place
            if state.breaking:
                _break(basic)
                continue
            if key:
                memory[system.INKEY] = key
                cost += costs.STATEMENT_KEY_DOWN
            if line is not None:
                memory[system.LINE] = line & 0xFF
                memory[system.LINE + 1] = line >> 8
        board.clock += cost
        try:
            state.place = action() or following
        except MachineCodeCall:
            board.clock += costs.SERVICE - cost  # The step pays when it is taken again.
            raise


def _break(basic: Basic) -> None:
    basic.state.breaking = False
    basic.allow_cont(basic.state.statement)
    basic.state.place = int(basic.stop())


def _edit(basic: Basic) -> None:
    state = basic.state
    if state.breaking:
        state.typed = b""
        basic.editor.close()
        if state.place == Phase.COMMAND:
            state.breaking, state.answer = False, b""
        else:
            _break(basic)
    elif state.typed:
        take_keys(basic)
    else:
        basic.board.clock = FRAME


def take_keys(basic: Basic) -> None:
    """Give the editor what has been typed, with a beep."""
    if (line := basic.editor.take_keys()) is not None:
        basic.state.answer = line
    basic.begin_tone(_BEEP_HALF_PERIOD, _BEEP_CYCLES)


def fail_disk(basic: Basic, fault: DiskFault) -> None:
    """ON ERROR does not catch these."""
    basic.board.clock += costs.ERROR
    basic.state.usr_results.clear()
    basic.screen.fresh_row()
    basic.screen.write(b"?" + fault.text + basic.whereabouts())
    basic.state.place = int(Phase.READY)


def fail(basic: Basic, fault: Fault) -> None:
    """Go to the program's ON ERROR line, or else report the fault and stop."""
    board, state, memory = basic.board, basic.state, basic.memory
    board.clock += costs.ERROR
    state.usr_results.clear()
    basic.back_to_screen()
    state.failed = state.statement
    memory[system.ERROR_CODE] = 2 * (fault - 1)
    board.set_word(system.ERROR_LINE, board.word(system.LINE))
    if (handler := board.word(system.ERROR_HANDLER)) and not memory[system.HANDLING_ERROR]:
        memory[system.HANDLING_ERROR] = 0xFF
        state.place = Phase.LINE + handler
        return
    memory[system.HANDLING_ERROR] = 0
    basic.allow_cont(state.statement)
    basic.screen.fresh_row()
    basic.screen.write(b"?" + fault.text + b" ERROR" + basic.whereabouts())
    state.place = int(Phase.READY)
