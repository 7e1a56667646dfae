"""Printing on the text screen.

The real machine queues text until the next interrupt, unless a program turns that off. Here the
text shows at once, and the queue is only counted, for the time it takes and the columns it gives.
"""

from shared.machines.vz200.basic import costs, system
from shared.machines.vz200.basic.state import State
from shared.machines.vz200.board import FRAME, GRAPHICS_BIT, KEYBOARD, VIDEO, Board
from shared.machines.vz200.display import COLUMNS, ROWS

CELLS = COLUMNS * ROWS
END = VIDEO + CELLS
LIGHT = 0x40  # In a text cell: dark on light.

LEFT, RIGHT, DOWN, RETURN, INSERT, UP, HOME, ROW_START, CLEAR = 8, 9, 10, 13, 21, 27, 28, 29, 31
RUBOUT = 127
_SYNONYMS = {0: RETURN, 24: LEFT, 25: RIGHT}
_CONTROLS = frozenset((LEFT, RIGHT, DOWN, RETURN, INSERT, UP, HOME, ROW_START, CLEAR, RUBOUT))

# A row is a whole line, the first part of a long one, or a later part.
WHOLE, FIRST, CONTINUED = 0x80, 0x81, 0x00

_QUEUE_MAX = 20
_FLIPPED = bytes(code ^ LIGHT if code < 0x80 else code for code in range(256))


class Screen:
    def __init__(self, board: Board, state: State) -> None:
        self._board = board
        self._memory = board.memory
        self._state = state

    @property
    def cursor(self) -> int:
        return VIDEO + self._board.word(system.CURSOR) % CELLS

    @property
    def column(self) -> int:
        """As TAB and POS see it."""
        return self._state.queued_column if self._state.queued else self._memory[system.COLUMN]

    @property
    def blank(self) -> int:
        return 0x20 if self._memory[system.DARK_SHOWN] else 0x20 | LIGHT

    def move_to(self, cell: int) -> None:
        self._board.set_word(system.CURSOR, VIDEO + cell)
        self._memory[system.COLUMN] = cell % COLUMNS

    def go_to_last_cell(self) -> None:
        self.wait()
        self.move_to(CELLS - 1)
        self._memory[system.UNDER_CURSOR] = self._memory[END - 1]

    def set_latch(self, value: int) -> None:
        self._memory[system.LATCH] = value
        self._board.write(KEYBOARD, value)

    def write(self, text: bytes) -> None:
        memory, state = self._memory, self._state
        if not memory[system.FLAGS] & system.BUFFERED:
            for code in text:
                self._board.clock += self.put(code)
            return
        for code in text:
            state.interrupts = True
            if state.queued and self._frames_ahead() > state.queued_ahead:
                self._empty_queue()
            if code < 0x20:
                self.wait()
            if not state.queued:
                memory[system.COMMA_COLUMN] = state.queued_column = memory[system.COLUMN]
                state.queued_ahead = self._frames_ahead()
            memory[system.COMMA_COLUMN] = memory[system.COMMA_COLUMN] + 1 & 0xFF
            self._board.clock += costs.QUEUED_CHARACTER
            state.queued += 1
            state.queued_cost += self.put(code)
            if code < 0x20 or state.queued > _QUEUE_MAX:
                self.wait()

    def clear(self) -> None:
        self.write(bytes((HOME, CLEAR)))

    def fresh_row(self) -> None:
        """Start a row in no time, unless the cursor is at the start of one."""
        if self.column or self._memory[system.COLUMN]:
            self.put(RETURN)
        self._state.queued = self._state.queued_cost = 0

    def wait(self) -> None:
        """Spend the time until an interrupt has emptied the queue."""
        if self._state.queued:
            self._board.clock = FRAME + self._frames_ahead() * self._usable()
            self._empty_queue()

    def _usable(self) -> int:
        """The part of a frame that the interrupt leaves."""
        return FRAME - costs.INTERRUPT - (costs.INTERRUPT_KEY_DOWN if self._state.key else 0)

    def _frames_ahead(self) -> int:
        """How many interrupts the current step has already run past."""
        return max((self._board.clock - FRAME) // self._usable() + 1, 0)

    def on_interrupt(self) -> None:
        if self._state.queued_ahead:
            self._state.queued_ahead -= 1
        elif self._state.queued:
            self._empty_queue()
        if self._memory[system.DARK] != self._memory[system.DARK_SHOWN]:
            self._follow_darkness()

    def _empty_queue(self) -> None:
        self._board.clock += self._state.queued_cost
        self._state.queued = self._state.queued_cost = 0

    def _follow_darkness(self) -> None:
        memory = self._memory
        if not (self._board.first_rules and memory[system.LATCH] & GRAPHICS_BIT):
            memory[system.DARK_SHOWN] = memory[system.DARK]
            memory[VIDEO:END] = memory[VIDEO:END].tobytes().translate(_FLIPPED)
            memory[system.UNDER_CURSOR] = _FLIPPED[memory[system.UNDER_CURSOR]]

    def put(self, code: int) -> int:
        """Show a character or obey a control code, now. Gives the cost."""
        memory, cost = self._memory, 0
        if memory[system.LATCH] & GRAPHICS_BIT:
            self.set_latch(memory[system.LATCH] ^ GRAPHICS_BIT)
            memory[VIDEO:END] = bytes([self.blank]) * CELLS
            memory[system.UNDER_CURSOR] = self.blank
            cost = costs.CLEAR_SCREEN
        if memory[system.DARK] != memory[system.DARK_SHOWN]:
            self._follow_darkness()
        if code < 0x20 or code == RUBOUT:
            return cost + costs.CONTROL_CODE + self._obey(_SYNONYMS.get(code, code))
        if 0x80 <= code < 0xC0:
            cell = code & 0x8F | memory[system.COLOUR]
        else:
            inverse = code >= 0xC0 or memory[system.KEY_FLAGS] & system.INVERSE
            cell = code & 0x3F | (0 if inverse else LIGHT)
            if memory[system.DARK_SHOWN]:
                cell ^= LIGHT
        cursor = self.cursor
        memory[cursor] = cell
        return cost + costs.CHARACTER + self._advance(cursor)

    def _advance(self, cursor: int) -> int:
        memory = self._memory
        column = memory[system.COLUMN] + 1
        if column < COLUMNS:
            return self._settle(cursor + 1, column)
        cost = self._settle(cursor + 1, 0)
        kind = system.ROW_KINDS + self.row
        if self.row and memory[kind - 1] != CONTINUED:
            memory[kind - 1] = FIRST
        memory[kind] = CONTINUED
        return cost

    def _settle(self, cursor: int, column: int) -> int:
        """Put the cursor down, scrolling if it is below the screen. Gives the cost."""
        cost = 0
        if cursor >= END:
            cost, cursor, column = self.scroll(), END - COLUMNS, 0
        cursor = max(cursor, VIDEO)
        self._board.set_word(system.CURSOR, cursor)
        self._memory[system.COLUMN] = column
        self._memory[system.UNDER_CURSOR] = self._memory[cursor]
        return cost

    def _obey(self, code: int) -> int:
        if code not in _CONTROLS:
            return 0
        memory, cursor = self._memory, self.cursor
        column, cost = memory[system.COLUMN] % COLUMNS, 0
        # This rubs out the blinking cursor. After PRINT@ it also leaves a stray character, as
        # on the real machine.
        memory[cursor] = memory[system.UNDER_CURSOR]
        if code == RIGHT:
            return self._advance(cursor)
        if code in (HOME, ROW_START):
            self.move_to(0 if code == HOME else max(cursor - column - VIDEO, 0))
            return 0
        if code == RETURN:
            cost = self._settle(cursor - column + COLUMNS, 0)
            memory[system.ROW_KINDS + self.row] = WHOLE
            return cost
        if code == CLEAR:
            memory[VIDEO:END] = bytes([self.blank]) * CELLS
            memory[system.ROW_KINDS : system.ROW_KINDS + ROWS] = bytes([WHOLE]) * ROWS
            cursor, column, cost = VIDEO, 0, costs.CLEAR_SCREEN
        elif code == LEFT and cursor > VIDEO and (column or self.kind(self.row) == CONTINUED):
            cursor, column = cursor - 1, (column - 1) % COLUMNS
        elif code == UP and cursor >= VIDEO + COLUMNS:
            cursor -= COLUMNS
        elif code == DOWN:
            cursor += COLUMNS
            if cursor >= END and memory[system.ROW_KINDS] == FIRST:
                cost = self.scroll()
        elif code in (INSERT, RUBOUT):
            self._shift(cursor, code)
            cost = costs.SCROLL // 4
        return cost + self._settle(cursor, column)

    def _shift(self, cursor: int, code: int) -> None:
        """Open or close a gap in the cursor's line."""
        memory, kind = self._memory, system.ROW_KINDS + self.row
        end = cursor - cursor % COLUMNS + COLUMNS
        if code == INSERT and memory[kind] == WHOLE and memory[end - 1] != self.blank and end < END:
            memory[kind], memory[kind + 1] = FIRST, CONTINUED
        if memory[kind] == FIRST and end < END:
            end += COLUMNS
        rest, blank = memory[cursor:end].tobytes(), bytes([self.blank])
        if code == RUBOUT:
            memory[cursor:end] = rest[1:] + blank
        elif rest.endswith(blank):
            memory[cursor:end] = blank + rest[:-1]

    @property
    def row(self) -> int:
        return (self.cursor - VIDEO) // COLUMNS

    def kind(self, row: int) -> int:
        return self._memory[system.ROW_KINDS + row]

    def scroll(self) -> int:
        self._move_rows(1, 0, ROWS - 1)
        return costs.SCROLL

    def open_row(self, row: int) -> None:
        """Push this row and those below it down."""
        self._move_rows(row, row + 1, row)

    def _move_rows(self, source: int, target: int, emptied: int) -> None:
        count = ROWS - max(source, target)
        for base, width, filler in ((VIDEO, COLUMNS, self.blank), (system.ROW_KINDS, 1, WHOLE)):
            table = self._memory[base : base + ROWS * width]
            moved = table[source * width : (source + count) * width]
            table[target * width : (target + count) * width] = moved
            table[emptied * width : (emptied + 1) * width] = bytes([filler]) * width
