"""Percy's title screen, and its page of keys."""

from collections.abc import Sequence
from pathlib import Path

from client.window.graphics import look
from client.window.percy import key_labels
from client.window.percy.banner import banner
from client.window.percy.editor import Editor, edit_file
from client.window.percy.keysets import COMMANDS, PEOPLE, KeySets, keys_button
from client.window.percy.setup import Generals, Options, saved_form
from client.window.shell.page import Page
from client.window.shell.screen import Shell
from client.window.widgets import (
    Button,
    Column,
    KeyTable,
    Label,
    Panel,
    Paragraph,
    PictureView,
    Row,
    Scroll,
    Widget,
)
from shared.games.percy.game import GAME
from shared.input.bindings import Bindings
from shared.input.keys import key_label
from shared.simulation import TICKS_PER_SECOND

_BANNER_TICKS = 2  # For each picture of the banner: a menu need not work hard.


class PercyTitle(Page):
    title = "Percy"
    about = GAME.guide

    def __init__(self, app: Shell) -> None:
        super().__init__(app)
        self.form = saved_form(app.settings)
        self._view = PictureView(banner(0), app.settings)
        self._opened_at, self._tick = app.now, 0

    def update(self, now: float) -> None:
        tick = int((now - self._opened_at) * TICKS_PER_SECOND) // _BANNER_TICKS * _BANNER_TICKS
        if tick != self._tick and self is self.app.top:
            self._tick = tick
            self._view.show(banner(tick))

    def drop(self, path: Path, *others: Path) -> bool:
        return edit_file(self.app, path)

    def body(self) -> Widget:
        app, form = self.app, self.form
        entries = (
            (
                "PLAY THE BOTS",
                lambda: app.push(Generals(app, form)),
                "Give your name, and choose how well they play.",
            ),
            (
                "PLAY TOGETHER",
                lambda: app.push(Generals(app, form, people=2)),
                "Name the generals: up to four people at this keyboard, or bots.",
            ),
            (
                "OPTIONS",
                lambda: app.push(Options(app, form)),
                "Players, tanks, armour, obstacles and battles.",
            ),
            ("EDITOR", lambda: app.push(Editor(app)), "Draw a level of your own."),
            ("INFO", lambda: app.push(Info(app)), "How to play, and the keys."),
            ("EXIT", self.close, "Back to Zedcade."),
        )
        buttons = [
            Button(text, action, hint=hint, primary=not index).sized(grow=1)
            for index, (text, action, hint) in enumerate(entries)
        ]
        rows = [Row(*row).sized(320, 21) for row in (buttons[:2], buttons[2:])]
        return Column(self._view, *rows, Label(GAME.credit, look.DIM, "centre").sized(height=24))


class Info(Page):
    title = "Percy: info"

    def __init__(self, app: Shell) -> None:
        super().__init__(app)
        self._scroll = Scroll(gap=4)
        self._scroll.primary = True

    def body(self) -> Widget:
        own = key_labels.own_table(Bindings(self.app.settings.keys))
        mouse = [
            ("Click", "a cell to drive there"),
            ("Right click", "undo"),
            ("P, V", "last round: read, watch"),
        ]
        arena = [("Y, Enter", "keep the arena"), ("L", "load a level")]
        tables = (KeyTable(own[:4]), KeyTable(own[4:]), KeyTable(mouse + arena))
        return self._scroll.show(
            Panel(Paragraph(GAME.guide), title="The game", gap=2),
            Panel(Row(*tables, gap=12), KeyTable([key_labels.GAMEPAD]), title="Your keys", gap=2),
            Panel(*self._shared_keys(), title="Several at one keyboard", gap=1),
        )

    def tools(self) -> Sequence[Widget | None]:
        return [keys_button(self.app)]

    def _shared_keys(self) -> Sequence[Widget]:
        heads = [key_labels.LABELS[command] for command in COMMANDS]
        sets = KeySets(self.app.settings)
        rows = [["", *heads]] + [
            [name, *map(key_label, sets.keys(person))] for person, name in enumerate(PEOPLE)
        ]
        return [
            Row(
                Label(first).sized(18),
                *(
                    Label(cell, look.YELLOW if first else look.TEXT, "centre").sized(grow=1)
                    for cell in cells
                ),
                gap=0,
            )
            for first, *cells in rows
        ]
