"""The games that were left before their end, to go on with or to discard."""

from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path

from client.play import recordings
from client.play.offline import OfflinePlay
from client.window import offline
from client.window.graphics import look
from client.window.menus.previews import Preview
from client.window.replays import saved_replays
from client.window.shell.dialogs import Dialog
from client.window.shell.page import BODY_WIDTH_MAX, Page
from client.window.shell.screen import Shell
from client.window.widgets import Button, Column, Item, ListBox, Panel, Paragraph, Row, Widget
from shared.picture import Picture


def _last_picture(path: Path) -> Picture:
    with closing(OfflinePlay.resume(path, 0.0)) as play:
        return play.picture(play.seats[0] if play.seats else None)


class ContinuePage(Page):
    title = "Continue"
    about = "An offline game that you leave waits here, and so does a program that you typed."

    def __init__(self, app: Shell) -> None:
        super().__init__(app)
        self.list = ListBox[Path](self._continue, select=lambda _: None, empty="…")
        self.list.primary = True
        self._preview = Preview(app)
        self._pictured: Path | None = None
        self._look()

    def _look(self) -> None:
        def done(items: list[Item[Path]]) -> None:
            self.list.empty = "No game is waiting."
            self.list.show(items)
            self.set_focus(self.list if items else None)

        self.app.work(saved_replays.unfinished, done)

    def body(self) -> Widget:
        chosen, (width, height) = self.list.value, self.app.size
        self._picture(chosen)
        self._preview.within(min(width, BODY_WIDTH_MAX) * 3 // 7, height - 120)

        def button(text: str, action: Callable[[Path], object], primary: bool = False) -> Widget:
            act = partial(action, chosen or Path())
            return Button(text, act, primary=primary, enabled=bool(chosen))

        right = Column(
            self._preview,
            button("Continue", self._continue, primary=True),
            button("Discard", self._confirm),
            Paragraph("A game waits here until you finish or discard it.", look.DIM),
        )
        return Panel(
            Row(self.list.sized(grow=1), right.sized(self._preview.width), gap=6).sized(grow=1)
        )

    def _picture(self, path: Path | None) -> None:
        def done(picture: Picture) -> None:
            if path == self._pictured:
                self._preview.show(picture)

        if path != self._pictured:
            self._pictured = path
            self._preview.clear()
            if path:
                self.app.work(partial(_last_picture, path), done, lambda error: None)

    def _continue(self, path: Path) -> None:
        offline.show(self.app, OfflinePlay.resume(path, self.app.now))
        self.close()

    def _confirm(self, path: Path) -> None:
        text = "You cannot go on with it afterwards."
        buttons = {"Discard it": partial(self._discard, path), "Keep it": None}
        self.app.push(Dialog(self.app, "Discard this game?", text, buttons, look.ORANGE))

    def _discard(self, path: Path) -> None:
        recordings.discard(path)
        self.list.show([item for item in self.list.items if item.value != path])
        if not self.list.items:
            self.close()
