"""Running ahead of the log, so that a player's own keys act at once."""

from collections import deque
from collections.abc import Callable

from shared.game import ClockGame
from shared.pacing.keys import KeyQueue
from shared.race import lane_recipe, own_part
from shared.simulation import TICKS_PER_SECOND, ClockSimulation
from shared.sound import Samples
from shared.timeline import Entry, Timeline
from shared.wire.requests import Keys

ROLLBACK_BUDGET_S = 0.014  # Of a 20 ms tick; drawing needs the rest.


class Predictor:
    """A second simulation that assumes the others' keys stay as they are.

    When the log says otherwise, it starts again from the confirmed state. In a race it holds only
    the player's own lane.
    """

    def __init__(self, confirmed: Timeline, seat: int, stopwatch: Callable[[], float]) -> None:
        assert isinstance(confirmed.game, ClockGame)
        self._confirmed = confirmed
        self._stopwatch = stopwatch
        self.seat = seat
        self._racing = confirmed.recipe.mode == "race"
        recipe = lane_recipe(confirmed.recipe) if self._racing else confirmed.recipe
        self.simulation = confirmed.game.create(recipe)
        self.tick = confirmed.tick
        self.rollbacks = 0
        self.delay = 0  # Ticks by which keys are put off, on a computer too slow to run ahead.
        self._step_cost_s = 0.0
        self._heard = self.tick  # No sound up to here is played again.
        self._unconfirmed: deque[tuple[int, int]] = deque()
        self._queue = KeyQueue()
        self._guesses: deque[list[int]] = deque()  # For each tick after the confirmed one.
        self._inputs: list[int] = []
        self._wrong = True

    @property
    def held(self) -> int:
        """The keys that the server will have down once it has heard all that was sent."""
        if self._unconfirmed:
            return self._unconfirmed[-1][1]
        return int(self._confirmed.inputs[self.seat])

    def press(self, bits: int) -> Keys:
        change = (self.tick + 1 + self.delay, bits)
        self._unconfirmed.append(change)
        self._queue.put(*change)
        return Keys(*change)

    def forget(self) -> None:
        """The server has dropped whatever keys it had not yet logged."""
        self._unconfirmed.clear()
        self._wrong = True

    def restart(self) -> None:
        """The confirmed timeline has been restored to some other tick."""
        self.forget()
        self.tick = self._confirmed.tick
        self._heard = min(self._heard, self.tick + TICKS_PER_SECOND)

    def confirm(self, entry: Entry | None) -> None:
        """The confirmed timeline has taken a step, with this entry."""
        if entry:
            for seat, bits in entry.inputs:
                if seat == self.seat and self._unconfirmed and self._unconfirmed[0][1] == bits:
                    self._unconfirmed.popleft()
            self._wrong |= bool(entry.events)
        if not self._guesses or self._guesses.popleft() != self._confirmed_inputs():
            self._wrong = True

    def _confirmed_inputs(self) -> list[int]:
        inputs = self._confirmed.inputs
        return [int(inputs[self.seat])] if self._racing else list(map(int, inputs))

    def fit_delay(self, lead: float) -> None:
        """Choose the least input delay at which a rollback of `lead` ticks fits in a frame."""
        affordable = ROLLBACK_BUDGET_S / max(self._step_cost_s, 1e-6) - 2
        needed = max(0, round(lead - max(affordable, 0)))
        if needed > self.delay or needed < self.delay - 1 or affordable > lead + 1:
            self.delay = needed

    def advance(self, target: int) -> list[Samples]:
        """Run to tick `target`. Returns the sound of the ticks that were never played before."""
        target = max(target, self.tick, self._confirmed.tick)
        if self._wrong:
            self._roll_back()
        sounds = []
        started, steps = self._stopwatch(), target - self.tick
        while self.tick < target:
            self.tick += 1
            if (bits := self._queue.take(self.tick)) is not None:
                self._inputs = self._inputs.copy()
                self._inputs[0 if self._racing else self.seat] = bits
            self._guesses.append(self._inputs)
            fresh = self.tick > self._heard and self.simulation.outcome() is None
            self.simulation.step(self._inputs, (), fresh or self.tick == target)
            if fresh:
                sounds.append(self.simulation.sound())
        self._heard = max(self._heard, self.tick)
        if steps:
            cost_s = (self._stopwatch() - started) / steps
            self._step_cost_s += (cost_s - self._step_cost_s) * 0.05
        return sounds

    def _roll_back(self) -> None:
        assert isinstance(self._confirmed.simulation, ClockSimulation)
        source, _ = own_part(self._confirmed.simulation, self.seat)
        self.simulation.restore(source.snapshot())
        self.tick = self._confirmed.tick
        self._inputs = self._confirmed_inputs()
        self._queue = KeyQueue(self._unconfirmed)
        self._guesses.clear()
        self._wrong = False
        self.rollbacks += 1
