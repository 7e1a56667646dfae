"""The desk for any game in turns: a key and a button for each of its orders."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from client.play.base import Draft, Play
from client.window import lettering, look
from client.window.keys import Key
from client.window.match.bindings import key_label
from client.window.match.desk import Desk
from client.window.match.keyboard import machine_name
from client.window.widgets import Button, Widget
from shared.errors import Refused
from shared.game import OrderKey, TurnGame

if TYPE_CHECKING:
    from client.window.app import App

_PAD = {"PAD_A": "SPACE", "PAD_B": "BACKSPACE", "PAD_Y": "RETURN"}


class TurnDesk(Desk):
    def __init__(self, app: "App", play: Play) -> None:
        super().__init__(app, play)
        assert isinstance(play.game, TurnGame)
        self._orders = {order.key: order for order in play.game.orders}

    @property
    def _seat(self) -> int | None:
        """Of those awaited from this computer, the first that has not sent its orders."""
        awaited = self.play.awaited
        unsent = (seat for seat in awaited if not self._draft(seat).sealed)
        return next(unsent, awaited[-1] if awaited else None)

    def _draft(self, seat: int) -> Draft:
        return self.play.drafts.get(seat, Draft())

    def _entered(self, seat: int) -> list[OrderKey]:
        """Read from the draft, which is all that comes back after a reconnect."""
        rest, entered = self._draft(seat).value, []
        while fitting := [it for it in self._orders.values() if rest.startswith(it.value)]:
            entered.append(order := max(fitting, key=lambda it: len(it.value)))
            rest = rest[len(order.value) :]
        return entered

    def keys(self) -> Sequence[tuple[str, str]]:
        own = [(key_label(order.key), order.label) for order in self._orders.values()]
        return self.play.game.keys or [*own, ("Backspace", "undo"), ("Enter", "send")]

    def tools(self) -> Sequence[Widget]:
        if not self.play.seats and self._seat is None:
            return ()
        labels = {key: order.label for key, order in self._orders.items()}
        return [
            Button(label, partial(self._obey, key), enabled=self._seat is not None).sized(
                lettering.width(label) + 10
            )
            for key, label in (labels | {"BACKSPACE": "Undo", "RETURN": "Send"}).items()
        ]

    def watch(self) -> object:
        return self._seat

    def note(self) -> str:
        if (seat := self._seat) is None:
            return ""
        if self._draft(seat).sealed:
            return "Your orders are in. Backspace takes them back."
        labels = ", ".join(order.label for order in self._entered(seat))
        return f"Your orders: {labels}. Enter sends them." if labels else "Give your orders."

    def key_down(self, key: Key) -> bool:
        name = _PAD.get(key.name) or machine_name(key.name).removeprefix("PAD_")
        if key.ctrl or key.alt or name not in (*self._orders, "BACKSPACE", "RETURN"):
            return False
        if name == "BACKSPACE" or not key.repeat:
            self._obey(name)
        return True

    def _obey(self, key: str) -> None:
        if (seat := self._seat) is None:
            return
        draft = self._draft(seat)
        try:
            if key == "RETURN":
                self.play.order(seat, draft.value, sealed=True)
            elif key == "BACKSPACE":
                kept = b"".join(order.value for order in self._entered(seat)[:-1])
                self.play.order(seat, draft.value if draft.sealed else kept)
            elif not draft.sealed:
                self.play.order(seat, draft.value + self._orders[key].value)
        except Refused as refusal:
            self.app.toast(lettering.sentence(str(refusal)), look.ORANGE)
