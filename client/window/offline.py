"""Playing on this computer alone."""

import secrets
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from msgspec import structs

from client import profiles
from client.play import digger_progress
from client.play.base import Play
from client.play.best_run import race_against_best
from client.play.offline import OfflinePlay
from client.tapes import with_kept_tape
from client.window.graphics import look
from client.window.match.screen import MatchScreen
from client.window.match.state import Offer
from client.window.menus import own_screens, results, saved_games
from client.window.menus.digger_levels import DiggerLevels
from client.window.menus.ghosts import can_be_raced
from client.window.replays import saved_replays
from client.window.replays.viewer import holds_play, watch_replay
from client.window.shell.dialogs import Action, Choose
from client.window.shell.screen import Shell
from client.window.teaching.picker import TEACH_HINT, ScoringPicker, known_profile, prepare
from client.window.teaching.screen import teach
from client.window.widgets import Button, KeyTable, Row, Spacer, Widget
from shared import ghost
from shared.errors import ZedcadeError
from shared.game import ClockGame
from shared.games.digger.game import GAME as DIGGER
from shared.profiles.profile import Profile, profile_of
from shared.profiles.scored import bare
from shared.programs import Program
from shared.seat_looks import seat_colours
from shared.simulation import Recipe


def play(
    app: Shell, recipe: Recipe, title: str = "", names: Sequence[str] = (), bots: Sequence[int] = ()
) -> None:
    """Start a match on top of the current screen. Raises ZedcadeError for a bad recipe."""
    if not names and app.settings.name and 0 not in bots:
        names = [app.settings.name]
    if run := recipe.content.get(ghost.ROLE):  # It must meet the very tape that it was run with.
        names, bots = [names[0] if names else "Player 1", ghost.Ghost.read(run).label], [1]
    else:
        recipe = with_kept_tape(recipe, title)
    show(app, OfflinePlay(recipe, app.now, title, names, bots))


def race_best(
    app: Shell, recipe: Recipe, title: str, then: Callable[[], object] = lambda: None
) -> None:
    """Against the ghost of the player's best run. `then` is called once it has begun."""
    asked_on = app.top

    def begin(race: Recipe) -> None:
        if app.top is asked_on:
            play(app, race, title)
            then()

    find = partial(race_against_best, recipe, app.settings.name, saved_replays.folder())
    app.work(find, begin, lambda error: app.complain(error, "No ghost"))


def show(app: Shell, match: OfflinePlay) -> None:
    _OfflineFlow(app, match)


class _OfflineFlow:
    """Shows a match, and its results when it is over."""

    def __init__(self, app: Shell, match: OfflinePlay) -> None:
        self.app, self.screen = app, MatchScreen(app, match)
        self._pause = results.ResultsPause()
        self._profile = profile_of(match.recipe)
        self._digging = digger_progress.Tracker(match)
        if "program" in match.recipe.content:
            self._profile = self._profile or known_profile(app, match.recipe)
            self.screen.offers = self._offers
        app.push(self.screen)
        self._stop_watching = app.every_frame(self._watch)

    def _offers(self) -> list[Offer]:
        match, profile = self.screen.play, self._profile
        lesson = partial(teach, self.app, match.recipe, match.title, profile, self._race)
        offers = [Offer(f"Teach it {'more' if profile else 'to keep score'}…", lesson, TEACH_HINT)]
        if profile and not profile_of(match.recipe):
            hint = "A new game, which keeps score and ends by itself."
            offers.append(Offer("Race for score", partial(self._race, profile), hint))
        return offers

    def _race(self, profile: Profile) -> None:
        match = self.screen.play
        assert isinstance(match.game, ClockGame)

        def begin(recipe: Recipe) -> None:
            play(self.app, recipe, match.title)
            self.screen.close()

        self._profile = profile
        prepare(self.app, bare(match.game, match.recipe), profile, begin)

    def _watch(self, now: float) -> None:
        match = self.screen.play  # Loading a saved game replaces it.
        if self.screen not in self.app.screens:
            self._stop_watching()
            return
        self._note_progress(match)
        outcome, in_front = match.outcome, self.screen is self.app.top
        if self._pause.is_over(now, outcome is not None, in_front) and outcome:
            buttons: dict[str, Action] = {"Play again": self._again}
            if onward := self._digging.continuation():
                buttons = {"Continue from this level": partial(self._again, onward), **buttons}
            if can_be_raced(match.game.id) and match.timeline.simulation.scores():
                again = match.recipe, match.title, self.screen.close
                buttons["Race my best"] = partial(race_best, self.app, *again)
            buttons |= {"Look back": None, "Leave": self.screen.close}
            colours = seat_colours(match.game, match.recipe.mode)
            self.app.push(
                results.Results(self.app, match.title, outcome, match.names, colours, buttons)
            )

    def _note_progress(self, match: Play) -> None:
        if self._digging.play is not match:
            self._digging = digger_progress.Tracker(match)
        try:
            if news := self._digging.update():
                self.app.toast(news, look.GREEN)
        except ZedcadeError as error:
            self.app.toast(f"Your progress is not saved: {error}", look.ORANGE)

    def _again(self, recipe: Recipe | None = None) -> None:
        match = self.screen.play
        recipe = recipe or match.recipe
        if ghost.ROLE not in recipe.content:  # A ghost knows only its own course.
            recipe = structs.replace(recipe, seed=secrets.randbits(32))
        bots = [seat for seat in range(recipe.seats) if seat not in match.seats]
        play(self.app, recipe, match.title, match.names, bots)
        self.screen.close()


class OfflinePicker(ScoringPicker):
    title = "Play offline"

    def __init__(self, app: Shell) -> None:
        super().__init__(app, offline=True)
        self._covered = False

    def update(self, now: float) -> None:
        """A lesson may have been given from the match's menu."""
        form, covered, self._covered = self.form, self._covered, self is not self.app.top
        if covered and not self._covered and "program" in form.content:
            with suppress(ZedcadeError):
                found = profiles.find(Recipe(form.game.id, content=form.content))
                if found and found != form.profile:
                    self.offer(found)

    def go(self) -> None:
        form = self.form
        if own := own_screens.of(form.game):
            self.app.push(own.title(self.app))
        else:
            self.prepared(partial(play, self.app, title=form.title, bots=range(1, form.seats)))

    def beside_go(self) -> Widget | None:
        form = self.form
        if not can_be_raced(form.game.id) or (form.game.is_machine and not form.has("program")):
            return None
        hint = "Against a ghost of your best run with these options."
        race = partial(race_best, self.app, title=form.title)
        best = Button("Race my best", partial(self.prepared, race), hint=hint)
        if form.game is not DIGGER:
            return best
        hint = "The levels that you have reached, and your records."
        return Row(Button("Levels…", self._choose_level, hint=hint), best)

    def _choose_level(self) -> None:
        def start(level: int) -> None:
            play(
                self.app,
                DIGGER.recipe(seed=secrets.randbits(32), options={"level": level}, offline=True),
            )

        self.app.push(DiggerLevels(self.app, start))

    def sources(self) -> Sequence[Widget]:
        if not saved_games.listing():
            return super().sources()
        hint = "Go on from where you saved."
        return [*super().sources(), Button("Saved games…", self._choose_save, hint=hint)]

    def _choose_save(self) -> None:
        self.app.push(Choose(self.app, "Saved games", "", saved_games.listing(), self.drop))

    def choices(self) -> list[Widget]:
        if own := own_screens.of(self.form.game):
            return [Spacer(4), KeyTable(own.entries)]
        return super().choices()

    def tools(self) -> Sequence[Widget | None]:
        return () if own_screens.of(self.form.game) else super().tools()

    def drop(self, path: Path, *others: Path) -> bool:
        for form in self.forms:
            if (own := own_screens.of(form.game)) and own.open_file(self.app, path):
                return True
        if path.suffix.lower() != ".zcr":
            return super().drop(path, *others)
        if holds_play(path):
            watch_replay(self.app, path)
            return True
        saved = OfflinePlay.load(path, self.app.now)
        self.app.close_above(self)
        show(self.app, saved)
        return True

    def take(self, program: Program) -> None:
        """With no profile there is nothing to ask. Leaving the program leads to its options."""
        super().take(program)
        if self is self.app.top and not self.form.profile:
            self.go()
