"""Choosing a program together with its profile."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from client import profiles
from client.window.graphics import lettering, look
from client.window.menus.picker import GamePicker
from client.window.shell.dialogs import Dialog
from client.window.shell.screen import Shell
from client.window.teaching.finish import WINS, keep
from client.window.teaching.screen import teach
from client.window.widgets import Button, Toggle, Widget
from shared.errors import ZedcadeError
from shared.profiles.profile import Profile, fingerprint_of
from shared.programs import Program
from shared.simulation import Recipe

TEACH_HINT = "Play, and type the score that you see. Then races on it keep score."


def known_profile(app: Shell, recipe: Recipe, beside: Path | None = None) -> Profile | None:
    """A damaged one is no reason not to play."""
    try:
        return profiles.find(recipe, beside)
    except ZedcadeError as error:
        app.toast(lettering.sentence(str(error)), look.ORANGE)
        return None


def prepare(
    app: Shell, recipe: Recipe, profile: Profile | None, then: Callable[[Recipe], object]
) -> None:
    """Play up to the profile's start on another thread. The player may cancel meanwhile."""
    if not (profile and profile.start):
        then(profiles.applied(recipe, profile) if profile else recipe)
        return
    waiting = Dialog(app, "Getting ready", "Playing up to the start…", {"Cancel": None})

    def finish(action: Callable[..., object], result: object) -> None:
        if waiting in app.screens:
            waiting.close()
            action(result)

    app.push(waiting)
    job = partial(profiles.applied, recipe, profile)
    app.work(job, partial(finish, then), partial(finish, app.complain))


class ScoringPicker(GamePicker):
    _dropped: Path | None = None

    def prepared(self, then: Callable[[Recipe], object]) -> None:
        form = self.form
        prepare(self.app, form.recipe(), form.profile if form.scored else None, then)

    def choices(self) -> list[Widget]:
        form, rows = self.form, super().choices()
        if "program" not in form.content:
            return rows
        if not (profile := form.profile):
            return [Button("Teach it to keep score…", self.teach, hint=TEACH_HINT), *rows]
        goal = f"first to {profile.target}" if profile.target else WINS[profile.wins]
        hint = f"On: the {goal} wins, and a game ends by itself. Off: plain play."
        fixed = {option.label for option in form.game.options if option.key in profile.options}
        return [
            Toggle("Race for score", form.scored, partial(setattr, form, "scored"), hint),
            *(row for row in rows if not (form.scored and row.name in fixed)),
            Button("Teach it more…", self.teach, hint="What you do not teach again stays."),
        ]

    def teach(self, then: Callable[[], object] = lambda: None) -> None:
        form = self.form

        def taught(profile: Profile) -> None:
            form.use(profile)
            then()

        teach(self.app, form.recipe(), form.title, form.profile, taught)

    def drop(self, path: Path, *others: Path) -> bool:
        programs = [one for one in (path, *others) if one.suffix.lower() != ".toml"]
        if programs:
            for profile_file in sorted({path, *others}.difference(programs)):
                keep(self.app, profiles.read(profile_file))
            self._dropped = programs[0]
            return super().drop(*programs)
        keep(self.app, profile := profiles.read(path))
        if not self.offer(profile):
            self.app.toast(f"Open {profile.title or 'its program'} to race with it.")
        return True

    def offer(self, profile: Profile) -> bool:
        """Says whether its program is here."""
        for form in self.forms:
            if (form.game.id, fingerprint_of(form.content)) == (profile.machine, profile.program):
                form.use(profile)
                self._select(form)
                self.refresh()
                return True
        return False

    def take(self, program: Program) -> None:
        super().take(program)
        recipe = Recipe(program.game, content=program.content)
        if profile := known_profile(self.app, recipe, self._dropped):
            self.offer(profile)
