"""The four sets of keys for generals at one keyboard, and the page on which they are chosen."""

from collections.abc import Callable
from functools import partial

from client.settings import Settings
from client.window.graphics import look
from client.window.input.rebinding import Capture
from client.window.percy.key_labels import LABELS
from client.window.shell.page import Page
from client.window.shell.screen import Shell
from client.window.widgets import Button, Centre, Label, Panel, Paragraph, Row, Widget
from shared.games.percy.battle import FIRE, FORWARD, LEFT, REVERSE, RIGHT, WAIT
from shared.input.bindings import ACTIONS, PLAYING, Bindings
from shared.input.keys import Key, key_label, on_pad
from shared.input.percy import UNDO

# There is no key to send: orders go in once they are complete.
COMMANDS = (FORWARD, REVERSE, LEFT, RIGHT, FIRE, WAIT, UNDO)
PEOPLE = ("1st", "2nd", "3rd", "4th")
_USUAL = (
    ("W", "S", "A", "D", "E", "Q", "X"),
    ("UP", "DOWN", "LEFT", "RIGHT", "RETURN", "/", "BACKSPACE"),
    ("I", "K", "J", "L", "O", "U", "M"),
    ("T", "G", "F", "H", "Y", "R", "B"),
)
_SETTINGS = tuple(f"percy{person + 1}" for person in range(len(PEOPLE)))
_CHORD_KEYS = ("CTRL", "ALT", "OPTION", "COMMAND")  # Any of these held down mutes everyone's keys.
_FREE_ACTIONS = (*PLAYING, "break")  # The match screen takes the others.


class KeySets:
    """A view of the settings. A set of the wrong length counts as the usual one."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings

    def keys(self, person: int) -> list[str]:
        chosen = self._settings.keys.get(_SETTINGS[person], ())
        return [key.upper() for key in (chosen if len(chosen) == len(COMMANDS) else _USUAL[person])]

    def find(self, key: str) -> tuple[int, int] | None:
        """Whose key it is, and its place in their set."""
        sets = (self.keys(person) for person in range(len(PEOPLE)))
        return next(((n, keys.index(key)) for n, keys in enumerate(sets) if key in keys), None)

    def bind(self, person: int, place: int, key: str) -> None:
        """A key that is in use changes places with this one, so nobody is left without."""
        if other := self.find(key):
            self._put(*other, self.keys(person)[place])
        self._put(person, place, key)

    def _put(self, person: int, place: int, key: str) -> None:
        keys = self.keys(person)
        keys[place] = key
        self._settings.keys[_SETTINGS[person]] = keys

    def reset(self) -> None:
        for name in _SETTINGS:
            self._settings.keys.pop(name, None)

    def brief(self, person: int) -> str:
        """Short enough for two to share a line under the picture."""
        forward, reverse, left, right, *others = map(key_label, self.keys(person))
        driving = forward, left, reverse, right
        gap = " " * any(len(label) > 1 for label in driving)
        return "{}, {} fire, {} wait, {} undo".format(gap.join(driving), *others)

    def line(self, person: int) -> str:
        labels = map(key_label, self.keys(person))
        return "{} {} drive, {} {} turn, {} fire, {} wait, {} undo".format(*labels)


def keys_button(app: Shell) -> Button:
    hint = "Choose the keys for several people at one keyboard."
    return Button("Change keys…", lambda: app.push(KeySetsPage(app)), hint=hint)


class KeySetsPage(Page):
    title = "Percy: one keyboard"
    about = "These keys are used when two or more people play Percy at this computer."

    def __init__(self, app: Shell) -> None:
        super().__init__(app)
        self._sets = KeySets(app.settings)

    def body(self) -> Widget:
        def row(label: str, cell: Callable[[int], Widget]) -> Widget:
            cells = (cell(person).sized(72) for person in range(len(PEOPLE)))
            return Row(Label(label).sized(grow=1), *cells)

        heads = row("", lambda person: Label(f"{PEOPLE[person]} person", look.CYAN, "centre"))
        rows = [row(LABELS[it], partial(self._button, place)) for place, it in enumerate(COMMANDS)]
        advice = "A key that is in use changes places with the old one."
        # Not in the title bar, where a double click on the button that leads here would land.
        reset = Button("Usual keys", self._reset, hint="Put all four sets back.")
        foot = Row(Paragraph(advice, look.DIM).sized(grow=1), reset.sized(72, look.CONTROL))
        return Centre(Panel(heads, *rows, foot, pad=8).sized(380))

    def _button(self, place: int, person: int) -> Widget:
        text = key_label(self._sets.keys(person)[place])
        return Button(text, partial(self._ask, person, place), name=f"{person} {place}")

    def _ask(self, person: int, place: int) -> None:
        def accept(key: Key) -> bool:
            if objection := self._objection(key.name):
                self.app.toast(objection, look.ORANGE)
                return False
            self._sets.bind(person, place, key.name)
            self.app.save_settings()
            return True

        title = f"{PEOPLE[person]} person: {LABELS[COMMANDS[place]]}"
        self.app.push(Capture(self.app, title, "Press the key that you want. Esc cancels.", accept))

    def _objection(self, key: str) -> str:
        if on_pad(key):
            return "A gamepad plays for a person already."
        if key.endswith(_CHORD_KEYS):
            return f"{key_label(key)} would stop the others' keys while it is down."
        if (action := Bindings(self.app.settings.keys).action(key)) and action not in _FREE_ACTIONS:
            return f"{key_label(key)} is {ACTIONS[action].label} in every game."
        return ""

    def _reset(self) -> None:
        self._sets.reset()
        self.app.save_settings()
