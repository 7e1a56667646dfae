"""Which key gives which order."""

from collections.abc import Mapping, Sequence

from shared.games.percy.battle import FIRE, FORWARD, LEFT, REVERSE, RIGHT, WAIT

UNDO, SEND = -1, -2  # Where an order is expected.

# By the name that each has in the settings: what it does, its label and its usual keys.
COMMANDS = {
    "percy_forward": (FORWARD, "forward", ("UP", "NUM_8", "PAD_UP")),
    "percy_reverse": (REVERSE, "reverse", ("DOWN", "NUM_2", "PAD_DOWN")),
    "percy_left": (LEFT, "turn left", ("LEFT", "NUM_4", "PAD_LEFT")),
    "percy_right": (RIGHT, "turn right", ("RIGHT", "NUM_6", "PAD_RIGHT")),
    "percy_fire": (FIRE, "fire", ("SPACE", "NUM_0", "PAD_A")),
    "percy_wait": (WAIT, "wait", ("W", "NUM_5", "PAD_X")),
    "percy_undo": (UNDO, "undo", ("BACKSPACE", "DELETE", "PAD_B")),
    "percy_send": (SEND, "send the orders", ("RETURN", "PAD_Y")),
}
ACTIONS = {name: (label.capitalize(), keys) for name, (_, label, keys) in COMMANDS.items()}
LABELS = {command: label for command, label, _ in COMMANDS.values()}

# At one keyboard, for the first to the fourth person. Orders go in once they are complete.
SHARED_COMMANDS = (FORWARD, REVERSE, LEFT, RIGHT, FIRE, WAIT, UNDO)
SHARED_KEYS = (
    ("W", "S", "A", "D", "E", "Q", "X"),
    ("UP", "DOWN", "LEFT", "RIGHT", "RETURN", "/", "BACKSPACE"),
    ("I", "K", "J", "L", "O", "U", "M"),
    ("T", "G", "F", "H", "Y", "R", "B"),
)

GAMEPAD = ("Gamepad", "the pad drives, A fires, X waits, B undoes, Y sends")

_CAPTIONS = {"UP": "↑", "DOWN": "↓", "LEFT": "←", "RIGHT": "→", "RETURN": "Enter"}


def caption(key: str) -> str:
    return _CAPTIONS.get(key, key.replace("_", " ").title())


def own_keys(changed: Mapping[str, Sequence[str]]) -> dict[int, Sequence[str]]:
    """Each command's keys, for someone with the keyboard to themselves."""
    return {command: changed.get(name, keys) for name, (command, _, keys) in COMMANDS.items()}


def own_table(changed: Mapping[str, Sequence[str]]) -> list[tuple[str, str]]:
    """Each command's first key, and what it does."""
    return [(caption(keys[0]), LABELS[what]) for what, keys in own_keys(changed).items() if keys]


def shared_line(person: int) -> str:
    forward, reverse, left, right, fire, wait, undo = map(caption, SHARED_KEYS[person])
    return f"{forward} {reverse} drive, {left} {right} turn, {fire} fire, {wait} wait, {undo} undo"
