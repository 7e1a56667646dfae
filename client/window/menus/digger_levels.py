"""Diamond Digger's levels, with the player's records."""

from collections.abc import Callable

from client.play import digger_progress
from client.play.digger_progress import Best, Run
from client.window.graphics import look
from client.window.shell.page import Page
from client.window.shell.screen import Shell
from client.window.widgets import Item, ListBox, Panel, Row, Widget
from shared.errors import Refused
from shared.games.digger import level
from shared.games.digger.level import LEVELS
from shared.simulation import stopwatch


def _level_row(number: int, best: Best | None) -> Item[int]:
    if best is None:
        return Item(number, f"{number}  not reached yet", colour=look.FAINT)
    note = "cleared" if best.cleared else ""
    if best.ticks:
        note = f"{best.score} · {stopwatch(best.ticks)}"
    return Item(number, f"{number}  {level.load(number).name}", note, note_colour=look.GREEN)


def _run_row(run: Run) -> Item[None]:
    if (run.first, run.last) == (1, LEVELS):
        return Item(None, "Whole run", str(run.score), colour=look.YELLOW, note_colour=look.YELLOW)
    span = f"Levels {run.first} to {run.last}" if run.first < run.last else f"Level {run.first}"
    return Item(None, span, str(run.score))


class DiggerLevels(Page):
    title = "Diamond Digger: your levels"
    about = "Start at any level that you have reached. Such a run is ranked apart from a whole one."

    def __init__(self, app: Shell, start: Callable[[int], object]) -> None:
        super().__init__(app)
        self._start, self._played = start, False
        self._progress = digger_progress.load()
        self._levels = ListBox[int](self._open, hint="Enter, or a click, starts at this level.")
        self._runs = ListBox[None](empty="No run has ended yet.")

    def update(self, now: float) -> None:
        if self._played and self is self.app.top:
            self._played = False
            self._progress = digger_progress.load()
            self.refresh()

    def body(self) -> Widget:
        reached = {1: Best(), **self._progress.levels}
        levels = [_level_row(number, reached.get(number)) for number in range(1, LEVELS + 1)]
        runs = sorted(self._progress.runs, key=lambda run: (run.first, -run.last))
        return Row(
            Panel(self._levels.show(levels).sized(grow=1), title="Best score and time").sized(
                grow=5
            ),
            Panel(self._runs.show([*map(_run_row, runs)]).sized(grow=1), title="Best runs").sized(
                grow=3
            ),
        )

    def _open(self, number: int) -> None:
        if number > 1 and number not in self._progress.levels:
            raise Refused(f"clear level {number - 1} first")
        self._start(number)
        self._played = True
