"""Input for any game in turns: a key and a button for each of its orders."""

from collections.abc import Sequence
from functools import partial

from client.play.base import Play
from client.window.graphics import lettering, look
from client.window.input.base import MatchInput
from client.window.shell.screen import Shell
from client.window.widgets import Button, Widget
from shared.errors import Refused
from shared.game import TurnGame
from shared.input.keys import Key, key_label
from shared.input.orders import SEND_KEY, UNDO_KEY, OrderEntry
from shared.simulation import OWNER, TurnSimulation


class TurnInput(MatchInput):
    def __init__(self, app: Shell, play: Play) -> None:
        super().__init__(app, play)
        assert isinstance(play.game, TurnGame)
        self._entry = OrderEntry(play.game)

    @property
    def _seat(self) -> int | None:
        """Of those awaited from this computer, the first that has not sent its orders."""
        awaited = self.play.awaited
        unsent = (seat for seat in awaited if not self.play.draft(seat).sealed)
        return next(unsent, awaited[-1] if awaited else None)

    def keys(self) -> Sequence[tuple[str, str]]:
        own = [(key_label(order.key), order.label) for order in self._entry.orders.values()]
        # A button that is named after its key explains itself.
        rows = [row for row in own if row[0] != row[1]]
        rows += [(key_label(key), label.lower()) for key, label in self._entry.editing.items()]
        return self.play.game.keys or rows

    def tools(self) -> Sequence[Widget]:
        if not self.play.seats and self._seat is None:
            return ()
        labels = {key: order.label for key, order in self._entry.orders.items()}
        return [
            Button(label, partial(self._enter, key), enabled=self._seat is not None).sized(
                lettering.width(label) + 10
            )
            for key, label in (labels | self._entry.editing).items()
        ]

    def watch(self) -> object:
        return self._seat, self.play.tick

    def note(self) -> str:
        if (seat := self._seat) is None:
            return self._waiting_for()
        if self.play.draft(seat).sealed:
            return "Your orders are in. Backspace takes them back."
        entered = self._entry.entered(self.play.draft(seat))
        if not (labels := ", ".join(order.label for order in entered)):
            return "Your turn: give your orders."
        return f"Your orders: {labels}." + " Enter sends them." * (SEND_KEY in self._entry.editing)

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
        if (name := self._entry.name_of(key)) is None:
            return False
        if name == UNDO_KEY or not key.repeat:
            self._enter(name)
        return True

    def _enter(self, name: str) -> None:
        if (seat := self._seat) is None:
            return
        try:
            draft = self._entry.after(self.play.draft(seat), name)
            self.play.order(seat, draft.value, draft.sealed)
        except Refused as refusal:
            self.app.toast(lettering.sentence(str(refusal)), look.ORANGE)
