"""A match that steps fifty times a second and waits for nobody."""

import math
from collections.abc import Callable, Collection

from shared.errors import Refused
from shared.game import ClockBot, ClockGame
from shared.pacing.budget import Budget
from shared.pacing.keys import KeyQueue
from shared.pacing.match import Entropy, Holder, Match
from shared.race import Race, own_part
from shared.simulation import AWAY, BACK, BEGIN, END, LEFT, TICKS_PER_SECOND, ClockSimulation, Event
from shared.timeline import Entry, Timeline
from shared.wire.records import Presence
from shared.wire.replies import Status

COUNTDOWN_S = 3.0
SILENCE_S = 1.0
DIGEST_TICKS = 50
LEAD_TICKS_MAX = 100
CHANGES_MAX = 100
CATCH_UP_TICKS_MAX = 10  # After a longer stall the time is lost, not raced through.
SETTLING = 0.05
WHOLE_LANES_MAX = 2  # With more, a race that turned costly could hold everyone up for long.


class ClockMatch(Match):
    __slots__ = (
        "_after_shown", "_begun", "_bots", "_due_tick", "_entries", "_few_lanes", "_game",
        "_heard", "_held_back", "_last", "_logged", "_owed", "_queues", "_race", "_resume_at",
        "_seats_due_at", "_shown", "_simulation", "_slow_until", "_stopwatch",
    )  # fmt: skip

    def __init__(
        self,
        timeline: Timeline,
        entropy: Entropy,
        fast: bool,
        now: float,
        budget: Budget | None = None,
    ) -> None:
        budget = budget or Budget()
        super().__init__(timeline, entropy, fast, budget)
        assert isinstance(timeline.game, ClockGame)
        assert isinstance(timeline.simulation, ClockSimulation)
        self._game, self._simulation = timeline.game, timeline.simulation
        self._race = timeline.simulation if isinstance(timeline.simulation, Race) else None
        self._shown: Collection[int] = ()
        self._after_shown: Callable[[], None] = lambda: None
        self._stopwatch = budget.stopwatch
        self._few_lanes = not self._race or len(self._race.lanes) <= WHOLE_LANES_MAX
        self._begun: Entry | None = None  # A race's step, of which some lanes have run.
        self._entries: list[Entry] = []  # Of the steps before it, not yet handed over.
        self._slow_until = self._last = self._resume_at = now
        self._owed = 0.0  # Ticks.
        self._held_back = False  # By its account, rather than by a stall of the whole server.
        self._queues = [KeyQueue() for _ in self.holders]
        self._heard = [now] * len(self.holders)
        self._bots: dict[int, ClockBot] = {}
        # The last of BACK, AWAY and LEFT that each seat was logged with. A match that goes on
        # from a checkpoint does not know, and so logs them all.
        self._logged = [BACK if timeline.tick == 0 else ""] * len(self.holders)
        self._seats_due_at = -math.inf  # Until then no seat can have come or gone.
        self._due_tick = 0  # Likewise, no keys can change and no digest is taken.
        self._count_down(now)
        if timeline.outcome():
            self.phase = "over"

    def begin(self) -> None:
        """Skip the game's starting screen."""
        self._events += (Event(BEGIN),)

    def show(self, lanes: Collection[int], after_each: Callable[[], None]) -> None:
        """Which lanes `advance` steps for picture and sound. A shared match has only lane 0."""
        self._shown, self._after_shown = lanes, after_each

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
        self._heard[seat], self._seats_due_at = now, -math.inf
        self._bots.pop(seat, None)
        if holder == "bot" and not (self._race and self._race.lanes[seat] is self._race.ghost):
            self._bots[seat] = self._game.bot(self._entropy())
        self.reset_keys(seat)

    def heard(self, seat: int, now: float) -> None:
        self._heard[seat] = now
        if self._logged[seat] != BACK:
            self._seats_due_at = -math.inf

    def reset_keys(self, seat: int, bits: int = 0) -> None:
        """Drop the changes that wait, and hold just `bits` from the next tick."""
        self._queues[seat] = KeyQueue([] if self.timeline.inputs[seat] == bits else [(0, bits)])
        self._due_tick = 0

    def keys(self, seat: int) -> int:
        """What a seat will hold once its changes have all been taken."""
        changes = self._queues[seat].changes
        return changes[-1][1] if changes else int(self.timeline.inputs[seat])

    def press(self, seat: int, tick: int, bits: int) -> None:
        if tick > self.timeline.tick + LEAD_TICKS_MAX:
            raise Refused(
                f"keys for tick {tick} are too far ahead of {self.timeline.tick}", "early"
            )
        queue = self._queues[seat]
        if len(queue.changes) >= CHANGES_MAX:
            raise Refused("keys are changing faster than once a tick", "rate")
        queue.put(tick, bits)
        if tick < self._due_tick:
            self._due_tick = tick

    def advance(self, now: float) -> list[Entry]:
        elapsed, self._last = now - self._last, now
        owed, account = self._owed + elapsed * TICKS_PER_SECOND, self.account
        whole = account.light and self._few_lanes and not self._shown  # So none is half taken.
        if not (whole and 1.0 <= owed < 2.0 and self.phase == "running"):
            return self._advance_by_parts(elapsed, now)
        # Nearly every tick of a server's matches comes this way, so it does no more than it must.
        owed -= 1.0
        self._owed = owed + (0.5 - owed) * SETTLING
        timeline, stopwatch = self.timeline, self._stopwatch
        started = stopwatch()
        if timeline.tick + 1 < self._due_tick and now < self._seats_due_at and not self._events:
            timeline.step()
            entries = self._for_log(Entry(timeline.tick)) if self._simulation.outcome() else []
        else:
            entries = self._finish(self._next_entry(now))
        account.charge_tick(stopwatch() - started)
        return entries

    def _advance_by_parts(self, elapsed: float, now: float) -> list[Entry]:
        """Any number of steps, or part of one, for as long as the match's account allows."""
        if self.phase == "countdown" and now >= self._resume_at:
            # Half a tick in hand, so that a timer's jitter does not give no step and then two.
            self.phase, self._owed, elapsed = "running", 0.5, 0.0
        if self.phase == "running":
            self._owed += elapsed * TICKS_PER_SECOND
        if self._owed > CATCH_UP_TICKS_MAX + 1:
            self._owed = CATCH_UP_TICKS_MAX + 0.5
            if self._held_back:
                self._slow_until = now + 2
        self.account.open(elapsed)
        if self._begun:
            self._go_on(self._begun)
        elif self.ending and self.phase != "over":
            self._go_on(self._next_entry(now))
        else:
            while self._owed >= 1 and self.phase == "running" and self.account.solvent:
                self._owed -= 1
                self._go_on(self._next_entry(now))
        self._held_back = self._owed >= 1
        if not self._held_back:  # Regain the half tick in hand, which a late start upsets.
            self._owed += (0.5 - self._owed) * SETTLING
        if self._begun:
            return []
        entries, self._entries = self._entries, []
        return entries

    @property
    def mid_step(self) -> bool:
        return self._begun is not None

    def _go_on(self, entry: Entry) -> None:
        """Take a step or, in a race, as many of its lanes as there is time for."""
        race = self._race
        if race and not (entry.events and any(event.kind == END for event in entry.events)):
            if not self._begun:
                keys = list(map(int, self.timeline.inputs))
                for seat, bits in entry.inputs:
                    keys[seat] = int(bits)
                race.begin_step(keys, entry.events, self._shown)
            self._begun = entry
            while race.lanes_due:
                if not self.account.solvent:
                    return
                race.step_lane()
                if race.lanes_due:
                    self.account.charge(step_done=False)
            self._begun = None
        self._entries += self._finish(entry, bool(self._shown))
        self.account.charge(step_done=True)
        if self._shown:
            self._after_shown()

    def step(self, now: float, shown: bool = False) -> list[Entry]:
        """Like `advance`, but one whole step, due or not, for a caller that keeps time itself."""
        return self._finish(self._next_entry(now), shown)

    def _next_entry(self, now: float) -> Entry:
        entry = self._new_entry()
        if now >= self._seats_due_at:
            self._check_seats(entry, now)
        if entry.tick >= self._due_tick:
            self._take_keys(entry)
        return entry

    def _take_keys(self, entry: Entry) -> None:
        """And note when keys or a digest are next due."""
        bots, tick = self._bots, entry.tick
        due_tick = 0 if bots else tick + DIGEST_TICKS - tick % DIGEST_TICKS
        for seat, queue in enumerate(self._queues):
            if not (queue.changes or bots):
                continue
            bits = queue.take(tick)
            if bots and (bot := bots.get(seat)):
                wanted = bot(*own_part(self._simulation, seat))
                bits = None if wanted == self.timeline.inputs[seat] else wanted
            if bits is not None:
                entry.inputs.append((seat, bits))
            if queue.changes:
                due_tick = min(due_tick, queue.changes[0][0])
        self._due_tick = due_tick

    def _finish(self, entry: Entry, shown: bool = False) -> list[Entry]:
        self.timeline.step(entry, shown)
        return self._for_log(entry)

    def _for_log(self, entry: Entry) -> list[Entry]:
        """The entry of the step just taken, if the log needs one."""
        timeline = self.timeline
        if over := timeline.outcome():
            self.phase = "over"
        if over or timeline.tick % DIGEST_TICKS == 0:
            entry.digest = timeline.digest()
        return [entry] if entry.inputs or entry.events or entry.digest else []

    def _check_seats(self, entry: Entry, now: float) -> None:
        self._seats_due_at = math.inf
        for seat, holder in enumerate(self.holders):
            silent_at = self._heard[seat] + SILENCE_S
            if present := holder == "person" and now < silent_at:
                self._seats_due_at = min(self._seats_due_at, silent_at)
            kind = BACK if present or holder == "bot" else LEFT if holder == "free" else AWAY
            if kind != self._logged[seat]:
                self._note_seat(seat, kind, entry)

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
