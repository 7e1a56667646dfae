"""The first screen."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from client.play import recordings
from client.window.graphics import look
from client.window.graphics.canvas import Canvas
from client.window.menus.previews import Preview
from client.window.menus.settings import SettingsPage, name_prompt
from client.window.offline import OfflinePicker, play
from client.window.online.flow import OnlineFlow
from client.window.online.host import host
from client.window.online.join import JoinPage
from client.window.online.nearby import Nearby
from client.window.replays.page import ReplaysPage
from client.window.shell.logo import Logo
from client.window.shell.page import Footer, sky
from client.window.shell.screen import MENU_KEYS, Screen, Shell
from client.window.unfinished import ContinuePage
from client.window.widgets import Button, Centre, Column, Label, Row, Spacer, Widget
from shared import VERSION, catalogue
from shared.wire.address import Address
from shared.words import counted

_SLIDE_S = 6.0


class Title(Screen):
    lively = False
    about = (
        "Play offline needs nothing else. To play with friends, one of you hosts a server, and "
        "the others join it: on the same network it appears at the bottom of this screen."
    )
    keys = (*MENU_KEYS, ("Drop a file here", "play a VZ200 or Spectrum program"))

    def __init__(self, app: Shell) -> None:
        super().__init__(app)
        self._games = [game for game in catalogue.GAMES if not game.is_machine]
        self._preview = Preview(app)
        self._slide, self._slide_at = 0, app.now
        self._nearby = Nearby(app)

    def watch(self) -> object:
        return self._nearby.watch()

    def update(self, now: float) -> None:
        if self is not self.app.top:
            self._slide_at = now
        elif now - self._slide_at > _SLIDE_S:
            self._slide, self._slide_at = (self._slide + 1) % len(self._games), now
            self.refresh()

    def build(self) -> Widget:
        app, game = self.app, self._games[self._slide]
        entries: list[tuple[str, Callable[[], object], str]] = [
            ("Play offline", self._offline, "Alone, against bots, or together at this keyboard."),
            ("Host a server", lambda: host(app), "Start a server here, for friends to join."),
            ("Join a server", self._join_page, "Play or watch at a friend's."),
            ("Open a file…", lambda: self._offline().browse(), "A VZ200 or Spectrum program."),
            (
                "Replays",
                lambda: app.push(ReplaysPage(app, partial(play, app))),
                "Watch a match again.",
            ),
            ("Settings", lambda: app.push(SettingsPage(app)), "Name, sound, picture and keys."),
            ("Quit", app.quit, ""),
        ]
        if waiting := len(recordings.unfinished()):
            hint = f"You have {counted(waiting, 'unfinished game')}."
            entries.insert(0, ("Continue", lambda: app.push(ContinuePage(app)), hint))
        picture = self._preview.of(game).within(app.size[0] - 160, app.size[1] - 135)
        buttons = [Button(text, action, hint=hint).sized(grow=1) for text, action, hint in entries]
        menu = Column(*buttons).sized(
            130, min(max(picture.height or 0, 19 * len(buttons) + 3), 176)
        )
        caption = Label(game.title, look.DIM, "centre").sized(height=look.LINE)
        slide = Centre(Column(picture, caption)).sized(picture.width)
        middle = Column(
            Logo(5 if app.size[1] < 350 else 6),
            Label("8-bit games, played together", look.TEXT, "centre"),
            Spacer(8),
            Centre(Row(menu, slide, gap=16)),
        )
        nearby = self._nearby.buttons(self._join, app.size[0] - 80)
        version = Label(f"Version {VERSION}", look.FAINT, "right").sized(grow=1)
        foot = Row(Spacer(2), *nearby, version, Spacer(2)).sized(height=look.CONTROL)
        return Column(Centre(middle, down=0.6).sized(grow=1), foot, Footer(self), gap=2)

    def draw(self, canvas: Canvas) -> None:
        canvas.dots[:] = sky(canvas.rect.w, canvas.rect.h)
        super().draw(canvas)

    def back(self) -> None:
        """One Esc too many on the way back here should not close the window."""

    def drop(self, path: Path, *others: Path) -> bool:
        return self._offline().drop(path, *others)

    def _join_page(self) -> None:
        self.app.push(JoinPage(self.app, self._nearby))

    def _join(self, address: Address) -> None:
        connect = partial(OnlineFlow, self.app, address)
        if name := self.app.settings.name:
            connect(name)
        else:
            self.app.push(name_prompt(self.app, connect))

    def _offline(self) -> OfflinePicker:
        self.app.push(picker := OfflinePicker(self.app))
        return picker
