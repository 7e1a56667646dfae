"""Any one-player game as a race: a simulation for each seat, all from the same recipe."""

from collections.abc import Callable, Collection, Container, Sequence
from functools import partial

import numpy as np
from msgspec import Struct, structs

from shared.codec import pack, unpack
from shared.errors import BadData
from shared.game import TIME_LIMIT
from shared.ghost import ROLE as GHOST
from shared.ghost import Ghost, GhostLane
from shared.picture import HEIGHT, WIDTH, Picture
from shared.profiles.profile import goal_of
from shared.simulation import (
    AWAY,
    BACK,
    LEFT,
    TICKS_PER_SECOND,
    ClockSimulation,
    Event,
    Outcome,
    Recipe,
    Recording,
    Score,
    Tick,
    View,
    places_by,
)
from shared.sound import SILENCE, Samples


class Racer(Struct, array_like=True):
    away: bool = False
    left: bool = False
    ticks: Tick = 0  # That this lane has run. The clock stops while away, and at the finish.


class _Saved(Struct, array_like=True):
    ticks: Tick
    racers: list[Racer]
    lanes: list[bytes]


def lane_recipe(recipe: Recipe) -> Recipe:
    options = {key: value for key, value in recipe.options.items() if key != TIME_LIMIT.key}
    content = {role: data for role, data in recipe.content.items() if role != GHOST}
    return structs.replace(recipe, seats=1, options=options, content=content)


class Race(ClockSimulation):
    def __init__(self, recipe: Recipe, create: Callable[[Recipe], ClockSimulation]) -> None:
        lane, run = lane_recipe(recipe), recipe.content.get(GHOST)
        self.ghost = None if run is None else GhostLane(Ghost.read(run), lane, create)
        self._living = recipe.seats - (self.ghost is not None)
        self.lanes = [create(lane) for _ in range(self._living)]
        self.lanes += [self.ghost] if self.ghost else []
        self.racers = [Racer() for _ in self.lanes]
        self._goal, self.ticks = goal_of(recipe), 0
        self.limit = int(recipe.options.get(TIME_LIMIT.key, 0)) * 60 * TICKS_PER_SECOND
        self.focus = 0  # The lane that is heard. No part of the state.
        self.also_shown: Collection[int] = ()  # Lanes that are drawn in full, beside that one.
        self.lanes_due: list[Callable[[], None]] = []
        self._begun = False
        self._over = self._has_ended()  # Kept, since both a step and its outcome ask.

    def step(
        self, inputs: Sequence[int], events: Sequence[Event] = (), shown: bool = False
    ) -> None:
        if not self._begun:
            self.begin_step(inputs, events, (self.focus, *self.also_shown) if shown else ())
        while self.lanes_due:
            self.step_lane()
        self._begun, self._over = False, self._has_ended()

    def begin_step(
        self, inputs: Sequence[int], events: Sequence[Event], shown: Container[int]
    ) -> None:
        """Lets a server spread a costly step out, with `step_lane`. Then `step` completes it."""
        self._begun = True
        if self._over:
            return
        common = []
        for event in events:
            if event.kind not in (AWAY, LEFT, BACK):
                common.append(event)
            elif 0 <= event.seat < self._living:
                racer = self.racers[event.seat]
                racer.away, racer.left = event.kind != BACK, event.kind == LEFT
        self.ticks += 1
        for seat, lane in enumerate(self.lanes):
            racer = self.racers[seat]
            # Even a paused lane takes the step that carries a reset or the like.
            if (common or not racer.away) and lane.outcome() is None:
                self.lanes_due.append(partial(lane.step, (inputs[seat],), common, seat in shown))
                racer.ticks += 1

    def step_lane(self) -> None:
        self.lanes_due.pop()()

    def _has_ended(self) -> bool:
        if self.limit and self.ticks >= self.limit:
            return True
        for seat in range(self._living):
            if not (self.racers[seat].left or self.lanes[seat].outcome()):
                return False
        return True

    def scores(self) -> Sequence[Score]:
        scores = [next(iter(lane.scores()), Score()) for lane in self.lanes]
        if self.ghost and self._over:  # Nobody waits for it: its end is known.
            scores[-1] = self.ghost.ghost.score
        return scores

    def finish_ticks(self) -> tuple[int, ...]:
        """How long each seat took to its finish, or 0 if it has not got there."""
        lanes = zip(self.lanes, self.racers, strict=True)
        ticks = [racer.ticks if lane.outcome() else 0 for lane, racer in lanes]
        if self.ghost and (self._over or self.ghost.outcome()):
            ticks[-1] = self.ghost.finish_ticks
        return tuple(ticks)

    def places(self) -> tuple[int, ...]:
        """Each seat's place from 1."""
        runs = zip(self.scores(), self.finish_ticks(), strict=True)
        return places_by([self._goal.merit(score, ticks) for score, ticks in runs])

    def outcome(self) -> Outcome | None:
        if not self._over:
            return None
        places = self.places()
        winners = tuple(seat for seat, place in enumerate(places) if place == 1)
        reason = "time is up" if self.ticks == self.limit else "the race is run"
        return Outcome(winners, tuple(self.scores()), reason, places, self.finish_ticks())

    def snapshot(self) -> bytes:
        return pack(_Saved(self.ticks, self.racers, [lane.snapshot() for lane in self.lanes]))

    def restore(self, snapshot: bytes) -> None:
        saved = unpack(snapshot, _Saved, "the race's snapshot")
        if not len(saved.racers) == len(saved.lanes) == len(self.lanes):
            raise BadData(f"the snapshot is not of a race between {len(self.lanes)}")
        before = [lane.snapshot() for lane in self.lanes]
        try:
            self._restore_lanes(saved.lanes)
        except BadData:
            self._restore_lanes(before)
            raise
        self.ticks, self.racers = saved.ticks, saved.racers
        self._over = self._has_ended()

    def _restore_lanes(self, snapshots: list[bytes]) -> None:
        for lane, snapshot in zip(self.lanes, snapshots, strict=True):
            lane.restore(snapshot)

    def lane_picture(self, seat: int, view: View) -> Picture:
        return self.lanes[seat].picture(lane_view(seat, view))

    def picture(self, view: View) -> Picture:
        """A racer's own screen or, for a spectator, a grid of them all at full size."""
        if view.seat is not None:
            return self.lane_picture(view.seat, view)
        pictures = [self.lane_picture(seat, view) for seat in range(len(self.lanes))]
        columns = next(n for n in range(1, len(pictures) + 1) if n * n >= len(pictures))
        rows = -(-len(pictures) // columns)
        palette = pictures[0].palette
        darkest = int(palette.sum(axis=1).argmin())
        grid = np.full((rows * HEIGHT, columns * WIDTH), darkest, dtype=np.uint8)
        for seat, picture in enumerate(pictures):
            top, left = seat // columns * HEIGHT, seat % columns * WIDTH
            grid[top : top + HEIGHT, left : left + WIDTH] = picture.pixels
        return Picture(grid, palette)

    def lane_sound(self, seat: int) -> Samples:
        lane = self.lanes[seat]
        return SILENCE if self.racers[seat].away or lane.outcome() else lane.sound()

    def sound(self) -> Samples:
        return self.lane_sound(self.focus)

    def wants_text(self) -> bool:
        return self.lanes[self.focus].wants_text()

    def at_ready(self) -> bool:
        return self.lanes[self.focus].at_ready()

    def notice(self) -> str:
        return self.lanes[self.focus].notice()

    def idle_commands(self) -> tuple[str, ...]:
        return self.lanes[0].idle_commands()  # All have the same tapes and disks.

    def report(self) -> dict[str, object]:
        return self.lanes[self.focus].report()

    def recording(self, seat: int | None = None) -> Recording:
        return Recording() if seat is None else self.lanes[seat].recording(0)

    def close(self) -> None:
        for lane in self.lanes:
            lane.close()


def own_part(simulation: ClockSimulation, seat: int) -> tuple[ClockSimulation, int]:
    """The simulation that a seat's keys drive, and the seat's number within it."""
    return (simulation.lanes[seat], 0) if isinstance(simulation, Race) else (simulation, seat)


def lane_view(seat: int, view: View) -> View:
    """A race's view as one of its lanes takes it."""
    return View(0, view.names[seat : seat + 1])
