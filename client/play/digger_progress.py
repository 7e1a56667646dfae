"""How far the player has come in Diamond Digger offline, and their records."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Meta, Struct, structs

from client.play.base import Play
from shared import files, ghost
from shared.errors import BadData
from shared.games.digger.game import COUNT, FIRST
from shared.games.digger.level import LEVELS
from shared.games.digger.simulation import DiamondDigger
from shared.games.digger.state import Phase
from shared.race import own_part
from shared.simulation import ClockSimulation, Recipe, stopwatch

VERSION = 1
_BYTES_MAX = 256 * 1024

Count = Annotated[int, Meta(ge=0, le=2**48)]
Number = Annotated[int, Meta(ge=1, le=LEVELS)]


class Best(Struct):
    """Of a level that has been reached."""

    cleared: bool = False
    score: Count = 0
    ticks: Count = 0  # None has been timed while it is 0.


class Run(Struct):
    """The best of those that were to go from one level to another."""

    first: Number
    last: Number
    score: Count


class Progress(Struct):
    version: int = VERSION
    levels: dict[Number, Best] = {}
    runs: list[Run] = []

    def reach(self, level: int) -> str:
        self.levels.setdefault(level, Best())
        return ""

    def clear(self, level: int, score: int = 0, ticks: int = 0) -> str:
        """Returns any news for the player."""
        old = self.levels.get(level, Best())
        quickest = min(filter(None, (old.ticks, ticks)), default=0)
        new = self.levels[level] = Best(True, max(old.score, score), quickest)
        self.reach(min(level + 1, LEVELS))
        if not old.ticks or new == old:
            return ""
        return f"A new best for level {level}: {score} points in {stopwatch(ticks)}"

    def finish(self, run: Run) -> str:
        rivals = [it for it in self.runs if (it.first, it.last) == (run.first, run.last)]
        if any(rival.score >= run.score for rival in rivals):
            return ""
        self.runs = [it for it in self.runs if it not in rivals] + [run]
        return f"Your best run from level {run.first}: {run.score} points" * bool(rivals)


def path() -> Path:
    return files.data_folder() / "digger-progress.json"


def load() -> Progress:
    """Raises ZedcadeError."""
    if not path().exists():
        return Progress()
    try:
        stored = msgspec.json.decode(files.read_text(path(), _BYTES_MAX), type=dict)
        if stored.get("version") != VERSION:
            raise BadData(f"{path()} is not of version {VERSION}: a newer Zedcade may open it")
        return msgspec.convert(stored, Progress, str_keys=True)
    except (msgspec.MsgspecError, RecursionError) as error:
        raise BadData(f"{path()} is damaged ({error}): mend it or delete it") from None


def _record(change: Callable[[Progress], str]) -> str:
    """It is read afresh, since another window may have written it."""
    progress = load()
    before, news = msgspec.json.encode(progress), change(progress)
    if (after := msgspec.json.encode(progress)) != before:
        files.write(path(), msgspec.json.format(after))
    return news


class Tracker:
    """Follows any offline match, and records a cave that the player digs alone."""

    def __init__(self, play: Play) -> None:
        self.play = play
        self._seen: tuple[int, Phase] | None = None
        self._unplayed = 0 if play.tick <= 1 else None  # A stage that is known not to have begun.
        self._starts: dict[int, tuple[int, int]] = {}  # By stage: the tick, and the score.

    def _game(self) -> DiamondDigger | None:
        simulation, seats = self.play.timeline.simulation, self.play.seats
        if len(seats) != 1 or not isinstance(simulation, ClockSimulation):
            return None
        game, _ = own_part(simulation, seats[0])
        return game if isinstance(game, DiamondDigger) and len(game.scores()) == 1 else None

    def _levels(self) -> range:
        options = self.play.recipe.options
        first = int(options[FIRST.key])
        return range(first, min(first + int(options[COUNT.key]), LEVELS + 1))

    def update(self) -> str:
        """Call it every frame. Returns any news for the player. Raises ZedcadeError."""
        if not (game := self._game()):
            return ""
        state, levels = game.cave.state, self._levels()
        level, score = levels[state.stage], state.diggers[0].score
        since = state.tick - state.clock
        if (moment := (state.stage, state.phase)) == self._seen:
            return ""
        self._seen = moment
        match state.phase:
            case Phase.PLAY:
                if self._unplayed == state.stage:
                    self._starts[state.stage] = since, self._starts.get(state.stage, (0, 0))[1]
                self._unplayed = None
                return _record(partial(Progress.reach, level=level))
            case Phase.CLEARED:
                began, had = self._starts.get(state.stage, (since, score))
                self._unplayed, self._starts[state.stage + 1] = state.stage + 1, (since, score)
                return _record(lambda it: it.clear(level, score - had, since - began))
            case Phase.OVER | Phase.WON:
                return _record(lambda it: it.finish(Run(levels[0], levels[-1], score)))
        return ""

    def continuation(self) -> Recipe | None:
        """After a game over, the rest of the same game."""
        game, recipe = self._game(), self.play.recipe
        if not game or ghost.ROLE in recipe.content:
            return None
        state = game.cave.state
        if state.phase is not Phase.OVER:
            return None
        rest = self._levels()[state.stage :]
        options = {**recipe.options, FIRST.key: rest[0], COUNT.key: len(rest)}
        return structs.replace(recipe, options=options)
