"""Percy's input in the window: whose key it is, and what the player is shown and told."""

from collections.abc import Callable, Sequence

from client.play.base import Play
from client.window.graphics import look
from client.window.input.base import MatchInput
from client.window.percy import key_labels
from client.window.percy.keysets import COMMANDS, KeySets
from client.window.percy.levels import LevelPicker
from client.window.shell.dialogs import Action, Dialog
from client.window.shell.screen import Shell
from client.window.widgets import KeyTable, Paragraph, Scroll, Widget
from client.window.widgets.base import MouseButton
from shared.games.percy import level_store
from shared.games.percy.arena import COLOURS
from shared.games.percy.panel import WindowView
from shared.games.percy.simulation import LOAD, Percy, load_input
from shared.input.bindings import Bindings
from shared.input.keys import Key, on_pad
from shared.input.orders import REVIEW_KEY, Draft
from shared.input.percy import (
    ARENA_BUTTONS,
    ORDER_BUTTONS,
    RECAP_KEY,
    UNDO,
    after_click,
    after_command,
    arena_answer,
    arena_answer_at,
    button_at,
    own_keys,
)
from shared.picture import Picture
from shared.review import Review
from shared.simulation import OWNER
from shared.sound import SOUND_TICKS_MAX

_ARENA_HELP = [
    ("Y, Enter", "keep the arena"),
    ("L", "load a level"),
    ("Any other key", "another arena"),
]


class _Recap(Dialog):
    """It gives way to the next round."""

    box_width = 340

    def __init__(self, app: Shell, play: Play, lines: Sequence[str], watch: Action) -> None:
        super().__init__(app, "The last round", buttons={"Watch it again": watch, "Close": None})
        self._play, self._tick = play, play.tick
        first, *rest = lines
        self._lines = Scroll(gap=1).show(Paragraph(first, look.YELLOW), *map(Paragraph, rest))

    def content(self) -> Sequence[Widget | None]:
        return (self._lines.sized(grow=1),)

    def update(self, now: float) -> None:
        if self._play.tick != self._tick:
            self.close()


class PercyInput(MatchInput):
    def __init__(self, app: Shell, play: Play) -> None:
        super().__init__(app, play)
        self._bindings = Bindings(app.settings.keys)
        self._sets = KeySets(app.settings)
        self._pointer = (-1, -1)
        self._picker: LevelPicker | None = None
        self._review = Review(play.timeline)
        self._frame: int | None = None  # Of the review.

    @property
    def percy(self) -> Percy:
        simulation = self.play.simulation
        assert isinstance(simulation, Percy)
        return simulation

    @property
    def shared_keyboard(self) -> bool:
        """Several generals share this keyboard, so nobody's orders may be shown."""
        return len(self.play.seats) > 1

    @property
    def _general(self) -> int | None:
        """The seat whose orders are on show and can be changed."""
        seats = self.play.seats
        return seats[0] if len(seats) == 1 and seats[0] in self.play.awaited else None

    def _view(self) -> WindowView:
        play = self.play
        if self._frame is not None:
            return WindowView(None, play.names, self._frame)
        view = play.view(play.seats[0] if len(play.seats) == 1 else None)
        # Our own seal shows at once, without waiting for the server's word.
        ready = view.ready.difference(play.seats) | {
            seat for seat in play.seats if self.play.draft(seat).sealed
        }
        entered = tuple(
            self.percy.slots(seat) if seat in ready else len(self.play.draft(seat).value)
            for seat in range(play.recipe.seats if self.shared_keyboard else 0)
        )
        boxes = (ARENA_BUTTONS if OWNER in play.awaited else ORDER_BUTTONS).values()
        lit = next((box for box in boxes if box.holds(*self._pointer)), None)
        return WindowView(
            view.seat, view.names, view.frame, view.draft, ready, view.deciding, lit, entered
        )

    def watch(self) -> object:
        return self.play.tick, self.percy.war.dice, self._view()

    def update(self) -> None:
        heard, self._frame = self._frame, self._review.frame(self.app.now)
        if self._frame is not None:
            frames = range(heard or 0, self._frame)[-SOUND_TICKS_MAX:]
            self.app.sound([self.percy.sound(frame) for frame in frames])
        # The turn's time ran out while a level was being chosen, and orders are now wanted.
        if self._picker and OWNER not in self.play.awaited:
            self._picker.close()
            self._picker = None

    def _recap(self) -> tuple[str, ...]:
        planning = self.play.frame is None and self._review.offered
        return self.percy.recap(self.play.names) if planning else ()

    def actions(self) -> list[tuple[str, str, Callable[[], object]]]:
        if not self._recap():
            return []
        watch = "watch it" if self._frame is None else "stop"
        return [
            (RECAP_KEY, "last round", self._read_recap),
            (REVIEW_KEY, watch, self._watch_again),
        ]

    def _read_recap(self) -> None:
        if lines := self._recap():
            self.app.push(_Recap(self.app, self.play, lines, self._watch_again))

    def _watch_again(self) -> None:
        if self._recap():
            self._review.toggle(self.app.now)

    def picture(self) -> Picture:
        return self.percy.picture(self._view())

    def keys(self) -> list[tuple[str, str]]:
        return _ARENA_HELP if OWNER in self.play.awaited else self._order_keys()

    def _order_keys(self) -> list[tuple[str, str]]:
        if len(self.play.seats) != 1:
            seats = enumerate(self.play.seats)
            return [(COLOURS[seat].title(), self._sets.brief(each)) for each, seat in seats]
        forward, reverse, left, right, *_ = key_labels.own_labels(self._bindings).values()
        driving = [(f"{forward} {reverse}", "drive"), (f"{left} {right}", "turn")]
        return driving + key_labels.own_table(self._bindings)[4:]

    def help(self) -> list[Widget]:
        seats = self.play.seats
        if len(seats) == 1:
            rows = [*self._order_keys(), ("Click a cell", "drive there"), ("Right click", "undo")]
        else:
            rows = [(self.play.names[s], self._sets.line(n)) for n, s in enumerate(seats)]
        rows += [key_labels.GAMEPAD] if seats else []
        rows += [
            (f"{RECAP_KEY}, L1", "read what happened in the last round"),
            (f"{REVIEW_KEY}, R1", "watch it again"),
        ]
        if not self.play.owner:
            return [KeyTable(rows)]
        arena = [Paragraph("When an arena is proposed:"), KeyTable(_ARENA_HELP)]
        return [*arena, KeyTable(rows)] if OWNER in self.play.awaited else [KeyTable(rows), *arena]

    def note(self) -> str:
        if self._frame is not None:
            return "The last round again. Any key goes back."
        summary = "".join(self._recap()[:1])
        if self._general is None:
            return summary
        keys = key_labels.own_labels(self._bindings)
        if self.play.draft(self._general).sealed:
            return f"Your orders are in. {keys[UNDO]} takes them back."
        if (command := button_at(*self._pointer)) is not None:
            return f"{key_labels.LABELS[command].capitalize()} ({keys[command]})"
        return summary or "Use the keys, the buttons, or click a cell to drive there."

    def key_down(self, key: Key) -> bool:
        if key.ctrl or key.alt:
            return False
        looks_back = {
            **dict.fromkeys((RECAP_KEY, "PAD_LEFTSHOULDER"), self._read_recap),
            **dict.fromkeys((REVIEW_KEY, "PAD_RIGHTSHOULDER"), self._watch_again),
        }
        if key.name in looks_back and not self._command_for(key):
            looks_back[key.name]()
            return True
        self._review.stop()
        if OWNER in self.play.awaited:
            return self._frame is not None or self._answer_by_key(key)
        if not (found := self._command_for(key)) or found[0] not in self.play.awaited:
            return False
        if not key.repeat or (found[1] == UNDO and not self.shared_keyboard):
            self._enter(*found)
        return True

    def _command_for(self, key: Key) -> tuple[int, int] | None:
        """A seat, and what the key asks of it."""
        seats = self.play.seats
        if self.shared_keyboard and not on_pad(key.name):
            if (found := self._sets.find(key.name)) and found[0] < len(seats):
                return seats[found[0]], COMMANDS[found[1]]
        elif (person := key.pad if self.shared_keyboard else 0) < len(seats):
            command = own_keys(self._bindings).get(key.name)
            return None if command is None else (seats[person], command)
        return None

    def _enter(self, seat: int, command: int) -> None:
        draft = self.play.draft(seat)
        self._order(seat, after_command(self.percy, seat, draft, command, self.shared_keyboard))

    def _order(self, seat: int, draft: Draft | None) -> None:
        if draft:
            self.play.order(seat, draft.value, draft.sealed)

    def _answer_by_key(self, key: Key) -> bool:
        answer = arena_answer(key.name)
        if answer and not key.repeat:
            self._answer(answer)
        return answer is not None

    def _answer(self, answer: bytes) -> None:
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
        if self._frame is not None:
            self._review.stop()
        elif OWNER in self.play.awaited:
            if answer := arena_answer_at(x, y):
                self._answer(answer)
        elif seat is not None and button == "right":
            self._enter(seat, UNDO)
        elif seat is not None:
            self._order(seat, after_click(self.percy, seat, self.play.draft(seat), x, y))
