"""The page on which keys and gamepad buttons are chosen."""

from collections.abc import Callable
from functools import partial

from client.window.graphics import lettering, look
from client.window.shell.dialogs import Dialog
from client.window.shell.page import Page
from client.window.shell.screen import Shell
from client.window.widgets import Button, Label, Panel, Row, Scroll, Widget
from shared.errors import Refused
from shared.input.bindings import ACTIONS, ESCAPE_KEYS, PLAYING, Bindings
from shared.input.keys import Key, key_label

_ITSELF = {"space": "Space", "return": "Enter"}  # These need no binding on a keyboard.
_COLUMNS = _FIRST, _SECOND, _PAD = "Key", "Second key", "Gamepad"


class Capture(Dialog):
    """Waits for one key. It stays open for as long as `accept` returns False."""

    def __init__(self, app: Shell, title: str, text: str, accept: Callable[[Key], bool]) -> None:
        super().__init__(app, title, text, {"Cancel": None})
        self._accept = accept

    def key_down(self, key: Key) -> bool:
        if key.name in ESCAPE_KEYS or (not key.repeat and self._accept(key)):
            self.close()
        self.refresh()
        return True


class KeysScreen(Page):
    title = "Keys and gamepads"

    def __init__(self, app: Shell) -> None:
        super().__init__(app)
        self._bindings = Bindings(app.settings.keys)
        self._scroll = Scroll()

    def tools(self) -> list[Widget | None]:
        return [Button("Usual keys", self._reset, hint="Put every key and button back.")]

    def body(self) -> Widget:
        headings = (Label(it, look.CYAN, "centre").sized(grow=1) for it in _COLUMNS)
        rows = (
            Row(Label(it.label).sized(80), *(self._button(action, column) for column in _COLUMNS))
            for action, it in ACTIONS.items()
        )
        return Panel(Row(Label("").sized(80), *headings), self._scroll.show(*rows).sized(grow=1))

    def _reset(self) -> None:
        self._bindings.reset()
        self.app.settings.save()

    def _button(self, action: str, column: str) -> Widget:
        labels = self._bindings.labels(action, column == _PAD)
        labels = {_FIRST: labels[:1], _SECOND: labels[1:]}.get(column, labels)
        text = ", ".join(labels) or (_ITSELF.get(action, "–") if column == _FIRST else "–")
        hint = "A game that needs this key for itself keeps it."
        ask = partial(self._ask, action, column)
        told = action in PLAYING and column != _PAD
        return Button(text, ask, name=f"{action} {column}", hint=hint * told).sized(grow=1)

    def _ask(self, action: str, column: str) -> None:
        def accept(key: Key) -> bool:
            before = self._bindings.action(key.name)
            try:
                self._bindings.bind(action, key.name, column == _SECOND)
            except Refused as refusal:
                self.app.toast(lettering.sentence(str(refusal)), look.ORANGE)
                return False
            self.app.settings.save()
            if before and before != action:
                taken = f"{key_label(key.name)} is no longer {ACTIONS[before].label}"
                self.app.toast(taken, look.ORANGE)
            return True

        text = f"Press the {'button' if column == _PAD else 'key'} that you want. Esc cancels."
        self.app.push(Capture(self.app, ACTIONS[action].label, text, accept))
