"""Lines of chat above a field to add to them."""

from collections.abc import Callable, Sequence

from client.window.graphics import lettering, look
from client.window.graphics.canvas import Canvas, Rect
from client.window.widgets.field import TextField
from client.window.widgets.layout import Column
from client.window.widgets.lists import BAR, Scrolling
from shared.input.keys import Key
from shared.wire.records import Place
from shared.wire.replies import Chat

Line = tuple[str, str]  # Who spoke, or nobody for a notice, and what they said.


def chat_line(chat: Chat) -> Line:
    return chat.name, f"★ From the host: {chat.text}" if chat.by_host else chat.text


def speaker_colour(name: str, seats: Sequence[Place] | None) -> int:
    """In a room, with its `seats`, only players have colours."""
    if seats is None:
        return look.colour_of(name)
    return next((place.colour for place in seats if place.name == name), look.DIM)


class _Log(Scrolling):
    grow = 1

    def __init__(self, empty: str) -> None:
        self.empty = empty
        self.lines: Sequence[Line] = ()
        self.seats: Sequence[Place] | None = None
        self._rows: list[tuple[str, str, int]] = []  # A name to colour, the whole row, its colour.

    def natural(self, room: int) -> tuple[int, int]:
        return 100, 3 * look.LINE + 4

    def place(self, rect: Rect) -> None:
        at_end = self.top + self.page >= self.count
        self._rows = []
        for name, text in self.lines:
            lead = f"{name}:" if name else ""
            for row in lettering.wrap(f"{lead} {text}".strip(), rect.w - 6 - BAR):
                self._rows.append((lead, row, look.TEXT if name else look.DIM))
                lead = ""
        self.rect, self.count = rect, len(self._rows)
        self.page = max((rect.h - 4) // look.LINE, 0)
        self.scroll_to(self.count if at_end else self.top)

    def draw(self, canvas: Canvas) -> None:
        canvas.box(self.rect, look.WELL, look.RAISED)
        rows = self._rows[self.top : self.top + self.page]
        x, y = self.rect.x + 4, self.rect.bottom - 2 - len(rows) * look.LINE
        if not rows:
            canvas.label(self.empty, self.rect.inset(3), look.FAINT, "centre")
        for lead, row, colour in rows:
            if lead and row.startswith(lead):
                canvas.text(lead, x, y, speaker_colour(lead[:-1], self.seats))
                canvas.text(row[len(lead) :], x + lettering.width(lead) + 1, y, colour)
            else:
                canvas.text(row, x, y, colour)
            y += look.LINE
        self.draw_bar(canvas)


class _Entry(TextField):
    log: _Log

    def key(self, key: Key) -> bool:
        pages = {"PAGEUP": -1, "PAGEDOWN": 1}.get(key.name)
        return self.log.scroll(pages * max(self.log.page - 1, 1)) if pages else super().key(key)


class ChatBox(Column):
    """Keep it between builds. `field` is the part that takes the focus."""

    def __init__(
        self, say: Callable[[str], object], placeholder: str = "Say something", limit: int = 300
    ) -> None:
        self._say = say
        self._log = _Log("No messages yet")
        self.field = _Entry(submit=self._submit, placeholder=placeholder, limit=limit)
        self.field.log = self._log
        self.field.hint = "Enter sends. Page Up and Page Down scroll."
        super().__init__(self._log, self.field, gap=2)

    def show(self, lines: Sequence[Line], seats: Sequence[Place] | None = None) -> "ChatBox":
        self._log.lines, self._log.seats = lines, seats
        return self

    def _submit(self, text: str) -> None:
        if text.strip():
            self._say(text.strip())
            self._log.scroll_to(self._log.count)
        self.field.set("")
