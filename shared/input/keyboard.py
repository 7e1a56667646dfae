"""From keys, gamepads and typed text to the controls that a seat holds in a clock game.

In play a key is down for exactly as long as it is held. At a prompt, characters are queued and
are tapped out at the machine's own pace, in whatever chords give them on that machine.
"""

from collections import deque
from typing import Literal

from shared.controls import Controls, Stick
from shared.input.bindings import DIRECTIONS, STICK, Bindings
from shared.input.keys import Key, machine_name, on_pad

Mode = Literal["auto", "type", "play"]

# A machine leaves its prompt for a moment after each line, and the typist does not wait for it.
GRACE_TICKS = 25
# Text typed ahead waits this long for the next prompt, and is then forgotten.
PATIENCE_TICKS = 250
# A quick answer comes before the game has seen the key that asks.
ASKING_TICKS = 6
CHARACTERS_MAX = 20_000

_EDITING = {"RETURN": "\n", "BACKSPACE": "\b", "DELETE": "\b"}
_PLAIN = str.maketrans({"\t": " ", "\r": "\n", "\xa0": " ", "“": '"', "”": '"', "‘": "'", "’": "'"})


def _printable(name: str) -> bool:
    return len(machine_name(name)) == 1 or name == "SPACE"


class Keyboard:
    """Give it the keys and `tick`, and read `bits` after each."""

    def __init__(self, controls: Controls, stick: Stick, bindings: Bindings) -> None:
        self.controls, self._stick, self._bindings = (
            controls,
            stick,
            bindings.without(controls.own_keys),
        )
        self.mode: Mode = "auto"
        self._down: dict[tuple[str, int], int] = {}  # What each key holds in play.
        self._pressed: dict[str, int] = {}  # The machine's own keys, held whatever the mode.
        self._queue: deque[int] = deque()  # Chords that wait to be typed.
        self._chord = 0
        self._busy_ticks = 0  # Until the chord has been down, and then up, for long enough.
        self._since_prompt = PATIENCE_TICKS
        self._asking = False
        self._since_asked = ASKING_TICKS
        self._broken_by: tuple[str, int] | None = None
        self._last: tuple[str, int] | None = None  # The key that the system would repeat,
        self._last_types = False  # whether it went down to type,
        self._last_text = ""  # and what it has typed.

    @property
    def typing(self) -> bool:
        if self.mode == "auto":
            return bool(self.controls.typed) and self._since_prompt < GRACE_TICKS
        return self.mode == "type"

    @property
    def busy(self) -> bool:
        return bool(self._queue or self._busy_ticks)

    @property
    def waiting(self) -> int:
        return len(self._queue)

    @property
    def bits(self) -> int:
        if self._broken_by:
            return self._down[self._broken_by]
        bits = self._chord
        for pressed in self._pressed.values():
            bits |= pressed
        if not self.typing:
            for held in self._down.values():
                bits |= held
        return bits

    def tick(self, ticks: int, wants_text: bool, asking: bool = False) -> None:
        """The simulation has taken this many more steps, perhaps none."""
        self._since_asked += ticks
        if self._since_asked >= ASKING_TICKS:
            self._asking = asking
        self._since_prompt = 0 if wants_text else self._since_prompt + ticks
        if self.mode != "type" and self._since_prompt >= PATIENCE_TICKS:
            self._queue.clear()
        gap = self.controls.gap_ticks
        self._busy_ticks = max(self._busy_ticks - ticks, gap if self._chord else 0)
        if self._busy_ticks <= gap:
            self._chord = 0
        if self._queue and not self._busy_ticks and (wants_text or self.mode == "type"):
            self._chord = self._queue.popleft()
            self._busy_ticks = self.controls.hold_ticks + gap

    def set_mode(self, mode: Mode) -> None:
        self.mode = mode
        self.forget()

    def next_mode(self) -> None:
        """First to whichever it is not doing now, and then back to choosing by itself."""
        other: Mode = "play" if self.typing else "type"
        self.set_mode(other if self.mode == "auto" else "auto")

    def use_stick(self, stick: Stick) -> None:
        self._stick = stick

    def forget(self) -> None:
        """Drop whatever has not been typed yet."""
        self._queue.clear()

    def release(self) -> None:
        self._down.clear()
        self._pressed.clear()
        self._broken_by = self._last = None
        self.forget()

    def hold(self, name: str, down: bool) -> None:
        """One of `controls.keys` itself, as on a keyboard drawn on a screen."""
        if down:
            self._pressed[name] = self.controls.keys[name]
        else:
            self._pressed.pop(name, None)

    def key_down(self, key: Key) -> None:
        which, action = (key.name, key.pad), self._bindings.action(key.name)
        if not key.repeat:
            self._down[which] = self._held_bits(key.name, action)
            self._last, self._last_types, self._last_text = which, False, ""
            if not action and machine_name(key.name) == self.controls.asks:
                self._asking, self._since_asked = not self._asking, 0
        if action == "break" and self._down.get(which):
            self._broken_by = which
            self.forget()
        elif self.typing:
            if not (key.repeat and self.busy):
                self._type_key(key, action)
        elif not key.repeat:
            self.forget()

    def key_up(self, key: Key) -> None:
        which = key.name, key.pad
        self._down.pop(which, None)
        if which == self._broken_by:
            self._broken_by = None
        if which == self._last:
            self._last = None

    def text(self, text: str) -> None:
        """What the user's layout made of the last key."""
        if not self.typing or (self._last and not self._last_types):
            return
        # A held key repeats faster than a machine can take it.
        if not (self._last and text == self._last_text and self.busy):
            self._last_text = text
            self.type(text)

    def type(self, text: str) -> str:
        """Queue text. Returns the characters that the machine has no keys for."""
        typed, lacking = self.controls.typed, ""
        for char in text.replace("\r\n", "\n").translate(_PLAIN):
            if chords := typed.get(char) or typed.get(char.upper()):
                self._queue.extend(chords)
            elif char not in lacking:
                lacking += char
        return lacking

    def _held_bits(self, name: str, action: str | None) -> int:
        controls = self.controls
        own = controls.keys.get(machine_name(name))
        if action in STICK:
            bound = self._stick[STICK.index(action)]
        elif action in ("space", "return", "break"):
            bound = controls.keys.get(action.upper(), controls.other)
        elif action == "give_up":
            bound = controls.give_up or controls.other
        else:
            return controls.other if own is None else own
        if own is None or own in self._stick or name.startswith("NUM_"):
            return bound
        if name in controls.answers:
            return own if self._asking else bound
        return bound | own

    def _cursor(self, direction: int) -> tuple[int, ...]:
        """Whichever stick is chosen, at a prompt the arrows move the cursor."""
        first = next(iter(self.controls.sticks.values()))
        return self.controls.typed.get("↑↓←→"[direction], (first[direction],))

    def _type_key(self, key: Key, action: str | None) -> None:
        keys, name = self.controls.keys, machine_name(key.name)
        held = {machine_name(down) for down, _ in self._down}
        shifts = sum(keys.get(shift, 0) for shift in held & {"SHIFT", "CTRL"})
        # Windows reports AltGr as Ctrl and Alt.
        with_ctrl = "CTRL" in held and not key.alt
        if name in ("SHIFT", "CTRL"):
            if held >= {"SHIFT", "CTRL"}:  # On a Spectrum, this is how extended mode begins.
                self._queue.append(shifts)
        elif _printable(key.name) and not with_ctrl:
            self._last_types = True
        elif action in DIRECTIONS and not _printable(key.name):
            self._queue.extend(self._cursor(DIRECTIONS.index(action)))
        elif with_ctrl and name in keys:
            self._queue.append(shifts | keys[name])
        elif action == "space":
            self.type(" ")
        elif action == "return" or (action == "fire" and on_pad(name)):
            self.type("\n")
        elif name in _EDITING:
            self.type(_EDITING[name])
        else:
            self._last_types = True  # A dead key, or a letter of some other alphabet.
