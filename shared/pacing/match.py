"""The side that owns a match's log: the server, or the window when offline."""

import secrets
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Literal

from shared.errors import Refused
from shared.inserting import insertion
from shared.pacing.budget import Account, Budget
from shared.simulation import END, INSERT, Event
from shared.timeline import Entry, Timeline
from shared.wire.records import Phase, Presence
from shared.wire.replies import Status

# Who is at a seat. A person who has left for good leaves it "free".
Holder = Literal["person", "dropped", "bot", "free"]
Entropy = Callable[[], int]  # 63 bits that no player can foresee.


def fresh_entropy() -> int:
    return secrets.randbits(63)


class Match(ABC):
    __slots__ = ("_entropy", "_events", "_fast", "account", "holders", "phase", "timeline")

    def __init__(self, timeline: Timeline, entropy: Entropy, fast: bool, budget: Budget) -> None:
        self.timeline = timeline
        self.account = Account(budget)
        self.phase: Phase = "running"
        self.holders: list[Holder] = ["person"] * timeline.recipe.seats
        self._entropy = entropy
        self._fast = fast
        self._events: tuple[Event, ...] = ()  # For the next step.

    @abstractmethod
    def advance(self, now: float) -> list[Entry]:
        """Take the steps that are due, and return what they add to the log."""

    @abstractmethod
    def hold(self, seat: int, holder: Holder, now: float) -> None:
        """Say who is now at a seat."""

    @abstractmethod
    def heard(self, seat: int, now: float) -> None:
        """The person at a seat has shown a sign of life."""

    @abstractmethod
    def pause(self, paused: bool, now: float) -> None: ...

    @abstractmethod
    def presence(self, seat: int) -> Presence: ...

    @abstractmethod
    def status(self, now: float) -> Status: ...

    def command(self, kind: str, seat: int, value: int = 0) -> None:
        """Log one of the owner's commands with the next step."""
        game = self.timeline.game
        if kind != END and kind not in game.commands:
            raise Refused(f"{game.title} has no command {kind[:20]!r}")
        if seat >= len(self.holders):
            raise Refused(f"there is no seat {seat + 1}")
        if (event := Event(kind, seat, value)) not in self._events:
            self._events += (event,)

    def insert(self, content: bytes) -> None:
        """Log another tape or disk with the next step. Raises Refused or BadData."""
        event = insertion(self.timeline.game, self.timeline.recipe, content)
        self._events = (*(one for one in self._events if one.kind != INSERT), event)

    @property
    def ending(self) -> bool:
        """The owner has ended the match, and the next step will say so."""
        return bool(self._events) and any(event.kind == END for event in self._events)

    @property
    def mid_step(self) -> bool:
        """The simulation is between two states, and must not be looked at."""
        return False

    def _new_entry(self) -> Entry:
        events, self._events = self._events, ()
        return Entry(self.timeline.tick + 1, events=[*events])
