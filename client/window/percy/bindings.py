"""Which key gives which order, and how that is told to the player."""

from shared.games.percy.battle import FIRE, FORWARD, LEFT, REVERSE, RIGHT, WAIT
from shared.games.percy.game import GAME
from shared.input.bindings import Bindings, key_label, on_pad

UNDO, SEND = -1, -2  # Where an order is expected.

LABELS = {**{order.value[0]: order.label for order in GAME.orders}, UNDO: "undo", SEND: "send"}
GAMEPAD = ("Gamepad", "the pad drives, A fires, X waits, B undoes, Y sends")

# The window's own actions, which the user can rebind, and Percy's keys beside them.
_ACTIONS = {"up": FORWARD, "down": REVERSE, "left": LEFT, "right": RIGHT, "fire": FIRE}
_ACTIONS |= {"space": WAIT, "return": SEND}
_KEYS = {"SPACE": FIRE, "W": WAIT, ".": WAIT, "NUM_5": WAIT, "RETURN": SEND}
_KEYS |= dict.fromkeys(("BACKSPACE", "DELETE"), UNDO)


def own_keys(bound: Bindings) -> dict[str, int]:
    """What each key asks for, from someone who has the keyboard to themselves."""
    keys = {key: command for key, command in _KEYS.items() if not bound.action(key)}
    for action, command in _ACTIONS.items():
        # Alt is a joystick's fire, but here every Alt+Tab would cost an order.
        keys |= {key: command for key in bound.keys(action) if not key.endswith(("ALT", "OPTION"))}
    if bound.keys("fire")[-2:] == ["PAD_A", "PAD_B"] or not bound.action("PAD_B"):
        keys["PAD_B"] = UNDO
    return keys


def own_labels(bound: Bindings) -> dict[int, str]:
    """The first key for each command, as it is shown."""
    keys = [(key, command) for key, command in own_keys(bound).items() if not on_pad(key)]
    return {
        wanted: next((key_label(key) for key, command in keys if command == wanted), "-")
        for wanted in LABELS
    }


def own_table(bound: Bindings) -> list[tuple[str, str]]:
    return [(key, LABELS[command]) for command, key in own_labels(bound).items()]
