"""Choosing a level by its name."""

from collections.abc import Callable, Sequence

from client.window.graphics import lettering, look
from client.window.graphics.canvas import Canvas, Rect
from client.window.shell.dialogs import Prompt
from client.window.shell.screen import Shell
from client.window.widgets import Column, Item, ListBox, Row, Widget
from shared.errors import ZedcadeError
from shared.games.percy import art, level_store
from shared.games.percy.arena import COLUMNS, ROWS, Level, place
from shared.picture import colour_in

_DOT = 7  # The side of a cell in the map: a badge's.


def rgb(colour: int) -> int:
    return colour_in(art.PALETTE, colour)


class _Map(Widget):
    width, height = COLUMNS * _DOT + 2, ROWS * _DOT + 2

    def __init__(self, level: Level | None) -> None:
        self.level = level

    def _cell(self, cell: int) -> Rect:
        x, y = place(cell)
        return Rect(self.rect.x + 1 + x * _DOT, self.rect.y + 1 + y * _DOT, _DOT, _DOT)

    def draw(self, canvas: Canvas) -> None:
        canvas.box(self.rect, rgb(art.EARTH + 6) if self.level else look.WELL, look.EDGE)
        if self.level is None:
            return
        for cell in self.level.blocks:
            canvas.box(self._cell(cell), rgb(art.STEEL + 11), rgb(art.STEEL + 8))
        for start in self.level.starts:
            dot, ink = self._cell(start.cell), look.BLACK if start.shade else look.WHITE
            canvas.box(dot, rgb(art.team_colour(start.seat, start.shade)))
            canvas.stamp(art.EMBLEMS[start.seat], dot.x + 2, dot.y + 2, ink)


class LevelPicker(Prompt):
    """Type a name, as in the original, or pick one. `accept` may raise ZedcadeError."""

    box_width = 320

    def __init__(self, app: Shell, accept: Callable[[str], object]) -> None:
        super().__init__(app, "Load a level", "", accept, limit=12, ok="Load")
        self.field.placeholder, self.field.change = "Type a name, or pick one", self._typed
        self._names, own = level_store.names(), level_store.own()
        self._list = ListBox[str](self._open, select=self._pick)
        self._items = [Item(name, name, "yours" * (name in own)) for name in self._names]
        self._list.show(self._items)
        self._level: Level | None = None
        self._preview(self._list.value or "")

    def content(self) -> Sequence[Widget | None]:
        field, problem = super().content()
        return Row(
            Column(field, self._list.sized(grow=1)).sized(height=_Map.height + 4, grow=1),
            _Map(self._level),
        ), problem

    def _preview(self, name: str) -> None:
        self.problem = ""
        try:
            self._level = level_store.load(name) if name else None
        except ZedcadeError as error:
            self._level, self.problem = None, lettering.sentence(str(error))

    def _typed(self, text: str) -> None:
        name = next((name for name in self._names if name.startswith(text.strip().upper())), "")
        self._list.show(self._items, name or None)
        self._preview(name)

    def _pick(self, name: str) -> None:
        self.field.set(name)
        self._preview(name)

    def _open(self, name: str) -> None:
        self.field.set(name)
        self._submit()

    def _submit(self) -> None:
        # With nothing typed, or only the start of a name, the level on show is the one meant.
        shown = self._list.value or ""
        if shown.startswith(self.field.text.strip().upper()):
            self.field.set(shown)
        super()._submit()


def choose_level(app: Shell, accept: Callable[[str], object]) -> None:
    """For the `level` option. `accept` gets the name of a level that can be read."""

    def check(name: str) -> None:
        level_store.load(name)
        accept(level_store.tidy(name))

    app.push(LevelPicker(app, check))
