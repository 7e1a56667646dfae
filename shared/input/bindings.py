"""Which keys and gamepad buttons do what in a match."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from shared.input.keys import key_label, on_pad


class Action(NamedTuple):
    label: str
    usual: tuple[str, ...]


# No usual key is one that a VZ200 or a Spectrum has: so not Space, Shift, Ctrl or a letter.
ACTIONS = {
    "up": Action("Up", ("UP", "NUM_8", "PAD_UP")),
    "down": Action("Down", ("DOWN", "NUM_2", "PAD_DOWN")),
    "left": Action("Left", ("LEFT", "NUM_4", "PAD_LEFT")),
    "right": Action("Right", ("RIGHT", "NUM_6", "PAD_RIGHT")),
    "fire": Action("Fire", ("LALT", "RALT", "LOPTION", "ROPTION", "NUM_0", "PAD_A", "PAD_B")),
    "space": Action("Space bar", ("PAD_X",)),
    "return": Action("Enter key", ("PAD_Y",)),
    "break": Action("BREAK", ("END", "PAUSE")),
    "chat": Action("Chat", ("TAB",)),
    "pause": Action("Pause", ("F2", "PAD_BACK")),
    "typing": Action("Type or play", ("F3",)),
    "agree": Action("Agree to stop", ("F4",)),
    "paste": Action("Paste", ("INSERT",)),
    "save": Action("Save", ("F5",)),
    "rewind": Action("Rewind", ("F6", "PAD_LEFTTRIGGER")),
    "hurry": Action("Fast-forward", ("F7", "PAD_RIGHTTRIGGER")),
    "load": Action("Load", ("F8",)),
}
DIRECTIONS = ("up", "down", "left", "right")
STICK = (*DIRECTIONS, "fire")
ESCAPE_KEYS = ("ESCAPE", "PAD_START")


class Bindings:
    """The usual keys, under the `chosen` ones of some actions. Each key has at most one action.

    It reads and changes `chosen` in place, so it is never out of date.
    """

    def __init__(self, chosen: dict[str, list[str]] | None = None) -> None:
        self._chosen = {} if chosen is None else chosen

    def _table(self) -> dict[str, str]:
        chosen = {name: keys for name, keys in self._chosen.items() if name in ACTIONS}
        usual = {name: it.usual for name, it in ACTIONS.items() if name not in chosen}
        return {key.upper(): action for action, keys in (usual | chosen).items() for key in keys}

    def action(self, key_name: str) -> str | None:
        return self._table().get(key_name)

    def keys(self, action: str) -> list[str]:
        return [key for key, its in self._table().items() if its == action]

    def labels(self, action: str, pad: bool = False) -> list[str]:
        keys = (key for key in self.keys(action) if on_pad(key) == pad)
        return list(dict.fromkeys(map(key_label, keys)))

    def label(self, action: str) -> str:
        """The keyboard's first key for an action, as it is shown. Empty if it has none."""
        return "".join(self.labels(action)[:1])

    def reword(self, rows: Iterable[tuple[str, str]]) -> list[tuple[str, str]]:
        """A game's list of keys, with this user's own in place of Arrows, Fire and BREAK."""
        arrows = " ".join(map(self.label, DIRECTIONS))
        ours = {
            "arrows": "Arrows" if arrows == "↑ ↓ ← →" else arrows,
            "fire": self.label("fire") or "Fire",
        }
        return [
            (self.label("break") or keys, does)
            if does == "BREAK"
            else (re.sub(r"\b([Aa]rrows|[Ff]ire)\b", lambda it: ours[it[0].lower()], keys), does)
            for keys, does in rows
        ]

    def bind(self, action: str, key_name: str) -> None:
        """Make this the action's only key on the keyboard, or its only button on a gamepad."""
        chosen = self._chosen
        if (loser := self.action(key_name)) and loser != action:
            chosen[loser] = [key for key in self.keys(loser) if key != key_name]
        kept = [key for key in self.keys(action) if on_pad(key) != on_pad(key_name)]
        chosen[action] = [key_name, *kept]

    def reset(self) -> None:
        for action in ACTIONS:
            self._chosen.pop(action, None)
