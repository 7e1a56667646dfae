"""The printer, which makes text of what the VZ sends it. Both firmwares share it."""

from shared.machines.recorder import Recorder
from shared.machines.vz200.basic import system
from shared.machines.vz200.board import GRAPHICS_BIT, RAM, VIDEO, Board
from shared.machines.vz200.display import BLOCKS, COLUMNS, TEXT_BYTES

_NEW_LINES = b"\r\n\x0c"
_BLOCKS = " " + BLOCKS[1:]
_SHADES = " ░▒█"  # For the four colours of MODE(1).


def _glyph(cell: int) -> str:
    """Inverse or not. The arrows are the characters that type them."""
    return _BLOCKS[cell & 15] if cell >= 0x80 else chr((cell + 32 & 0x3F) + 32)


def _character(code: int) -> str:
    if code >= 0x80:
        return _glyph(code if code < 0xC0 else code & 0x3F)
    return "\n" if code in _NEW_LINES else chr(code) if 0x20 <= code < 0x7F else ""


class Printer:
    def __init__(self, board: Board, recorder: Recorder) -> None:
        self._board = board
        self._recorder = recorder

    @property
    def column(self) -> int:
        return self._board.memory[system.PRINTER_COLUMN]

    def write(self, text: bytes) -> None:
        """For BASIC, which counts the columns."""
        self.send(text)
        _, ended, rest = text.replace(b"\n", b"\r").rpartition(b"\r")
        self._board.memory[system.PRINTER_COLUMN] = (0 if ended else self.column) + len(rest) & 0xFF

    def send(self, text: bytes) -> None:
        self._recorder.print("".join(map(_character, text)))

    def finish_line(self) -> None:
        if self.column and self._recorder.recording().printout:
            self.write(b"\r")

    def copy_screen(self) -> None:
        memory = self._board.memory
        if memory[system.LATCH] & GRAPHICS_BIT:
            cells = [
                "".join(_SHADES[byte >> shift & 3] for shift in (6, 4, 2, 0)) for byte in range(256)
            ]
            shown = [cells[byte] for byte in memory[VIDEO:RAM]]
        else:
            shown = [_glyph(cell) for cell in memory[VIDEO : VIDEO + TEXT_BYTES]]
        rows = ("".join(shown[at : at + COLUMNS]) for at in range(0, len(shown), COLUMNS))
        self._recorder.print("".join(row.rstrip() + "\n" for row in rows))
