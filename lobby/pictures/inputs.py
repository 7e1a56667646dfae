"""A viewer's keys and taps, made into the `Keys` and `Order` that a window would send."""

from abc import ABC, abstractmethod
from contextlib import suppress
from typing import Any, Protocol

from lobby.people import Person
from lobby.pictures.live import LiveShow
from shared import catalogue
from shared.errors import Refused
from shared.game import ClockGame, TurnGame
from shared.input.bindings import Bindings
from shared.input.keyboard import CHARACTERS_MAX, Keyboard
from shared.input.keys import Key
from shared.input.orders import REVIEW_KEY, UNDO_KEY, Draft
from shared.input.sticks import stick_for, stick_names, taught_keys
from shared.race import own_part
from shared.review import Review
from shared.simulation import OWNER, ClockSimulation, TurnSimulation
from shared.wire.pictures import Button, Hold, InputRequest, Press, Release, Tap, Text, UseStick
from shared.wire.requests import Keys, Order

HELD_MAX = 32

_BINDINGS = Bindings()


class Requests(Protocol):
    """Where a window's input goes. Each raises Refused."""

    def press(self, person: Person, keys: Keys, now: float) -> None: ...

    def order(self, person: Person, order: Order) -> None: ...


class Input(ABC):
    """One person's, at one seat of one match."""

    def __init__(
        self, requests: Requests, person: Person, show: LiveShow, seat: int | None
    ) -> None:
        self._requests, self._person, self._show, self._seat = requests, person, show, seat

    @abstractmethod
    def take(self, request: InputRequest, now: float) -> None:
        """Raises Refused."""

    @abstractmethod
    def advance(self, now: float) -> None:
        """On each tick at which the person is there."""

    @abstractmethod
    def described(self) -> dict[str, Any]:
        """Its fields of the scene."""

    @property
    def changed(self) -> bool:
        """Whether those have changed by themselves."""
        return False


class KeyInput(Input):
    def __init__(self, requests: Requests, person: Person, show: LiveShow, seat: int) -> None:
        super().__init__(requests, person, show, seat)
        game, simulation = show.timeline.game, show.timeline.simulation
        assert isinstance(game, ClockGame) and isinstance(simulation, ClockSimulation)
        self._controls, self._number = game.controls, seat
        self._machine, place = own_part(simulation, seat)
        self._stick = stick_names(game.controls, taught_keys(show.timeline.recipe, seat), place)
        self._keyboard = Keyboard(game.controls, stick_for(game.controls, self._stick), _BINDINGS)
        self._keyboard.tick(0, self._machine.wants_text())
        self._held: set[str] = set()
        self._tick = show.timeline.tick
        self._free_at = 0  # The tick by which the machine has had time to read the last key.
        self._used = False  # Until then the seat is left to any `Keys` of the person's own.
        self._told_typing = False

    def take(self, request: InputRequest, now: float) -> None:
        keyboard, controls, pause_ticks = self._keyboard, self._controls, 0
        self._used, running = True, self._show.match.phase == "running"
        match request:
            case Press(name, True):
                if len(self._held) >= HELD_MAX:
                    raise Refused(f"no more than {HELD_MAX} keys can be down at once")
                self._held.add(name)
                if running or not keyboard.typing:
                    keyboard.key_down(Key(name))
            case Press(name, False):
                self._held.discard(name)
                keyboard.key_up(Key(name))
            case Hold(name, down):
                if name not in controls.keys:
                    raise Refused(f"this machine has no key {name!r}")
                keyboard.hold(name, down)
                if keyboard.typing:  # The network can bring a press and its release together.
                    pause_ticks = controls.hold_ticks if down else controls.gap_ticks
            case Text(text):
                self._type(text, running)
            case Release():
                self._held.clear()
                keyboard.release()
            case UseStick(name):
                if name not in controls.sticks:
                    raise Refused(f"there is no joystick {name!r}")
                self._stick = (name,)
                keyboard.use_stick(controls.sticks[name])
        self._press(now, pause_ticks)

    def _type(self, text: str, running: bool) -> None:
        keyboard = self._keyboard
        if len(text) + keyboard.waiting > CHARACTERS_MAX:
            raise Refused("that is too long to type: bring it as a file instead")
        if len(text) <= 1:
            if running:
                keyboard.text(text)
        elif not keyboard.typing:
            raise Refused("the machine is not at a prompt, so nothing can be typed")
        elif lacking := keyboard.type(text):
            shown = " ".join(c if c.isprintable() else f"U+{ord(c):04X}" for c in lacking[:10])
            raise Refused(f"left out, as this machine has no key for them: {shown}")

    def advance(self, now: float) -> None:
        tick = self._show.timeline.tick
        if self._controls.typed:
            self._keyboard.tick(tick - self._tick, self._machine.wants_text())
        self._tick = tick
        if self._used:
            with suppress(Refused):  # They are tried again at the next tick.
                self._press(now)

    def _press(self, now: float, pause_ticks: int = 0) -> None:
        match, bits = self._show.match, self._keyboard.bits
        if match.phase == "running" and bits != match.held_keys(self._number):
            tick = max(match.timeline.tick + 1, self._free_at)
            self._requests.press(self._person, Keys(tick, bits), now)
            self._free_at = tick + pause_ticks

    @property
    def changed(self) -> bool:
        return self._keyboard.typing != self._told_typing

    def described(self) -> dict[str, Any]:
        self._told_typing = self._keyboard.typing
        return {"typing": self._told_typing, "stick": self._stick[0]}


class OrderInput(Input):
    """Also for an owner with no seat."""

    def __init__(
        self, requests: Requests, person: Person, show: LiveShow, seat: int | None
    ) -> None:
        super().__init__(requests, person, show, seat)
        game, simulation = show.timeline.game, show.timeline.simulation
        assert isinstance(game, TurnGame) and isinstance(simulation, TurnSimulation)
        self._entry, self._simulation = catalogue.order_entry(game), simulation
        self._review = show.reviews[person.id] = Review(show.timeline)
        self._reviewing = self._told_reviewing = False

    @property
    def _may_review(self) -> bool:
        return self._seat is not None and self._review.offered and bool(self._show.awaited)

    def _take_for_review(self, request: InputRequest, now: float) -> bool:
        """Anything ends a review, but a tap on it is not meant for the plan behind."""
        match request:
            case Press(name, True) if name == REVIEW_KEY:
                if self._may_review:
                    self._review.toggle(now)
                return True
            case Press(_, True) | Tap() if self._reviewing:
                self._review.stop()
                return isinstance(request, Tap)
        return False

    def _turn(self) -> int | None:
        """The seat, or OWNER, for which this person can give input now."""
        show = self._show
        awaited = show.awaited if show.visible and show.status.tick == show.timeline.tick else ()
        if OWNER in awaited and self._person is show.room.members.owner:
            return OWNER
        return self._seat if self._seat in awaited else None

    def _draft(self, seat: int) -> Draft:
        held = self._show.match.held_order(seat)
        return Draft(held.draft, held.sealed) if held else Draft()

    def take(self, request: InputRequest, now: float) -> None:
        if self._take_for_review(request, now) or (seat := self._turn()) is None:
            return
        before = self._draft(seat)
        match request:
            case Press(name, True):
                draft = self._entry.after_key(self._simulation, seat, before, Key(name))
            case Tap(x, y):
                draft = self._entry.after_tap(self._simulation, seat, before, int(x), int(y))
            case _:
                return
        if draft != before:
            tick = self._show.timeline.tick + 1
            self._requests.order(self._person, Order(tick, seat, draft.value, draft.sealed))

    def advance(self, now: float) -> None:
        self._reviewing = self._review.frame(now) is not None

    @property
    def changed(self) -> bool:
        return self._reviewing != self._told_reviewing

    def described(self) -> dict[str, Any]:
        seat, self._told_reviewing = self._turn(), self._reviewing
        if seat is None and self._seat is None:
            return {}
        draft = Draft() if seat is None else self._draft(seat)

        def enabled(key: str) -> bool:
            if key == UNDO_KEY:
                return draft != Draft()
            return seat is not None and not draft.sealed

        labels = self._entry.buttons(self._simulation, seat)
        entered = () if seat == OWNER else self._entry.entered(draft)
        buttons = [Button(key, label, enabled(key)) for key, label in labels.items()]
        if self._may_review:
            buttons.append(Button(REVIEW_KEY, "Stop" if self._reviewing else "Watch again", True))
        return {
            "buttons": tuple(buttons),
            "reviewing": self._reviewing,
            "entered": tuple(order.label for order in entered),
            "sealed": draft.sealed,
        }


def input_for(requests: Requests, person: Person, show: LiveShow, seat: int | None) -> Input | None:
    if not show.timeline.on_clock:
        return OrderInput(requests, person, show, seat)
    return None if seat is None else KeyInput(requests, person, show, seat)
