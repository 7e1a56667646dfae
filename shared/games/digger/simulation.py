"""Diamond Digger in the shape that every game has."""

from collections.abc import Sequence

from shared import codec
from shared.errors import BadData
from shared.games.digger import screens
from shared.games.digger.beeper import Beeper
from shared.games.digger.canvas import Canvas
from shared.games.digger.cave import Cave
from shared.games.digger.game_loop import GameLoop
from shared.games.digger.level import Level
from shared.games.digger.state import Phase, State, check
from shared.machines.spectrum import display
from shared.picture import Picture, Tiles
from shared.simulation import ClockSimulation, Event, Outcome, Score, View
from shared.sound import SILENCE, Samples


class DiamondDigger(ClockSimulation):
    def __init__(self, levels: Sequence[Level], seats: int, seed: int, first: int = 1) -> None:
        """Play through `levels`, of which the first has the number `first`."""
        self._loop = GameLoop(levels, seats, seed)
        self._first = first
        self._beeper = Beeper()
        self._shown = False

    @property
    def cave(self) -> Cave:
        return self._loop.cave

    def step(
        self, inputs: Sequence[int], events: Sequence[Event] = (), shown: bool = False
    ) -> None:
        self._shown = shown
        if not self._loop.ended:
            self._loop.step(inputs, events)

    def snapshot(self) -> bytes:
        return codec.pack(self.cave.state)

    def restore(self, snapshot: bytes) -> None:
        state = codec.unpack(snapshot, State, "the Diamond Digger snapshot")
        cave, levels = self.cave, self._loop.levels
        if len(state.diggers) != len(cave.state.diggers) or not (
            state.stage < len(levels) and state.finished <= len(levels)
        ):
            raise BadData("the Diamond Digger snapshot is of another match")
        check(state, levels[state.stage])
        cave.level, cave.state, self._shown = levels[state.stage], state, False
        # Earlier cues stay, so that a rollback does not cut sounds and explosions short.
        while cave.cues and cave.cues[-1].tick > state.tick:
            cave.cues.pop()

    def canvas(self, view: View) -> Canvas:
        return screens.draw(self.cave, self._number(), view)

    def picture(self, view: View) -> Picture:
        return self.canvas(view).picture(self._flash)

    def tiles(self, view: View) -> Tiles:
        return self.canvas(view).tiles(self._flash)

    @property
    def _flash(self) -> bool:
        return bool(self.cave.state.tick // display.FLASH_TICKS % 2)

    def sound(self) -> Samples:
        return self._beeper.play(self.cave) if self._shown and not self._loop.ended else SILENCE

    def asking(self, seat: int) -> bool:
        return self.cave.state.diggers[seat].selecting

    def scores(self) -> Sequence[Score]:
        state, note = self.cave.state, f"level {self._number()}"
        return [Score(digger.score, state.finished, note) for digger in state.diggers]

    def outcome(self) -> Outcome | None:
        if not self._loop.ended:
            return None
        scores = tuple(self.scores())
        if self.cave.state.phase is Phase.WON:
            crew = self.cave.state.diggers
            winners = tuple(seat for seat, digger in enumerate(crew) if not digger.gone)
            return Outcome(winners, scores, "every level cleared")
        return Outcome((), scores, "out of lives")

    def report(self) -> dict[str, object]:
        canvas = self.canvas(View())
        return {"screen": canvas.rows(), "vram_hex": canvas.display_file().hex()}

    def _number(self) -> int:
        return self._first + self.cave.state.stage
