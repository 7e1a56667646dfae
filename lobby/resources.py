"""What every match draws on, and how much of the processor is left."""

import math
import time

from lobby.archive.folder import Archive
from shared.errors import Refused
from shared.pacing.budget import Budget
from shared.pacing.match import Entropy, fresh_entropy
from shared.simulation import TICKS_PER_SECOND

# All are fractions of one processor.
FULL = 0.67  # No new matches. Short of the load at which running ones are slowed.
OVERWORKED = 0.8  # The costliest matches are slowed.
HEAVY_COUNTED = 0.3  # Heavy matches can be slowed, so no more of their time than this counts.
SHARE_MIN, SHARE_MAX = 0.01, 0.5
BUSY_WEIGHT = 0.2  # Of one review in the average, so that a moment's rush refuses nobody.

# Other programs may want the processor too. Then ticks come late though the server has done little
# since the last, and it is full as soon as it has any load worth the name.
TICK_S = 1 / TICKS_PER_SECOND
LATE_S = 0.035  # After the last tick. The coarse timer of Windows alone makes gaps of 31 ms.
ROBBED_MAX = 0.04  # Of the ticks.
ROBBED_WEIGHT = 0.01  # Of one tick in the average.
IDLE = 0.2


class Resources:
    def __init__(
        self, archive: Archive, entropy: Entropy = fresh_entropy, budget: Budget | None = None
    ) -> None:
        self.archive, self.entropy = archive, entropy
        self.budget = budget or Budget(time.thread_time)
        self.busy = 0.0
        self._robbed = 0.0
        self._worked_s = self._worked_at_tick_s = self.budget.stopwatch()
        self._tick_at = math.inf

    def new_tick(self, now: float) -> None:
        self.budget.new_tick()
        worked_s = self.budget.stopwatch()
        robbed = now - self._tick_at > LATE_S and worked_s - self._worked_at_tick_s < TICK_S
        self._robbed += (robbed - self._robbed) * ROBBED_WEIGHT
        self._tick_at, self._worked_at_tick_s = now, worked_s

    def review(self, elapsed_s: float) -> None:
        """Lower every match's share while the server is too busy; only the costly ones feel it."""
        budget = self.budget
        before, self._worked_s = self._worked_s, budget.stopwatch()
        busy = (self._worked_s - before) / elapsed_s
        heavy, budget.heavy_spent_s = budget.heavy_spent_s / elapsed_s, 0.0
        self.busy += (busy - max(0, heavy - HEAVY_COUNTED) - self.busy) * BUSY_WEIGHT
        share = budget.share * (0.7 if busy > OVERWORKED else 1.1)
        budget.share = min(max(share, SHARE_MIN), SHARE_MAX)

    def check_not_full(self) -> None:
        if self.busy > (IDLE if self._robbed > ROBBED_MAX else FULL):
            raise Refused(
                "the server is too busy for another match: try again when one has ended", "full"
            )
