"""All that the rules know of a tournament. Entrants are numbered in the order that they came."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from shared.goal import Goal

ENTRANTS_MAX = 64
ROUNDS_MAX = 20

Format = Literal["league", "knockout"]
Figure = Annotated[int, Meta(ge=0, lt=2**40)]


class Terms(Struct, frozen=True):
    """What the rules need to know of one round of the plan."""

    least: int  # Seats in a heat.
    most: int
    by_score: bool  # Its heats can be ranked together,
    goal: Goal = Goal()  # and how.


class Mark(Struct, frozen=True):
    """How one entrant did in one heat."""

    place: Annotated[int, Meta(ge=1, le=ENTRANTS_MAX)] = 1
    points: Figure = 0
    stage: Figure = 0  # Levels finished.
    ticks: Figure = 0  # To the finish, if they reached it.
    left: bool = False  # Before the end, which has put them behind those who stayed.
    merit: tuple[int, ...] = ()  # In a round by score. Greater is better.


class Heat(Struct):
    entrants: tuple[int, ...]
    marks: tuple[Mark | None, ...] | None = None  # Once it is over. None for whoever never came.
    match: str = ""
    corrected: bool = False


class Round(Struct):
    plan: int  # Which round of the plan it plays.
    heats: list[Heat]
    byes: tuple[int, ...] = ()
    through: int = 0  # From each heat of a knockout. None go on from its final.

    @property
    def over(self) -> bool:
        return all(heat.marks is not None for heat in self.heats)

    @property
    def drawn(self) -> tuple[int, ...]:
        return (*(one for heat in self.heats for one in heat.entrants), *self.byes)

    def marks(self) -> dict[int, Mark]:
        """Of those who have played."""
        pairs = (zip(heat.entrants, heat.marks or (), strict=False) for heat in self.heats)
        return {one: mark for heat in pairs for one, mark in heat if mark}


class Contest(Struct):
    format: Format
    terms: list[Terms]
    seed: int  # For whatever goes by lot.
    entrants: int = 0
    withdrawn: set[int] = set()
    rounds: list[Round] = []


class Row(Struct, frozen=True):
    entrant: int
    place: int  # Equals share one.
    points: int  # In a knockout, the rounds that they have come through.
    by_round: tuple[int | None, ...]  # League points, or places in heats. None if not played.
    tie_break: str = ""  # What puts them above the next row, if that is otherwise level.
    out: bool = False
