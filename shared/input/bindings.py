"""Which keys and gamepad buttons do what in a match."""

import re
from collections.abc import Collection, Iterable
from typing import NamedTuple

from shared.errors import Refused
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
    "give_up": Action("Give up a life", ("PAD_LEFTSHOULDER",)),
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
PLAYING = (*STICK, "space", "return", "give_up")  # The other actions are the window's.
ESCAPE_KEYS = ("ESCAPE", "PAD_START")

_GAME_KEYS = ("SPACE", "RETURN", "BACKSPACE", "LSHIFT", "RSHIFT", "LCTRL", "RCTRL")


def _may_bind(action: str, key_name: str) -> bool:
    return action in PLAYING or not (len(key_name) == 1 or key_name in _GAME_KEYS)


class Bindings:
    """The usual keys, under the `chosen` ones of some actions. Each key has at most one action.

    The `reserved` keys are those of the game in play, and have none. It reads and changes
    `chosen` in place, so it is never out of date.
    """

    def __init__(
        self, chosen: dict[str, list[str]] | None = None, reserved: Collection[str] = ()
    ) -> None:
        self._chosen, self._reserved = {} if chosen is None else chosen, reserved

    def without(self, reserved: Collection[str]) -> "Bindings":
        return Bindings(self._chosen, reserved)

    def _table(self) -> dict[str, str]:
        usual: dict[str, str] = {}
        chosen: dict[str, str] = {}
        for name, action in ACTIONS.items():
            wanted = [key.upper() for key in self._chosen.get(name, ())]
            allowed = [key for key in wanted if key not in self._reserved and _may_bind(name, key)]
            chosen |= dict.fromkeys(allowed, name)
            if name not in self._chosen:
                usual |= dict.fromkeys(action.usual, name)
            elif allowed != wanted:  # The usual keys stand in for one that is a game's.
                usual |= {key: name for key in action.usual if not on_pad(key)}
        return chosen | {key: name for key, name in usual.items() if key not in chosen}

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

    def bind(self, action: str, key_name: str, second: bool = False) -> None:
        """Make it an action's first or second key, or its only button. Raises Refused."""
        if not _may_bind(action, key_name):
            label = ACTIONS[action].label
            raise Refused(f"games need {key_label(key_name)}, so it cannot be {label}")
        chosen = self._chosen
        if (loser := self.action(key_name)) and loser != action:
            chosen[loser] = [key for key in self.keys(loser) if key != key_name]
        others = [key for key in self.keys(action) if key != key_name]
        keyboard = [key for key in others if not on_pad(key)]
        if on_pad(key_name):
            chosen[action] = [*keyboard, key_name]
            return
        # The left and right Alt have one label, and count as one key.
        labels = self.labels(action)
        stays = labels[:1] if second else labels[1:2]
        kept = [key for key in keyboard if key_label(key) in stays]
        keyboard = [*kept, key_name] if second else [key_name, *kept]
        chosen[action] = [*keyboard, *filter(on_pad, others)]

    def reset(self) -> None:
        for action in ACTIONS:
            self._chosen.pop(action, None)
