"""What it takes to be ahead in a race."""

from typing import Literal

from msgspec import Struct

from shared.simulation import Score

Wins = Literal["highest", "lowest", "fastest"]


class Goal(Struct, frozen=True):
    wins: Wins = "highest"
    target: int = 0  # The score that the fastest is first to.

    def met(self, score: Score, finish_ticks: int) -> bool:
        """Whether a run has a result that is worth a record."""
        if self.wins == "highest":
            return score.points > 0
        return finish_ticks > 0 and (self.wins == "lowest" or score.points >= self.target)

    def merit(self, score: Score, finish_ticks: int) -> tuple[int, ...]:
        """Of any two runs the greater is ahead. `finish_ticks` is 0 for one that has not ended."""
        if self.wins == "highest":
            return score.stage, score.points, int(finish_ticks > 0), -finish_ticks
        if not self.met(score, finish_ticks):  # Or standing still would be the lowest score.
            return 0, score.points * (self.wins == "fastest")
        return 1, -score.points * (self.wins == "lowest"), -finish_ticks
