"""Turns keys and clicks into Percy's orders, and into the owner's answer to a proposed arena."""

from client.play.base import Play
from client.window.input.base import MatchInput
from client.window.percy import bindings
from client.window.percy.bindings import SEND, UNDO
from client.window.percy.keysets import COMMANDS, KeySets
from client.window.percy.levels import LevelPicker
from client.window.shell.app import App
from client.window.widgets import KeyTable, Paragraph, Widget
from client.window.widgets.base import MouseButton
from shared.games.percy import layout, level_store
from shared.games.percy.arena import COLOURS, WALL
from shared.games.percy.battle import SLOTS, WAIT, living, rehearse, route
from shared.games.percy.panel import WindowView
from shared.games.percy.simulation import ANOTHER, KEEP, LOAD, Percy, load_input
from shared.input.bindings import Bindings, on_pad
from shared.input.keys import ARROWS, Key
from shared.picture import Picture
from shared.simulation import OWNER

_ORDER_BUTTONS = {**layout.ORDER_BUTTONS, UNDO: layout.UNDO_BUTTON, SEND: layout.SEND_BUTTON}
_ARENA_BUTTONS = {
    KEEP: layout.KEEP_BUTTON,
    ANOTHER: layout.ANOTHER_BUTTON,
    LOAD: layout.LOAD_BUTTON,
}
_ARENA_KEYS = {"Y": KEEP, "PAD_A": KEEP, "L": LOAD, "PAD_X": LOAD}
_ARENA_HELP = [("Y", "keep the arena"), ("L", "load a level"), ("Any other key", "another arena")]
_OTHER_KEYS = {*ARROWS, "SPACE", "RETURN", "BACKSPACE", "DELETE"}


class PercyInput(MatchInput):
    def __init__(self, app: App, play: Play) -> None:
        super().__init__(app, play)
        self._bound = Bindings(app.settings.keys)
        self._sets = KeySets(app.settings)
        self._pointer = (-1, -1)
        self._picker: LevelPicker | None = None

    @property
    def percy(self) -> Percy:
        simulation = self.play.simulation
        assert isinstance(simulation, Percy)
        return simulation

    @property
    def crowded(self) -> bool:
        """Several generals share this keyboard, so nobody's orders may be shown."""
        return len(self.play.seats) > 1

    @property
    def _general(self) -> int | None:
        """The seat whose orders are on show and can be changed."""
        seats = self.play.seats
        return seats[0] if len(seats) == 1 and seats[0] in self.play.awaited else None

    def _view(self) -> WindowView:
        play = self.play
        view = play.view(play.seats[0] if len(play.seats) == 1 else None)
        # Our own seal shows at once, without waiting for the server's word.
        ready = view.ready.difference(play.seats) | {
            seat for seat in play.seats if self.play.draft(seat).sealed
        }
        entered = tuple(
            self.percy.slots(seat) if seat in ready else len(self.play.draft(seat).value)
            for seat in range(play.recipe.seats if self.crowded else 0)
        )
        boxes = (_ARENA_BUTTONS if OWNER in play.awaited else _ORDER_BUTTONS).values()
        lit = next((box for box in boxes if box.holds(*self._pointer)), None)
        return WindowView(
            view.seat, view.names, view.frame, view.draft, ready, view.deciding, lit, entered
        )

    def watch(self) -> object:
        return self.play.tick, self.percy.war.dice, self._view()

    def update(self) -> None:
        # The turn's time ran out while a level was being chosen, and orders are now wanted.
        if self._picker and OWNER not in self.play.awaited:
            self._picker.close()
            self._picker = None

    def picture(self) -> Picture:
        return self.percy.picture(self._view())

    def keys(self) -> list[tuple[str, str]]:
        return _ARENA_HELP if OWNER in self.play.awaited else self._order_keys()

    def _order_keys(self) -> list[tuple[str, str]]:
        if len(self.play.seats) != 1:
            seats = enumerate(self.play.seats)
            return [(COLOURS[seat].title(), self._sets.brief(each)) for each, seat in seats]
        forward, reverse, left, right, *_ = bindings.own_labels(self._bound).values()
        driving = [(f"{forward} {reverse}", "drive"), (f"{left} {right}", "turn")]
        return driving + bindings.own_table(self._bound)[4:]

    def help(self) -> list[Widget]:
        seats = self.play.seats
        if len(seats) == 1:
            rows = [*self._order_keys(), ("Click a cell", "drive there"), ("Right click", "undo")]
        else:
            rows = [(self.play.names[s], self._sets.line(n)) for n, s in enumerate(seats)]
        rows += [bindings.GAMEPAD] if seats else []
        if not self.play.owner:
            return [KeyTable(rows)]
        arena = [Paragraph("When an arena is proposed:"), KeyTable(_ARENA_HELP)]
        return [*arena, KeyTable(rows)] if OWNER in self.play.awaited else [KeyTable(rows), *arena]

    def note(self) -> str:
        if self._general is None:
            return ""
        keys = bindings.own_labels(self._bound)
        if self.play.draft(self._general).sealed:
            return f"Your orders are in. {keys[UNDO]} takes them back."
        for command, box in _ORDER_BUTTONS.items():
            if box.holds(*self._pointer):
                return f"{bindings.LABELS[command].capitalize()} ({keys[command]})"
        return "Use the keys, the buttons, or click a cell to drive there."

    def key_down(self, key: Key) -> bool:
        if key.ctrl or key.alt:
            return False
        if OWNER in self.play.awaited:
            return self._judge_by_key(key)
        if not (found := self._command_for(key)) or found[0] not in self.play.awaited:
            return False
        if not key.repeat or (found[1] == UNDO and not self.crowded):
            self._obey(*found)
        return True

    def _command_for(self, key: Key) -> tuple[int, int] | None:
        """A seat, and what the key asks of it."""
        seats = self.play.seats
        if self.crowded and not on_pad(key.name):
            if (found := self._sets.find(key.name)) and found[0] < len(seats):
                return seats[found[0]], COMMANDS[found[1]]
        elif (person := key.pad if self.crowded else 0) < len(seats):
            command = bindings.own_keys(self._bound).get(key.name)
            return None if command is None else (seats[person], command)
        return None

    def _obey(self, seat: int, command: int) -> None:
        draft, slots = self.play.draft(seat), self.percy.slots(seat)
        if command == SEND:
            self.play.order(seat, draft.value, True)
        elif command == UNDO:
            only_unseal = draft.sealed and not self.crowded
            self.play.order(seat, draft.value if only_unseal else draft.value[:-1])
        elif not draft.sealed and len(draft.value) < slots:
            value = draft.value + bytes([command])
            self.play.order(seat, value, self.crowded and len(value) == slots)

    def _judge_by_key(self, key: Key) -> bool:
        name = key.name
        ordinary = len(name) == 1 or name in _OTHER_KEYS or name.startswith(("NUM_", "PAD_"))
        if ordinary and not key.repeat:
            self._judge(_ARENA_KEYS.get(name, ANOTHER))
        return ordinary

    def _judge(self, answer: bytes) -> None:
        if answer == LOAD:
            self._picker = LevelPicker(self.app, self._propose_level)
            self.app.push(self._picker)
        elif not self.play.draft(OWNER).sealed:
            self.play.order(OWNER, answer, True)

    def _propose_level(self, name: str) -> None:
        self.play.order(OWNER, load_input(name, level_store.load(name)), True)

    def hover(self, x: int, y: int) -> None:
        self._pointer = (x, y)

    def click(self, x: int, y: int, button: MouseButton, dragging: bool) -> None:
        seat = self._general
        if dragging:
            return
        if OWNER in self.play.awaited:
            for answer, box in _ARENA_BUTTONS.items():
                if box.holds(x, y):
                    self._judge(answer)
        elif seat is not None and button == "right":
            self._obey(seat, UNDO)
        elif seat is not None and (cell := layout.cell_under(x, y)) != WALL:
            self._drive_to(seat, cell)
        elif seat is not None:
            for command, box in _ORDER_BUTTONS.items():
                if box.holds(x, y):
                    self._obey(seat, command)

    def _drive_to(self, seat: int, cell: int) -> None:
        """Fill the current tank's slots with as much of the way as fits."""
        war, draft = self.percy.war, self.play.draft(seat)
        unfilled = living(war.tanks, seat)[len(draft.value) // SLOTS :]
        if draft.sealed or not unfilled:
            return
        acts = rehearse(war.tanks, war.level.blocks, seat, draft.value)
        army, free = acts[-1].after if acts else war.tanks, SLOTS - len(draft.value) % SLOTS
        if unfilled[1:] and cell == army[unfilled[1]].cell:  # On to the other tank.
            way = bytes([WAIT] * free)
        else:
            tank = army[unfilled[0]]
            others = {other.cell for other in army if other.armour} - {tank.cell, cell}
            way = route(tank, cell, others.union(war.level.blocks))
        self.play.order(seat, draft.value + way[:free])
