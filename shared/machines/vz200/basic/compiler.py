"""Turning the text at a place into a step."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

from shared.machines.vz200.basic import commands, costs, data, dos, flow, output, system, tape
from shared.machines.vz200.basic.errors import BasicError, Fault
from shared.machines.vz200.basic.numbers import DOUBLE, INTEGER, SINGLE
from shared.machines.vz200.basic.program import HEADER_BYTES, Action, Step
from shared.machines.vz200.basic.reader import COLON, DIGITS, Reader
from shared.machines.vz200.basic.runtime import Basic, MachineCodeCall
from shared.machines.vz200.basic.state import ADDRESS, Phase
from shared.machines.vz200.basic.tokens import FIRST_TOKEN, TOKENS
from shared.machines.vz200.board import TOP

Compiler = Callable[[Reader], Action]
_T = TypeVar("_T")


def _raising(kind: Callable[[_T], Exception], cause: _T) -> Action:
    def action() -> None:
        raise kind(cause)

    return action


_BY_WORD: dict[str, Compiler] = {
    "END": flow.end,
    "FOR": flow.for_,
    "NEXT": flow.next_,
    "GOTO": flow.goto,
    "GOSUB": flow.gosub,
    "RETURN": flow.return_,
    "IF": flow.if_,
    "ELSE": flow.skip_line,
    "REM": flow.skip_line,
    "DATA": flow.skip_statement,
    "ON": flow.on,
    "RESUME": flow.resume,
    "RUN": flow.run,
    "STOP": flow.stop,
    "CONT": flow.cont,
    "LET": data.let,
    "DIM": data.dim,
    "READ": data.read,
    "RESTORE": data.restore,
    "INPUT": data.input_,
    "CLEAR": data.clear,
    "DEFINT": partial(data.default_type, kind=INTEGER),
    "DEFSNG": partial(data.default_type, kind=SINGLE),
    "DEFDBL": partial(data.default_type, kind=DOUBLE),
    "PRINT": output.print_,
    "CLS": output.cls,
    "MODE": output.mode,
    "COLOR": output.color,
    "SET": partial(output.plot, lit=True),
    "RESET": partial(output.plot, lit=False),
    "SOUND": output.sound,
    "POKE": output.poke,
    "OUT": output.out,
    "LIST": commands.list_,
    "DELETE": commands.delete,
    "NEW": commands.new,
    "SYSTEM": commands.system_,
    "RANDOM": commands.random,
    "AUTO": flow.end,
    "LPRINT": output.lprint,
    "LLIST": partial(commands.list_, printed=True),
    "COPY": output.copy,
    "CSAVE": tape.csave,
    "CLOAD": partial(tape.loading, loader=tape.load),
    "CRUN": partial(tape.loading, loader=tape.run),
    "VERIFY": partial(tape.loading, loader=tape.verify),
}
_STATEMENTS = {TOKENS[word]: compiler for word, compiler in _BY_WORD.items()}
_DEVICE_WORDS = "LPRINT", "LLIST", "COPY", "CSAVE", "VERIFY"
_FIRST_STATEMENTS = _STATEMENTS | {
    **{TOKENS[word]: flow.skip_statement for word in _DEVICE_WORDS},
    **{TOKENS[word]: lambda _: lambda: Phase.TAPE for word in ("CLOAD", "CRUN")},
}


def _statement(reader: Reader) -> Action:
    if reader.at_end():
        return flow.nothing
    if action := dos.statement(reader):
        return action
    if reader.peek() < FIRST_TOKEN:
        return data.let(reader)
    token = reader.take()
    if token not in _STATEMENTS:
        raise BasicError(Fault.DISK_COMMAND if token < TOKENS["TAB("] else Fault.SYNTAX)
    reader.cost += costs.SIMPLE
    return (_FIRST_STATEMENTS if reader.basic.board.first_rules else _STATEMENTS)[token](reader)


def _branch(reader: Reader) -> Action:
    return flow.goto(reader) if reader.peek() in DIGITS else _statement(reader)


def _program_end(reader: Reader) -> Action:
    basic = reader.basic

    def action() -> int:
        if basic.memory[system.HANDLING_ERROR] and basic.whereabouts():
            raise BasicError(Fault.NO_RESUME)
        basic.allow_cont(basic.state.statement)
        return Phase.READY

    return action


_CONTINUATIONS: dict[int, Compiler] = {
    Phase.BRANCH: _branch,
    Phase.ELSE: flow.seek_else,
    Phase.NEXT: flow.next_,
    Phase.PRINT: output.print_item,
    Phase.USING: output.using_item,
    Phase.SOUND: output.sound,
    Phase.INPUT: data.input_item,
    Phase.READ: data.read,
    Phase.DIM: data.dim,
    Phase.LIST: commands.list_line,
    Phase.TAPE: tape.await_break,
    Phase.TAPE_INPUT: data.tape_item,
    Phase.LOADED_CODE: tape.start_loaded_code,
    Phase.READY: commands.ready,
    Phase.COMMAND: commands.command,
}


def compile_step(basic: Basic, place: int) -> Step:
    """A mistake in the text gives a step that fails. The step is remembered, where it may be."""
    start = place & ADDRESS
    reader, phase, line = Reader(basic, start), place - start, None
    begins_statement = phase not in _CONTINUATIONS
    reader.cost = costs.STATEMENT if begins_statement else costs.CONTINUATION
    try:
        compiler = _CONTINUATIONS.get(phase, _statement)
        if phase == Phase.SEPARATOR and not reader.accept(COLON):
            reader.expect(0)
            phase = Phase.LINE
        if phase == Phase.LINE:
            line = basic.program.number_at(reader.at)
            reader.at = min(reader.at + (2 if line is None else HEADER_BYTES), ADDRESS)
            reader.cost += costs.LINE
            compiler = _program_end if line is None else _statement
        action = compiler(reader)
        reached = reader.at + (compiler is not _program_end)
    except BasicError as error:
        action, reached = _raising(BasicError, error.fault), TOP
    except MachineCodeCall as call:
        action, reached = _raising(MachineCodeCall, call.callee), TOP
    if reader.calls_usr:
        action = _forgetting_usr(basic, action)
    step = Step(action, reader.cost, reader.phase + min(reader.at, ADDRESS), begins_statement, line)
    if reader.cacheable and basic.program.is_cacheable(start, reached):
        basic.program.steps[place] = step
    return step


def _forgetting_usr(basic: Basic, action: Action) -> Action:
    def finish() -> int | None:
        place = action()
        basic.state.usr_results.clear()
        return place

    return finish
