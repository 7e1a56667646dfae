"""The one event with which every match ends."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from shared.simulation import Recipe
from shared.wire.records import Finished


class Credit(NamedTuple):
    """One player's part in a match."""

    seat: int
    name: str
    player_id: str
    points: int  # Scored while the seat was theirs.
    stayed: bool = True  # To the end.


class Duel(NamedTuple):
    """One player's result against one rival. It moves only that player's rating."""

    player_id: str
    rival_id: str
    scored: float  # 1 for a win, 0.5 for a draw, 0 for a loss.
    weight: float  # So that a whole match weighs as much as one duel.


@dataclass(frozen=True)
class MatchEnded:
    summary: Finished
    recipe: Recipe
    credits: Sequence[Credit]
    duels: Sequence[Duel]
    private: bool  # Its replay is for its players alone.
    finish_ticks: tuple[int, ...] = ()  # By seat: see `Race.finish_ticks`.
