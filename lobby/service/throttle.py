"""How often someone may ask for things, and how much of the processor that may take."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from lobby.limits import RATE_WINDOW_S, Allowance, Effort, Limits, Rate
from lobby.people import Person
from shared.errors import Refused

CROWD_LINES = 5  # In a crowded lobby, from everyone together.

_TOO_MANY = "that is too many requests at once: wait a moment"


class Throttle:
    """Each `count_` method raises Refused at one too many."""

    def __init__(self, limits: Limits, stopwatch: Callable[[], float]) -> None:
        self._limits, self._stopwatch = limits, stopwatch
        self._actions = Rate(limits.actions)
        self._chat, self._crowd = Rate(limits.chat_lines), Allowance(CROWD_LINES)
        self._effort = Effort()

    def count_action(self, person: Person, costly: bool, now: float) -> None:
        if costly:
            self.check_effort(person, now)
        if not self._actions.allow(person.id, now):
            raise Refused(_TOO_MANY, "rate")

    def check_effort(self, person: Person, now: float) -> None:
        if self._effort.spent(self._payer(person), now):
            raise Refused(_TOO_MANY, "rate")

    def count_chat(self, person: Person, now: float) -> None:
        # By player, so that neither a new connection nor a new name clears it.
        if not self._chat.allow(person.player_id, now):
            pace = f"{self._limits.chat_lines} lines in {RATE_WINDOW_S} seconds"
            raise Refused(f"that line was not sent: chat allows {pace}", "rate")

    def check_crowd(self, now: float) -> None:
        if self._crowd.spent(now):
            raise Refused(
                "that line was not sent: many are talking, so try again in a moment", "rate"
            )

    def note_lobby_chat(self, now: float) -> None:
        self._crowd.allow(now)

    @contextmanager
    def charged(self, person: Person, now: float) -> Iterator[None]:
        payer, started = self._payer(person), self._stopwatch()
        try:
            yield
        finally:
            self._effort.charge(payer, self._stopwatch() - started, now)

    def _payer(self, person: Person) -> str | int:
        """An address, since anyone can open more connections."""
        return (person.connection and self._limits.source(person.connection.address)) or person.id

    def forget_old(self, now: float) -> None:
        for count in self._actions, self._chat, self._effort:
            count.forget_old(now)
