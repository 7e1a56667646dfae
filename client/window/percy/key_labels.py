"""How Percy's keys are told to the player."""

from shared.games.percy.game import GAME
from shared.input.bindings import Bindings
from shared.input.keys import key_label, on_pad
from shared.input.percy import SEND, UNDO, own_keys

LABELS = {**{order.value[0]: order.label for order in GAME.orders}, UNDO: "undo", SEND: "send"}
GAMEPAD = ("Gamepad", "the pad drives, A fires, X waits, B undoes, Y sends")


def own_labels(bound: Bindings) -> dict[int, str]:
    """The first key for each command, as it is shown."""
    keys = [(key, command) for key, command in own_keys(bound).items() if not on_pad(key)]
    return {
        wanted: next((key_label(key) for key, command in keys if command == wanted), "-")
        for wanted in LABELS
    }


def own_table(bound: Bindings) -> list[tuple[str, str]]:
    return [(key, LABELS[command]) for command, key in own_labels(bound).items()]
