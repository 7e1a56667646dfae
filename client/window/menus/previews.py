"""A picture of each game, taken from the game itself while its bots play."""

import time
from collections.abc import Callable, Mapping

from client.window.graphics import look
from client.window.graphics.canvas import Canvas, Rect
from client.window.menus.match_form import is_machine
from client.window.shell.screen import Shell
from client.window.widgets import PictureView
from shared.bots import best_input
from shared.errors import ZedcadeError
from shared.game import ClockGame, Game, TurnGame
from shared.picture import HEIGHT, WIDTH, Picture
from shared.simulation import BEGIN, ENTROPY, OWNER, Event, OptionValue, Recipe, View

_TICKS = 200
_TURNS = 3
_PATIENCE_S = 3.0  # A stranger's tape may be slow to run.

_stock: dict[str, Picture] = {}  # By game.


def take(
    game: Game, options: Mapping[str, OptionValue], content: Mapping[str, bytes] | None = None
) -> Picture:
    """Takes a moment. Raises ZedcadeError if the content cannot be played."""
    seats = 1 if is_machine(game) else game.seats[game.default_mode][-1]
    seats = seats if game.default_mode == "shared" else 1
    recipe = game.recipe(seats=seats, seed=3, options=options, content=content)
    if isinstance(game, TurnGame):
        return _after_turns(game, recipe)
    assert isinstance(game, ClockGame)
    return _after_ticks(game, recipe)


def _after_turns(game: TurnGame, recipe: Recipe) -> Picture:
    simulation = game.create(recipe)
    for turn in range(_TURNS):
        inputs = [b""] * (recipe.seats + 1)
        for seat in simulation.awaited():
            inputs[seat] = best_input(game, simulation, seat, turn)
        simulation.step(inputs, [Event(ENTROPY, OWNER, turn)], shown=True)
        if simulation.outcome():
            break
    return simulation.picture(View(frame=simulation.animation_ticks() // 2))


def _after_ticks(game: ClockGame, recipe: Recipe) -> Picture:
    simulation = game.create(recipe)
    # A machine's bot presses keys at random, which makes no good picture.
    bots = [None if is_machine(game) else game.bot(seat) for seat in range(recipe.seats)]
    deadline = time.perf_counter() + _PATIENCE_S
    try:
        for tick in range(_TICKS):
            inputs = [bot(simulation, seat) if bot else 0 for seat, bot in enumerate(bots)]
            simulation.step(inputs, [] if tick else [Event(BEGIN)])
            if time.perf_counter() > deadline:
                break
        return simulation.picture(View())
    finally:
        simulation.close()


class Preview(PictureView):
    """Shows the game last asked for, as soon as another thread has played a little of it."""

    def __init__(self, app: Shell) -> None:
        super().__init__(None, app.settings)
        self._app = app
        self._wanted: object = None

    def within(self, width: int, height: int) -> "Preview":
        """Take the size of the largest framed picture that fits."""
        scale = self._app.canvas.scale
        zoom = max(min((width - 2) * scale // WIDTH, (height - 2) * scale // HEIGHT), 1)
        return self.sized(-(-WIDTH * zoom // scale) + 2, -(-HEIGHT * zoom // scale) + 2)

    def place(self, rect: Rect) -> None:
        self.rect = rect.inset(1)

    def draw(self, canvas: Canvas) -> None:
        canvas.box(self.rect.inset(-1), look.BLACK, look.EDGE)
        super().draw(canvas)

    def of(
        self,
        game: Game,
        options: Mapping[str, OptionValue] | None = None,
        content: Mapping[str, bytes] | None = None,
        failed: Callable[[ZedcadeError], object] = lambda error: None,
    ) -> "Preview":
        options, content = dict(options or {}) if content else {}, dict(content or {})
        wanted = (game.id, options, content)

        def done(picture: Picture) -> None:
            if not content:
                _stock[game.id] = picture
            if self._wanted == wanted:
                self.show(picture)

        if wanted != self._wanted:
            self._wanted = wanted
            if game.id in _stock and not content:
                self.show(_stock[game.id])
            else:
                self.clear()  # Or the last game's would stand for this one meanwhile.
                self._app.work(lambda: take(game, options, content), done, failed)
        return self
