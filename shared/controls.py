"""How a PC's keys become a clock game's input.

Key names are `A`-`Z`, `0`-`9`, unshifted punctuation as itself, and SPACE, RETURN, SHIFT, CTRL,
BACKSPACE and BREAK. UP, DOWN, LEFT, RIGHT and FIRE are the arrows or a gamepad.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple


class Stick(NamedTuple):
    """The input bits that the arrows and fire hold down."""

    up: int
    down: int
    left: int
    right: int
    fire: int


@dataclass(frozen=True)
class Controls:
    keys: Mapping[str, int]  # Name to input bits, apart from the arrows and FIRE.
    sticks: Mapping[str, Stick]  # What a player may choose for the arrows. The first is default.
    # Character to the chords that type it, in order. RETURN is "\n" and BACKSPACE is "\b".
    typed: Mapping[str, tuple[int, ...]] = field(default_factory=dict)
    hold_ticks: int = 3  # A typed chord is down for this long,
    gap_ticks: int = 3  # and then all keys are up for this long.
    other: int = 0  # The bits for any key that `keys` does not name.
    give_up: int = 0  # The bits that give up a life, in a game that has such a key.
    # Keys that count only while the game is `asking`, and the one that starts and stops that.
    answers: frozenset[str] = frozenset()
    asks: str = ""
    # The keys that play needs beside the arrows and fire, with labels for a touch screen.
    extras: tuple[tuple[str, str], ...] = ()
    # For the help overlay: a machine's keyboard, as rows of (key name, what else is on the key).
    layout: tuple[tuple[tuple[str, str], ...], ...] = ()
    # Words that take more than one press: each key's, with it alone and with a shift. And how.
    extended: Mapping[str, tuple[str, str]] = field(default_factory=dict)
    extended_how: str = ""

    @property
    def own_keys(self) -> frozenset[str]:
        """Those that play cannot do without. A machine has too many to keep them all."""
        if self.typed:
            return frozenset()
        steering = {bits for stick in self.sticks.values() for bits in stick}
        return (
            frozenset(name for name, bits in self.keys.items() if bits not in steering)
            - self.answers
        )

    def __post_init__(self) -> None:
        if not self.sticks:  # The arrows then do nothing.
            object.__setattr__(self, "sticks", {"none": Stick(0, 0, 0, 0, 0)})
