"""A match that steps when everyone has decided. Until then their inputs stay in here."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from shared.errors import Refused
from shared.game import DEADLINE, TurnGame
from shared.pacing.budget import Budget
from shared.pacing.match import Entropy, Holder, Match
from shared.simulation import ENTROPY, OWNER, TICKS_PER_SECOND, Event, TurnSimulation
from shared.timeline import Entry, Timeline
from shared.wire.records import Presence
from shared.wire.replies import Accepted, Status

MISSES_MAX = 3
BOTS_ONLY_SPEED = 4
THOUGHTS_PER_ADVANCE = 4  # Of about a millisecond each, shared by the match's bots.


@dataclass
class _Draft:
    value: bytes = b""
    sealed: bool = False
    thoughts: Iterator[bytes] | None = None  # Set if a bot is the author.


class TurnMatch(Match):
    __slots__ = (
        "_allowed_s", "_drafts", "_game", "_idle_until", "_misses", "_ownerless", "_paused_at",
        "_shown_at", "_simulation", "_speed",
    )  # fmt: skip

    def __init__(self, timeline: Timeline, entropy: Entropy, fast: bool, now: float) -> None:
        super().__init__(timeline, entropy, fast, Budget())
        assert isinstance(timeline.game, TurnGame)
        assert isinstance(timeline.simulation, TurnSimulation)
        self._game, self._simulation = timeline.game, timeline.simulation
        self._allowed_s = int(timeline.recipe.options[DEADLINE.key])
        self._misses = [0] * len(self.holders)
        self._drafts = self._blank_drafts()
        self._ownerless = False  # A bot takes the owner's decisions.
        self._speed = 1
        self._shown_at = now  # When the last step's animation ends, and the deadline starts.
        self._paused_at = now
        self._idle_until = -math.inf  # It waits only for people, or for an animation.

    def _blank_drafts(self) -> dict[int, _Draft]:
        awaited = () if self.timeline.outcome() else self._simulation.awaited()
        return {seat: _Draft() for seat in awaited}

    def _bot_plays(self, seat: int) -> bool:
        if seat == OWNER:
            return self._ownerless
        return self.holders[seat] in ("bot", "free") or self._misses[seat] >= MISSES_MAX

    def hold(self, seat: int, holder: Holder, now: float) -> None:
        self.holders[seat] = holder
        self._wake()
        if holder == "person":
            self._return(seat)

    def do_without_owner(self, without: bool) -> None:
        self._ownerless = without
        self._wake()

    def _wake(self) -> None:
        """After any change to the drafts, or to who makes them."""
        self._idle_until = -math.inf

    def heard(self, seat: int, now: float) -> None:
        """A heartbeat does not show that anyone is at the keyboard; only an order does."""

    def _return(self, seat: int) -> None:
        self._misses[seat] = 0
        if seat in self._drafts and self._drafts[seat].thoughts:
            self._drafts[seat] = _Draft()

    def pause(self, paused: bool, now: float) -> None:
        if paused and self.phase == "running":
            self.phase, self._paused_at = "paused", now
        elif not paused and self.phase == "paused":
            self.phase = "running"
            self._shown_at += now - self._paused_at

    def postpone(self, seconds: float) -> None:
        """The last step is being shown this much later than it was taken."""
        if self.phase == "running":
            self._shown_at += seconds

    def order(self, tick: int, seat: int, value: bytes, sealed: bool) -> Accepted:
        """Hold a person's input for step `tick`. Raises Refused."""
        if seat != OWNER:
            self._return(seat)
        if tick <= self.timeline.tick:
            raise Refused("those orders came too late: that turn has been played", "late")
        if tick > self.timeline.tick + 1 or seat not in self._drafts:
            raise Refused("it is not your turn", "turn")
        self._simulation.check(seat, value)
        self._drafts[seat] = _Draft(value, sealed)
        self._wake()
        return Accepted(tick, seat, value, sealed)

    def accepted(self, seat: int) -> Accepted | None:
        """What a person has entered for this turn, to give back to them after a reconnect."""
        draft = self._drafts.get(seat)
        if draft is None or draft.thoughts or not (draft.value or draft.sealed):
            return None
        return Accepted(self.timeline.tick + 1, seat, draft.value, draft.sealed)

    def advance(self, now: float) -> list[Entry]:
        if now < self._idle_until and not self._events:
            return []
        if self.ending and self._drafts:
            self._drafts = {}  # Orders that were never played stay secret.
            self.phase = "running"
            return [self._step(now, animated=False)]
        if self.phase != "running":
            return []
        thinking = self._think()
        if now < self._shown_at:
            self._idle_until = now if thinking else self._shown_at
            return []
        if self.timeline.outcome():
            self.phase = "over"
            return []
        deadline = self._shown_at + (self._allowed_s or math.inf)
        if now >= deadline or all(draft.sealed for draft in self._drafts.values()):
            return [self._step(now, animated=not self._fast)]
        self._idle_until = now if thinking else deadline
        return []

    def _think(self) -> bool:
        """Whether any bot had something to think about."""
        thoughts_left = THOUGHTS_PER_ADVANCE
        for seat, draft in self._drafts.items():
            if draft.sealed or not self._bot_plays(seat):
                continue
            draft.thoughts = draft.thoughts or self._game.bot(
                self._simulation, seat, self._entropy()
            )
            while thoughts_left and not draft.sealed:
                thoughts_left -= 1
                better = next(draft.thoughts, None)
                draft.value, draft.sealed = (
                    (draft.value, True) if better is None else (better, False)
                )
        return thoughts_left < THOUGHTS_PER_ADVANCE

    def _step(self, now: float, animated: bool) -> Entry:
        self._speed = BOTS_ONLY_SPEED if all(map(self._bot_plays, self._drafts)) else 1
        entry = self._new_entry()
        entry.events.append(Event(ENTROPY, value=self._entropy()))
        for seat, draft in self._drafts.items():
            if draft.value:
                entry.inputs.append((seat, draft.value))
            if seat != OWNER and not (draft.value or draft.sealed):
                self._misses[seat] += 1
        self.timeline.step(entry)
        entry.digest = self.timeline.digest()
        self._drafts = self._blank_drafts()
        self._wake()
        ticks = self._simulation.animation_ticks() if animated else 0
        self._shown_at = now + ticks / (TICKS_PER_SECOND * self._speed)
        return entry

    def presence(self, seat: int) -> Presence:
        if self._bot_plays(seat):
            return "bot"
        return "away" if self.holders[seat] == "dropped" else "here"

    def status(self, now: float) -> Status:
        showing_s = self._shown_at - (self._paused_at if self.phase == "paused" else now)
        timed = self._allowed_s and self._drafts
        return Status(
            self.timeline.tick,
            self.phase,
            tuple(map(self.presence, range(len(self.holders)))),
            left_ms=max(0, round((showing_s + self._allowed_s) * 1000)) if timed else None,
            ready=tuple(seat for seat, draft in self._drafts.items() if draft.sealed),
            animation_ms=max(0, round(showing_s * 1000)),
            speed=self._speed,
        )
