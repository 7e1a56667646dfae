"""A match played back from its file, with pause, speed and seeking."""

from collections.abc import Callable

from shared.errors import BadData
from shared.replay_index import ReplayIndex
from shared.simulation import TICKS_PER_SECOND, ClockSimulation, Outcome, TurnSimulation
from shared.sound import SILENCE, SOUND_TICKS_MAX, Samples
from shared.timeline import Checkpoint
from shared.wire.replies import Status

SPEEDS = (0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0)
REST_FRAMES = 30  # Between turns, where the players took their time.
MARK_TICKS = 5 * TICKS_PER_SECOND  # Between the checkpoints that a clock game leaves as it plays.
MARKS_MAX = 500
STALL_S = 0.2


class Playback:
    def __init__(
        self, index: ReplayIndex, now: float, stopwatch: Callable[[], float], work_s: float
    ) -> None:
        """No call works for much longer than `work_s`. Raises ZedcadeError."""
        self.index, self.timeline = index, index.timeline()
        self.frame: int | None = None  # Of the last turn's animation, while that runs.
        self.speed = 1.0
        self.paused = False
        self.held = False  # Like `paused`, but for as long as a dialog is in the way.
        self.goal: int | None = None  # The step that a seek is still on its way to.
        self._now, self._stopwatch, self._work_s = now, stopwatch, work_s
        self._marks = {index.first: self.timeline.checkpoint()}
        self._mark_ticks = MARK_TICKS if self.timeline.on_clock else 1
        self._unreadable: set[int] = set()  # Stored checkpoints that do not restore.
        self._strayed_at: int | None = None  # The first step whose digest differed.
        self._owed, self._rested = 0.5, 0
        if index.difference:
            self._probe()
        self._note_status()

    def _probe(self) -> None:
        """Find out whether today's game can read the other one's checkpoints."""
        stored = self.index.checkpoints_upto(self.index.last)
        if stored and not self._restore(stored[-1]):
            self._unreadable.update(checkpoint.tick for checkpoint in stored)
        self.timeline.restore(self._marks[self.index.first])

    @property
    def caveat(self) -> str:
        """Why what is shown may not be just what was played."""
        if difference := self.index.difference:
            if self.index.checkpoints.keys() - self._unreadable - {self.index.first}:
                return f"This was {difference}. It plays from its stored checkpoints."
            return f"This was {difference}. It may not go as it did."
        if self._strayed_at is not None:
            return f"This differs from the recording from step {self._strayed_at}: is it damaged?"
        return ""

    @property
    def ended(self) -> bool:
        return self.timeline.tick >= self.index.last and self.frame is None

    @property
    def outcome(self) -> Outcome | None:
        return (self.index.outcome or self.timeline.outcome()) if self.ended else None

    @property
    def position(self) -> int:
        """The step on show, or the one being sought."""
        return self.timeline.tick if self.goal is None else self.goal

    def advance(self, now: float) -> list[Samples]:
        elapsed, self._now = min(max(now - self._now, 0), STALL_S), now
        deadline = self._stopwatch() + self._work_s
        sounds = []
        if self.goal is not None:
            self._hurry(self.goal, deadline)
        elif not (self.paused or self.held):
            self._owed += elapsed * TICKS_PER_SECOND * self.speed
            while self._owed >= 1 and not self.ended:
                self._owed -= 1
                # At speed, one frame in several is heard, so that the sound keeps up.
                heard = (self.frame or self.timeline.tick) % max(self.speed, 1) == 0
                sound = self.next_frame(heard)
                if heard and self.speed >= 1:
                    sounds.append(sound)
                if self._stopwatch() > deadline:
                    break
            self._owed %= 1
        self._note_status()
        return sounds[-SOUND_TICKS_MAX:]

    def next_frame(self, shown: bool = True) -> Samples:
        """Go on by a fiftieth of a second, paused or not."""
        simulation = self.timeline.simulation
        if self.ended:
            return SILENCE
        if isinstance(simulation, ClockSimulation):
            self._step(shown)
            return simulation.sound() if shown else SILENCE
        assert isinstance(simulation, TurnSimulation)
        if self.frame is not None:
            sound = simulation.sound(self.frame) if shown else SILENCE
            self.frame = self.frame + 1 if self.frame + 1 < simulation.animation_ticks() else None
            return sound
        self._rested += 1
        if self._rested >= REST_FRAMES:
            self._step(shown=True)
            self.frame, self._rested = 0 if simulation.animation_ticks() else None, 0
        return SILENCE

    def _step(self, shown: bool) -> None:
        timeline, index = self.timeline, self.index
        # The file's own state is taken up only now, so that the last turn has had its animation.
        unsure = index.difference or self._strayed_at is not None
        if unsure and (stored := index.checkpoints.get(timeline.tick)):
            self._restore(stored)
        entry = index.entry(timeline.tick + 1)
        timeline.step(entry, shown)
        if not unsure and entry and entry.digest and entry.digest != timeline.digest():
            self._strayed_at = timeline.tick
        if timeline.tick % self._mark_ticks == 0 and timeline.tick not in self._marks:
            self._mark()

    def _mark(self) -> None:
        self._marks[self.timeline.tick] = self.timeline.checkpoint()
        if len(self._marks) > MARKS_MAX:
            self._mark_ticks *= 2
            self._marks = {
                tick: mark
                for tick, mark in self._marks.items()
                if tick == self.index.first or tick % self._mark_ticks == 0
            }

    def _restore(self, stored: Checkpoint) -> bool:
        if stored.tick not in self._unreadable:
            try:
                self.timeline.restore(stored)
            except BadData:
                self._unreadable.add(stored.tick)
        return stored.tick not in self._unreadable

    def seek(self, tick: int) -> None:
        """Go to a step. One far from any checkpoint takes several calls of `advance`."""
        goal = min(max(tick, self.index.first), self.index.last)
        start = max(at for at in self._marks if at <= goal)
        if start <= self.timeline.tick <= goal:
            start = self.timeline.tick
        nearer = (stored for stored in self.index.checkpoints_upto(goal) if stored.tick > start)
        restored = any(map(self._restore, reversed(list(nearer))))
        if not restored and start != self.timeline.tick:
            self.timeline.restore(self._marks[start])
        self.frame, self._rested = None, 0
        self._hurry(goal, self._stopwatch() + self._work_s)
        self._note_status()

    def _hurry(self, goal: int, deadline: float) -> None:
        while self.timeline.tick < goal:
            self._step(shown=self.timeline.tick + 1 == goal)
            if self._stopwatch() > deadline:
                break
        self.goal = goal if self.timeline.tick < goal else None

    def nudge(self, by: int) -> None:
        """One frame on (1) or back (-1). Back from between two turns is a whole turn."""
        if by > 0 and self.goal is None:
            self._rested = REST_FRAMES
            self.next_frame()
        elif by < 0 and self.frame:
            self.frame -= 1
        else:
            self.seek(self.position + by)
        self._note_status()

    def pause(self, paused: bool) -> None:
        self.paused = paused
        self._note_status()

    def _note_status(self) -> None:
        bots, seats = self.index.header.bots, range(len(self.index.names))
        self.status = Status(
            self.timeline.tick,
            "over" if self.ended else "paused" if self.paused else "running",
            tuple("bot" if seat in bots else "here" for seat in seats),
        )
