"""A past match on show, to the one viewer who moves about in it."""

from collections.abc import Callable

from lobby.pictures.show import Show
from shared.playback import Playback
from shared.replay_index import ReplayIndex
from shared.wire.pictures import Position, Seek

WORK_S = 0.003  # In one tick. A long seek takes several.


class ReplayShow(Show):
    def __init__(
        self, match_id: str, index: ReplayIndex, now: float, stopwatch: Callable[[], float]
    ) -> None:
        """Raises ZedcadeError."""
        self._playback = Playback(index, now, stopwatch, WORK_S)
        super().__init__(match_id, index.title, self._playback.timeline)
        self.names = index.names
        self._sought: int | None = None  # Only the last of a tick's seeks is worth the work.

    def seek(self, asked: Seek) -> None:
        playback, index = self._playback, self._playback.index
        playback.speed = asked.speed
        playback.pause(asked.paused)
        if asked.tick is not None:
            self._sought = min(max(asked.tick, index.first), index.last)
        self.describe_soon()

    def play(self, now: float) -> None:
        """The costly part of `advance`, which waits its turn as drawing does."""
        playback = self._playback
        if self._sought is not None:
            sought, self._sought = self._sought, None
            playback.seek(sought)
            self.describe_soon()
            return
        seeking = playback.goal is not None
        sounds = playback.advance(now)
        for speaker in self.speakers.values():
            speaker.waiting.extend(sounds)
        if seeking and playback.goal is None:
            self.describe_soon()

    def advance(self, now: float) -> None:
        playback = self._playback
        if playback.ended and self._sought is None:
            playback.pause(True)
        self.status, self.frame, self.outcome = playback.status, playback.frame, playback.outcome
        self.describe(now)

    def position(self) -> Position:
        playback, index = self._playback, self._playback.index
        tick = playback.position if self._sought is None else self._sought
        return Position(
            index.first, index.last, tick, playback.paused, playback.speed, playback.caveat
        )

    def forget_unwatched(self) -> set[int]:
        lanes = super().forget_unwatched()
        if self.race:
            self.race.focus = min(self.speakers or lanes, default=0)
            self.race.also_shown = lanes
        return lanes

    def close(self) -> None:
        self.timeline.close()
