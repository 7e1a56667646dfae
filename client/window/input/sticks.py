"""What the arrows and fire work in a program: one of its joysticks, or five of its keys."""

from typing import TYPE_CHECKING

from client.play.base import Play
from client.window.input.rebinding import Capture
from client.window.widgets import Button, Stepper, Widget
from shared.controls import Controls, Stick
from shared.input.bindings import STICK, key_label
from shared.input.keyboard import machine_name
from shared.input.keys import Key

if TYPE_CHECKING:
    from client.window.shell.app import App


class StickChoice:
    """Remembered for each program by its title: a stick's name, or the names of five keys."""

    def __init__(self, app: "App", controls: Controls, play: Play) -> None:
        self._app, self._controls, self._play = app, controls, play
        self._own: tuple[str, ...] = ()  # The keys last mapped, while a joystick is tried.

    @property
    def offered(self) -> bool:
        return bool(self._controls.layout) or len(self._controls.sticks) > 1

    @property
    def _chosen(self) -> tuple[str, ...]:
        names = tuple(self._app.settings.sticks.get(self._play.title, ()))
        known = self._controls.sticks if len(names) == 1 else self._controls.keys
        if len(names) in (1, len(STICK)) and all(name in known for name in names):
            return names
        # At one machine each seat starts with another stick, so that none steers a rival.
        sticks, play = list(self._controls.sticks), self._play
        return (sticks[play.seats[0] % len(sticks) if play.seats and not play.race else 0],)

    @property
    def stick(self) -> Stick:
        first, *rest = names = self._chosen
        if rest:
            return Stick(*(self._controls.keys[name] for name in names))
        return self._controls.sticks[first]

    def stick_of(self, player: int) -> Stick:
        """The first player at this computer has the chosen one, and the others those left."""
        spare = [stick for stick in self._controls.sticks.values() if stick != self.stick]
        return spare[(player - 1) % len(spare)] if player and spare else self.stick

    @property
    def label(self) -> str:
        return _label(self._chosen)

    def _choose(self, names: tuple[str, ...]) -> None:
        self._app.settings.sticks[self._play.title] = list(names)
        self._app.settings.save()

    def rows(self) -> list[Widget]:
        chosen = self._chosen
        self._own = chosen if len(chosen) > 1 else self._own
        choices = [(name,) for name in self._controls.sticks] + [self._own] * bool(self._own)
        hint = "What the arrows and fire work. Choose the same in the game's own menu."
        mapping = "For a game with no joystick: make the arrows and fire press its keys."
        return [
            Stepper("Arrows", choices, chosen, self._choose, show=_label, hint=hint),
            Button("Use the game's own keys…", self._ask_for_keys, hint=mapping),
        ]

    def _ask_for_keys(self) -> None:
        names: list[str] = []

        def question() -> str:
            so_far = f"\nSo far: {' '.join(map(key_label, names))}" if names else ""
            return f"Press the key that the game uses for {STICK[len(names)].upper()}.{so_far}"

        def accept(key: Key) -> bool:
            if (name := machine_name(key.name)) not in self._controls.keys:
                capture.message = f"This machine has no such key. {question()}"
                return False
            names.append(name)
            if len(names) < len(STICK):
                capture.message = question()
                return False
            self._choose(tuple(names))
            return True

        capture = Capture(self._app, "The game's own keys", question(), accept)
        self._app.push(capture)


def _label(names: tuple[str, ...]) -> str:
    return " ".join(map(key_label, names)) if len(names) > 1 else names[0]
