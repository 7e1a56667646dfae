"""A replay file, indexed so that any step of it can be reached."""

from bisect import bisect_left
from itertools import pairwise

from msgspec import structs

from shared import catalogue
from shared.codec import pack, unpack
from shared.errors import BadData, Refused
from shared.game import ClockGame
from shared.replay import Ending, Record, Replay, Saved
from shared.simulation import TICKS_PER_SECOND, Outcome
from shared.standings import seat_name
from shared.text import NAME_MAX, TITLE_MAX, one_line
from shared.timeline import Checkpoint, Entry, Log, Timeline

# A clock match logs a digest every second, and a turn game logs every step.
UNLOGGED_TICKS_MAX = 60 * TICKS_PER_SECOND


class ReplayIndex:
    def __init__(self, replay: Replay) -> None:
        """Raises ZedcadeError if the records do not make up one log."""
        self.header = header = replay.header
        self.game = catalogue.find(header.recipe.game)
        self.title = one_line(header.title)[:TITLE_MAX] or self.game.title
        given = [one_line(name)[:NAME_MAX] for name in header.names]
        self.names = tuple(seat_name(given, seat) for seat in range(header.recipe.seats))
        self.checkpoints: dict[int, Checkpoint] = {}
        self.outcome: Outcome | None = None  # As recorded. None if the match was broken off.
        self.first = self.last = self._logged = 0
        self._begun = False
        # The log stays packed, since an hour of a race would otherwise take tens of megabytes.
        self._logs: list[bytes] = []
        self._uptos: list[int] = []
        self._unpacked: tuple[int, dict[int, Entry]] = -1, {}
        for record in replay.records:
            self.add(record)

    def add(self, record: Record) -> None:
        """The file's next. Raises BadData."""
        match record:
            case Log():
                self._extend(record)
            case Saved(checkpoint):
                self.checkpoints[checkpoint.tick] = checkpoint
                if not self._begun:
                    self.first = self.last = self._logged = checkpoint.tick
            case Ending(outcome):
                self._end(outcome)
        self._begun = True

    def _extend(self, log: Log) -> None:
        gap_max = UNLOGGED_TICKS_MAX if isinstance(self.game, ClockGame) else 1
        ticks = {
            log.upto - it[0] for items in (log.inputs, log.events, log.digests) for it in items
        }
        new = sorted(tick for tick in ticks if tick > self.last)
        for before, tick in pairwise([self._logged, *new, log.upto]):
            if tick - before > gap_max:
                raise BadData(f"the replay is damaged: its log has a gap after step {before}")
        if log.upto > self.last:
            self._logs.append(pack(log))
            self._uptos.append(log.upto)
            self.last, self._logged = log.upto, max(new, default=self._logged)

    def entry(self, tick: int) -> Entry | None:
        """What the log says of a step."""
        number = bisect_left(self._uptos, tick)
        if number == len(self._uptos):
            return None
        if number != self._unpacked[0]:
            entries = unpack(self._logs[number], Log, "the replay").entries()
            self._unpacked = number, {entry.tick: entry for entry in entries}
        return self._unpacked[1].get(tick)

    def _end(self, outcome: Outcome) -> None:
        if len(outcome.scores) != len(self.names):
            raise BadData("the replay is damaged: its outcome is not for its seats")
        self.outcome = outcome

    @property
    def difference(self) -> str:
        """How the game that made the file differs from ours, if it does."""
        game, rules, engine = self.game, self.header.recipe.rules, self.header.engine
        if rules not in (game.rules, *game.earlier_rules):
            return f"made with {game.title} rules {rules}, and yours are {game.rules}"
        if engine != game.engine:
            return f"made with engine {one_line(engine)[:80]!r}, and yours is {game.engine!r}"
        return ""

    def timeline(self) -> Timeline:
        """A new timeline at the first step, under today's rules if need be. Raises ZedcadeError."""
        recipe = self.header.recipe
        if self.difference:
            kept = {key: value for key, value in recipe.options.items() if self._allows(key, value)}
            recipe = structs.replace(recipe, options=kept)
        timeline = Timeline(recipe, as_recorded=True)
        if opening := self.checkpoints.get(self.first):
            try:
                timeline.restore(opening)
            except BadData as error:
                if not self.difference:
                    raise
                if self.first:
                    raise Refused(f"this was {self.difference}, so {error}") from None
        return timeline

    def _allows(self, key: str, value: int | str) -> bool:
        try:
            self.game.recipe(mode=self.header.recipe.mode, options={key: value})
        except Refused:
            return False
        return True

    def checkpoints_upto(self, tick: int) -> list[Checkpoint]:
        ticks = sorted(at for at in self.checkpoints if self.first <= at <= min(tick, self.last))
        return [self.checkpoints[at] for at in ticks]
