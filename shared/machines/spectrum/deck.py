"""The tape deck: where the tape is, and the signal that it gives.

Nobody has to press Play. The tape starts when a loader listens, and stops in the next gap
between blocks at which none does.
"""

from enum import IntEnum
from functools import cached_property
from itertools import accumulate
from typing import Annotated

from msgspec import Meta, Struct

from shared.errors import BadData
from shared.machines.spectrum.program import MILLISECOND, PULSE_MIN, Block, Side

# The ROM's loader looks away for a second once it has heard a pilot tone.
IDLE_STOP_FRAMES = 60
IDLE_MAX = 255

_BLANK = Block()

Count = Annotated[int, Meta(ge=0, lt=2**33)]


class Motor(IntEnum):
    OFF = 0
    AUTOMATIC = 1
    HELD = 2  # The owner pressed Play, so gaps do not stop it.


class Position(Struct, frozen=True, array_like=True, forbid_unknown_fields=True):
    side: Count = 0
    block: Count = 0
    pulse: Count = 0
    due: Count = 0
    motor: Motor = Motor.OFF
    idle: Annotated[int, Meta(ge=0, le=IDLE_MAX)] = 0
    run_out: bool = False


class Deck:
    """After a block's own pulses come two more for its pause: a millisecond, then the rest."""

    def __init__(self, sides: tuple[Side, ...]) -> None:
        self.sides = sides
        self.edges = 0  # Played in this frame.
        self.move_to(Position())

    def position(self) -> Position:
        return Position(
            self.side, self.index, self.pulse, self.due, self.motor, self.idle, self.run_out
        )

    def check(self, position: Position) -> None:
        if position.side < len(self.sides):
            blocks = self.sides[position.side]
            if position.block < len(blocks):
                if position.pulse < blocks[position.block].pulse_count + 2:
                    return
            elif position.block == len(blocks) and not (position.pulse or position.motor):
                return
        raise BadData("the snapshot's place on the tape is not on this tape")

    def move_to(self, position: Position) -> None:
        self.side = position.side
        self.motor = position.motor
        self.idle = position.idle  # Frames since a loader last listened.
        self.run_out = position.run_out  # A loader is waiting, and the side has ended.
        self._enter(position.block)
        self.pulse = position.pulse
        self.due = position.due  # When the pulse ends, in this frame's time, if the motor is on.

    def _enter(self, index: int) -> None:
        blocks = self.sides[self.side]
        self.index, self.pulse = index, 0
        self.ended = index == len(blocks)
        self.block = block = _BLANK if self.ended else blocks[index]
        self._data_start, self._count = block.data_start, block.pulse_count

    def wind(self, side: int, index: int = 0) -> None:
        self.move_to(Position(side, index, idle=self.idle))

    def start_for_loader(self) -> None:
        """Between frames: a loader is listening to the stopped tape."""
        if self.ended:
            self.run_out = True
        else:
            self.idle = 0
            self.start(0, Motor.AUTOMATIC)

    def start(self, now: int, motor: Motor) -> None:
        if not self.ended:
            self.motor = motor
            self.due = now + self._length()

    def stop(self) -> None:
        self.motor, self.due = Motor.OFF, 0

    @property
    def in_pause(self) -> bool:
        return self.pulse >= self._count

    def upcoming(self) -> int | None:
        """The block that a loader would hear from its start, unless one is under way."""
        if self.in_pause and not self.ended:
            return self.index + 1
        return self.index if self.pulse < self.block.pilot_count else None

    def has_ahead(self, header_type: int) -> bool:
        """Whether a header of this type is still to come on this side."""
        return self._last_headers[self.side].get(header_type, -1) >= self.index + self.in_pause

    @cached_property
    def _last_headers(self) -> list[dict[int | None, int]]:
        return [{block.header_type: at for at, block in enumerate(side)} for side in self.sides]

    @cached_property
    def names(self) -> frozenset[bytes]:
        blocks = (block for side in self.sides for block in side)
        return frozenset(block.data[2:12] for block in blocks if block.header_type is not None)

    @cached_property
    def shapes(self) -> frozenset[tuple[int, int]]:
        """The flag and length of every block."""
        blocks = (block.data for side in self.sides for block in side)
        return frozenset((data[0], len(data) - 2) for data in blocks if data)

    def level_at(self, now: int) -> int:
        """Play on until `now`, and give the signal then."""
        while self.due <= now and self.motor:
            self.edges += 1
            self.pulse += 1
            if self.pulse >= self._count and self._leave_block():
                break
            self.due += self._length()
        return (self.block.level ^ self.pulse) & 1 if self.pulse <= self._count else 0

    def _leave_block(self) -> bool:
        """Go on to the next block once this one's pause is over. True if the tape stops."""
        gap = self.block.pause > 0
        if gap and self.pulse < self._count + 2:
            return False
        self._enter(self.index + 1)
        if self.ended or (gap and self.motor == Motor.AUTOMATIC and self.idle > 1):
            self.stop()
        return not self.motor

    def _length(self) -> int:
        block, pulse = self.block, self.pulse
        if pulse >= self._count:
            length = MILLISECOND * (1 if pulse == self._count else block.pause - 1)
        elif (half := pulse - self._data_start) >= 0:
            length = block.one if block.data[half >> 4] << (half >> 1 & 7) & 0x80 else block.zero
        elif (at := 4 * (pulse - block.pilot_count)) >= 0:
            length = int.from_bytes(block.pulses[at : at + 4], "little")
        else:
            length = block.pilot
        return length if length > PULSE_MIN else PULSE_MIN

    def end_frame(self, length: int) -> None:
        if self.motor:
            self.level_at(length)
            if self.motor:
                self.due -= length
        unheard = self.motor == Motor.AUTOMATIC and self.idle > IDLE_STOP_FRAMES
        if unheard and (index := self.upcoming()) is not None:
            self.wind(self.side, index)
        self.run_out = False
        if self.idle < IDLE_MAX:
            self.idle += 1

    def percent(self) -> int:
        """How much of this side has been played."""
        before = self._pulses_before[self.side]
        return 100 * (before[self.index] + min(self.pulse, self._count)) // max(before[-1], 1)

    @cached_property
    def _pulses_before(self) -> list[list[int]]:
        return [[0, *accumulate(block.pulse_count for block in side)] for side in self.sides]
