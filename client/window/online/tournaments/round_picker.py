"""Choosing what one round of a tournament plays."""

import contextlib
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from client import plans
from client.net.session import Borrowed, Notice
from client.plans import RoundFile
from client.recipes import BARE_MACHINES
from client.window.menus.match_form import MatchForm
from client.window.menus.picker import GamePicker
from client.window.menus.programs import bring
from client.window.online.joined_server import JoinedServer
from client.window.online.library import library_button
from client.window.shell.screen import Shell
from client.window.widgets import Stepper, Widget
from shared import catalogue
from shared.errors import Refused
from shared.game import TIME_LIMIT
from shared.options import resolve
from shared.programs import Program, read_files
from shared.wire.tournaments import MINUTES_MAX

_LIMITS = [*range(15), *range(15, MINUTES_MAX + 1, 5)]


def title_of(planned: RoundFile) -> str:
    titles = {game.id: game.title for game in catalogue.GAMES}
    return titles.get(planned.game, planned.game) or Path(planned.file).name or "nothing"


class RoundPicker(GamePicker):
    """`was` is the round that is to be changed."""

    title = "A round"
    go_label = "Use this"

    def __init__(
        self,
        app: Shell,
        server: JoinedServer,
        accept: Callable[[RoundFile], object],
        was: RoundFile | None,
    ) -> None:
        super().__init__(app, offline=False)
        self.server, self._accept = server, accept
        self.minutes = was.minutes if was else 0
        self._file = RoundFile()  # What names the program that was brought.
        for form in self.forms:
            self._fill_in(form, None)
        game, model = BARE_MACHINES.get(was.game, (was.game, "")) if was else ("", "")
        for form in self.forms:
            if form.game.id == game:
                form.chosen |= {"model": model} if model else {}
                self._fill_in(form, was)
                self.form = form
        self._to_open = was if was and was.file else None
        server.add_listener(self._hear)

    def closed(self) -> None:
        self.server.remove_listener(self._hear)

    def update(self, now: float) -> None:
        if was := self._to_open:
            self._to_open = None
            self._bring(Path(was.file), was)

    @staticmethod
    def _fill_in(form: MatchForm, was: RoundFile | None) -> None:
        """As the server would, for whatever is not given."""
        seats = form.game.seats
        mode = was.mode if was and was.mode in seats else "race" if "race" in seats else None
        form.set_mode(mode or form.game.default_mode)
        allowed = seats[form.mode]
        form.seats = was.seats if was and was.seats and was.seats in allowed else allowed[-1]
        if was:
            form.chosen = {key: value for key, value in form.chosen.items() if key == "model"}
            for option in form.game.options_in(form.mode):
                with contextlib.suppress(KeyError, Refused):
                    form.choose(option, was.options[option.key])

    def _hear(self, notice: Notice) -> bool:
        if isinstance(notice, Borrowed):
            return self.drop(plans.keep_program(notice.name, notice.data))
        return False

    def sources(self) -> Sequence[Widget]:
        return [*super().sources(), library_button(self.app, self.server)]

    def drop(self, path: Path, *others: Path) -> bool:
        if others:
            raise Refused("a round has one file: put a tape's Side A and Side B in a zip")
        self._bring(path.absolute(), None)
        return True

    def _bring(self, path: Path, was: RoundFile | None) -> None:
        def take(program: Program) -> None:
            which = {"machine": program.game} | (
                {"member": program.member} if program.member else {}
            )
            self._file = RoundFile(
                file=str(path), profile=was.profile if was else "", options={**which}
            )
            self.take(program)
            self._fill_in(self.form, was)

        machine, member = (was and was.options.get(key) for key in ("machine", "member"))
        answers = str(machine or "") or None, str(member or "") or None
        bring(self.app, path.name, partial(read_files, [path]), take, *answers)

    def choices(self) -> list[Widget]:
        limit = Stepper(
            "Time limit",
            _LIMITS,
            self.minutes,
            partial(setattr, self, "minutes"),
            show=lambda minutes: f"{minutes} min" if minutes else "usual",
            hint="A heat ends then, as it stands. Usually 5 minutes, or 15 in turns.",
        )
        # A plan names no ROM, and has one time limit for every kind of game.
        unwanted = {"ROM", TIME_LIMIT.label}
        rows = [row for row in super().choices() if not unwanted & {it.name for it in row.walk()}]
        for row in rows:
            row.hint = "The most in one heat." if row.name == "Seats" else row.hint
        return [limit, *rows]

    def go(self) -> None:
        form = self.form
        usual = resolve(form.game.options_in(form.mode), {})
        options = {k: v for k, v in form.options.items() if v != usual[k] and k != TIME_LIMIT.key}
        source = self._file if form.has("program") else RoundFile(form.game.id)
        seats = None if form.seats == form.game.seats[form.mode][-1] else form.seats
        named = source.game, source.file, form.mode, source.profile
        self._accept(RoundFile(*named, seats, self.minutes, source.options | options))
        self.close()
