"""How much of the processor is left, and each match's share of it."""

import time
from collections import deque
from statistics import median

from shared.errors import Refused
from shared.pacing.budget import Budget
from shared.system import work_clock

# All are fractions of one processor.
FULL = 0.75  # No new matches. Short of the load at which running ones are slowed.
OVERWORKED = 0.85  # The costliest matches are slowed.
HEAVY_COUNTED = 0.3  # Heavy matches can be slowed, so no more of their time than this counts.
SHARE_MIN, SHARE_MAX = 0.01, 0.5
BUSY_WEIGHT = 0.2  # Of one review in the average, so that a moment's rush refuses nobody.
STRETCH_REVIEWS = 31  # Their median counts, since other programs are often busy for seconds.
STRETCH_MAX = 4  # So that a server with little to do is never full.


class LoadMonitor:
    def __init__(self, budget: Budget | None = None) -> None:
        self.budget = budget or Budget(work_clock)
        self.busy = 0.0
        # Over many ticks the system's own count is right, and the stopwatch may include idling.
        self._worked = budget.stopwatch if budget else time.thread_time
        self._worked_s = self._worked()
        self._tick_began = (0.0, 0.0)
        self._ticks_lasted_s = self._ticks_worked_s = 0.0
        self._stretches = deque([1.0] * STRETCH_REVIEWS, STRETCH_REVIEWS)

    def begin_tick(self, now: float) -> None:
        self.budget.new_tick()
        self._tick_began = now, self.budget.stopwatch()

    def end_tick(self, now: float) -> None:
        self._ticks_lasted_s += now - self._tick_began[0]
        self._ticks_worked_s += self.budget.stopwatch() - self._tick_began[1]

    def _stretch(self) -> float:
        """How much longer work has taken than it would if no other program wanted the processor."""
        lasted_s, worked_s = self._ticks_lasted_s, self._ticks_worked_s
        self._ticks_lasted_s = self._ticks_worked_s = 0.0
        self._stretches.append(lasted_s / worked_s if worked_s else 1)
        return min(max(median(self._stretches), 1), STRETCH_MAX)

    def review(self, elapsed_s: float) -> None:
        """Lower every match's share while the server is too busy; only the costly ones feel it."""
        budget = self.budget
        before, self._worked_s = self._worked_s, self._worked()
        busy = (self._worked_s - before) / elapsed_s
        heavy, budget.heavy_spent_s = budget.heavy_spent_s / elapsed_s, 0.0
        counted = (busy - max(0, heavy - HEAVY_COUNTED)) * self._stretch()
        self.busy += (counted - self.busy) * BUSY_WEIGHT
        share = budget.share * (0.7 if busy > OVERWORKED else 1.1)
        budget.share = min(max(share, SHARE_MIN), SHARE_MAX)

    def check_not_full(self) -> None:
        if self.busy > FULL:
            raise Refused(
                "the server is too busy for another match: try again when one has ended", "full"
            )
