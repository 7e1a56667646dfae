"""Questions and notices, in a box over the current screen."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Generic, TypeVar

from client.window.graphics import lettering, look
from client.window.shell.screen import Screen, Shell
from client.window.widgets import (
    Button,
    Centre,
    Column,
    Item,
    KeyTable,
    ListBox,
    Panel,
    Paragraph,
    Row,
    Scroll,
    Spacer,
    TextField,
    Widget,
)
from shared.errors import ZedcadeError
from shared.input.keys import Key

T = TypeVar("T")
Action = Callable[[], object] | None

WINDOW_KEYS = (
    ("F1", "this help"),
    ("F9", "sound on or off"),
    ("F11, Alt+Enter", "full screen"),
    ("F12", "save a screenshot"),
)


class Dialog(Screen):
    """Text and buttons. Each closes it, then acts. The first is primary, and Esc is the last."""

    overlay = True
    lively = False
    box_width = 280

    def __init__(
        self,
        app: Shell,
        title: str,
        text: str = "",
        buttons: Mapping[str, Action] | None = None,
        colour: int = look.CYAN,
    ) -> None:
        super().__init__(app)
        self.title, self.message, self.colour = title, text, colour
        self.buttons = {"OK": None} if buttons is None else buttons

    def content(self) -> Sequence[Widget | None]:
        """What stands between the text and the buttons."""
        return ()

    def build(self) -> Widget:
        buttons = [
            Button(label, partial(self.answer, action), primary=index == 0 and label != "Cancel")
            for index, (label, action) in enumerate(self.buttons.items())
        ]
        row = Row(Spacer(), *(b.sized(max(b.natural(0)[0], 44)) for b in buttons))
        text = Paragraph(self.message) if self.message else None
        content = self.content()
        if text and not any(widget and widget.grow for widget in content):
            text.grow = 1
        box = Panel(text, *content, row, title=self.title, colour=self.colour, gap=6, pad=8)
        width = max(self.box_width, row.natural(1000)[0] + 16)
        return Column(Centre(box.sized(width)).sized(grow=1), pad=6)

    def answer(self, action: Action) -> None:
        self.close()
        if action:
            action()

    def back(self) -> None:
        if self.buttons:
            self.answer(list(self.buttons.values())[-1])


class DialogSlot:
    """Holds one dialog at a time: the next takes the place of the last."""

    def __init__(self) -> None:
        self._dialog: Dialog | None = None

    def show(self, dialog: Dialog) -> None:
        self.close()
        self._dialog = dialog
        dialog.app.push(dialog)

    def close(self) -> None:
        if self._dialog:
            self._dialog.close()


class Prompt(Dialog):
    """Asks for a line. If `accept` raises ZedcadeError, it stays open and shows why."""

    def __init__(
        self,
        app: Shell,
        title: str,
        text: str,
        accept: Callable[[str], object],
        *,
        value: str = "",
        limit: int = 200,
        password: bool = False,
        ok: str = "OK",
        cancel: Action = None,
        others: Mapping[str, Action] | None = None,
    ) -> None:
        super().__init__(app, title, text, {ok: self._submit, **(others or {}), "Cancel": cancel})
        self.accept, self.problem = accept, ""
        self.field = TextField(
            value, lambda _: self._submit(), limit=limit, password=password, suggested=True
        )
        self.field.primary = True

    def content(self) -> Sequence[Widget | None]:
        return self.field, Paragraph(self.problem, look.RED) if self.problem else None

    def answer(self, action: Action) -> None:
        if action == self._submit:
            self._submit()
        else:
            super().answer(action)

    def _submit(self) -> None:
        try:
            self.accept(self.field.text)
        except ZedcadeError as error:
            self.problem = lettering.sentence(str(error))
            self.set_focus(self.field)
        else:
            self.close()


class Choose(Dialog, Generic[T]):
    """Asks for one of a list."""

    def __init__(
        self,
        app: Shell,
        title: str,
        text: str,
        items: Sequence[Item[T]],
        accept: Callable[[T], object],
        empty: str = "",
    ) -> None:
        super().__init__(app, title, text, {"Cancel": None})
        self.list = ListBox[T](lambda value: self.answer(partial(accept, value)), empty=empty)
        self.list.show(items).sized(height=None if items else 50, grow=1).primary = True

    def content(self) -> Sequence[Widget | None]:
        return (self.list,)


class Help(Dialog):
    box_width = 384

    def __init__(self, app: Shell, about: Screen) -> None:
        super().__init__(app, "Help", buttons={"Close": None})
        self._scroll = Scroll(gap=0)
        self._scroll.primary = True
        parts = [*about.help(), KeyTable(WINDOW_KEYS)]
        split = max(part.split for part in parts if isinstance(part, KeyTable))
        rows: list[Widget] = []
        for part in parts:
            # A table scrolls row by row, and all tables line up.
            lines = [KeyTable([row]) for row in part.rows] if isinstance(part, KeyTable) else []
            for line in lines:
                line.split = split
            rows += [*lines, Spacer(6)] if lines else [part, Spacer(6)]
        self._scroll.show(*rows[:-1]).sized(grow=1)

    def content(self) -> Sequence[Widget | None]:
        return (self._scroll,)

    def key_down(self, key: Key) -> bool:
        if key.in_menus().name == "RETURN":
            self.close()
            return True
        return super().key_down(key)
