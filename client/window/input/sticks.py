"""The rows of the match's menu on which the user chooses what the arrows and fire work."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from client import profiles
from client.play.base import Play
from client.window.input.rebinding import Capture
from client.window.shell.screen import Shell
from client.window.widgets import Button, Stepper, Widget
from shared.controls import Controls, Stick
from shared.errors import ZedcadeError
from shared.input.bindings import STICK
from shared.input.keys import Key, key_label, machine_name
from shared.input.sticks import StickNames, stick_for, stick_names, taught_keys


class StickChoice:
    """Remembered for each program by its title: a stick's name, or the names of five keys."""

    def __init__(self, app: Shell, controls: Controls, play: Play) -> None:
        self._app, self._controls, self._play = app, controls, play
        self._own: StickNames = ()  # The keys last mapped, while a joystick is tried.
        self._profile = None  # Its keys serve plain play too.
        with suppress(ZedcadeError):
            self._profile = profiles.find(play.recipe) if "program" in play.recipe.content else None

    @property
    def offered(self) -> bool:
        return bool(self._controls.layout) or len(self._controls.sticks) > 1

    @property
    def _chosen(self) -> StickNames:
        play = self._play
        seat = play.seats[0] if play.seats and not play.race else 0
        own = self._app.settings.sticks.get(play.title)
        return stick_names(
            self._controls, own or taught_keys(play.recipe, seat, self._profile), seat
        )

    def stick_of(self, player: int) -> Stick:
        if player and (taught := taught_keys(self._play.recipe, player, self._profile)):
            return stick_for(self._controls, stick_names(self._controls, taught, player))
        return stick_for(self._controls, self._chosen, player)

    @property
    def label(self) -> str:
        return stick_label(self._chosen)

    def _choose(self, names: StickNames) -> None:
        self._app.settings.sticks[self._play.title] = list(names)
        self._app.settings.save()

    def rows(self) -> list[Widget]:
        chosen = self._chosen
        self._own = chosen if len(chosen) > 1 else self._own
        choices = [(name,) for name in self._controls.sticks] + [self._own] * bool(self._own)
        hint = "What the arrows and fire work. Choose the same in the game's own menu."
        mapping = "For a game with no joystick: make the arrows and fire press its keys."
        ask = partial(ask_for_keys, self._app, self._controls, self._choose)
        return [
            Stepper("Arrows", choices, chosen, self._choose, show=stick_label, hint=hint),
            Button("Use the game's own keys…", ask, hint=mapping),
        ]


def ask_for_keys(app: Shell, controls: Controls, choose: Callable[[StickNames], object]) -> None:
    names: list[str] = []

    def question() -> str:
        so_far = f"\nSo far: {' '.join(map(key_label, names))}" if names else ""
        return f"Press the key that the game uses for {STICK[len(names)].upper()}.{so_far}"

    def accept(key: Key) -> bool:
        if (name := machine_name(key.name)) not in controls.keys:
            capture.message = f"This machine has no such key. {question()}"
            return False
        names.append(name)
        if len(names) < len(STICK):
            capture.message = question()
            return False
        choose(tuple(names))
        return True

    capture = Capture(app, "The game's own keys", question(), accept)
    app.push(capture)


def stick_label(names: StickNames) -> str:
    return " ".join(map(key_label, names)) if len(names) > 1 else names[0]
