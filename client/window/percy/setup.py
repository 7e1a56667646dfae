"""Setting up a war on this computer: the options, and who the generals are."""

import contextlib
from collections.abc import Sequence
from functools import partial

from client.settings import Settings
from client.window import offline
from client.window.graphics import look
from client.window.graphics.canvas import Canvas
from client.window.menus.match_form import MatchForm
from client.window.menus.options import option_row
from client.window.percy.keysets import KeySets, keys_button
from client.window.percy.levels import rgb
from client.window.shell.page import Page
from client.window.shell.screen import Shell
from client.window.widgets import (
    Button,
    Centre,
    Column,
    Label,
    Panel,
    Paragraph,
    Row,
    Stepper,
    TextField,
    Widget,
)
from shared.errors import Refused
from shared.games.percy import art
from shared.games.percy.arena import COLOURS, EAST
from shared.games.percy.game import GAME
from shared.options import Number
from shared.picture import CLEAR
from shared.text import NAME_MAX, one_line

_SEATS = GAME.seats[GAME.default_mode]
# It is the recipe's seats rather than an option, but is chosen and saved with the options.
PLAYERS = Number("players", "Players", _SEATS[0], _SEATS[-1], _SEATS[0], "Generals in the war")
_BOTS = next(option for option in GAME.options if option.key == "bots")


def saved_form(settings: Settings) -> MatchForm:
    form = MatchForm.of_game(GAME, settings, offline=True)
    with contextlib.suppress(KeyError, Refused):
        form.seats = PLAYERS.check(settings.defaults[GAME.id][PLAYERS.key])
    return form


def _players(form: MatchForm) -> Widget:
    change = partial(setattr, form, "seats")
    return Stepper(PLAYERS.label.upper(), _SEATS, form.seats, change, hint=PLAYERS.help)


class Options(Page):
    title = "Percy: options"
    about = "These hold until you leave Percy's title screen. SAVE AS DEFAULT keeps them for good."

    def __init__(self, app: Shell, form: MatchForm) -> None:
        super().__init__(app)
        self.form = form

    def body(self) -> Widget:
        rows = [
            option_row(self.app, self.form, it, it.label.upper())
            for it in GAME.options_in(self.form.mode)
        ]
        save = Button("SAVE AS DEFAULT", self._save, hint="Start with these options from now on.")
        reset = Button("DEFAULT", self._reset, hint="Go back to the original options.")
        play = Button("PLAY", self._play, hint="Name the generals, and go to war.", primary=True)
        leave = Button("EXIT", self.close, hint="Back to Percy's title screen.")
        buttons = [Row(*(b.sized(grow=1) for b in pair)) for pair in ((save, reset), (play, leave))]
        return Centre(Column(Panel(_players(self.form), *rows, gap=6, pad=10), *buttons).sized(250))

    def _save(self) -> None:
        settings = self.app.settings
        settings.defaults.setdefault(GAME.id, {})[PLAYERS.key] = self.form.seats
        self.form.save_as_default(settings)
        self.app.toast("Percy will start with these options.", look.GREEN)

    def _reset(self) -> None:
        self.form.seats, self.form.chosen = PLAYERS.default, {}

    def _play(self) -> None:
        self.app.push(Generals(self.app, self.form))


class _Tank(Widget):
    width = 30

    def __init__(self, seat: int) -> None:
        self.seat = seat

    def draw(self, canvas: Canvas) -> None:
        body = art.tank(self.seat, 1, EAST * art.TURN_STEPS)
        for colour in set(body.flat) - {CLEAR}:
            canvas.stamp(body == colour, self.rect.x, self.rect.y, rgb(int(colour)), size=2)


class Generals(Page):
    title = "Percy: the generals"
    about = (
        "Each general is a person at this computer, or a bot. Several people share the keyboard, "
        "each with the keys under their name, or take a gamepad each."
    )

    def __init__(self, app: Shell, form: MatchForm, people: int = 1) -> None:
        super().__init__(app)
        self.form = form
        self.people = [seat < people for seat in range(len(COLOURS))]
        self.names = [
            TextField(
                "" if seat else app.settings.name,
                lambda _: self._start(),
                placeholder=f"General {colour.capitalize()}" if seat else "Type your name",
                limit=NAME_MAX,
                suggested=True,
                change=partial(self._named, seat),
            )
            for seat, colour in enumerate(COLOURS)
        ]
        self.names[0].primary = True

    def _named(self, seat: int, name: str) -> None:
        """Whoever types a name means to play."""
        self.people[seat] |= bool(name)

    def tools(self) -> Sequence[Widget | None]:
        return [keys_button(self.app)]

    def body(self) -> Widget:
        people = [seat for seat in range(self.form.seats) if self.people[seat]]
        rows = [self._row(seat, people) for seat in range(self.form.seats)]
        advice = (
            "Everyone keys in their orders at the same time, unseen."
            if len(people) > 1
            else "To share this keyboard, change a bot to a person."
        )
        strength = None
        if len(people) < self.form.seats:
            strength = option_row(self.app, self.form, _BOTS, "BOTS").sized(grow=1)
        start = Button("TO WAR!", self._start, primary=True).sized(height=21)
        panel = Panel(
            Row(_players(self.form).sized(grow=1), strength, gap=16),
            *rows,
            Paragraph(advice, look.DIM, "centre"),
            gap=6,
            pad=8,
        )
        return Centre(Column(panel, start).sized(340))

    def _row(self, seat: int, people: list[int]) -> Widget:
        who = Stepper(
            "",
            (True, False),
            self.people[seat],
            partial(self.people.__setitem__, seat),
            show=lambda person: "person" if person else "bot",
        )
        keys = "Plays by itself"
        if seat in people:
            keys = (
                KeySets(self.app.settings).line(people.index(seat))
                if people[1:]
                else "Arrow keys, mouse or gamepad"
            )
        line = Label(keys, look.YELLOW if seat in people else look.DIM)
        return Row(
            _Tank(seat), Column(Row(self.names[seat].sized(grow=1), who), line, gap=2).sized(grow=1)
        )

    def _start(self) -> None:
        seats = range(self.form.seats)
        bots = [seat for seat in seats if not self.people[seat]]
        usual = [f"{COLOURS[seat].capitalize()}{' bot' * (seat in bots)}" for seat in seats]
        names = [one_line(self.names[seat].text) or usual[seat] for seat in seats]
        settings = self.app.settings
        if not settings.name and self.people[0]:
            settings.name = one_line(self.names[0].text)
            self.app.save_settings()
        offline.play(self.app, self.form.recipe(), names=names, bots=bots)
