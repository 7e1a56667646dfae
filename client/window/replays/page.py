"""The user's own replays."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from client.window.graphics import look
from client.window.menus.file_browser import FileBrowser
from client.window.replays import saved_replays
from client.window.replays.viewer import watch_replay
from client.window.shell.dialogs import Dialog
from client.window.shell.page import Page
from client.window.shell.screen import Shell
from client.window.widgets import Button, Item, Label, ListBox, Panel, Row, Widget
from shared.errors import ZedcadeError


class ReplaysPage(Page):
    title = "Replays"

    def __init__(self, app: Shell) -> None:
        super().__init__(app)
        self.list = ListBox[Path](partial(watch_replay, app), select=lambda _: None, empty="…")
        self.list.primary = True
        self._look()

    def _look(self) -> None:
        def done(items: list[Item[Path]]) -> None:
            self.list.empty = (
                "None yet. A server records every match: in its lobby, choose Past matches, "
                "and save one. Or drop a .zcr file on this window."
            )
            self.list.show(items)
            self.set_focus(self.list if items else None)

        self.app.work(saved_replays.listing, done)

    def tools(self) -> Sequence[Widget]:
        browser = partial(FileBrowser, self.app, "Open a replay", self.drop, (".zcr",))
        return [Button("Open a file…", lambda: self.app.push(browser()))]

    def body(self) -> Widget:
        chosen = self.list.value
        path = chosen or Path()
        watch, delete = partial(watch_replay, self.app, path), partial(self._confirm, path)
        buttons = Row(
            Label(str(saved_replays.folder()), look.DIM).sized(0, grow=1),
            Button("Watch", watch, primary=True, enabled=bool(chosen)).sized(60),
            Button("Delete", delete, enabled=bool(chosen)).sized(60),
        )
        self.list.hint = path.name
        return Panel(self.list.sized(grow=1), buttons)

    def drop(self, path: Path) -> bool:
        watch_replay(self.app, path)
        return True

    def _confirm(self, path: Path) -> None:
        buttons = {"Delete it": partial(self._delete, path), "Keep it": None}
        self.app.push(Dialog(self.app, "Delete this replay?", path.name, buttons, look.ORANGE))

    def _delete(self, path: Path) -> None:
        try:
            path.unlink(missing_ok=True)
        except OSError as error:
            raise ZedcadeError(f"cannot delete {path}: {error.strerror}") from None
        self._look()
