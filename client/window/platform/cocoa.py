"""What the window needs of macOS that pyglet does not pass on. It imports only there."""

from collections.abc import Callable
from typing import Any

from pyglet.app import cocoa

_CANCEL, _GO_AHEAD = 0, 1


def _application() -> Any:
    return cocoa.NSApplication.sharedApplication()


def key_code() -> int:
    """Of the key event that is being handled."""
    return int(_application().currentEvent().keyCode())


def before_quitting(close: Callable[[], bool]) -> None:
    """Command-Q and the Dock end the process at once, unless its delegate says no."""

    def applicationShouldTerminate_(delegate: Any, sender: Any) -> int:
        return _GO_AHEAD if close() else _CANCEL

    delegate_class: Any = cocoa._AppDelegate_Implementation._AppDelegate
    delegate_class.method("Q@")(applicationShouldTerminate_)
