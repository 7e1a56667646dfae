"""What only a game on this computer can do: wait, hurry, go back, save and load."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from client.play.offline import OfflinePlay
from client.window.graphics import look
from client.window.menus import saved_games
from client.window.shell.dialogs import Choose
from client.window.shell.screen import Shell
from shared.errors import ZedcadeError

FAST_SPEED = 4
_REWIND_EVERY_S = 0.12


class TimeControls:
    def __init__(
        self, app: Shell, play: OfflinePlay, loaded: Callable[[OfflinePlay], None]
    ) -> None:
        self._app, self._play, self._loaded = app, play, loaded
        self.rewinding = False
        self._rewind_at = 0.0
        self._stopped_it = False  # The pause is ours, and not one that the player asked for.

    @property
    def paused(self) -> bool:
        """By the player."""
        return self._play.status.phase == "paused" and not self._stopped_it

    def update(self, now: float, covered: bool) -> None:
        """The game waits while a menu covers it."""
        play, waiting = self._play, covered or self.rewinding
        if waiting and play.status.phase in ("running", "countdown"):
            play.pause(True)
            self._stopped_it = True
        elif self._stopped_it and not waiting:
            play.pause(False)
            self._stopped_it = False
        if self.rewinding and play.timeline.on_clock and now >= self._rewind_at:
            self._rewind_at = now + _REWIND_EVERY_S
            play.rewind()

    def pause(self, paused: bool) -> None:
        self._stopped_it = False
        self._play.pause(paused)

    def rewind(self, held: bool) -> None:
        """One step back at once. On the clock, more follow while the key is held."""
        self.rewinding = held
        if held:
            self.step_back()
            self._rewind_at = self._app.now + 3 * _REWIND_EVERY_S

    def step_back(self) -> None:
        if not self._play.rewind():
            self._app.toast("That is as far back as it goes")

    def hurry(self, on: bool) -> None:
        self._play.speed = FAST_SPEED if on else 1

    @property
    def hurrying(self) -> bool:
        return self._play.speed > 1

    def save(self) -> None:
        self._play.save(saved_games.new_path(self._play))
        self._app.toast("Saved", look.GREEN)

    def choose_save(self) -> None:
        items = saved_games.listing(self._play)
        title, empty = f"Load {self._play.title}", "You have not saved this game yet."
        self._app.push(Choose(self._app, title, "", items, self._load, empty))

    def _load(self, path: Path) -> None:
        loaded, play = OfflinePlay.load(path, self._app.now), self._play
        if play.touched and not play.timeline.outcome():
            with suppress(ZedcadeError):  # It then waits under Continue, as if it had been left.
                play.save(saved_games.new_path(play, replaced=True))
                play.discarded = True
        self._loaded(loaded)
