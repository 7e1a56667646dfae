"""What a profile can see of a machine."""

from abc import abstractmethod
from collections.abc import Iterator

from shared.simulation import ClockSimulation


class Computer(ClockSimulation):
    """None of these changes the state."""

    rows: int  # Of text on its screen.
    text_memory = range(0)  # Where it keeps that as characters, if it does.
    dot_memory = range(0)  # Where it keeps its picture as dots.

    @abstractmethod
    def peek(self, address: int, length: int) -> bytes:
        """RAM, whatever is paged in. Where there is none, it gives zeros or stops short."""

    @abstractmethod
    def variables(self) -> Iterator[tuple[str, int]]:
        """BASIC's simple numbers, in capitals and without fractions. They may be nonsense."""

    @abstractmethod
    def text_row(self, row: int) -> str:
        """In capitals, whether inverse or not."""

    @abstractmethod
    def program_over(self) -> bool:
        """BASIC is waiting for a command."""

    def loading(self) -> bool:
        return False
