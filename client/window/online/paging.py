"""Fetching a long list from the server a page at a time."""

from client.net.session import Notice, Session
from shared.wire.replies import Refusal
from shared.wire.requests import Request
from shared.wire.shelf import Search

_GAP_S = 0.3  # So that the server's allowance of requests is not used up.
_PATIENCE_S = 3.0


class Pager:
    def __init__(self, session: Session, tag: str) -> None:
        """`tag` is that of its requests."""
        self._session, self._tag = session, tag
        self.next: Request | Search | None = None
        self._ask_at = self._asked_at = 0.0

    def ask(self, now: float) -> None:
        """For the next page, if there is one. Call it for as long as that is wanted."""
        if self.next and self._session.online and now >= self._ask_at:
            self._asked_at, self._ask_at = now, now + _PATIENCE_S
            self._session.send(self.next)

    def answered(self, following: Request | None) -> None:
        self.next, self._ask_at = following, self._asked_at + _GAP_S

    def will_retry(self, notice: Notice) -> bool:
        return isinstance(notice, Refusal) and (notice.request, notice.code) == (self._tag, "rate")
