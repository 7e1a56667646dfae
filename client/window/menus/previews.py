"""A game's picture in a menu."""

from collections.abc import Callable, Mapping

from client.window.graphics import look
from client.window.graphics.canvas import Canvas, Rect
from client.window.shell.screen import Shell
from client.window.widgets import PictureView
from shared.errors import ZedcadeError
from shared.game import Game
from shared.picture import HEIGHT, WIDTH, Picture
from shared.previews import preview
from shared.simulation import OptionValue

_stock: dict[str, Picture] = {}  # By game.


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
                self._app.work(lambda: preview(game, options, content), done, failed)
        return self
