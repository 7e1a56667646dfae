"""Keys by name, the same whatever Shift and the keyboard's layout do.

Names are `A`-`Z`, `0`-`9`, unshifted punctuation as itself, `NUM_0`-`NUM_9`, `F1`-`F12`, SPACE,
RETURN, ESCAPE, TAB, BACKSPACE, DELETE, HOME, END, PAGEUP, PAGEDOWN, UP, DOWN, LEFT, RIGHT, LSHIFT,
RSHIFT, LCTRL, RCTRL, LALT, RALT and so on. A gamepad's are PAD_UP, PAD_A, PAD_START and the like.
"""

from dataclasses import dataclass, replace

ARROWS = {"UP": (0, -1), "DOWN": (0, 1), "LEFT": (-1, 0), "RIGHT": (1, 0)}

_MENU = {
    **{f"PAD_{arrow}": arrow for arrow in ARROWS},
    "PAD_A": "RETURN",
    "PAD_B": "ESCAPE",
    "PAD_START": "ESCAPE",
    "PAD_LEFTSHOULDER": "PAGEUP",
    "PAD_RIGHTSHOULDER": "PAGEDOWN",
    "PAD_Y": "TAB",
}
_REPEATING = {*ARROWS, "BACKSPACE", "DELETE", "PAGEUP", "PAGEDOWN", "TAB"}
_MACHINE_NAMES = {
    **{side + name: name for side in "LR" for name in ("SHIFT", "CTRL")},
    **{f"NUM_{digit}": str(digit) for digit in range(10)},
}
_LABELS = {
    **{"UP": "↑", "DOWN": "↓", "LEFT": "←", "RIGHT": "→", "RETURN": "Enter", "ESCAPE": "Esc"},
    **{"PAGEUP": "Page Up", "PAGEDOWN": "Page Down", "LALT": "Alt", "RALT": "Alt"},
    **{"LOPTION": "Alt", "ROPTION": "Alt", "LCTRL": "Left Ctrl", "RCTRL": "Right Ctrl"},
    **{"LSHIFT": "Left Shift", "RSHIFT": "Right Shift", "LEFTSHOULDER": "L1"},
    **{"RIGHTSHOULDER": "R1", "LEFTTRIGGER": "L2", "RIGHTTRIGGER": "R2"},
    **{"LEFTSTICK": "L3", "RIGHTSTICK": "R3"},
}


@dataclass(frozen=True)
class Key:
    name: str
    shift: bool = False
    ctrl: bool = False  # Also Command, on a Mac.
    alt: bool = False
    repeat: bool = False  # Held down, not newly pressed. Only arrows and editing keys repeat.
    pad: int = 0  # Which gamepad, for a PAD_ key.

    def in_menus(self) -> "Key":
        """The keyboard's key that a gamepad's button stands for outside a game."""
        return replace(self, name=_MENU.get(self.name, self.name))

    @property
    def repeats(self) -> bool:
        return self.in_menus().name in _REPEATING


def on_pad(name: str) -> bool:
    return name.startswith("PAD_")


def key_label(name: str) -> str:
    name = name.removeprefix("PAD_")
    return _LABELS.get(name) or name.replace("_", " ").capitalize()


def machine_name(key_name: str) -> str:
    """What `Controls.keys` calls a key."""
    return _MACHINE_NAMES.get(key_name, key_name)
