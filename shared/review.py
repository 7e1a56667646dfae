"""Watching the last turn again, alone, while the next is planned."""

from shared.simulation import TICKS_PER_SECOND, TurnSimulation
from shared.timeline import Timeline


class Review:
    """The match does not wait for it, and the next turn ends it."""

    def __init__(self, timeline: Timeline) -> None:
        assert isinstance(timeline.simulation, TurnSimulation)
        self._timeline, self._simulation = timeline, timeline.simulation
        self._tick: int | None = None
        self._began_at = 0.0

    @property
    def offered(self) -> bool:
        return self._simulation.animation_ticks() > 0 and not self._timeline.outcome()

    def toggle(self, now: float) -> None:
        starting = self.offered and self.frame(now) is None
        self._tick, self._began_at = self._timeline.tick if starting else None, now

    def stop(self) -> None:
        self._tick = None

    def frame(self, now: float) -> int | None:
        """Of the turn's animation, while it is being watched."""
        frame = max(int((now - self._began_at) * TICKS_PER_SECOND), 0)
        running = self._tick == self._timeline.tick and frame < self._simulation.animation_ticks()
        return frame if running else None
