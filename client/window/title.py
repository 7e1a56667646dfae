"""The first screen."""

from collections.abc import Callable
from pathlib import Path

from client.window import look
from client.window.app import App
from client.window.canvas import Canvas
from client.window.logo import Logo
from client.window.menus.offline import OfflinePicker
from client.window.menus.plan import is_machine
from client.window.menus.previews import Preview
from client.window.menus.settings import SettingsPage
from client.window.online.host import host
from client.window.online.join import JoinPage
from client.window.page import Footer, sky
from client.window.screen import MENU_KEYS, Screen
from client.window.widgets import Button, Centre, Column, Label, Row, Spacer, Widget
from shared import VERSION, catalogue
from shared.picture import HEIGHT, WIDTH

_SLIDE_S = 6.0


class Title(Screen):
    keys = (*MENU_KEYS, ("Drop a file here", "play a VZ200 or Spectrum program"))

    def __init__(self, app: App) -> None:
        super().__init__(app)
        self._games = [game for game in catalogue.GAMES if not is_machine(game)]
        self._preview = Preview(app)
        self._opened_at = app.now

    def watch(self) -> int:
        return int((self.app.now - self._opened_at) / _SLIDE_S) % len(self._games)

    def build(self) -> Widget:
        app, game = self.app, self._games[self.watch()]
        entries: list[tuple[str, Callable[[], object], str]] = [
            ("Play offline", self._offline, "Alone, or against bots."),
            ("Host a server", lambda: host(app), "Start a server here, for friends to join."),
            ("Join a server", lambda: app.push(JoinPage(app)), "Play or watch at a friend's."),
            ("Open a file…", lambda: self._offline().browse(), "A VZ200 or Spectrum program."),
            ("Settings", lambda: app.push(SettingsPage(app)), "Name, sound, picture and keys."),
            ("Quit", app.quit, ""),
        ]
        # The picture is half the window high at most, at a whole number of device pixels.
        scale = app.canvas.scale
        zoom = max(app.size[1] * scale // 2 // HEIGHT, 1)
        width, height = -(-WIDTH * zoom // scale), -(-HEIGHT * zoom // scale)
        buttons = [Button(text, action, hint=hint).sized(grow=1) for text, action, hint in entries]
        menu = Column(*buttons).sized(130, min(max(height, 120), 150))
        show = Column(self._preview.of(game).sized(width, height))
        caption = Row(Spacer(130), Label(game.title, look.DIM, "centre").sized(width), gap=16)
        middle = Column(
            Logo(5 if app.size[1] < 350 else 6),
            Label("8-bit games, played together", look.TEXT, "centre"),
            Spacer(8),
            Centre(Row(menu, show, gap=16)),
            Centre(caption.sized(height=look.LINE)),
        )
        version = Row(Label(f"Version {VERSION}", look.FAINT, "right").sized(grow=1), Spacer(2))
        return Column(Centre(middle, down=0.6).sized(grow=1), version, Footer(self), gap=2)

    def draw(self, canvas: Canvas) -> None:
        canvas.dots[:] = sky(canvas.rect.w, canvas.rect.h)
        canvas.box(self._preview.rect.inset(-2), look.BLACK, look.EDGE)
        super().draw(canvas)

    def back(self) -> None:
        """One Esc too many on the way back here should not close the window."""

    def drop(self, path: Path) -> bool:
        return self._offline().drop(path)

    def _offline(self) -> OfflinePicker:
        self.app.push(picker := OfflinePicker(self.app))
        return picker
