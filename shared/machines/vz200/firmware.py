"""What sits in the ROM socket: our own BASIC, or a user's ROM."""

from abc import ABC, abstractmethod

from shared.machines.vz200.basic import system
from shared.machines.vz200.basic.cassette import Cassette
from shared.machines.vz200.basic.printer import Printer
from shared.machines.vz200.basic.state import State
from shared.machines.vz200.board import Board
from shared.machines.vz200.deck import Deck
from shared.machines.vz200.vzfile import VzFile


class Firmware(ABC):
    state: State | None = None  # What it remembers beyond the board's memory and registers.

    def __init__(self, board: Board, recorder: Deck) -> None:
        self.board = board
        self.cassette, self.printer = Cassette(board, recorder), Printer(board, recorder)

    @abstractmethod
    def start(self, program: VzFile | None) -> None:
        """From power-on to the prompt, or to the program's first moment."""

    @abstractmethod
    def run_frame(self) -> None:
        """Bring the board's clock to the end of the frame or beyond."""

    @abstractmethod
    def at_ready(self) -> bool: ...

    @abstractmethod
    def wants_text(self) -> bool: ...

    def takes_line(self) -> bool:
        """The editor is at work, at the prompt or for INPUT."""
        return self.wants_text()

    def notice(self) -> str:
        return ""

    def close(self) -> None:  # noqa: B027
        """So that its memory is freed at once, and not by the garbage collector."""

    def take_on(self, state: State) -> None:  # noqa: B027
        """Called once the board has been restored."""

    def follow_drive(self) -> None:  # noqa: B027
        """Called once a disk has been put in."""

    def follow_deck(self) -> None:  # noqa: B027
        """Called once a cassette has been put in."""

    def load(self, program: VzFile) -> None:
        board = self.board
        board.load(program.address, program.image)
        if program.basic:
            board.set_word(system.PROGRAM, program.address)
            for pointer in (system.VARIABLES, system.ARRAYS, system.FREE):
                board.set_word(pointer, min(program.address + len(program.image), 0xFFFF))
        else:
            board.set_word(system.USR, program.address)
