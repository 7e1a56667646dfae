"""A recorded run, played back in the last lane of a race. It is the recipe's `ghost` content."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from typing import Annotated

from msgspec import Meta, Struct, structs

from shared.codec import pack, unpack
from shared.errors import BadData
from shared.picture import Picture
from shared.simulation import (
    SEATS_MAX,
    ClockSimulation,
    Event,
    Outcome,
    Recipe,
    Score,
    Tick,
    View,
)
from shared.sound import Samples
from shared.text import NAME_MAX, one_line

ROLE = "ghost"
FORMAT = 1
EVENTS_MAX = 100  # In a step.


class Change(Struct, frozen=True, array_like=True):
    step: Tick  # Of its own lane, from 1.
    inputs: tuple[Annotated[int, Meta(ge=0)], ...]  # From then on, for each seat.
    events: Annotated[tuple[Event, ...], Meta(max_length=EVENTS_MAX)] = ()


class Ghost(Struct, frozen=True):
    version: Annotated[int, Meta(ge=1, le=FORMAT)]
    name: str
    seed: Annotated[int, Meta(ge=0)]
    seats: Annotated[int, Meta(ge=1, le=SEATS_MAX)]  # On its screen: several, if that was shared.
    seat: Annotated[int, Meta(ge=0)]
    alone: bool  # It was no race, and nobody else played.
    steps: Tick
    score: Score  # At the end.
    changes: list[Change]

    @classmethod
    def read(cls, data: bytes) -> "Ghost":
        """Raises BadData."""
        ghost = unpack(data, cls, "the ghost")
        seats = (max((e.seat for e in one.events), default=0) for one in ghost.changes)
        widths = {len(one.inputs) for one in ghost.changes}
        if max(ghost.seat, *seats, 0) >= ghost.seats or widths - {ghost.seats}:
            raise BadData("the ghost names seats that it does not have")
        return ghost

    @property
    def label(self) -> str:
        return f"{one_line(self.name[:NAME_MAX]) or 'Someone'}'s ghost"


class GhostLane(ClockSimulation):
    """It takes no notice of the keys and events that it is given."""

    def __init__(
        self, ghost: Ghost, lane: Recipe, create: Callable[[Recipe], ClockSimulation]
    ) -> None:
        self.ghost = ghost
        self._game = create(structs.replace(lane, seats=ghost.seats))
        self._steps = 0

    @property
    def finish_ticks(self) -> int:
        """If it is still running, the most that it will take."""
        if self._game.outcome():
            return self._steps
        return self.ghost.steps if self._steps < self.ghost.steps else 0

    def step(
        self, inputs: Sequence[int], events: Sequence[Event] = (), shown: bool = False
    ) -> None:
        if self.outcome():
            return
        self._steps += 1
        at = bisect_right(self.ghost.changes, self._steps, key=lambda change: change.step)
        change = self.ghost.changes[at - 1] if at else Change(0, (0,) * self.ghost.seats)
        self._game.step(change.inputs, change.events if change.step == self._steps else (), shown)

    def scores(self) -> Sequence[Score]:
        return self._game.scores()[self.ghost.seat : self.ghost.seat + 1]

    def outcome(self) -> Outcome | None:
        if self._steps < self.ghost.steps and not self._game.outcome():
            return None
        return Outcome((), (self.ghost.score,), "the recording is over")

    def snapshot(self) -> bytes:
        return pack((self._steps, self._game.snapshot()))

    def restore(self, snapshot: bytes) -> None:
        steps, game = unpack(snapshot, tuple[Tick, bytes], "the ghost's snapshot")
        self._game.restore(game)
        self._steps = steps

    def picture(self, view: View) -> Picture:
        return self._game.picture(View(self.ghost.seat))

    def sound(self) -> Samples:
        return self._game.sound()

    def close(self) -> None:
        self._game.close()
