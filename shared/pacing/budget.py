"""Sharing one processor between matches, so that a costly program slows only its own."""

from collections.abc import Callable
from dataclasses import dataclass

from shared.simulation import TICK_S

SAVINGS_MAX_S = 0.02  # That a quiet match may keep for a burst.
HEAVY_STEP_S = 0.002
HEAVY_TICK_S = 0.012  # Of each 20 ms, for all the matches whose steps are heavy.


@dataclass(slots=True)
class Budget:
    """The server's. By default nothing is measured, and so nothing is limited."""

    stopwatch: Callable[[], float] = lambda: 0.0
    share: float = 0.5  # Of the processor, for any one match.
    heavy_left_s: float = HEAVY_TICK_S
    heavy_spent_s: float = 0.0  # Since `share` was last reviewed.
    light_step_s: float = HEAVY_STEP_S  # A match whose steps cost less is never held back.

    def new_tick(self) -> None:
        self.heavy_left_s = HEAVY_TICK_S
        self.light_step_s = min(self.share * TICK_S, HEAVY_STEP_S)


class Account:
    """One match's."""

    __slots__ = ("_budget", "_heavy", "_mark", "_savings_s", "_step_s", "light", "load")

    def __init__(self, budget: Budget) -> None:
        self._budget = budget
        self._savings_s = SAVINGS_MAX_S
        self._mark = 0.0
        self.load = 0.0  # Processor time used of late, fading over about a second.
        self._step_s = 0.0
        self._heavy = False  # This step so far, or the last.
        self.light = False  # The last step cost little, and its savings are all but full.

    def open(self, elapsed_s: float) -> None:
        self._savings_s = min(self._savings_s + elapsed_s * self._budget.share, SAVINGS_MAX_S)
        self.load *= max(0.0, 1 - elapsed_s)
        self._mark = self._budget.stopwatch()

    @property
    def solvent(self) -> bool:
        return self._savings_s > 0 and (not self._heavy or self._budget.heavy_left_s > 0)

    def charge(self, step_done: bool) -> None:
        """For the work since `open` or the last charge."""
        before, self._mark = self._mark, self._budget.stopwatch()
        self._spend(self._mark - before, step_done)

    def charge_tick(self, cost_s: float) -> None:
        """While it is `light`, this will do for a tick of one step, with no `open`."""
        if cost_s <= self._budget.light_step_s:
            self.load += cost_s - self.load * TICK_S
        else:
            self._spend(cost_s, step_done=True)

    def _spend(self, cost_s: float, step_done: bool) -> None:
        budget, step_s = self._budget, self._step_s + cost_s
        self._savings_s -= cost_s
        self.load += cost_s
        if self._heavy or step_s > HEAVY_STEP_S:
            budget.heavy_left_s -= cost_s
            budget.heavy_spent_s += cost_s
            self._heavy = step_s > HEAVY_STEP_S or not step_done
        self._step_s = 0.0 if step_done else step_s
        to_regain_s = max(step_s, SAVINGS_MAX_S - self._savings_s)
        self.light = step_done and to_regain_s <= budget.light_step_s
