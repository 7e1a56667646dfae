"""A round laid out in time: which order is on show at each tick, and what is heard."""

from dataclasses import dataclass
from functools import cached_property

from shared.games.percy import sounds
from shared.games.percy.battle import FIRE, LEFT, RIGHT, WAIT, Act
from shared.games.percy.war import Round
from shared.sound import Samples

OPENING_TICKS = 20  # To read the initiative.
CLOSING_TICKS = 14
VERDICT_TICKS = 45  # From a battle's last order to the score table.
TABLE_TICKS = 150
SHELL_CELLS_PER_TICK = 1.5
BUSY_ORDERS = 20  # A round with more than this goes faster.


@dataclass(frozen=True)
class TimedAct:
    act: Act
    start: int
    ticks: int
    flight: int = 0  # Ticks until a shell lands.

    @property
    def impact(self) -> int:
        return self.start + self.flight

    @property
    def destroys(self) -> bool:
        return self.act.victim is not None and not self.act.after[self.act.victim].armour

    @property
    def blocked(self) -> bool:
        return self.act.order not in (FIRE, WAIT) and self.act.before == self.act.after


class Animation:
    def __init__(self, fought: Round) -> None:
        self.round = fought
        self.timed_acts: list[TimedAct] = []
        acts = [act for act in fought.acts if act.order != WAIT]
        pace = 5 if len(acts) > BUSY_ORDERS else 7 if len(acts) > BUSY_ORDERS // 2 else 9
        now = OPENING_TICKS
        for act in acts:
            self.timed_acts.append(_timed(act, now, pace))
            now += self.timed_acts[-1].ticks
        self.table_at = now + VERDICT_TICKS if fought.ended_battle else None
        self.ticks = now + CLOSING_TICKS if self.table_at is None else self.table_at + TABLE_TICKS

    def act_at(self, frame: int) -> TimedAct | None:
        """The last one to have started."""
        return next((timed for timed in reversed(self.timed_acts) if timed.start <= frame), None)

    def sound(self, frame: int) -> Samples:
        return sounds.mix(self._track, frame)

    @cached_property
    def _track(self) -> list[tuple[int, Samples]]:
        track = [(0, sounds.bugle())]
        for timed in self.timed_acts:
            if timed.act.order == FIRE:
                landing = sounds.ricochet if timed.act.victim is None else sounds.hit
                track.append((timed.start, sounds.shot()))
                track.append((timed.impact, sounds.blast() if timed.destroys else landing()))
            elif timed.blocked:
                track.append((timed.start + 1, sounds.bump()))
            else:
                turning = timed.act.order in (LEFT, RIGHT)
                track.append((timed.start, sounds.engine(timed.ticks, turning)))
        if self.table_at is not None:
            track.append((self.table_at, sounds.fanfare(self.round.after.results[-1] is not None)))
        return track


def _timed(act: Act, start: int, pace: int) -> TimedAct:
    if act.order != FIRE:
        return TimedAct(act, start, pace)
    flight = 2 + int(act.reach / SHELL_CELLS_PER_TICK)
    if act.victim is None:
        return TimedAct(act, start, flight + pace // 2, flight)
    return TimedAct(act, start, flight + (pace + 4 if act.after[act.victim].armour else 28), flight)
