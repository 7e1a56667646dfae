"""Starting matches, putting them away and taking them up, and telling how each ended."""

import time
from collections.abc import Callable

from msgspec import structs

from lobby.results import Duel, MatchEnded
from lobby.rooms.load import LoadMonitor
from lobby.rooms.match import RunningMatch, Store
from lobby.rooms.seats import Seat, names_at
from lobby.rooms.setup import CheckedSetup
from lobby.storage.adjourned import AdjournedMatches
from lobby.storage.replays import Replays
from lobby.storage.salvage import Salvaged
from lobby.storage.saved import SavedCredits, SavedMatch
from shared.pacing.clock import ClockMatch
from shared.pacing.match import Entropy
from shared.pacing.start import match_for
from shared.race import Race
from shared.replay import Header
from shared.simulation import Outcome
from shared.timeline import Timeline
from shared.wire.records import Finished


class MatchService:
    def __init__(
        self, replays: Replays, adjourned: AdjournedMatches, load: LoadMonitor, entropy: Entropy
    ) -> None:
        self._replays, self._adjourned = replays, adjourned
        self._load, self._entropy = load, entropy
        self._listeners: list[Callable[[MatchEnded], None]] = []

    def on_end(self, listener: Callable[[MatchEnded], None]) -> None:
        self._listeners.append(listener)

    def start(
        self, setup: CheckedSetup, seats: list[Seat], fast: bool, store: Store, now: float
    ) -> RunningMatch:
        """Raises Refused if the server has no time or room for it."""
        self._load.check_not_full()
        self._replays.check_room_for(setup.recipe)
        seed = self._entropy() if setup.seed is None else setup.seed
        timeline = Timeline(structs.replace(setup.recipe, seats=len(seats), seed=seed))
        bots = tuple(number for number, seat in enumerate(seats) if seat.bot)
        header = Header(timeline.recipe, timeline.game.engine, setup.title, names_at(seats), bots)
        match_id = f"{self._entropy():016x}"
        journal = self._replays.journal(match_id, header, timeline)
        pacing = match_for(timeline, self._entropy, fast, now, self._load.budget)
        if isinstance(pacing, ClockMatch):
            pacing.begin()
        return RunningMatch(match_id, header, pacing, journal, SavedCredits(), store)

    def resume(self, saved: SavedMatch, found: Salvaged, store: Store, now: float) -> RunningMatch:
        """It waits for its players. Raises ZedcadeError."""
        timeline = found.timeline
        journal = self._replays.journal(saved.id, found.header, timeline, found)
        pacing = match_for(timeline, self._entropy, saved.fast, now, self._load.budget)
        if isinstance(pacing, ClockMatch) and timeline.tick == 0:
            pacing.begin()
        match = RunningMatch(saved.id, found.header, pacing, journal, saved.credits, store)
        match.gather(saved.orders, saved.paused, now)
        return match

    def adjourn(
        self, match: RunningMatch, saved: SavedMatch, duels: list[Duel], then: Callable[[], None]
    ) -> None:
        """`then` is called once it is safely put away."""
        self._stop(match, None)
        self._adjourned.add(saved, match.header.recipe.content, duels, then)

    def end(
        self,
        match: RunningMatch,
        outcome: Outcome | None,
        names: tuple[str, ...],
        room_id: int,
        private: bool,
    ) -> None:
        self._stop(match, outcome)
        recipe, cut_short = match.timeline.recipe, match.timeline.cut_short
        summary = Finished(
            match.id,
            recipe.game,
            match.header.title,
            recipe.mode,
            names,
            match.recorded_ticks,
            int(time.time()),
            outcome,
            cut_short,
            room=room_id,
        )
        duels = match.credits.duels(outcome, cut_short)
        race = match.timeline.simulation
        together = match.timeline.tick if race.outcome() else 0
        times = race.finish_ticks() if isinstance(race, Race) else (together,) * recipe.seats
        ended = MatchEnded(summary, recipe, match.credits.earned(), duels, private, times)
        for listener in self._listeners:
            listener(ended)

    def _stop(self, match: RunningMatch, outcome: Outcome | None) -> None:
        match.stop(outcome)
        self._replays.stopped(match.id)
