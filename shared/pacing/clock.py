"""A match that steps fifty times a second and waits for nobody."""

from collections.abc import Callable

from shared.errors import Refused
from shared.game import ClockBot, ClockGame
from shared.pacing.keys import KeyQueue
from shared.pacing.match import Entropy, Holder, Match
from shared.race import own_part
from shared.simulation import AWAY, BACK, BEGIN, LEFT, TICKS_PER_SECOND, ClockSimulation, Event
from shared.timeline import Entry, Timeline
from shared.wire.records import Presence
from shared.wire.replies import Status

COUNTDOWN_S = 3.0
SILENCE_S = 1.0
DIGEST_TICKS = 50
LEAD_TICKS_MAX = 100
CHANGES_MAX = 100
CATCH_UP_TICKS_MAX = 10  # After a longer stall the time is lost, not raced through.
SAVINGS_MAX_S = 0.02  # Of processor time that a quiet match may keep for a burst.


class ClockMatch(Match):
    def __init__(
        self,
        timeline: Timeline,
        entropy: Entropy,
        fast: bool,
        now: float,
        stopwatch: Callable[[], float] = lambda: 0.0,
    ) -> None:
        super().__init__(timeline, entropy, fast)
        assert isinstance(timeline.game, ClockGame)
        assert isinstance(timeline.simulation, ClockSimulation)
        self._game, self._simulation = timeline.game, timeline.simulation
        self.share = 1.0  # Of one processor, by `stopwatch`. Beyond that the match runs slower.
        self._stopwatch = stopwatch
        self._savings_s = SAVINGS_MAX_S
        self._slow_until = self._last = self._resume_at = now
        self._owed = 0.0  # Ticks.
        self._queues = [KeyQueue() for _ in self.holders]
        self._heard = [now] * len(self.holders)
        self._bots: dict[int, ClockBot] = {}
        # The last of BACK, AWAY and LEFT that each seat was logged with. A match that goes on
        # from a checkpoint does not know, and so logs them all.
        self._logged = [BACK if timeline.tick == 0 else ""] * len(self.holders)
        self._count_down(now)
        if timeline.outcome():
            self.phase = "over"

    def begin(self) -> None:
        """Skip the game's starting screen."""
        self._events.append(Event(BEGIN))

    def _count_down(self, now: float) -> None:
        self.phase = "countdown"
        self._resume_at = now if self._fast else now + COUNTDOWN_S

    def pause(self, paused: bool, now: float) -> None:
        if paused and self.phase != "over":
            self.phase = "paused"
        elif self.phase == "paused":
            self._count_down(now)

    def hold(self, seat: int, holder: Holder, now: float) -> None:
        self.holders[seat] = holder
        self._heard[seat] = now
        self._bots.pop(seat, None)
        if holder == "bot":
            self._bots[seat] = self._game.bot(self._entropy())
        self.reset_keys(seat)

    def heard(self, seat: int, now: float) -> None:
        self._heard[seat] = now

    def reset_keys(self, seat: int, bits: int = 0) -> None:
        """Drop the changes that wait, and hold just `bits` from the next tick."""
        self._queues[seat] = KeyQueue([] if self.timeline.inputs[seat] == bits else [(0, bits)])

    def press(self, seat: int, tick: int, bits: int) -> None:
        if tick > self.timeline.tick + LEAD_TICKS_MAX:
            raise Refused(
                f"keys for tick {tick} are too far ahead of {self.timeline.tick}", "early"
            )
        if len(self._queues[seat].changes) >= CHANGES_MAX:
            raise Refused("keys are changing faster than once a tick", "rate")
        self._queues[seat].put(tick, bits)

    def advance(self, now: float) -> list[Entry]:
        elapsed, self._last = now - self._last, now
        if self.phase == "countdown" and now >= self._resume_at:
            # Half a tick in hand, so that a timer's jitter does not give no step and then two.
            self.phase, self._owed, elapsed = "running", 0.5, 0.0
        if self.phase != "running":
            return [entry] if self._ending and (entry := self.step(now)) else []
        self._owed = min(self._owed + elapsed * TICKS_PER_SECOND, CATCH_UP_TICKS_MAX + 0.5)
        self._savings_s = min(self._savings_s + elapsed * self.share, SAVINGS_MAX_S)
        entries = []
        while self._owed >= 1 and self.phase == "running":
            if self._savings_s <= 0:
                self._owed %= 1
                self._slow_until = now + 2
                break
            self._owed -= 1
            started = self._stopwatch()
            if entry := self.step(now):
                entries.append(entry)
            self._savings_s -= self._stopwatch() - started
        return entries

    def step(self, now: float, shown: bool = False) -> Entry | None:
        """Take one step, due or not. Returns its entry, if it needs one."""
        entry = Entry(self.timeline.tick + 1)
        for seat, holder in enumerate(self.holders):
            present = holder == "bot" or (
                holder == "person" and now - self._heard[seat] < SILENCE_S
            )
            kind = BACK if present else LEFT if holder == "free" else AWAY
            if kind != self._logged[seat]:
                self._note_seat(seat, kind, entry)
            bits = self._queues[seat].take(entry.tick)
            if bot := self._bots.get(seat):
                wanted = bot(*own_part(self._simulation, seat))
                bits = None if wanted == self.timeline.inputs[seat] else wanted
            if bits is not None:
                entry.inputs.append((seat, bits))
        self._log(entry, entry.tick % DIGEST_TICKS == 0, shown)
        if entry.digest and self.timeline.outcome():
            self.phase = "over"
        return entry if entry.inputs or entry.events or entry.digest else None

    def _note_seat(self, seat: int, kind: str, entry: Entry) -> None:
        if kind != BACK:
            self.reset_keys(seat)
        if kind == LEFT and self._logged[seat] != AWAY:
            entry.events.append(Event(AWAY, seat))
        entry.events.append(Event(kind, seat))
        self._logged[seat] = kind

    def presence(self, seat: int) -> Presence:
        holder = self.holders[seat]
        if holder == "person":
            return "here" if self._last - self._heard[seat] < SILENCE_S else "away"
        return "away" if holder == "dropped" else holder

    def status(self, now: float) -> Status:
        counting = self.phase == "countdown"
        return Status(
            self.timeline.tick,
            self.phase,
            tuple(map(self.presence, range(len(self.holders)))),
            left_ms=max(0, round((self._resume_at - now) * 1000)) if counting else None,
            slow=now < self._slow_until,
        )
