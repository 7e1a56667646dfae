"""Puts macOS's key events in the order, and under the names, that the other systems give.

There, pyglet sends a key's text before the key. Its symbol follows Shift, and is None unless it
is ASCII.
"""

from typing import Protocol

from client.window.platform import key_names
from shared.input.keys import Key

# What an American keyboard has at each key code, from 0.
_PLACES = "asdfhgzxcv\0bqweryt123465=97-80]ou[ip\0lj'k;\\,/nm.\0\0`"


class Keys(Protocol):
    def key_down(self, key: Key) -> None: ...

    def key_up(self, key: Key) -> None: ...

    def text(self, text: str) -> None: ...


class MacKeys:
    def __init__(self, app: Keys) -> None:
        self._app = app
        self._text = ""
        self._down: dict[int, int] = {}  # The symbol that each key code went down as.

    def text(self, text: str) -> None:
        self.flush()
        self._text = text

    def press(self, code: int, symbol: int | None, modifiers: int) -> None:
        place = _PLACES[code : code + 1].strip("\0")
        self._down[code] = key_names.symbol_at(code, place, symbol or 0)
        self._app.key_down(key_names.named(self._down[code], modifiers))
        self.flush()

    def release(self, code: int, modifiers: int) -> None:
        self.flush()
        if code in self._down:
            self._app.key_up(key_names.named(self._down.pop(code), modifiers))

    def flush(self) -> None:
        """Call at each frame: the text of a key that repeats has no key to follow it."""
        text, self._text = self._text, ""
        if text:
            self._app.text(text)
