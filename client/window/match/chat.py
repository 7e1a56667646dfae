"""The room's chat, as it is kept up during a match."""

from collections.abc import Callable

from client.net.session import Session
from client.window.widgets import ChatBox
from client.window.widgets.chat import chat_line
from shared.wire.records import Place
from shared.wire.replies import Chat
from shared.wire.requests import Say

FRESH_S = 8.0


class RoomChat:
    def __init__(self, session: Session, sent: Callable[[], object]) -> None:
        self._session = session
        self._box = ChatBox(lambda text: session.send(Say(text, in_room=True)))
        self.field = self._box.field
        submit = self.field.submit

        def submit_and_close(text: str) -> None:
            assert submit
            submit(text)
            sent()

        self.field.submit = submit_and_close
        self._newest = self._find_newest()
        self._fresh_until = 0.0
        self.fresh: Chat | None = None  # For a window with no room for the whole box.

    def _find_newest(self) -> Chat | None:
        return next((line for line in reversed(self._session.chat) if line.in_room), None)

    def update(self, now: float) -> None:
        if (newest := self._find_newest()) is not self._newest:
            self._newest, self._fresh_until = newest, now + FRESH_S
        self.fresh = newest if now < self._fresh_until else None

    def box(self, key: str) -> ChatBox:
        prompt = "Enter sends, Esc goes back" if self.field.focused else f"{key} to chat"
        self.field.placeholder = prompt if key or self.field.focused else "Click to chat"
        lines = [chat_line(it) for it in self._session.chat if it.in_room or it.by_host]
        return self._box.show(lines, self.seats)

    @property
    def seats(self) -> tuple[Place, ...]:
        return self._session.room.seats if self._session.room else ()
