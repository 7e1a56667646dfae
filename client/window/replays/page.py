"""The user's own replays."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from client.play import recordings
from client.window.graphics import look
from client.window.menus.file_browser import FileBrowser
from client.window.menus.ghosts import BEAT_HINT, can_be_raced, choose_run
from client.window.replays import saved_replays
from client.window.replays.viewer import watch_replay
from client.window.shell.dialogs import Dialog
from client.window.shell.page import Page
from client.window.shell.screen import Shell
from client.window.widgets import Button, Item, Label, ListBox, Panel, Row, Widget
from shared.challenge import challenge
from shared.errors import Refused
from shared.replay import Replay
from shared.replay_index import ReplayIndex
from shared.simulation import Recipe


class ReplaysPage(Page):
    title = "Replays"

    def __init__(self, app: Shell, race: Callable[[Recipe, str], object]) -> None:
        """`race` plays a recipe offline, under a title."""
        super().__init__(app)
        self._race = race
        self.list = ListBox[Path](partial(watch_replay, app), select=lambda _: None, empty="…")
        self.list.primary = True
        self._look()

    def _look(self, chosen: Path | None = None) -> None:
        def done(items: list[Item[Path]]) -> None:
            self.list.empty = (
                "None yet. Every offline game is recorded here. For an online one, choose Past "
                "matches in its lobby, and save it. Or drop a .zcr file on this window."
            )
            self.list.show(items, chosen)
            self.set_focus(self.list if items else None)

        self.app.work(saved_replays.listing, done)

    def tools(self) -> Sequence[Widget]:
        browser = partial(FileBrowser, self.app, "Open a replay", self.drop, (".zcr",))
        return [Button("Open a file…", lambda: self.app.push(browser()))]

    def body(self) -> Widget:
        chosen = self.list.value
        path = chosen or Path()
        watch, delete = partial(watch_replay, self.app, path), partial(self._confirm, path)
        automatic = saved_replays.is_automatic(path)
        hint = "Give it a ★, so that it never makes way for newer games."
        save = Button("Save", partial(self._save, path), enabled=automatic, hint=hint)
        buttons = Row(
            Label(str(path.parent if chosen else saved_replays.folder()), look.DIM).sized(
                0, grow=1
            ),
            Button("Watch", watch, primary=True, enabled=bool(chosen)).sized(60),
            Button(
                "Beat this", partial(self._beat, path), enabled=bool(chosen), hint=BEAT_HINT
            ).sized(60),
            save.sized(60),
            Button("Delete", delete, enabled=bool(chosen)).sized(60),
        )
        self.list.hint = path.name
        return Panel(self.list.sized(grow=1), buttons)

    def drop(self, path: Path, *others: Path) -> bool:
        watch_replay(self.app, path)
        return True

    def _beat(self, path: Path) -> None:
        index = ReplayIndex(replay := Replay.read(path))
        if not can_be_raced(index.game.id):
            raise Refused(f"{index.title} cannot be raced")
        if not index.outcome:
            raise Refused("that match was not played to an end")

        def race(seat: int) -> None:
            self._race(challenge(replay, seat, name=index.names[seat]), index.title)

        choose_run(self.app, index.header.names, index.outcome, race)

    def _save(self, path: Path) -> None:
        self._look(saved_replays.keep_recording(path))

    def _confirm(self, path: Path) -> None:
        waits = "This game is unfinished, and you could no longer continue it."
        text = waits if recordings.is_unfinished(path) else path.name
        buttons = {"Delete it": partial(self._delete, path), "Keep it": None}
        self.app.push(Dialog(self.app, "Delete this replay?", text, buttons, look.ORANGE))

    def _delete(self, path: Path) -> None:
        recordings.delete(path)
        self._look()
