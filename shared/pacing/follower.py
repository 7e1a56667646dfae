"""Following somebody else's log, and noticing when the states differ."""

from collections import deque

from shared.simulation import digest
from shared.timeline import Checkpoint, Entry, Log, Timeline


class Follower:
    def __init__(self, timeline: Timeline) -> None:
        self.timeline = timeline
        self._start()

    def _start(self) -> None:
        self.confirmed = self.timeline.tick  # The log is known up to here.
        self.differs_at: int | None = None
        self._waiting: deque[Entry] = deque()
        self._agreed = (self.timeline.tick, self.timeline.state())
        self._since_agreed: list[Entry] = []

    def restore(self, checkpoint: Checkpoint) -> None:
        self.timeline.restore(checkpoint)
        self._start()

    def receive(self, log: Log) -> None:
        # A batch may reach back before the checkpoint that this follower started from.
        self._waiting.extend(entry for entry in log.entries() if entry.tick > self.confirmed)
        self.confirmed = max(self.confirmed, log.upto)

    @property
    def behind(self) -> int:
        """How many steps can be taken. None can after a difference, until `restore`."""
        return 0 if self.differs_at is not None else self.confirmed - self.timeline.tick

    def step(self, shown: bool = False) -> Entry | None:
        timeline = self.timeline
        due = self._waiting and self._waiting[0].tick == timeline.tick + 1
        entry = self._waiting.popleft() if due else None
        timeline.step(entry, shown)
        if entry:
            self._since_agreed.append(entry)
            if entry.digest:
                self._compare(entry.digest)
        return entry

    def _compare(self, expected: bytes) -> None:
        state = self.timeline.state()
        if digest(state) == expected:
            self._agreed, self._since_agreed = (self.timeline.tick, state), []
        else:
            self.differs_at = self.timeline.tick

    @property
    def agreed_at(self) -> int:
        """The last step at which the states were seen to be the same."""
        return self._agreed[0]

    def evidence(self) -> tuple[Checkpoint, Log, Checkpoint]:
        """The last state that agreed, the log since, and the state that it led to here."""
        log = Log.of(self.timeline.tick, self._since_agreed)
        return Checkpoint.of(*self._agreed), log, self.timeline.checkpoint()
