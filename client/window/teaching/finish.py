"""The end of a lesson: what wins, and each player's keys."""

from collections.abc import Callable, Sequence
from functools import partial

from client import profiles
from client.play.lesson import LessonPlay
from client.window.graphics import lettering, look
from client.window.input.sticks import ask_for_keys, stick_label
from client.window.shell.dialogs import Action, Dialog
from client.window.shell.screen import Shell
from client.window.widgets import Button, Label, Paragraph, Row, Stepper, TextField, Widget
from shared.errors import Refused, ZedcadeError
from shared.game import ClockGame
from shared.goal import Goal, Wins
from shared.input.sticks import StickNames, stick_names
from shared.profiles.profile import Profile

WINS: dict[Wins, str] = {
    "highest": "highest score",
    "lowest": "lowest score",
    "fastest": "first to a score",
}
_PLAYERS = range(1, 5)


def keep(app: Shell, profile: Profile) -> None:
    """Among the player's own, and say where. Raises ZedcadeError."""
    app.toast(f"The profile is kept as {profiles.keep(profile)}", look.GREEN)


class FinishDialog(Dialog):
    box_width = 320

    def __init__(self, app: Shell, play: LessonPlay, kept: Callable[[Profile], object]) -> None:
        buttons: dict[str, Action] = {"Keep the profile": self._keep, "Go on teaching": None}
        super().__init__(app, "Finish the profile", buttons=buttons)
        assert isinstance(play.game, ClockGame)
        self._play, self._kept, self._controls = play, kept, play.game.controls
        self._so_far = so_far = play.lesson.profile()
        self.wins, self.players = so_far.wins, max(len(so_far.player), 1)
        self._target = TextField(str(so_far.target or ""), placeholder="score", limit=12)
        self._keys = {seat: so_far.keys_of(seat) for seat in range(self.players)}
        self._keys[0] = tuple(app.settings.sticks.get(play.title, ())) or self._keys[0]
        self._problem = ""

    def _keys_of(self, seat: int) -> StickNames:
        return stick_names(self._controls, self._keys.get(seat, ()), seat)

    def content(self) -> Sequence[Widget | None]:
        lacks = [] if self._so_far.start else ["No start is marked: races begin at switching on."]
        if not self._so_far.over:
            lacks.append("No game over is known: races end if the score is cleared, or on time.")
        note = self._problem or " ".join(lacks)
        wins = partial(setattr, self, "wins")
        target = Row(Label("Score to reach").sized(grow=1), self._target.sized(100))
        return (
            Stepper("Winner", list(WINS), self.wins, wins, show=WINS.__getitem__),
            target if self.wins == "fastest" else None,
            Stepper("Players at once", _PLAYERS, self.players, partial(setattr, self, "players")),
            *map(self._keys_row, range(self.players)),
            Paragraph(note, look.RED if self._problem else look.ORANGE) if note else None,
        )

    def _keys_row(self, seat: int) -> Widget:
        choose, sticks = partial(self._keys.__setitem__, seat), self._controls.sticks
        label = f"Player {seat + 1}" if self.players > 1 else "Arrows work"
        names = [(name,) for name in sticks]
        stick = Stepper(label, names, self._keys_of(seat), choose, show=stick_label)
        own = partial(ask_for_keys, self.app, self._controls, choose)
        return Row(stick.sized(grow=1), Button("Keys…", own, name=f"keys {seat}"))

    def answer(self, action: Action) -> None:
        if action:
            action()
        else:
            self.close()

    def _keep(self) -> None:
        target = self._target.text.strip().replace(",", "") if self.wins == "fastest" else "0"
        try:
            if not target.isdecimal():
                raise Refused("type the score to reach, as a whole number")
            keys = [self._keys_of(seat) for seat in range(self.players)]
            profile = self._play.lesson.finished(Goal(self.wins, int(target)), keys)
            keep(self.app, profile)
        except ZedcadeError as error:
            self._problem = lettering.sentence(str(error))
            return
        if self.app.settings.sticks.pop(self._play.title, None):  # It would overrule these keys.
            self.app.save_settings()
        self.close()
        self._kept(profile)
