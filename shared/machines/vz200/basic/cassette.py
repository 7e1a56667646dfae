"""The cassette recorder as the ROM's routines use it, a byte at a time. Both firmwares share it."""

import re
from enum import Enum, auto
from typing import Annotated

from msgspec import Meta, Struct

from shared.machines.recorder import Save
from shared.machines.vz200 import casfile
from shared.machines.vz200.basic import system
from shared.machines.vz200.board import FRAME, TOP, VIDEO, Board
from shared.machines.vz200.casfile import DATA, FileKey
from shared.machines.vz200.deck import Deck

NOT_FOUND = "The program waits for something that is not on the tape: press BREAK"

_SENT_BYTES_MAX = 0x10200  # All of memory, with a leader.
_BLOCK_GAP_FRAMES = 25
_STATUS_ROW = VIDEO + 480
_KIND_LETTERS = {casfile.BASIC: b"T", casfile.MACHINE_CODE: b"B", DATA: b"D"}

_LINE = re.compile(rb"(?s)(?!\0\0)..(..)([^\0]*)\0")
# In tokens: INPUT# with its name; any other text; and NEXT, GOTO, RETURN or a line after IF.
_INPUT_OR_JUMP = re.compile(
    rb'\x89 *# *"(?P<name>[^"]*)"|"[^"]*"|(?P<jump>[\x87\x8d\x92]|[\xca\x95] *\d|\x8f[^\xca]*$)'
)


class Wanted(Enum):
    PROGRAM = auto()
    DATA = auto()
    ANY = auto()


class Head(Struct, array_like=True, forbid_unknown_fields=True):
    """The part of the state that only a block under way needs."""

    sent: Annotated[bytes, Meta(max_length=_SENT_BYTES_MAX)] = b""  # Of an unfinished block.
    idle: Annotated[int, Meta(ge=0, le=_BLOCK_GAP_FRAMES)] = 0  # Frames since a byte was sent.
    in_series: bool = False  # Another data record would belong with the last.
    offset: Annotated[int, Meta(ge=0, lt=2**32)] = 0  # In the block that is being read.


class Cassette:
    def __init__(self, board: Board, recorder: Deck) -> None:
        self._board = board
        self._memory = board.memory
        self.recorder = recorder
        self.head = Head()

    @property
    def in_use(self) -> bool:
        return bool(self.head.sent) or self.head.in_series or self.recorder.position is not None

    def write(self, data: bytes) -> None:
        head = self.head
        self._end_series_at_key()
        head.sent, head.idle = (head.sent + data)[:_SENT_BYTES_MAX], 0
        if head.sent.endswith(casfile.SYNC):
            earlier = head.sent.removesuffix(casfile.SYNC).rstrip(casfile.SYNC[:1])
            if earlier and casfile.least_end(earlier) <= len(earlier):
                leader, head.sent = head.sent[len(earlier) :], earlier
                self.finish_block()
                head.sent = leader

    def finish_block(self) -> None:
        head = self.head
        if head.sent:
            block = casfile.finished(head.sent, starts_series=not head.in_series)
            self.recorder.record(block)
            self._board.clock += FRAME  # So that a frame never records two.
            head.sent, head.offset = b"", 0
            head.in_series = casfile.header(block).kind == DATA

    def _end_series_at_key(self) -> None:
        """A player who acts after a pause in the records is saving anew."""
        head = self.head
        if self._board.held and head.idle == _BLOCK_GAP_FRAMES and not head.sent:
            head.in_series = False

    def end_frame(self, typing: bool) -> None:
        """Nothing marks the end of a block or of a series, so go by what the machine does next."""
        head, recorder = self.head, self.recorder
        printing = self._memory[system.DEVICE] == system.TO_TAPE  # Its next item may be slow.
        if typing or (head.idle == _BLOCK_GAP_FRAMES and not printing):
            self.finish_block()
        self._end_series_at_key()
        if typing:
            head.in_series = False
        if typing and not self._memory[system.FLAGS] & system.AT_INPUT:
            recorder.position, head.offset = None, 0
        waiting = head.sent or head.in_series
        head.idle = min(head.idle + 1, _BLOCK_GAP_FRAMES) if waiting else 0

    def find(self, name: bytes, wanted: Wanted) -> bytes | None:
        """Go to the block that a load should get, just past its name, and say FOUND."""
        self.finish_block()
        # The ROM takes any name that starts with the one asked for.
        index = self._search(name, wanted, exact=True) if name else None
        if index is None and (index := self._search(name, wanted, exact=False)) is None:
            return None
        block = self.recorder.blocks[index]
        kind, found, self.head.offset = casfile.header(block)
        self.recorder.go_to(index)
        self.head.in_series, self.head.idle = False, 0
        self._memory[system.TAPE_KIND] = kind
        self._board.load(system.FOUND_NAME, found + b"\0")
        self.clear_status()
        self.show_status(b"FOUND")
        self._show(9, _KIND_LETTERS.get(kind, b"?") + b": " + found, inverse=False)
        return block

    def _search(self, name: bytes, wanted: Wanted, exact: bool) -> int | None:
        recorder = self.recorder

        def matches(found: bytes) -> bool:
            return found == name if exact else found.startswith(name)

        def suits(save: Save) -> bool:
            if isinstance(key := save.key, FileKey):
                kind_suits = wanted is Wanted.ANY or (wanted is Wanted.PROGRAM and key.sound)
                return kind_suits and matches(key.name)
            assert isinstance(key, frozenset)
            return wanted is not Wanted.PROGRAM and any(map(matches, key))

        saves = [save for save in recorder.current_saves() if suits(save)]
        if not saves:
            return None
        last = recorder.position
        under_way = next((s for s in saves if last is not None and last in s.blocks), None)
        if name or wanted is Wanted.DATA:
            onward = recorder.ahead(suits) if recorder.is_on_cassette(saves[0]) else None
        else:
            own = [save for save in saves if not recorder.is_on_cassette(save)]
            if not (onward := recorder.ahead(suits) or recorder.next_or_newest(own)):
                return None  # The cassette has run out.

        def records(save: Save) -> list[int]:
            return [at for at in save.blocks if matches(casfile.header(recorder.blocks[at]).name)]

        if under_way and (later := [at for at in records(under_way) if at > (last or 0)]):
            return later[0]
        found = records(onward or saves[0])
        return found[-1 if wanted is Wanted.DATA and self._is_last_input(name) else 0]

    def _is_last_input(self, name: bytes) -> bool:
        """No INPUT# of this name can follow, so the program wants one record and not a series."""
        at, current = self._board.word(system.PROGRAM), self._board.word(system.LINE)
        inputs = 0
        while line := _LINE.match(self._memory, at):
            at = line.end()
            if int.from_bytes(line[1], "little") < current:
                continue
            for found in _INPUT_OR_JUMP.finditer(line[2]):
                inputs += found["name"] == name
                if inputs > 1 or (inputs and found["jump"]):
                    return False
        return inputs == 1

    def read(self) -> int | None:
        """The next byte, or None from a blank tape."""
        self.finish_block()
        head, recorder = self.head, self.recorder
        if not recorder.blocks:
            return None
        if recorder.position is None:
            on_cassette = recorder.played < len(recorder.cassette)
            recorder.go_to(recorder.played if on_cassette else len(recorder.blocks) - 1)
            head.offset = 0
        assert recorder.position is not None
        block = recorder.blocks[recorder.position]
        if not 0 < head.offset < len(block):
            kind, _, end = casfile.header(block)
            if kind == casfile.RAW and end < len(block):
                head.offset = end
            elif head.offset:
                return ord("\r")  # Ends a record that PRINT# left open with a semicolon.
        head.offset += 1
        return block[head.offset - 1]

    def wanted_name(self) -> bytes:
        name = self._memory[system.TAPE_NAME : system.TAPE_NAME + casfile.NAME_MAX]
        return name.tobytes().partition(b"\0")[0]

    def set_wanted_name(self, name: bytes) -> None:
        self._board.load(system.TAPE_NAME, name + b"\0")
        self._memory[system.TAPE_NAME_BYTES] = len(name) + 1

    def clear_status(self) -> None:
        self._show(0, b" " * 32, inverse=False)

    def show_status(self, word: bytes) -> None:
        self._show(0, word, inverse=True)

    def _show(self, column: int, text: bytes, inverse: bool) -> None:
        if not self._memory[system.TAPE_QUIET]:
            light = 0x40 if inverse == bool(self._memory[system.DARK_SHOWN]) else 0
            cells = bytes(code & 0x3F | light for code in text[: 32 - column])
            self._board.load(_STATUS_ROW + column, cells)

    def memory_between(self, start: int, end: int) -> bytes:
        """As the ROM would send it: past the top of memory, it goes on from the bottom."""
        if start <= end:
            return self._memory[start:end].tobytes()
        return b"".join((self._memory[start:TOP], self._memory[:end]))
