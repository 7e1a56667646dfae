"""A replay as the window and the commands play it."""

import time
from collections.abc import Callable
from pathlib import Path

from client.play.base import Play
from shared.errors import Refused
from shared.playback import Playback
from shared.replay import Replay
from shared.replay_index import ReplayIndex
from shared.simulation import OWNER

WORK_S = 0.012  # In one `advance`, so that the window answers during a long seek.


class ReplayPlay(Playback, Play):
    def __init__(
        self, replay: Replay, now: float, stopwatch: Callable[[], float] = time.perf_counter
    ) -> None:
        """Raises ZedcadeError."""
        Playback.__init__(self, ReplayIndex(replay), now, stopwatch, WORK_S)
        Play.__init__(self, self.timeline, self.index.title, now)
        self.names = self.index.names
        self._note_status()

    @classmethod
    def open(cls, path: Path, now: float) -> "ReplayPlay":
        return cls(Replay.read(path), now)

    def press(self, seat: int, bits: int) -> None:
        """Nobody has a seat in a replay."""

    def order(self, seat: int, value: bytes, sealed: bool = False) -> None:
        raise Refused("a replay takes no orders")

    def command(self, kind: str, seat: int = OWNER) -> None:
        raise Refused("a replay takes no commands")
