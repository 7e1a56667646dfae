"""The course of a game: its phases, timer, lives and levels."""

from collections.abc import Sequence

from shared.dice import Dice
from shared.games.digger import diggers, keys, monsters, powers, rocks
from shared.games.digger.cave import Cave
from shared.games.digger.cues import CueKind
from shared.games.digger.grid import EXIT
from shared.games.digger.level import Level
from shared.games.digger.state import TIME_PER_SECOND, Digger, Phase, State
from shared.simulation import AWAY, BACK, BEGIN, LEFT, Event

BONUS_PER_SECOND = 5
HURRY_SECONDS = 20
PHASE_TICKS = {
    Phase.READY: 125,
    Phase.LOST: 90,
    Phase.CLEARED: 175,
    Phase.OVER: 150,
    Phase.WON: 250,
}


class GameLoop:
    def __init__(self, levels: Sequence[Level], seats: int, seed: int) -> None:
        self.levels = levels
        crew = [Digger(levels[0].start) for _ in range(seats)]
        self.cave = Cave(levels[0], State(Dice(seed % 2**64), crew, bytearray()))
        self._open_level()

    @property
    def ended(self) -> bool:
        state = self.cave.state
        return state.phase >= Phase.OVER and state.clock >= PHASE_TICKS[state.phase]

    def step(self, inputs: Sequence[int], events: Sequence[Event]) -> None:
        state = self.cave.state
        state.tick += 1
        state.clock += 1
        for event in events:
            self._heed(event)
        presses = [0] * len(state.diggers)
        for seat, digger in enumerate(state.diggers):
            held = inputs[seat] & keys.ALL if seat < len(inputs) and not digger.away else 0
            if held != digger.held:
                presses[seat] = held & ~digger.held
                digger.held = held
        if state.phase is Phase.READY and any(presses):
            self._turn_to(Phase.PLAY)
        if state.phase is Phase.PLAY:
            self._play(presses)
        elif state.phase is Phase.TITLE:
            if any(presses):
                self._turn_to(Phase.READY)
        elif state.clock >= PHASE_TICKS[state.phase]:
            self._move_on()

    def _heed(self, event: Event) -> None:
        state = self.cave.state
        if event.kind == BEGIN and state.phase is Phase.TITLE:
            self._turn_to(Phase.READY)
        elif event.kind in (AWAY, BACK, LEFT) and 0 <= event.seat < len(state.diggers):
            digger = state.diggers[event.seat]
            if event.kind == LEFT:
                self.cave.end_power(digger)
                digger.gone = True
            elif event.kind == BACK and digger.gone:
                digger.gone = False
                if digger.alive:
                    diggers.come_back(self.cave, digger)
            elif event.kind == BACK and digger.away:
                digger.shield = diggers.SHIELD_TICKS
            digger.away, digger.taps = event.kind != BACK, []

    def _turn_to(self, phase: Phase) -> None:
        self.cave.state.phase, self.cave.state.clock = phase, 0

    def _play(self, presses: Sequence[int]) -> None:
        cave, state = self.cave, self.cave.state
        rate = 2
        for digger, pressed in zip(state.diggers, presses, strict=True):
            diggers.step(cave, digger, pressed)
            if state.tiles[digger.cell] == EXIT and digger.alive:
                self._clear_level()
                return
            if digger.power:
                rate = min(rate, {"H": 0, "S": 1}.get(digger.power.letter, 2))
        rocks.step(cave)
        monsters.step(cave)
        powers.deal(cave)
        self._run_timer(rate)
        if self._lost():
            self._turn_to(Phase.LOST)

    def _run_timer(self, rate: int) -> None:
        cave, state = self.cave, self.cave.state
        state.time = max(state.time - rate, 0)
        if not state.time:
            # Those who are away pay only if nobody else can, so that a deserted game still ends.
            left = [digger for digger in state.diggers if digger.playing]
            for digger in [digger for digger in left if not digger.away] or left:
                if digger.alive:
                    cave.take_life(digger)
        elif state.time % TIME_PER_SECOND < rate and state.seconds <= HURRY_SECONDS:
            cave.cue(CueKind.HURRY)

    def _lost(self) -> bool:
        state = self.cave.state
        if not state.time:
            return True
        if len(state.diggers) == 1:
            return not state.diggers[0].alive
        for digger in state.diggers:
            if digger.lives and not (digger.gave_up or digger.away):
                return False
        return not any(digger.playing for digger in state.diggers) or any(
            digger.gave_up and not digger.away and (digger.lives or digger.down)
            for digger in state.diggers
        )

    def _clear_level(self) -> None:
        state = self.cave.state
        state.finished = state.stage + 1
        for digger in state.diggers:
            if not digger.gone:
                digger.earn(BONUS_PER_SECOND * state.seconds)
            digger.lives = max(digger.lives, 1)
        self._turn_to(Phase.CLEARED)

    def _move_on(self) -> None:
        state = self.cave.state
        if state.phase is Phase.READY:
            self._turn_to(Phase.PLAY)
        elif state.phase is Phase.LOST:
            if any(digger.playing for digger in state.diggers):
                self.cave.restore()
                diggers.line_up(self.cave)
                self._turn_to(Phase.READY)
            else:
                self._turn_to(Phase.OVER)
        elif state.phase is Phase.CLEARED:
            if state.stage + 1 < len(self.levels):
                state.stage += 1
                self._open_level()
                self._turn_to(Phase.READY)
            else:
                self._turn_to(Phase.WON)

    def _open_level(self) -> None:
        state = self.cave.state
        self.cave.enter(self.levels[state.stage])
        diggers.line_up(self.cave)
        state.prize_wait = powers.PRIZE_WAIT_TICKS[0]
