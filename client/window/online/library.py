"""The shelf: the programs that the host keeps. Only those in sight are asked for."""

import io

import numpy as np
from PIL import Image

from client.net.session import Notice
from client.window.graphics import lettering, look
from client.window.input.sticks import stick_label
from client.window.menus.previews import Preview
from client.window.online.joined_server import JoinedServer
from client.window.online.paging import Pager
from client.window.shell.page import BODY_WIDTH_MAX, Page
from client.window.shell.screen import Shell
from client.window.widgets import (
    Button,
    Column,
    Item,
    KeyTable,
    Label,
    ListBox,
    Panel,
    Paragraph,
    Row,
    Spacer,
    TextField,
    Widget,
)
from shared.input.keys import Key
from shared.picture import HEIGHT, WIDTH, Picture
from shared.programs import MACHINES
from shared.wire import shelf
from shared.wire.replies import Refusal
from shared.wire.requests import Borrow
from shared.words import counted

_ROWS_MAX = 100_000  # Whatever a server claims.


def library_button(app: Shell, server: JoinedServer) -> Button:
    hint = "The programs that the host keeps on the server."
    return Button("Library…", lambda: app.push(ShelfPage(app, server)), hint=hint)


def _picture(png: bytes) -> Picture | None:
    try:
        image = Image.open(io.BytesIO(png), formats=["PNG"])
        if image.mode != "P" or image.width > WIDTH or image.height > HEIGHT:
            return None
        return Picture(np.array(image), np.array(image.getpalette(), np.uint8).reshape(-1, 3))
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        return None


class ShelfPage(Page):
    title = "The host's shelf"
    about = "Type to search by name. Up and Down choose a program, and Enter takes it."

    def __init__(self, app: Shell, server: JoinedServer) -> None:
        super().__init__(app)
        self._server = server
        self._pager = Pager(server.session, "search")
        self._words: str | None = None  # That the list is for.
        self._items: dict[int, shelf.Item] = {}  # By row.
        self._rows: list[Item[int]] = []
        self._page = range(0)  # The server tells more only of the last that it sent.
        self._taking = False  # Enter was pressed before the search was answered.
        self._pictured: object = None
        self.list = ListBox[int](self._borrow, select=lambda _: None)
        self.search = TextField("", self._take, placeholder="Type to search", limit=100)
        self.search.primary = True
        self.preview = Preview(app)
        server.add_listener(self._hear)

    def closed(self) -> None:
        self._server.remove_listener(self._hear)

    def update(self, now: float) -> None:
        top, words = self.list.top, self.search.text
        shown = range(top, min(top + min(self.list.page, shelf.PAGE_MAX), len(self._rows)))
        known = all(n in self._page or (n in self._items and self._items[n].seen) for n in shown)
        count = min(max(self.list.page, 12), shelf.PAGE_MAX)
        if words != self._words:
            self._pager.next = shelf.Search(words, 0, count)
        else:
            self._pager.next = None if known else shelf.Search(words, top, count)
        self._pager.ask(now)

    def _hear(self, notice: Notice) -> bool:
        if self._pager.will_retry(notice):
            return True
        match notice:
            case shelf.Shelf():
                self._pager.answered(None)
                if notice.words == self.search.text:
                    self._list(notice)
            case shelf.Seen(item):
                for row in self._page:
                    if row in self._items and self._items[row].name == item.name:
                        self._put(row, item)
            case Refusal(request="search"):
                self.close()
        return False

    def _list(self, page: shelf.Shelf) -> None:
        total = min(page.total, _ROWS_MAX)
        if (page.words, total) != (self._words, len(self._rows)):
            self._words, self._items = page.words, {}
            self._rows = [Item(row, "…", colour=look.DIM) for row in range(total)]
            self.list.show(self._rows, 0)
        self._page = range(max(page.start, 0), min(page.start + len(page.items), total))
        for row, item in zip(self._page, page.items, strict=False):
            self._put(row, item)
        self.refresh()
        if self._taking:
            self._take()

    def _put(self, row: int, item: shelf.Item) -> None:
        self._items[row] = item
        colour = look.DIM if item.fault else look.TEXT
        self._rows[row] = Item(row, item.title, "★" * item.scored, "", colour, look.YELLOW)
        self.refresh()

    def body(self) -> Widget:
        if self._words is None:
            self.list.empty = "Asking the server…"
        elif self._words:
            self.list.empty = "No program has that in its name."
        else:
            self.list.empty = "It is empty. The host can put programs in the library folder."
        item = self._items.get(self.list.index)
        if (png := item.picture if item else b"") != self._pictured:
            self._pictured = png
            self.preview.clear()
            if picture := _picture(png):
                self.preview.show(picture)
        width, height = self.app.size
        self.preview.within(min(width, BODY_WIDTH_MAX) // 2, height - 170)
        use = Button("Use this", self._take, enabled=item is not None)
        about = Panel(*self._facts(item), Spacer(), use, title=item.title if item else "", gap=2)
        right = Column(self.preview, about.sized(grow=1))
        left = Column(self.search, self.list.sized(grow=1))
        return Row(left.sized(grow=1), right.sized(max(self.preview.width or 0, 190)), gap=5)

    def tools(self) -> list[Widget]:
        return [Label(counted(len(self._rows), "program"), look.DIM)]

    @staticmethod
    def _facts(item: shelf.Item | None) -> list[Widget]:
        if not item:
            return []
        if item.fault or not item.seen:
            text = lettering.sentence(item.fault) if item.fault else "Looking into it…"
            return [Paragraph(text, look.DIM).sized(height=5 * look.LINE)]
        rows = [("For", MACHINES.get(item.game, "either computer"))]
        if item.scored:
            rows.append(("Players", f"{item.players}, or a race"))
        if item.keys:
            rows.append(("Keys", stick_label(item.keys)))
        if best := item.record:
            rows.append((item.measure, f"{best.value} by {best.name}"))
        else:
            rows.append(("Record", "none yet") if item.scored else ("Score", "not taught yet"))
        return [KeyTable(rows), Label(item.name, look.DIM)]

    def key_down(self, key: Key) -> bool:
        if self.focus is self.search and self._rows and key.name.endswith(("UP", "DOWN")):
            self.list.key(key)
            self.refresh()
            return True
        return super().key_down(key)

    def text(self, text: str) -> None:
        if text.strip():
            self.set_focus(self.search)
            self._taking = False
        super().text(text)

    def _take(self, _: str = "") -> None:
        self._taking = self._words != self.search.text
        if not self._taking:
            self._borrow(self.list.index)

    def _borrow(self, row: int) -> None:
        if item := self._items.get(row):
            self._server.send(Borrow(item.name))
            self.close()
