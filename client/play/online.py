"""A match whose log is the server's."""

import logging
from collections.abc import Callable
from pathlib import Path
from typing import Any

from client.play.base import Play
from client.play.desyncs import write_report
from shared.errors import BadData, Refused
from shared.input.orders import Draft
from shared.pacing.feed import BATCH_TICKS, CONFIRM_TICKS
from shared.pacing.follower import Follower
from shared.pacing.playhead import Playhead
from shared.pacing.predictor import Predictor
from shared.picture import Picture
from shared.replay import Header
from shared.simulation import (
    OWNER,
    TICKS_PER_SECOND,
    ClockSimulation,
    Simulation,
    TurnSimulation,
    View,
)
from shared.sound import SOUND_TICKS_MAX, Samples
from shared.timeline import Log, Timeline
from shared.wire.replies import Accepted, Status, Sync
from shared.wire.requests import Command, Order, Pause, Repair, Request

log = logging.getLogger(__name__)

MARGIN_TICKS = 2  # Of lead beyond the round trip, and of lag beyond a batch, against jitter.
AHEAD_TICKS_MAX = 30
STALL_TICKS_MAX = 40  # Played on without news: enough for TCP to send a lost packet again.
SPECTATOR_SLACK_TICKS = 30  # On a rough link, watching later beats stopping and jumping.
STEPS_PER_ADVANCE_MAX = 60
BACKLOG_TICKS_MAX = 250  # Further behind than this, a new checkpoint is quicker.
REPAIR_RETRY_S = 3.0


class OnlinePlay(Play):
    def __init__(
        self,
        timeline: Timeline,
        title: str,
        sync: Sync,
        send: Callable[[Request], None],
        now: float,
        stopwatch: Callable[[], float],
    ) -> None:
        super().__init__(timeline, title, now)
        self.match = sync.match
        self.round_trip_s = 0.0
        self.repairs = 0
        self.report: Path | None = None  # Of the last difference from the server.
        self.last_tick: int | None = None  # If set, confirm no step beyond it.
        self.follower = Follower(timeline)
        self.predictor: Predictor | None = None
        self._send = send
        self._stopwatch = stopwatch
        self._held = 0
        self.sync(sync, now)

    def sync(self, sync: Sync, now: float) -> None:
        same_step = sync.checkpoint.tick == self.timeline.tick
        self.follower.restore(sync.checkpoint)
        self._asked_at: float | None = None
        slack = SPECTATOR_SLACK_TICKS if sync.seat is None else 0
        self._ahead, self._behind = (Playhead(self.timeline.tick, now, n) for n in (0, slack))
        self.seats = () if sync.seat is None else (sync.seat,)
        self.frame = None
        if self.predictor and self.predictor.seat != sync.seat:
            self.predictor.simulation.close()
            self.predictor = None
        if self.predictor:
            self.predictor.restart()
        elif self.timeline.on_clock and sync.seat is not None:
            self.predictor = Predictor(self.timeline, sync.seat, self._stopwatch)
        # Orders given while the link was down have not reached the server.
        drafts, self.drafts = self.drafts if same_step else {}, {}
        for seat in self.awaited:
            if draft := drafts.get(seat):
                self.order(seat, draft.value, draft.sealed)

    def receive(self, message: Log | Status | Accepted, arrived: float) -> None:
        match message:
            case Log():
                self.follower.receive(message)
                self._sight(message.upto, arrived)
            case Status():
                if not len(message.presence) == len(message.pings_ms) == self.recipe.seats:
                    raise BadData("the server's status is for another number of seats")
                if message.phase != self.status.phase:
                    self._sight(message.tick, arrived, afresh=True)
                self.status, self._status_at = message, arrived
                seat = self.predictor.seat if self.predictor else 0
                if self.predictor and message.presence[seat : seat + 1] == ("away",):
                    self.predictor.forget()
            case Accepted() if message.tick == self.timeline.tick + 1:
                self._check(message.seat, message.draft)
                self.drafts.setdefault(message.seat, Draft(message.draft, message.sealed))

    def update(self, names: tuple[str, ...], owner: bool, round_trip_s: float) -> None:
        """What the session knows, and the log does not."""
        self.names, self.owner, self.round_trip_s = names, owner, round_trip_s

    def keys_refused(self) -> None:
        if self.predictor:
            self.predictor.forget()

    @property
    def confirmed_tick(self) -> int:
        """The last step that the server has sent."""
        return self.follower.confirmed

    def _sight(self, tick: int, arrived: float, afresh: bool = False) -> None:
        afresh |= self.status.slow  # Older news of a slow match would put it too far on.
        self._ahead.sight(tick, arrived, afresh)
        self._behind.sight(tick, arrived, afresh)

    def advance(self, now: float) -> list[Samples]:
        self._now = now
        sounds = self._advance_clock() if self.timeline.on_clock else self._advance_turns()
        self._ask_for_repair()
        return sounds[-SOUND_TICKS_MAX:]

    def _steps_until(self, tick: int) -> int:
        if self.last_tick is not None:
            tick = min(tick, self.last_tick)
        return min(tick - self.timeline.tick, self.follower.behind, STEPS_PER_ADVANCE_MAX)

    def _advance_turns(self) -> list[Samples]:
        # The server waits for each animation, so a newer step never cuts off much of one.
        for _ in range(self._steps_until(self.follower.confirmed)):
            if self.follower.behind:
                self.follower.step(shown=True)
                self._begin_turn()
        return self._animate(self.status.speed)

    def _advance_clock(self) -> list[Samples]:
        follower, predictor, simulation = self.follower, self.predictor, self.timeline.simulation
        assert isinstance(simulation, ClockSimulation)
        running = self.status.phase == "running"
        target = follower.confirmed
        if not predictor or self.race:
            # What is shown as confirmed arrives in batches, and is played out evenly.
            lag = (CONFIRM_TICKS if predictor else BATCH_TICKS) + MARGIN_TICKS
            target = self._behind.advance(self._now, -lag, follower.confirmed)
        sounds = []
        for left in range(self._steps_until(target), 0, -1):
            shown = not predictor and left <= SOUND_TICKS_MAX
            entry = follower.step(shown)
            if predictor:
                predictor.confirm(entry)
            elif shown:
                sounds.append(simulation.sound())
            if follower.differs_at is not None:
                break
        if predictor and running and follower.differs_at is None:
            return self._predict(predictor)
        self._ahead.rest(self._now)
        return sounds

    def _predict(self, predictor: Predictor) -> list[Samples]:
        lead = min(self.round_trip_s * TICKS_PER_SECOND + MARGIN_TICKS, AHEAD_TICKS_MAX)
        predictor.fit_delay(lead)
        lead -= predictor.delay
        self.press(predictor.seat, self._held)
        limit = self.timeline.tick + round(lead) + STALL_TICKS_MAX
        return predictor.advance(self._ahead.advance(self._now, lead, limit))

    def _ask_for_repair(self) -> None:
        differs_at = self.follower.differs_at
        lost = self.follower.behind > BACKLOG_TICKS_MAX and self.last_tick is None
        if differs_at is None and not lost:
            return
        if self._asked_at is None and differs_at is not None:
            self.repairs += 1
            header = Header(self.recipe, self.game.engine, self.title, self.names)
            self.report = write_report(header, self.follower)
            log.warning("state differs from the server's at step %d: %s", differs_at, self.report)
        if self._asked_at is None or self._now - self._asked_at > REPAIR_RETRY_S:
            self._asked_at = self._now
            self._send(Repair(differs_at))

    def press(self, seat: int, bits: int) -> None:
        self._held = bits
        if self.predictor and self.status.phase == "running" and bits != self.predictor.held:
            self.typed |= bool(bits) and self.predictor.simulation.wants_text()
            self._send(self.predictor.press(bits))

    def order(self, seat: int, value: bytes, sealed: bool = False) -> None:
        self._check(seat, value)
        self.drafts[seat] = Draft(value, sealed)
        self._send(Order(self.timeline.tick + 1, seat, value, sealed))

    def _check(self, seat: int, value: bytes) -> None:
        simulation = self.timeline.simulation
        if not isinstance(simulation, TurnSimulation) or seat not in simulation.awaited():
            raise Refused("it is not your turn", "turn")
        simulation.check(seat, value)

    def pause(self, paused: bool) -> None:
        self._send(Pause(paused))

    def command(self, kind: str, seat: int = OWNER) -> None:
        self._send(Command(kind, seat))

    @property
    def _predicted(self) -> Predictor | None:
        """The predictor, while it is ahead. A halted match looks the same to everyone."""
        predictor = self.predictor
        ahead = predictor and predictor.tick > self.timeline.tick and self.status.phase == "running"
        return predictor if ahead else None

    @property
    def simulation(self) -> Simulation[Any]:
        if predictor := self._predicted:
            return predictor.simulation
        return self.race.lanes[self.seats[0]] if self.race and self.seats else super().simulation

    @property
    def tick(self) -> int:
        return (self._predicted or self.timeline).tick

    @property
    def input_delay(self) -> int:
        return self.predictor.delay if self.predictor else 0

    def picture(self, seat: int | None) -> Picture:
        predictor = self._predicted
        if predictor and not self.race:
            return predictor.simulation.picture(self.view(seat))
        if predictor and seat == predictor.seat:
            return predictor.simulation.picture(View(0, self.names[seat : seat + 1]))
        return super().picture(seat)

    def close(self) -> None:
        super().close()
        if self.predictor:
            self.predictor.simulation.close()
