"""The part of the match screen that differs between games: how a player gives input."""

from collections.abc import Callable, Sequence

from client.play.base import Play
from client.window.shell.screen import Shell
from client.window.widgets import KeyTable, Widget
from client.window.widgets.base import MouseButton
from shared.input.keys import Key
from shared.picture import Picture


class MatchInput:
    """`play.seats` can change at any time, so ask it afresh.

    The screen keeps Esc, Tab, the function keys and a gamepad's Start for itself.
    """

    def __init__(self, app: Shell, play: Play) -> None:
        self.app, self.play = app, play

    def keys(self) -> Sequence[tuple[str, str]]:
        """(Keys, what they do), for the countdown, the help and the footer by the picture."""
        return self.play.game.keys

    def help(self) -> Sequence[Widget]:
        return [KeyTable(self.keys())]

    def tools(self) -> Sequence[Widget]:
        """Buttons to stand in place of the key hints. One row of 316 big pixels always fits."""
        return ()

    def actions(self) -> Sequence[tuple[str, str, Callable[[], object]]]:
        """(Key, what it does, handler), for hints that can also be clicked."""
        return ()

    def settings(self) -> Sequence[Widget]:
        """Rows for the match's menu."""
        return ()

    def note(self) -> str:
        """A line to show under the picture."""
        return ""

    def watch(self) -> object:
        """Whatever changes `picture`, `keys` or `tools`, beyond the play's own state."""
        return None

    def picture(self) -> Picture:
        return self.play.picture(self.play.seats[0] if self.play.seats else None)

    def update(self) -> None:
        """Called after each `play.advance`."""

    @property
    def timed(self) -> bool:
        """`update` must see every tick, even when frames are slow."""
        return False

    @property
    def typing(self) -> bool:
        """Letters are text just now."""
        return False

    def interrupt(self) -> None:
        """The link has dropped or time has jumped: forget any input that is still to be given."""

    def key_down(self, key: Key) -> bool:
        """Says whether the key was used. Every press gets its `key_up`."""
        return False

    def key_up(self, key: Key) -> None:
        pass

    def text(self, text: str) -> None:
        pass

    def click(self, x: int, y: int, button: MouseButton, dragging: bool) -> None:
        """At a pixel of the picture."""

    def hover(self, x: int, y: int) -> None:
        pass
