"""The screen editor. RETURN takes whichever line the cursor is on, as it stands on the screen."""

from shared.machines.vz200.basic import keys, system
from shared.machines.vz200.basic.screen import (
    CONTINUED,
    END,
    FIRST,
    INSERT,
    LEFT,
    LIGHT,
    RETURN,
    RUBOUT,
    WHOLE,
    Screen,
)
from shared.machines.vz200.basic.state import State
from shared.machines.vz200.board import VIDEO, Board
from shared.machines.vz200.display import COLUMNS, ROWS

_BLINK_FRAMES = 16


class Editor:
    def __init__(self, board: Board, state: State, screen: Screen) -> None:
        self._memory = board.memory
        self._state = state
        self._screen = screen

    def open(self, at_input: bool) -> None:
        self._screen.wait()
        memory, screen = self._memory, self._screen
        if not at_input and screen.row == ROWS - 1 and screen.kind(0) == CONTINUED:
            screen.scroll()  # The rest of a line that has half left the screen goes too.
        memory[system.FLAGS] = system.PROMPT_FLAGS | (system.AT_INPUT if at_input else 0)
        memory[system.BLINK] = _BLINK_FRAMES
        memory[system.UNDER_CURSOR] = memory[screen.cursor]
        self._state.answer_column = memory[system.COLUMN] if at_input else 0
        if at_input and screen.kind(screen.row) == CONTINUED:
            # The reply starts a line of its own, however long the question was.
            memory[system.ROW_KINDS + screen.row] = WHOLE
        self._state.editing = True

    def close(self) -> None:
        """Take the cursor to the row below its line."""
        self._hide_cursor()
        if self._screen.kind(self._screen.row) == FIRST:
            self._screen.put(RETURN)
        self._screen.put(RETURN)
        self._memory[system.FLAGS] = system.PROMPT_FLAGS | system.RUNNING
        self._state.editing = False

    def blink(self) -> None:
        memory = self._memory
        memory[system.BLINK] = memory[system.BLINK] - 1 & 0xFF
        if not memory[system.BLINK]:
            memory[system.BLINK] = _BLINK_FRAMES
            memory[self._screen.cursor] ^= LIGHT

    def take_keys(self) -> bytes | None:
        """Act on what has been typed. Gives the line once RETURN is pressed."""
        state = self._state
        while state.typed:
            code, state.typed = state.typed[0], state.typed[1:]
            self._hide_cursor()
            if code == RETURN:
                line = self._read_line()
                self.close()
                return line
            self._press(code)
            self._memory[system.BLINK] = 1  # Show at once where the cursor has gone.
        return None

    def _hide_cursor(self) -> None:
        self._memory[self._screen.cursor] = self._memory[system.UNDER_CURSOR]

    def _press(self, code: int) -> None:
        screen = self._screen
        if code == keys.TOGGLE_INVERSE:
            self._memory[system.KEY_FLAGS] ^= system.INVERSE
            return
        row, cursor = screen.row, screen.cursor
        last_cell = VIDEO + row * COLUMNS + COLUMNS - 1
        fills_row = code >= 0x20 and code != RUBOUT and cursor == last_cell
        overflows = code == INSERT and self._memory[last_cell] != screen.blank
        if (fills_row or overflows) and screen.kind(row) == WHOLE and row < ROWS - 1:
            screen.open_row(row + 1)
        if fills_row and screen.kind(row) == CONTINUED:
            # A line is two rows at most: its last cell is typed over.
            screen.put(code)
            screen.put(LEFT)
        else:
            screen.put(code)

    def _read_line(self) -> bytes:
        row = self._screen.row
        if row and self._screen.kind(row) == CONTINUED:
            row -= 1
        start = VIDEO + row * COLUMNS
        end = min(start + COLUMNS * (2 if self._screen.kind(row) == FIRST else 1), END)
        normal = self._screen.blank & LIGHT
        line, at_input = bytearray(), self._memory[system.FLAGS] & system.AT_INPUT
        for cell in self._memory[start + self._state.answer_column : end]:
            if cell >= 0x80:
                line.append(cell & 0x8F)
            elif cell & LIGHT != normal and (at_input or line.count(b'"') % 2):
                line.append(cell | 0xC0)
            else:
                line.append(cell & 0x3F if cell & 0x20 else cell | 0x40)
        return bytes(line).rstrip(b" ")
