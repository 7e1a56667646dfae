"""A SPACER player who sees only the screen, and takes a person's time to find the cyberman."""

import re

from shared.dice import Dice
from shared.games.spacer.simulation import DOWN, LEFT, RIGHT, UP, Spacer
from shared.machines.vz200.display import COLUMNS

_FIELD = slice(0x7020, 0x7200)
_SHIP = re.compile(rb"[~|^V]")  # The screen codes of the four arrows.
_CYBERMAN = re.compile(rb"[1-9q-y]")  # A digit, in either phase of its blink.
_LETTER = re.compile(rb"[\x01-\x1a]")  # On the field, only between rounds.


class Bot:
    def __init__(self, seed: int, slowness: int = 0) -> None:
        """Finding a cyberman takes one to three times `slowness` ticks. 0 leaves it to chance."""
        self._dice = Dice(seed)
        self._slowness = slowness or self._dice.between(20, 55)
        self._target = -1
        self._pause = 0
        self._across_first = True
        self._keys = 0

    def __call__(self, game: Spacer, seat: int) -> int:
        field = bytes(game.machine.memory[_FIELD])
        ship, cyberman = _SHIP.search(field), _CYBERMAN.search(field)
        if cyberman is None or _LETTER.search(field):
            self._target, self._keys = -1, 0
        elif cyberman.start() != self._target:
            self._target, self._keys = cyberman.start(), 0
            self._pause = self._slowness + self._dice.roll(2 * self._slowness)
            self._across_first = self._dice.roll(3) > 0
        elif self._pause:
            self._pause -= 1
        elif ship:  # Or else it is between two cells.
            self._fly(ship.start())
        return self._keys

    def _fly(self, ship: int) -> None:
        (row, column), (to_row, to_column) = divmod(ship, COLUMNS), divmod(self._target, COLUMNS)
        across = RIGHT if column < to_column else LEFT if column > to_column else 0
        along = DOWN if row < to_row else UP if row > to_row else 0
        self._keys = across or along if self._across_first else along or across
