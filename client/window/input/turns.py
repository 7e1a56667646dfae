"""Input for any game in turns: a key and a button for each of its orders."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from client.play.base import Play
from client.window.graphics import lettering, look
from client.window.input.base import MatchInput
from client.window.widgets import Button, Widget
from shared.errors import Refused
from shared.game import OrderKey, TurnGame
from shared.input.bindings import key_label
from shared.input.keyboard import machine_name
from shared.input.keys import Key
from shared.simulation import OWNER, TurnSimulation

if TYPE_CHECKING:
    from client.window.shell.app import App

_PAD = {"PAD_A": "SPACE", "PAD_B": "BACKSPACE", "PAD_Y": "RETURN"}


class TurnInput(MatchInput):
    def __init__(self, app: "App", play: Play) -> None:
        super().__init__(app, play)
        assert isinstance(play.game, TurnGame)
        self._orders = {order.key: order for order in play.game.orders}
        self._counts = play.game.orders_per_turn
        self._editing = {"BACKSPACE": "Undo", "RETURN": "Send"}
        if len(self._counts) == 1:
            del self._editing["RETURN"]

    @property
    def _seat(self) -> int | None:
        """Of those awaited from this computer, the first that has not sent its orders."""
        awaited = self.play.awaited
        unsent = (seat for seat in awaited if not self.play.draft(seat).sealed)
        return next(unsent, awaited[-1] if awaited else None)

    def _entered(self, seat: int) -> list[OrderKey]:
        """Read from the draft, which is all that comes back after a reconnect."""
        rest, entered = self.play.draft(seat).value, []
        while order := next(
            (it for it in self._orders.values() if rest.startswith(it.value)), None
        ):
            entered.append(order)
            rest = rest[len(order.value) :]
        return entered

    def keys(self) -> Sequence[tuple[str, str]]:
        own = [(key_label(order.key), order.label) for order in self._orders.values()]
        # A button that is named after its key explains itself.
        rows = [row for row in own if row[0] != row[1]]
        rows += [(key_label(key), label.lower()) for key, label in self._editing.items()]
        return self.play.game.keys or rows

    def tools(self) -> Sequence[Widget]:
        if not self.play.seats and self._seat is None:
            return ()
        labels = {key: order.label for key, order in self._orders.items()}
        return [
            Button(label, partial(self._obey, key), enabled=self._seat is not None).sized(
                lettering.width(label) + 10
            )
            for key, label in (labels | self._editing).items()
        ]

    def watch(self) -> object:
        return self._seat, self.play.tick

    def note(self) -> str:
        if (seat := self._seat) is None:
            return self._waiting_for()
        if self.play.draft(seat).sealed:
            return "Your orders are in. Backspace takes them back."
        if not (labels := ", ".join(order.label for order in self._entered(seat))):
            return "Your turn: give your orders."
        return f"Your orders: {labels}." + " Enter sends them." * ("RETURN" in self._editing)

    def _waiting_for(self) -> str:
        play, simulation = self.play, self.play.simulation
        assert isinstance(simulation, TurnSimulation)
        if play.frame is not None or play.outcome:
            return ""
        names = {**dict(enumerate(play.names)), OWNER: "the room's owner"}
        ready = play.view(None).ready
        awaited = [names.get(seat) for seat in simulation.awaited() if seat not in ready]
        return f"Waiting for {who}." if (who := ", ".join(filter(None, awaited))) else ""

    def key_down(self, key: Key) -> bool:
        name = _PAD.get(key.name) or machine_name(key.name).removeprefix("PAD_")
        if key.ctrl or key.alt or name not in (*self._orders, *self._editing):
            return False
        if name == "BACKSPACE" or not key.repeat:
            self._obey(name)
        return True

    def _obey(self, key: str) -> None:
        if (seat := self._seat) is None:
            return
        try:
            self.play.order(seat, *self._after(seat, key))
        except Refused as refusal:
            self.app.toast(lettering.sentence(str(refusal)), look.ORANGE)

    def _after(self, seat: int, key: str) -> tuple[bytes, bool]:
        """The draft that a key leads to, and whether that is sent. Raises Refused."""
        draft, entered, counts = self.play.draft(seat), self._entered(seat), self._counts
        if key == "BACKSPACE":
            only_unseal = draft.sealed and "RETURN" in self._editing
            return b"".join(it.value for it in entered[: None if only_unseal else -1]), False
        if draft.sealed:
            return draft.value, True
        if key == "RETURN":
            if len(entered) < counts[0]:
                raise Refused("give more orders first" if entered else "give an order first")
            return draft.value, True
        if len(entered) == counts[-1]:
            raise Refused("that is all for this turn: Enter sends them")
        return draft.value + self._orders[key].value, len(entered) + 1 == counts[0] == counts[-1]
