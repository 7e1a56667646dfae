"""Starting matches, taking stored ones up again, and telling the listeners how each ended."""

import time
from collections.abc import Callable

from msgspec import structs

from lobby.results import MatchEnded
from lobby.rooms.load import LoadMonitor
from lobby.rooms.match import RunningMatch
from lobby.rooms.seats import Seat, names_at
from lobby.rooms.setup import CheckedSetup
from lobby.storage.replays import Replays
from lobby.storage.saved_rooms import SavedRoom, SavedRooms
from shared.pacing.clock import ClockMatch
from shared.pacing.match import Entropy
from shared.pacing.start import match_for
from shared.replay import Header
from shared.simulation import Outcome
from shared.timeline import Timeline
from shared.wire.records import Finished, files_of


class MatchService:
    def __init__(
        self, replays: Replays, saved: SavedRooms, load: LoadMonitor, entropy: Entropy
    ) -> None:
        self._replays, self._saved, self._load, self._entropy = replays, saved, load, entropy
        self._listeners: list[Callable[[MatchEnded], None]] = []

    def on_end(self, listener: Callable[[MatchEnded], None]) -> None:
        self._listeners.append(listener)

    def start(self, setup: CheckedSetup, seats: list[Seat], fast: bool, now: float) -> RunningMatch:
        """Raises Refused if the server has no time or room for it."""
        self._load.check_not_full()
        self._replays.check_room_for(setup.recipe)
        timeline = Timeline(structs.replace(setup.recipe, seats=len(seats), seed=self._entropy()))
        bots = tuple(number for number, seat in enumerate(seats) if seat.bot)
        header = Header(timeline.recipe, timeline.game.engine, setup.title, names_at(seats), bots)
        return self._run(f"{self._entropy():016x}", header, timeline, 0, fast, {}, now)

    def resume(
        self, match_id: str, saved: SavedRoom, now: float
    ) -> tuple[RunningMatch, CheckedSetup]:
        """The match, paused for its players, and the setup of its room. Raises ZedcadeError."""
        replay = self._replays.read(match_id)
        header, timeline = replay.header, replay.latest()
        match = self._run(match_id, header, timeline, replay.size, saved.fast, saved.credits, now)
        match.gather(self._saved.orders(match_id), saved.paused, now)
        recipe = structs.replace(header.recipe, seats=saved.planned_seats)
        return match, CheckedSetup(recipe, files_of(recipe.content), header.title)

    def _run(
        self,
        match_id: str,
        header: Header,
        timeline: Timeline,
        size: int,
        fast: bool,
        credits: dict[int, tuple[str, str]],
        now: float,
    ) -> RunningMatch:
        journal = self._replays.journal(match_id, header, timeline, size)
        pacing = match_for(timeline, self._entropy, fast, now, self._load.budget)
        if isinstance(pacing, ClockMatch) and timeline.tick == 0:
            pacing.begin()
        return RunningMatch(match_id, pacing, journal, self._saved, credits)

    def end(
        self,
        match: RunningMatch,
        outcome: Outcome | None,
        title: str,
        names: tuple[str, ...],
        private: bool,
    ) -> MatchEnded:
        timeline, recipe = match.timeline, match.timeline.recipe
        ticks = match.stop(outcome)
        summary = Finished(
            match.id,
            recipe.game,
            title,
            recipe.mode,
            names,
            ticks,
            int(time.time()),
            outcome,
            timeline.cut_short,
        )
        credits = [match.credits.get(seat, ("", "")) for seat in range(len(names))]
        ended = MatchEnded(summary, credits, private)
        for listener in self._listeners:
            listener(ended)
        return ended
