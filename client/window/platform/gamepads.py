"""Gamepads, as keys named PAD_A, PAD_UP and so on."""

import itertools
import logging
from dataclasses import dataclass, field
from typing import Any

from client.window.graphics import look
from client.window.shell.app import App
from shared.input.keys import Key

log = logging.getLogger(__name__)

# Of a stick's or trigger's travel. They differ so that one resting near the edge does not chatter.
PRESSED_BEYOND, RELEASED_WITHIN = 0.5, 0.35


@dataclass
class _Pad:
    number: int
    parts: dict[str, set[str]] = field(default_factory=dict)  # The keys that each part holds.

    @property
    def down(self) -> set[str]:
        return set().union(*self.parts.values())


class Gamepads:
    """The `on_` methods are pyglet's events, of its manager and of each controller."""

    def __init__(self, app: App) -> None:
        self._app = app
        self._pads: dict[Any, _Pad] = {}
        self._manager: Any = None

    def start(self) -> None:
        # Looking for devices fails in many ways, such as in a container, and a keyboard will do.
        try:
            import pyglet.input

            self._manager = pyglet.input.ControllerManager()
            self._manager.push_handlers(self)
            for controller in self._manager.get_controllers():
                self.on_connect(controller)
        except Exception as error:
            log.info("gamepads are not available: %s", error)

    def on_connect(self, controller: Any) -> None:
        if controller in self._pads:
            return
        try:
            controller.open()
        except Exception as error:
            self._app.toast(f"Cannot use the gamepad {controller.name}: {error}", look.ORANGE)
            return
        taken = {pad.number for pad in self._pads.values()}
        self._pads[controller] = _Pad(next(n for n in itertools.count() if n not in taken))
        controller.push_handlers(self)
        self._app.toast(f"Gamepad connected: {controller.name}", look.GREEN)

    def on_disconnect(self, controller: Any) -> None:
        if pad := self._pads.pop(controller, None):
            controller.remove_handlers(self)
            for name in sorted(pad.down):
                self._app.key_up(Key(name, pad=pad.number))
            self._app.toast(f"Gamepad unplugged: {controller.name}", look.ORANGE)

    def on_button_press(self, controller: Any, button: str) -> None:
        self._move(controller, button, {button: 1})

    def on_button_release(self, controller: Any, button: str) -> None:
        self._move(controller, button, {})

    def on_trigger_motion(self, controller: Any, trigger: str, value: float) -> None:
        self._move(controller, trigger, {trigger: value})

    def on_dpad_motion(self, controller: Any, vector: tuple[float, float]) -> None:
        self.on_stick_motion(controller, "dpad", vector)

    def on_stick_motion(self, controller: Any, stick: str, vector: tuple[float, float]) -> None:
        if stick != "rightstick":
            x, y = vector
            self._move(controller, f"{stick} axes", {"right": x, "left": -x, "up": y, "down": -y})

    def _move(self, controller: Any, part: str, travels: dict[str, float]) -> None:
        if not (pad := self._pads.get(controller)):
            return
        before, was = pad.down, pad.parts.get(part, set())
        pad.parts[part] = {
            name
            for way, travel in travels.items()
            for name in [f"PAD_{way.upper()}"]
            if travel > (RELEASED_WITHIN if name in was else PRESSED_BEYOND)
        }
        for name in sorted(before - pad.down):
            self._app.key_up(Key(name, pad=pad.number))
        for name in sorted(pad.down - before):
            self._app.key_down(Key(name, pad=pad.number))
