"""The page on which keys and gamepad buttons are chosen."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from client.window import look
from client.window.dialogs import Dialog
from client.window.keys import Key
from client.window.match.bindings import MENU_KEYS, Action, Bindings, key_label
from client.window.page import Page
from client.window.widgets import Button, Label, Panel, Row, Scroll, Widget

if TYPE_CHECKING:
    from client.window.app import App


class Capture(Dialog):
    """Waits for one key. It stays open for as long as `accept` returns False."""

    def __init__(self, app: "App", title: str, text: str, accept: Callable[[Key], bool]) -> None:
        super().__init__(app, title, text, {"Cancel": None})
        self._accept = accept

    def key_down(self, key: Key) -> bool:
        if key.name in MENU_KEYS or (not key.repeat and self._accept(key)):
            self.close()
        self.refresh()
        return True


class KeysScreen(Page):
    title = "Keys and gamepads"

    def __init__(self, app: "App") -> None:
        from client.window.percy.bindings import ACTIONS  # Its package imports this one.

        super().__init__(app)
        orders = {name: Action(*action) for name, action in ACTIONS.items()}
        self._groups = {"Games": Bindings(app.settings), "Percy": Bindings(app.settings, orders)}
        self._scroll = Scroll()

    def tools(self) -> list[Widget | None]:
        return [Button("Usual keys", self._reset, hint="Put every key and button back.")]

    def _reset(self) -> None:
        for bindings in self._groups.values():
            bindings.reset()

    def body(self) -> Widget:
        rows: list[Widget] = []
        for title, bindings in self._groups.items():
            heads = (Label(it, look.CYAN, "centre").sized(grow=1) for it in ("Keyboard", "Gamepad"))
            rows.append(Row(Label(title, look.CYAN).sized(90), *heads).sized(height=look.CONTROL))
            for action, (label, _) in bindings.actions.items():
                buttons = (self._button(bindings, action, pad) for pad in (False, True))
                rows.append(Row(Label(label).sized(90), *buttons))
        return Panel(self._scroll.show(*rows).sized(grow=1))

    def _button(self, bindings: Bindings, action: str, pad: bool) -> Widget:
        text = ", ".join(bindings.labels(action, pad)) or "–"
        hint = "" if pad else "A key that you choose here no longer reaches a game as itself."
        ask = partial(self._ask, bindings, action, pad)
        return Button(text, ask, name=f"{action} {pad}", hint=hint).sized(grow=1)

    def _ask(self, bindings: Bindings, action: str, pad: bool) -> None:
        def accept(key: Key) -> bool:
            before = bindings.action(key.name)
            bindings.bind(action, key.name)
            if before and before != action:
                taken = f"{key_label(key.name)} is no longer {bindings.actions[before].label}"
                self.app.toast(taken, look.ORANGE)
            return True

        text = f"Press the {'button' if pad else 'key'} that you want. Esc cancels."
        self.app.push(Capture(self.app, bindings.actions[action].label, text, accept))
