"""The statements that use the tape. Each does its work at once, in a step of its own."""

import re
from collections.abc import Callable

from shared.machines.vz200 import casfile
from shared.machines.vz200.basic import costs, system
from shared.machines.vz200.basic.cassette import Wanted
from shared.machines.vz200.basic.errors import BasicError, Fault
from shared.machines.vz200.basic.program import Action
from shared.machines.vz200.basic.reader import COMMA, Reader
from shared.machines.vz200.basic.runtime import Basic, Callee, MachineCodeCall
from shared.machines.vz200.basic.state import Phase
from shared.machines.vz200.board import FRAME

_NAME = re.compile(rb'"([^"\0]{0,16})"?')
_RECORD_BYTES_MAX = 249

Loader = Callable[[Basic, bytes], int]  # Given a name, it gives the place to go to.


def name(reader: Reader) -> bytes:
    """Only text in quotes will do, or nothing at the end of a statement."""
    if reader.at_end():
        return b""
    if not (match := _NAME.match(reader.rest())):
        raise BasicError(Fault.SYNTAX)
    reader.at += match.end()
    return match[1]


def _pay(basic: Basic, size: int) -> None:
    basic.board.clock += FRAME + size * costs.TAPE_BYTE


def save(basic: Basic, kind: int, called: bytes) -> None:
    board, cassette = basic.board, basic.cassette
    start = board.word(system.PROGRAM)
    image = cassette.memory_between(start, board.word(system.VARIABLES))
    cassette.finish_block()
    cassette.write(casfile.opening(kind, called) + casfile.program_body(start, image))
    cassette.finish_block()
    _pay(basic, len(image))


def csave(reader: Reader) -> Action:
    basic, called = reader.basic, name(reader)
    return lambda: save(basic, casfile.BASIC, called)


def _find_program(basic: Basic, called: bytes) -> tuple[int, casfile.Image] | None:
    if not (block := basic.cassette.find(called, Wanted.PROGRAM)):
        return None
    image = casfile.image(block)
    assert image
    go_to_status_row(basic)
    basic.cassette.show_status(b"LOADING")
    basic.board.set_word(system.TAPE_START, image.address)
    _pay(basic, len(image.data))
    return casfile.header(block).kind, image


def go_to_status_row(basic: Basic) -> None:
    """The cursor waits in the last cell, so that whatever is printed next scrolls."""
    if not basic.memory[system.TAPE_QUIET]:
        basic.screen.go_to_last_cell()


def load(basic: Basic, called: bytes, run: bool = False) -> int:
    if not (found := _find_program(basic, called)):
        return Phase.TAPE
    kind, (address, data) = found
    board = basic.board
    basic.screen.write(b"\r")
    board.load(address, data)
    if kind == casfile.MACHINE_CODE:
        basic.reread()
        return Phase.LOADED_CODE
    basic.adopt_program(address, len(data))
    if not run:
        return Phase.READY
    basic.screen.write(b"READY\r")
    return Phase.LINE + address


def run(basic: Basic, called: bytes) -> int:
    return load(basic, called, run=True)


def verify(basic: Basic, called: bytes) -> int:
    if not (found := _find_program(basic, called)):
        return Phase.TAPE
    address, data = found[1]
    same = basic.cassette.memory_between(address, address + len(data) & 0xFFFF) == data
    basic.screen.write(b"\rVERIFY OK\r" if same else b"\rVERIFY ERROR\r")
    return Phase.READY


def loading(reader: Reader, loader: Loader) -> Action:
    cost, basic = reader.cost, reader.basic
    called, reader.cost = name(reader), cost
    return lambda: loader(basic, called)


def start_loaded_code(reader: Reader) -> Action:
    def action() -> None:
        raise MachineCodeCall(Callee.LOADED_CODE)

    return action


def await_break(reader: Reader) -> Action:
    reader.cost += FRAME
    state = reader.basic.state
    return lambda: Phase.READY if state.breaking else Phase.TAPE


def print_(reader: Reader) -> Action:
    """From just after the #."""
    basic, called = reader.basic, name(reader)
    reader.expect(COMMA)
    reader.phase = Phase.PRINT

    def action() -> None:
        basic.cassette.finish_block()
        basic.cassette.write(casfile.opening(casfile.DATA, called))
        basic.memory[system.DEVICE] = system.TO_TAPE
        _pay(basic, 0)

    return action


def input_(reader: Reader) -> Action:
    """From just after the #."""
    basic, called = reader.basic, name(reader)
    reader.expect(COMMA)
    reader.phase = Phase.TAPE_INPUT

    def action() -> int | None:
        if basic.board.word(system.LINE) == system.DIRECT:
            raise BasicError(Fault.ILLEGAL_DIRECT)
        if not (block := basic.cassette.find(called, Wanted.DATA)):
            return Phase.TAPE
        go_to_status_row(basic)
        basic.screen.write(b"\r")
        start = casfile.header(block).end
        basic.state.answer = block[start : start + _RECORD_BYTES_MAX].partition(b"\r")[0]
        _pay(basic, len(basic.state.answer))
        return None

    return action
