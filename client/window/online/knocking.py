"""Waiting to be let in to a locked server or room."""

from collections.abc import Callable

from client.window.shell.dialogs import Action, Dialog
from client.window.shell.screen import Shell

_KNOCK_EVERY_S = 2.0


class Knocking(Dialog):
    """The server's answer comes as that to the next knock. `who` is such as "the host"."""

    def __init__(
        self, app: Shell, who: str, knock: Callable[[], object], cancel: Action = None
    ) -> None:
        super().__init__(app, "Knocking", f"Waiting for {who} to let you in…", {"Cancel": cancel})
        self._knock, self._knock_at = knock, app.now

    def update(self, now: float) -> None:
        if now >= self._knock_at:
            self._knock_at = now + _KNOCK_EVERY_S
            self._knock()
