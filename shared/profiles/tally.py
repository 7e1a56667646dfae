"""Following one score from tick to tick, so that it outlasts being cleared."""

from typing import Annotated

from msgspec import Meta, Struct

from shared.profiles.profile import POINTS_MAX

SETTLED_TICKS = 25  # Clearing or redrawing a score can take BASIC this long.

Points = Annotated[int, Meta(ge=0, le=POINTS_MAX)]
Count = Annotated[int, Meta(ge=0, le=1000)]


class Tally(Struct, array_like=True):
    value: Points | None = None  # As last read.
    before: Points = 0  # What it was before it began to fall.
    falling: Count = 0  # Ticks until a fall counts as settled.
    rises: Count = 0
    cleared: bool = False
    large: bool = False  # It has been near enough to 256 to carry.
    has_neighbour: bool = False

    @property
    def points(self) -> int:
        at_zero = self.value == 0 and self.falling
        return self.before if self.cleared or at_zero else self.value or 0

    def own_part(self, binary: int) -> int:
        """A small score that gains just 256 has not: the next byte is another player's.

        No lesson can tell that unless the other player scores in it.
        """
        leapt = not self.large and binary == (self.value or 0) + 256
        self.has_neighbour = binary >= 256 and (self.has_neighbour or leapt)
        own = binary % 256 if self.has_neighbour else binary
        self.large = own >= 100 or (self.large and bool(own or self.value or self.falling))
        return own

    def follow(self, value: int | None, rises_needed: int | None) -> None:
        """A return to 0 ends the game once the score has risen so often, or with None never."""
        if self.cleared:
            return
        was, settling = self.value, self.falling
        self.falling = max(0, settling - 1)
        if value is None:
            value = was
        if was is not None and value is not None:
            armed = rises_needed is not None and self.rises >= rises_needed
            if was == 0 and settling and armed:  # Or it was only caught in the middle of a change.
                self.cleared = 0 < value < self.before or (value == 0 and not self.falling)
            if value > was and not self.cleared:
                self.rises, self.falling = min(self.rises + 1, 2), 0
            elif value < was and armed:
                self.before, self.falling = self.before if settling else was, SETTLED_TICKS
            elif value == 0:
                self.rises = self.rises if self.falling or self.cleared else 0
        self.value = value
