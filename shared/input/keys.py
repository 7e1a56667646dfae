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
