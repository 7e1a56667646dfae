"""What every match draws on, and how much of the processor is left."""

import time

from lobby.archive.folder import Archive
from shared.errors import Refused
from shared.pacing.budget import Budget
from shared.pacing.match import Entropy, fresh_entropy

# All are fractions of one processor.
FULL = 0.6  # No new matches. Short of the load at which running ones are slowed.
OVERWORKED = 0.75  # The costliest matches are slowed.
HEAVY_COUNTED = 0.3  # Heavy matches can be slowed, so alone they never make the server full.
SHARE_MIN, SHARE_MAX = 0.01, 0.5
BUSY_WEIGHT = 0.2  # Of one review in the average, so that a moment's rush refuses nobody.


class Resources:
    def __init__(
        self, archive: Archive, entropy: Entropy = fresh_entropy, budget: Budget | None = None
    ) -> None:
        self.archive, self.entropy = archive, entropy
        self.budget = budget or Budget(time.thread_time)
        self.busy = 0.0
        self._worked_s = self.budget.stopwatch()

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
        if self.busy > FULL:
            raise Refused(
                "the server is too busy for another match: try again when one has ended", "full"
            )
