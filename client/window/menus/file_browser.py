"""Picking a file."""

import os
import string
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import platformdirs

from client.window.graphics import lettering, look
from client.window.shell.page import Page
from client.window.shell.screen import MENU_KEYS, Shell
from client.window.widgets import Button, Item, Label, ListBox, Panel, Row, TextField, Widget
from shared import files
from shared.errors import ZedcadeError, cause
from shared.input.keys import Key
from shared.programs import ENDINGS

# Files are recognised by content. These only stand out in the list, and come first.
PROGRAM_ENDINGS = (*ENDINGS, ".zcr", ".lev")


def _size(count: int) -> str:
    return f"{count / 2**20:.1f} MB" if count >= 2**20 else f"{-(-count // 1024)} KB"


def listing(folder: Path, endings: Sequence[str]) -> list[Item[Path]]:
    """Folders, then likely files, then the others. Raises ZedcadeError."""
    rows: list[tuple[int, str, Item[Path]]] = []
    try:
        paths = [path for path in folder.iterdir() if not path.name.startswith(".")]
    except (OSError, ValueError) as error:
        raise ZedcadeError(f"cannot open {folder}: {cause(error).lower()}") from None
    for path in paths:
        try:
            if path.is_dir():
                rows.append((0, path.name, Item(path, path.name, "folder", colour=look.CYAN)))
            elif path.is_file():
                likely = path.suffix.lower() in endings
                colour = look.WHITE if likely else look.DIM
                item = Item(path, path.name, _size(path.stat().st_size), colour=colour)
                rows.append((2 - likely, path.name, item))
        except OSError:
            continue  # It has gone, or is not ours to see.
    if os.name == "nt" and folder.parent == folder:
        drives = (Path(f"{letter}:\\") for letter in string.ascii_uppercase)
        rows += [(-1, str(d), Item(d, str(d), "drive")) for d in drives if os.access(d, os.F_OK)]
    return [item for *_, item in sorted(rows, key=lambda row: (row[0], row[1].casefold()))]


class FileBrowser(Page):
    """Stays open, so that `accept` can close it once the file has turned out to be good."""

    about = "Likely files are listed first, in white. A file is recognised by what is in it."
    keys = (*MENU_KEYS, ("Backspace", "up one folder"), ("A letter", "next name that starts so"))

    def __init__(
        self,
        app: Shell,
        title: str,
        accept: Callable[..., object],
        endings: Sequence[str] = PROGRAM_ENDINGS,
    ) -> None:
        super().__init__(app)
        self.title, self.accept, self.endings = title, accept, endings
        self.field = TextField(submit=self._typed, placeholder="A folder or a file", limit=1000)
        self.field.hint = "Type or paste a path, and press Enter."
        self.list = ListBox[Path](self._open, empty="Looking…")
        self.list.primary = True
        self.downloads = platformdirs.user_downloads_path()
        self.folder = Path.home()
        starts = (app.settings.folder, self.downloads, self.folder)
        self._enter(next((Path(f) for f in starts if f and os.access(f, os.R_OK)), self.folder))

    def body(self) -> Widget:
        places = {"Home": Path.home(), "Downloads": self.downloads}
        return Panel(
            Row(
                Button("▲ Up", self._up, hint="Backspace does the same."),
                self.field.sized(grow=1),
                *(Button(name, partial(self._enter, path)) for name, path in places.items()),
            ),
            self.list.sized(grow=1),
            Label("You can also drop a file on this window.", look.DIM),
        )

    def key_down(self, key: Key) -> bool:
        if key.name in ("BACKSPACE", "PAD_X") and self.focus is not self.field:
            self._up()
            return True
        if key.ctrl and key.name == "V":
            self._begin_path()
        return super().key_down(key)

    def text(self, text: str) -> None:
        """In the list a letter finds a name. Anything else that is typed is meant as a path."""
        if text != " " and (self.focus is not self.list or text in "/\\~"):
            self._begin_path()
        super().text(text)

    def _begin_path(self) -> None:
        if self.focus is not self.field:
            self.field.set("")
            self.set_focus(self.field)

    def drop(self, path: Path, *others: Path) -> bool:
        if others and self.endings is PROGRAM_ENDINGS:
            self.accept(path, *others)
        else:
            self._open(path)
        return True

    def _up(self) -> None:
        self._enter(self.folder.parent)

    def _typed(self, text: str) -> None:
        # Windows puts quotes around a copied path.
        self._open(self.folder / files.typed_path(text.strip().strip('"')))

    def _open(self, path: Path) -> None:
        if os.path.isdir(path):  # noqa: PTH112 (`Path.is_dir` raises for a name that is too long.)
            self._enter(path.resolve())
        else:
            self.accept(path)
            if os.path.isfile(path):  # noqa: PTH113
                self.app.settings.folder = str(path.parent)
                self.app.save_settings()

    def _enter(self, folder: Path) -> None:
        self._wanted, typed = folder, self.field.text

        def done(items: list[Item[Path]]) -> None:
            if self._wanted == folder:
                left, self.folder = self.folder, folder
                self.list.empty = "This folder is empty."
                self.list.show(()).show(items, left).top = 0
                if self.focus is not self.field or self.field.text == typed:
                    self.field.set(str(folder))
                    self.set_focus(self.list)
                self.refresh()

        def failed(error: ZedcadeError) -> None:
            self.app.toast(lettering.sentence(str(error)), look.RED)

        self.app.work(lambda: listing(folder, self.endings), done, failed)
