"""The pacing that suits a game."""

from shared.pacing.budget import Budget
from shared.pacing.clock import ClockMatch
from shared.pacing.match import Entropy
from shared.pacing.turns import TurnMatch
from shared.timeline import Timeline


def match_for(
    timeline: Timeline, entropy: Entropy, fast: bool, now: float, budget: Budget | None = None
) -> ClockMatch | TurnMatch:
    if timeline.on_clock:
        return ClockMatch(timeline, entropy, fast, now, budget)
    return TurnMatch(timeline, entropy, fast, now)
