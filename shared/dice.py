"""Random numbers that are the same on every computer."""

from collections.abc import Sequence
from typing import TypeVar

import msgspec

T = TypeVar("T")

_MASK = 2**64 - 1


class Dice(msgspec.Struct, array_like=True):
    """SplitMix64. Its whole state is one integer, so it can sit inside a snapshot."""

    state: int

    def roll(self, sides: int) -> int:
        """A number from 0 to `sides` - 1."""
        self.state = mixed = (self.state + 0x9E3779B97F4A7C15) & _MASK
        mixed = ((mixed ^ (mixed >> 30)) * 0xBF58476D1CE4E5B9) & _MASK
        mixed = ((mixed ^ (mixed >> 27)) * 0x94D049BB133111EB) & _MASK
        return (mixed ^ (mixed >> 31)) % sides

    def between(self, low: int, high: int) -> int:
        """A number from `low` to `high`, both included."""
        return low + self.roll(high - low + 1)

    def pick(self, choices: Sequence[T]) -> T:
        return choices[self.roll(len(choices))]

    def shuffled(self, items: Sequence[T]) -> list[T]:
        left = list(items)
        return [left.pop(self.roll(len(left))) for _ in items]
