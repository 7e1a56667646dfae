"""Choosing one of the programs that the host keeps."""

from collections.abc import Sequence
from functools import partial

from client.net.session import Notice
from client.window.graphics import look
from client.window.online.joined_server import JoinedServer
from client.window.online.paging import Pager
from client.window.shell.dialogs import Dialog
from client.window.shell.screen import Shell
from client.window.widgets import Button, Item, Label, ListBox, Row, TextField, Widget
from shared.wire.replies import Library, Refusal
from shared.wire.requests import Borrow, Browse
from shared.words import counted


def library_button(app: Shell, server: JoinedServer) -> Button:
    hint = "The programs that the host keeps on the server."
    return Button("Library…", lambda: app.push(LibraryDialog(app, server)), hint=hint)


class LibraryDialog(Dialog):
    box_width = 340

    def __init__(self, app: Shell, server: JoinedServer) -> None:
        super().__init__(app, "The host's library", buttons={"Cancel": None})
        self._server = server
        self._pager = Pager(server.session, "browse")
        self._pager.next = Browse()
        self._all: list[Item[str]] = []
        self.list = ListBox[str](self._borrow).sized(height=150, grow=1)
        self.search = TextField("", self._first, placeholder="Type to search", change=self._filter)
        self.search.primary = True
        server.add_listener(self._hear)

    def closed(self) -> None:
        self._server.remove_listener(self._hear)

    def update(self, now: float) -> None:
        self._pager.ask(now)

    def _hear(self, notice: Notice) -> bool:
        if self._pager.will_retry(notice):
            return True
        match notice:
            case Library(names, after, more) if self._pager.next == Browse(after):
                self._pager.answered(Browse(names[-1]) if more and names else None)
                page = [Item(name, name) for name in names]
                self._all += page
                self.list.show([*self.list.items, *self._matching(page)])
                self.refresh()
            case Refusal(request="browse"):
                self.close()
        return False

    def _matching(self, items: list[Item[str]]) -> list[Item[str]]:
        for word in self.search.text.casefold().split():
            items = [item for item in items if word in item.value.casefold()]
        return items

    def _filter(self, text: str) -> None:
        self.list.show(self._matching(self._all))

    def text(self, text: str) -> None:
        if text.strip():
            self.set_focus(self.search)
        super().text(text)

    def content(self) -> Sequence[Widget | None]:
        if self._pager.next:
            self.list.empty = "Asking the server…"
        elif self._all:
            self.list.empty = "No program has that in its name."
        else:
            self.list.empty = (
                "It is empty. The host can put programs in the server's library folder."
            )
        count = counted(self.list.count, "program") + " so far" * bool(self._pager.next)
        return Row(self.search.sized(grow=1), Label(count, look.DIM, "right").sized(120)), self.list

    def _first(self, text: str) -> None:
        if self.list.value:
            self._borrow(self.list.value)

    def _borrow(self, name: str) -> None:
        self.answer(partial(self._server.send, Borrow(name)))
