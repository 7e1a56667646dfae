"""What is the same whether a match is online, offline or a replay."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any

from shared.input.orders import Draft
from shared.picture import Picture
from shared.race import Race
from shared.simulation import (
    OWNER,
    TICKS_PER_SECOND,
    Outcome,
    Simulation,
    TurnSimulation,
    View,
)
from shared.sound import SOUND_TICKS_MAX, Samples
from shared.timeline import Timeline
from shared.wire.replies import Status


class Play(ABC):
    def __init__(self, timeline: Timeline, title: str, now: float) -> None:
        self.timeline = timeline
        self.game, self.recipe = timeline.game, timeline.recipe
        self.title = title or self.game.title
        self.names: tuple[str, ...] = ()
        self.seats: tuple[int, ...] = ()  # Those played from this computer.
        self.owner = False
        self.status = Status(timeline.tick, "countdown")
        self.drafts: dict[int, Draft] = {}  # This computer's inputs for the turn, by seat.
        self.frame: int | None = None  # Of the last turn's animation, while that runs.
        self.typed = False  # Online: this player has typed at a machine's prompt.
        self.before_closing: list[Callable[[], object]] = []
        self._now = self._status_at = self._animated_at = now

    @abstractmethod
    def advance(self, now: float) -> list[Samples]:
        """Catch up with the time. Call it for every frame drawn. Returns the sound to queue."""

    @abstractmethod
    def press(self, seat: int, bits: int) -> None:
        """On the clock: the controls that one of `seats` now holds. Every change counts."""

    @abstractmethod
    def order(self, seat: int, value: bytes, sealed: bool = False) -> None:
        """In a turn: the whole input so far for one of `awaited`. Raises Refused."""

    @abstractmethod
    def pause(self, paused: bool) -> None: ...

    @abstractmethod
    def command(self, kind: str, seat: int = OWNER) -> None:
        """For the owner: one of `game.commands`, or END with the winning seat."""

    @property
    def simulation(self) -> Simulation[Any]:
        """The one to ask for `wants_text`, `notice` and the like."""
        return self.timeline.simulation

    @property
    def tick(self) -> int:
        """The step that is on show."""
        return self.timeline.tick

    @property
    def input_delay(self) -> int:
        """Ticks by which this computer puts keys off because it is too slow to run ahead."""
        return 0

    @property
    def race(self) -> Race | None:
        """For the standings. Set its `focus` to choose the lane that a spectator hears."""
        return race if isinstance(race := self.timeline.simulation, Race) else None

    @property
    def outcome(self) -> Outcome | None:
        """Only once it is confirmed, and has been shown."""
        return self.timeline.outcome() if self.frame is None else None

    @property
    def awaited(self) -> tuple[int, ...]:
        """Which of `seats`, and OWNER if that is us, can give input for a turn now."""
        simulation = self.timeline.simulation
        if not isinstance(simulation, TurnSimulation) or self.frame is not None or self.outcome:
            return ()
        ours = (*self.seats, OWNER) if self.owner else self.seats
        return tuple(seat for seat in simulation.awaited() if seat in ours)

    @property
    def seconds_left(self) -> float | None:
        """Of the countdown, or of the turn once the last one's animation is over."""
        status = self.status
        if status.left_ms is None:
            return None
        passed = 0.0 if status.phase == "paused" else self._now - self._status_at
        return max(0.0, status.left_ms / 1000 - max(passed, status.animation_ms / 1000))

    def draft(self, seat: int) -> Draft:
        return self.drafts.get(seat, Draft())

    def view(self, seat: int | None) -> View:
        draft = Draft() if seat is None else self.draft(seat)
        ready = self.status.ready if self.status.tick == self.timeline.tick else ()
        return View(seat, self.names, self.frame, draft.value, frozenset(ready), self.owner)

    def picture(self, seat: int | None) -> Picture:
        """What `seat` sees, or a spectator if None. In a race, any seat gives that lane."""
        return self.timeline.simulation.picture(self.view(seat))

    def skip_animation(self) -> None:
        self.frame = None

    def close(self) -> None:
        while self.before_closing:
            self.before_closing.pop()()
        self.timeline.close()

    def _begin_turn(self) -> None:
        """A turn has been played: show it, and start on the next."""
        self.drafts = {}
        self.frame, self._animated_at = 0, self._now

    def _animate(self, speed: int) -> list[Samples]:
        simulation = self.timeline.simulation
        assert isinstance(simulation, TurnSimulation)
        ticks = int((self._now - self._animated_at) * TICKS_PER_SECOND)
        self._animated_at += ticks / TICKS_PER_SECOND
        if self.frame is None or self.status.phase == "paused":
            return []
        end = simulation.animation_ticks()
        frames = range(self.frame, min(self.frame + ticks * speed, end), speed)
        self.frame += ticks * speed
        if self.frame >= end:
            self.frame = None
        return [simulation.sound(frame) for frame in frames[-SOUND_TICKS_MAX:]]
