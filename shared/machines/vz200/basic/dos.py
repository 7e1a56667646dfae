"""The statements of Disk BASIC. They have no tokens, and are known only where there is a drive.

Each does its work at once, in a step of its own.
"""

import re
from collections.abc import Callable
from functools import partial

from shared.machines.vz200 import disk
from shared.machines.vz200.basic import costs, expressions, numerals, system
from shared.machines.vz200.basic.errors import BasicError, Fault
from shared.machines.vz200.basic.numbers import Number
from shared.machines.vz200.basic.program import Action
from shared.machines.vz200.basic.reader import COMMA, Reader
from shared.machines.vz200.basic.runtime import Basic
from shared.machines.vz200.basic.state import Phase
from shared.machines.vz200.board import FRAME

_NAME = re.compile(rb'"([^"\0]+)"')
_ADDRESS = re.compile(rb"[0-9A-F]{4}")
_LINE_BYTES_MAX = 249


def _matched(reader: Reader, pattern: re.Pattern[bytes]) -> re.Match[bytes]:
    reader.peek()
    if not (match := pattern.match(reader.rest())):
        raise BasicError(Fault.SYNTAX)
    reader.at += match.end()
    return match


def name(reader: Reader) -> bytes:
    return disk.padded(_matched(reader, _NAME)[1])


def pay(basic: Basic, size: int = 0) -> None:
    basic.board.clock += FRAME + size * costs.DISK_BYTE


def load(basic: Basic, called: bytes, kind: int) -> disk.File:
    sectors = basic.drive.sectors
    file = disk.read(sectors, disk.find(sectors, called, kind))
    basic.board.load(file.address, file.data)
    basic.reread()
    pay(basic, len(file.data))
    return file


def save(basic: Basic, kind: int, called: bytes, start: int, end: int) -> None:
    file = disk.File(kind, called, start, basic.memory[start:end].tobytes())
    basic.drive.write(disk.save(basic.drive.sectors, file))
    pay(basic, len(file.data))


def save_program(basic: Basic, called: bytes, kind: int = disk.BASIC) -> None:
    save(basic, kind, called, basic.program.start, basic.board.word(system.VARIABLES))


def load_program(basic: Basic, called: bytes) -> int:
    file = load(basic, called, disk.BASIC)
    basic.adopt_program(file.address, len(file.data))
    return Phase.READY


def run_program(basic: Basic, called: bytes) -> int:
    load_program(basic, called)
    return Phase.LINE + basic.program.start


def _load_binary(basic: Basic, called: bytes) -> None:
    load(basic, called, disk.BINARY)


def run_binary(basic: Basic, called: bytes) -> int:
    basic.board.set_word(system.TAPE_START, load(basic, called, disk.BINARY).address)
    return Phase.LOADED_CODE


def _erase(basic: Basic, called: bytes) -> None:
    basic.drive.write(disk.erase(basic.drive.sectors, called))
    basic.drive.files.pop(called, None)  # Its sectors are anyone's now.
    pay(basic)


def _close(basic: Basic, called: bytes) -> None:
    basic.drive.files.pop(called, None)


def _with_name(work: Callable[[Basic, bytes], int | None], reader: Reader) -> Action:
    return partial(work, reader.basic, name(reader))


def _address(reader: Reader) -> int:
    reader.expect(COMMA)
    return int(_matched(reader, _ADDRESS)[0], 16)


def _save_binary(reader: Reader) -> Action:
    called, first, last = name(reader), _address(reader), _address(reader)
    if not first <= last < 0xFFFF:
        raise BasicError(Fault.SYNTAX)
    return partial(save, reader.basic, disk.BINARY, called, first, last + 1)


def _rename(reader: Reader) -> Action:
    basic, called = reader.basic, name(reader)
    reader.expect(COMMA)
    new_name = name(reader)

    def action() -> None:
        basic.drive.write(disk.rename(basic.drive.sectors, called, new_name))
        pay(basic)

    return action


def _directory(reader: Reader) -> Action:
    basic = reader.basic

    def action() -> None:
        for entry in disk.entries(basic.drive.sectors):
            basic.screen.write(bytes([entry.kind, entry.separator]) + entry.name + b"\r")
        pay(basic)

    return action


def _status(reader: Reader) -> Action:
    basic = reader.basic

    def action() -> None:
        count = len(disk.free(basic.drive.sectors))
        kilobytes = b"%d.%03dK" % (count // 8, count % 8 * 125)
        basic.screen.write(b"%d RECORDS FREE\r%b BYTES FREE\r" % (count, kilobytes))
        pay(basic)

    return action


def _choose_drive(reader: Reader) -> Action:
    """The one drive answers to both numbers."""
    number = expressions.byte(reader)

    def action() -> None:
        if number() not in (1, 2):
            raise BasicError(Fault.FUNCTION_CODE)

    return action


def _data_file(reader: Reader) -> bytes:
    called = name(reader)
    reader.expect(COMMA)
    return called


def _only_in_a_program(basic: Basic) -> None:
    if basic.board.word(system.LINE) == system.DIRECT:
        raise BasicError(Fault.ILLEGAL_DIRECT)


def _open(reader: Reader) -> Action:
    basic, called, mode = reader.basic, _data_file(reader), expressions.byte(reader)

    def action() -> None:
        _only_in_a_program(basic)
        if (writing := mode()) > 1:
            raise BasicError(Fault.FUNCTION_CODE)
        basic.drive.open(called, bool(writing))
        pay(basic)

    return action


def _print(reader: Reader) -> Action:
    """Commas are written as they are. After a last one, the line goes on."""
    basic, called = reader.basic, _data_file(reader)
    items: list[Callable[[], Number | bytes]] = []
    ending = b"\r"
    while not reader.at_end():
        ending = b"" if reader.accept(COMMA) else b"\r"
        items.append(expressions.expression(reader).evaluate if ending else lambda: b",")

    def spelt(value: Number | bytes) -> bytes:
        if isinstance(value, bytes):
            return value
        text, cost = numerals.show(value)
        basic.board.clock += cost
        return text + b" "

    def action() -> None:
        _only_in_a_program(basic)
        text = b"".join(spelt(item()) for item in items) + ending
        basic.drive.print(called, text)
        basic.board.clock += costs.DISK_RECORD + len(text) * costs.DISK_BYTE

    return action


def _input(reader: Reader) -> Action:
    basic, called = reader.basic, _data_file(reader)
    reader.phase = Phase.TAPE_INPUT

    def action() -> None:
        _only_in_a_program(basic)
        basic.state.answer = basic.drive.input(called, _LINE_BYTES_MAX)
        basic.board.clock += costs.DISK_RECORD + len(basic.state.answer) * costs.DISK_BYTE

    return action


_STATEMENTS: dict[bytes, Callable[[Reader], Action]] = {
    b"LOAD": partial(_with_name, load_program),
    b"\x8e": partial(_with_name, run_program),  # RUN's token.
    b"SAVE": partial(_with_name, save_program),
    b"BLOAD": partial(_with_name, _load_binary),
    b"B\x8e": partial(_with_name, run_binary),
    b"BSAVE": _save_binary,
    b"ERA": partial(_with_name, _erase),
    b"REN": _rename,
    b"OPEN": _open,
    b"PR#": _print,
    b"IN#": _input,
    b"CLOSE": partial(_with_name, _close),
    b"DIR": _directory,
    b"STATUS": _status,
    b"DRIVE": _choose_drive,
}
# Any other use of such a word is a variable, as it is with no drive.
_WORD = re.compile(
    rb'(?:B?(?:LOAD|SAVE|\x8e)|ERA|REN|OPEN|PR#|IN#|CLOSE)(?= *")'
    rb"|(?:DIR|STATUS)(?= *[:\0])|DRIVE(?![^:\0]*\xd5)"
)


def statement(reader: Reader) -> Action | None:
    """None unless the reader is at one of these statements."""
    if not (reader.basic.drive.fitted and (word := _WORD.match(reader.rest()))):
        return None
    reader.at += word.end()
    return _STATEMENTS[word[0]](reader)
