"""Looking for someone, or a room, in a lobby too large to read through."""

from collections.abc import Callable, Iterable

from client.net.session import Session
from client.window.widgets import TextField, Widget
from shared.wire.requests import WORDS_MAX
from shared.wire.search import Record, search

PEOPLE_READ, ROOMS_READ = 40, 12
TYPING_S = 0.3


class LobbySearch:
    def __init__(self, session: Session, changed: Callable[[], object]) -> None:
        self._session, self._changed = session, changed
        self._field = TextField(
            placeholder="Find a room or a person", limit=WORDS_MAX, change=self._typed
        )
        self._now = 0.0
        self._ask_at: float | None = None

    def _typed(self, text: str) -> None:
        self._ask_at = self._now + TYPING_S
        self._changed()

    def update(self, now: float) -> None:
        self._now = now
        if self._ask_at is not None and now >= self._ask_at:
            self._ask_at = None
            self._session.find(self._field.text)

    def box(self) -> Widget | None:
        people, rooms = self._session.counts
        wanted = self._field.text or people > PEOPLE_READ or rooms > ROOMS_READ
        return self._field if wanted else None

    def among(self, records: Iterable[Record]) -> list[Record]:
        return search(records, self._field.text) if self._field.text else list(records)
