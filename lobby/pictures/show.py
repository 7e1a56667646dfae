"""A match on show, live or replayed: its screens, its sound, and the scene around them."""

import logging
import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import NamedTuple

from lobby.pictures.screen import Screen, Speaker
from shared.game import ClockGame
from shared.pacing.link_quality import bars
from shared.picture import Tiles
from shared.race import Race, lane_view
from shared.review import Review
from shared.seat_looks import seat_colours, short_names
from shared.simulation import (
    TICKS_PER_SECOND,
    ClockSimulation,
    Outcome,
    TurnSimulation,
    View,
)
from shared.standings import Scoreboard, final_standings
from shared.streams import BLANK, Still
from shared.timeline import Timeline
from shared.wire.pictures import Position, Scene, SceneSeat
from shared.wire.records import Result
from shared.wire.replies import Status

log = logging.getLogger(__name__)

SCORES_S = 0.5  # How old a scene's scores and presences may be.
LEAD_S = 3.0  # The picture stays with a race's leader for at least this long.
BROKEN = "The server cannot draw this match."


class Angle(NamedTuple):
    """Which screen. Those with the same one see the same."""

    lane: int = 0  # Of a race.
    seat: int | None = None  # Where the seats share a simulation, and each sees it differently.
    deciding: bool = False
    person: int | None = None  # If it can show a draft, whose it is.


class Show(ABC):
    def __init__(self, match_id: str, title: str, timeline: Timeline) -> None:
        self.id, self.timeline = match_id, timeline
        self.race = race if isinstance(race := timeline.simulation, Race) else None
        self.names: tuple[str, ...] = ()
        self.status = Status(timeline.tick, "countdown")
        self.frame: int | None = None  # Of the last turn's animation, while that runs.
        self.outcome: Outcome | None = None  # Once all that led to it has been shown.
        self.scene: Scene | None = None  # All of it that is the same whoever looks.
        self.leader = 0
        self.broken = False
        self.screens: dict[Angle, Screen] = {}
        self.speakers: dict[int, Speaker] = {}  # By lane.
        self.reviews: dict[int | None, Review] = {}  # By person.
        self._title = title or timeline.game.title
        self._scoreboard = Scoreboard(timeline)
        self._drawn: tuple[object, Still | Tiles] = None, BLANK  # The latest, and its moment.
        self._described: object = None
        self._described_at = self._led_at = -math.inf

    @property
    def visible(self) -> bool:
        """Whether the simulation may be looked at just now."""
        return True

    @abstractmethod
    def advance(self, now: float) -> None:
        """Once a tick, before anyone looks."""

    @abstractmethod
    def close(self) -> None: ...

    def draft(self, seat: int) -> bytes:
        return b""

    def position(self) -> Position | None:
        return None

    @property
    def lanes(self) -> range:
        return range(len(self.race.lanes) if self.race else 1)

    @property
    def awaited(self) -> tuple[int, ...]:
        """The seats, or OWNER, that can give input for a turn now."""
        simulation = self.timeline.simulation
        if not isinstance(simulation, TurnSimulation) or self.frame is not None:
            return ()
        return () if self.timeline.outcome() else simulation.awaited()

    def angle(self, lane: int, seat: int | None, deciding: bool, person: int) -> Angle:
        game = self.timeline.game
        if isinstance(game, ClockGame):
            return Angle(lane) if self.race or game.one_screen else Angle(seat=seat)
        return Angle(0, seat, deciding, None if seat is None else person)

    def screen(self, angle: Angle) -> Screen:
        """It lasts while it is watched."""
        if angle not in self.screens:
            self.screens[angle] = Screen(angle.lane)
        return self.screens[angle]

    def speaker(self, lane: int) -> Speaker:
        if lane not in self.speakers:
            self.speakers[lane] = Speaker()
        return self.speakers[lane]

    def forget_unwatched(self) -> set[int]:
        """Returns the lanes that are still seen or heard."""
        self.screens = {angle: it for angle, it in self.screens.items() if it.watched}
        self.speakers = {lane: it for lane, it in self.speakers.items() if it.listeners}
        return {angle.lane for angle in self.screens}.union(self.speakers)

    def guard(self, action: Callable[[], None]) -> None:
        """The match itself can go on without a picture."""
        try:
            action()
        except Exception:
            if not self.broken:
                log.exception("match %s cannot be drawn", self.id)
            self.broken = True

    def serve(self, angle: Angle, now: float) -> None:
        """Draw a screen, if anyone is ready for it, and send them what is new."""
        screen = self.screens[angle]
        flows = {flow for flow in screen.flows if flow.ready(now)}
        copiers = [copier for copier in screen.copiers if copier.ready(now)]
        if flows or copiers:
            self._draw(angle, screen, now)
            screen.send(flows, now)
            for copier in copiers:
                copier.copy(screen.still, now)

    def _draw(self, angle: Angle, screen: Screen, now: float) -> None:
        if self.broken or not self.visible:
            return
        race, simulation = self.race, self.timeline.simulation
        frame = self.frame
        if frame is None and (review := self.reviews.get(angle.person)):
            frame = review.frame(now)
        if frame is None:
            draft = b"" if angle.seat is None else self.draft(angle.seat)
            ready = frozenset(self.status.ready)
            view = View(angle.seat, self.names, None, draft, ready, angle.deciding)
        else:
            view = View(None, self.names, frame)  # A turn plays out alike for everyone.
        if race:
            simulation, view = race.lanes[angle.lane], lane_view(angle.lane, view)
        moment = angle.lane, race.racers[angle.lane].ticks if race else self.timeline.tick, view
        if screen.moment == moment:
            return
        if self._drawn[0] != moment:
            self._drawn = moment, simulation.tiles(view) or Still.of(simulation.picture(view))
        screen.moment, still = self._drawn
        if still != screen.still:
            screen.still = still

    def notice(self, lane: int) -> str:
        if self.broken:
            return BROKEN
        simulation = self.race.lanes[lane] if self.race else self.timeline.simulation
        return simulation.notice() if isinstance(simulation, ClockSimulation) else ""

    def describe(self, now: float) -> None:
        """Make a new `scene` at once for what players wait on, and otherwise now and then."""
        status, animating = self.status, self.frame is not None
        turn = None if self.timeline.on_clock else (status.tick, status.ready, animating)
        news = (status.phase, self._seconds_left(), turn, self.outcome, self.names)
        if news == self._described and now - self._described_at < SCORES_S:
            return
        self._described, self._described_at = news, now
        recipe, outcome = self.timeline.recipe, self.outcome
        result = Result.of(outcome, self.names) if outcome else None
        self.scene = Scene(
            self.id,
            recipe.game,
            recipe.mode,
            self._title,
            "over"
            if outcome
            else "running"
            if animating and status.phase == "over"
            else status.phase,
            self._seats(),
            self._seconds_left(),
            status.slow and not outcome,
            result,
            self.position(),
            None if self.timeline.on_clock and status.phase == "running" else status.tick,
            self._recap(),
            self.timeline.simulation.idle_commands(),
        )
        self._follow_leader(now)

    def _recap(self) -> tuple[str, ...]:
        simulation = self.timeline.simulation
        if isinstance(simulation, TurnSimulation) and self.awaited:
            return simulation.recap(self.names)
        return ()

    def describe_soon(self) -> None:
        self._described = None

    def _seconds_left(self) -> int | None:
        race, left_ms = self.race, self.status.left_ms
        if self.outcome or self.frame is not None:
            return None
        if race and race.limit and self.status.phase != "countdown":
            return math.ceil((race.limit - race.ticks) / TICKS_PER_SECOND)
        return None if left_ms is None else math.ceil((left_ms - self.status.animation_ms) / 1000)

    def _seats(self) -> tuple[SceneSeat, ...]:
        status, names, animating = self.status, self.names, self.frame is not None
        colours = seat_colours(self.timeline.game, self.timeline.recipe.mode)
        shorts, awaited = short_names(names), self.awaited
        outcome = self.outcome
        standings = final_standings(outcome) if outcome else self._scoreboard.standings(animating)
        return tuple(
            SceneSeat(
                names[seat],
                shorts[seat],
                colours[seat],
                score,
                place,
                status.presence[seat],
                seat in status.ready and not animating,
                seat in awaited,
                bars(status, seat),
            )
            for seat, score, place in standings
        )

    def _follow_leader(self, now: float) -> None:
        if not self.race or (now - self._led_at < LEAD_S and not self.outcome):
            return
        places = self.outcome.ranking() if self.outcome else self.race.places()
        idle = [
            not self.outcome and (racer.away or lane.outcome() is not None)
            for racer, lane in zip(self.race.racers, self.race.lanes, strict=True)
        ]
        leader = min(self.lanes, key=lambda lane: (idle[lane], places[lane], lane != self.leader))
        if leader != self.leader:
            self.leader, self._led_at = leader, now
