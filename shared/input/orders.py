"""From keys to a seat's input for a turn, in any game that lists its orders."""

from dataclasses import dataclass

from shared.errors import Refused
from shared.game import OrderKey, TurnGame
from shared.input.keys import Key, machine_name
from shared.simulation import TurnSimulation

UNDO_KEY, SEND_KEY = "BACKSPACE", "RETURN"
REVIEW_KEY = "V"  # Watches the last turn again.

_PAD = {"PAD_A": "SPACE", "PAD_B": UNDO_KEY, "PAD_Y": SEND_KEY}


@dataclass(frozen=True)
class Draft:
    """A seat's input for the turn so far. Once sealed, it has been sent."""

    value: bytes = b""
    sealed: bool = False


class OrderEntry:
    """It keeps no draft of its own, since only the server's comes back after a reconnection."""

    def __init__(self, game: TurnGame) -> None:
        self.orders = {order.key: order for order in game.orders}
        self._counts = game.orders_per_turn
        self.editing = {UNDO_KEY: "Undo", SEND_KEY: "Send"}  # The other keys, and their labels.
        if len(self._counts) == 1:
            del self.editing[SEND_KEY]

    def name_of(self, key: Key) -> str | None:
        """Which of `orders` or `editing` a key or a gamepad's button is."""
        name = _PAD.get(key.name) or machine_name(key.name).removeprefix("PAD_")
        known = name in self.orders or name in self.editing
        return name if known and not (key.ctrl or key.alt) else None

    def buttons(self, simulation: TurnSimulation, seat: int | None) -> dict[str, str]:
        """Each key's label, for a seat or OWNER. None is someone whose turn it is not."""
        return {key: order.label for key, order in self.orders.items()} | self.editing

    def after_key(self, simulation: TurnSimulation, seat: int, draft: Draft, key: Key) -> Draft:
        """With the usual bindings. Raises Refused."""
        name = self.name_of(key)
        return draft if name is None else self.after(draft, name)

    def after_tap(
        self, simulation: TurnSimulation, seat: int, draft: Draft, x: int, y: int
    ) -> Draft:
        """At a pixel of the picture. Raises Refused."""
        return draft

    def entered(self, draft: Draft) -> list[OrderKey]:
        rest, entered = draft.value, []
        while order := next((it for it in self.orders.values() if rest.startswith(it.value)), None):
            entered.append(order)
            rest = rest[len(order.value) :]
        return entered

    def after(self, draft: Draft, name: str) -> Draft:
        """What a key of that name leads to. Raises Refused."""
        entered, counts = self.entered(draft), self._counts
        if name == UNDO_KEY:
            only_unseal = draft.sealed and SEND_KEY in self.editing
            return Draft(b"".join(it.value for it in entered[: None if only_unseal else -1]))
        if draft.sealed:
            return draft
        if name == SEND_KEY:
            if len(entered) < counts[0]:
                raise Refused("give more orders first" if entered else "give an order first")
            return Draft(draft.value, True)
        if len(entered) == counts[-1]:
            raise Refused("that is all for this turn: Enter sends them")
        complete = len(entered) + 1 == counts[0] == counts[-1]
        return Draft(draft.value + self.orders[name].value, complete)
