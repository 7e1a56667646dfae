"""Input for every game on the clock: a keyboard, and gamepads."""

from collections.abc import Sequence
from typing import get_args

from client.play.base import Play
from client.window.graphics import look
from client.window.input.base import MatchInput
from client.window.input.keyboard_chart import keyboard_chart
from client.window.input.sticks import StickChoice
from client.window.shell.screen import Shell
from client.window.widgets import Button, KeyTable, Stepper, Widget
from shared.game import ClockGame
from shared.input.bindings import Bindings
from shared.input.keyboard import CHARACTERS_MAX, Keyboard, Mode
from shared.input.keys import Key, on_pad
from shared.race import own_part
from shared.simulation import ClockSimulation

_MODES: tuple[Mode, ...] = get_args(Mode)
_MODE_HELP = {
    "auto": "The keyboard types at a prompt, and plays everywhere else",
    "type": "The keyboard types: each character comes out as on your own keys",
    "play": "The keyboard plays: each key is the machine's key, for as long as you hold it",
}


class ClockInput(MatchInput):
    """The keyboard has the first of this computer's seats. Gamepads have the others, if any."""

    def __init__(self, app: Shell, play: Play) -> None:
        super().__init__(app, play)
        assert isinstance(play.game, ClockGame)
        self._controls = play.game.controls
        self._bindings = Bindings(app.settings.keys, self._controls.own_keys)
        self._choice = StickChoice(app, self._controls, play)
        self._keyboards = [
            Keyboard(self._controls, self._choice.stick_of(0), self._bindings)
            for _ in range(max(len(play.seats), 1))
        ]
        self._keyboard = self._keyboards[0]
        self._tick = play.tick
        self._left_ctrl = False

    @property
    def typing(self) -> bool:
        return bool(self.play.seats) and self._keyboard.typing

    @property
    def timed(self) -> bool:
        return self._keyboard.busy

    def watch(self) -> object:
        return self.typing, self._keyboard.mode

    def note(self) -> str:
        waiting = self._keyboard.waiting
        if waiting < 20 or not self.typing:
            return ""
        stop = self._bindings.label("break")
        return f"Typing: {round(waiting, -1):,} keys to go." + f" {stop} stops." * bool(stop)

    def keys(self) -> Sequence[tuple[str, str]]:
        if not self.typing:
            return self._playing_keys()
        rows = [
            ("Keyboard", "types"),
            ("Ctrl+V", "paste"),
            (self._bindings.label("break"), "BREAK"),
        ]
        return [*rows, (self._bindings.label("typing"), "hold keys instead")]

    def _playing_keys(self) -> list[tuple[str, str]]:
        """The game's list, in the words of this user's own choices."""
        rows = []
        for keys, action in self.play.game.keys:
            if self._choice.offered and keys.startswith("Arrows"):
                rows += [("Arrows", self._choice.label), ("Fire", "fire")]
            else:
                rows.append((keys, action))
        return self._bindings.reword(rows)

    def help(self) -> Sequence[Widget]:
        rows, label = self._playing_keys(), self._bindings.label
        if "BREAK" in self._controls.keys and (label("break"), "BREAK") not in rows:
            rows.append((label("break"), "BREAK"))
        if self._controls.give_up and (button := self._bindings.labels("give_up", pad=True)):
            rows.append((f"Gamepad {button[0]}", "give up a life"))
        if self._controls.typed:
            rows.append((label("typing"), "always type, always play, or switch by itself"))
            rows.append((label("paste"), "type the clipboard's text (at a prompt, also Ctrl+V)"))
        return [KeyTable(rows), *keyboard_chart(self._controls)]

    def settings(self) -> Sequence[Widget]:
        if not self.play.seats:
            return ()
        rows = self._choice.rows() if self._choice.offered else []
        if self._controls.typed:
            mode = self._keyboard.mode
            set_mode = self._keyboard.set_mode
            rows.append(Stepper("Keyboard", _MODES, mode, set_mode, hint=_MODE_HELP[mode]))
            rows.append(
                Button("Paste", self._paste_from_menu, hint="Type the text on the clipboard.")
            )
        return rows

    def _next_mode(self) -> None:
        self._keyboard.next_mode()
        self.app.toast(_MODE_HELP[self._keyboard.mode])

    def _paste_from_menu(self) -> None:
        if menu := self.app.top:
            menu.close()
        self._paste()

    def _paste(self) -> None:
        text = self.app.display.paste()
        if not text:
            self.app.toast("There is no text on the clipboard", look.ORANGE)
        elif len(text) + self._keyboard.waiting > CHARACTERS_MAX:
            self.app.toast("That is too long to type: open it as a file instead", look.ORANGE)
        elif not self.typing:
            how = f"press {self._bindings.label('typing') or 'Esc'} to type anyway"
            self.app.toast(f"The machine is not at a prompt: {how}", look.ORANGE)
        elif lacking := self._keyboard.type(text):
            shown = " ".join(c if c.isprintable() else f"U+{ord(c):04X}" for c in lacking[:10])
            self.app.toast(f"Left out, as this machine has no key for them: {shown}", look.ORANGE)

    def _keyboard_for(self, key: Key) -> Keyboard:
        others = self._keyboards[1:]
        return others[key.pad % len(others)] if others and on_pad(key.name) else self._keyboard

    def key_down(self, key: Key) -> bool:
        if not self.play.seats:
            return False
        action = self._bindings.action(key.name) if self._controls.typed else None
        self._left_ctrl |= key.name in ("LCTRL", "LCOMMAND", "RCOMMAND")
        # The right Ctrl is always the machine's.
        pasting = self.typing and key.name == "V" and self._left_ctrl and not key.alt
        if pasting or action == "paste":
            self._paste()
        elif action == "typing":
            self._next_mode()
        elif self.play.status.phase == "running" or not self.typing:
            keyboard = self._keyboard_for(key)
            keyboard.use_stick(self._choice.stick_of(self._keyboards.index(keyboard)))
            keyboard.key_down(key)
        self.update()
        return True

    def key_up(self, key: Key) -> None:
        self._left_ctrl &= key.name not in ("LCTRL", "LCOMMAND", "RCOMMAND")
        self._keyboard_for(key).key_up(key)
        self.update()

    def text(self, text: str) -> None:
        if self.play.seats and self.play.status.phase == "running":
            self._keyboard.text(text)
            self.update()

    def interrupt(self) -> None:
        self._keyboard.forget()

    def update(self) -> None:
        simulation = self.play.simulation
        assert isinstance(simulation, ClockSimulation)
        ticks, self._tick = max(self.play.tick - self._tick, 0), self.play.tick
        asking = False
        if self.play.seats:
            game, seat = own_part(simulation, self.play.seats[0])
            # Online, a racer's simulation is their own lane already.
            asking = game.asking(0 if self.play.race else seat)
        self._keyboard.tick(ticks, simulation.wants_text(), asking)
        for seat, keyboard in zip(self.play.seats, self._keyboards, strict=False):
            self.play.press(seat, keyboard.bits)
