"""A player that digs its way to the nearest treasure, keeping clear of rocks and monsters."""

from shared.dice import Dice
from shared.games.digger import grid, keys
from shared.games.digger.cave import Cave
from shared.games.digger.danger_map import HORIZON, STAY, DangerMap
from shared.games.digger.simulation import DiamondDigger
from shared.games.digger.state import Digger, Phase

PATIENCE_TICKS = 300  # With nothing left within reach, before it gives up a life.
BOLD_TICKS = 400
DESPAIR_TICKS = 1600
READING_TICKS = 500  # That it leaves a starting screen up, for whoever shares it.
THINK_TICKS = 4  # Between decisions while it stands still.


class Bot:
    def __init__(self, seed: int, powers: bool = True) -> None:
        self._dice = Dice(seed % 2**64)
        self._powers = powers
        self._keys = 0
        self._rest = 0
        self._stalled = 0  # Ticks since anyone took anything.
        self._stuck = 0
        self._goals = 0
        self._shunned = 0  # The board of steps that would wall in something that is still wanted.
        self._habit = self._dice.shuffled(grid.HEADINGS)  # Settles ties, so that bots part ways.

    def __call__(self, simulation: DiamondDigger, seat: int) -> int:
        cave = simulation.cave
        state, digger = cave.state, cave.state.diggers[seat]
        if state.phase is Phase.TITLE:
            return keys.OTHER * (len(state.diggers) == 1 or state.clock > READING_TICKS)
        if state.phase is not Phase.PLAY or not digger.alive:
            self._keys = self._stalled = self._stuck = self._shunned = 0
            return 0
        self._stalled += 1
        if self._rest:
            self._rest -= 1
        elif not digger.left:
            self._keys = self._decide(cave, digger)
        return self._keys

    def _decide(self, cave: Cave, digger: Digger) -> int:
        danger_map = DangerMap(cave, digger)
        if danger_map.goals != self._goals:
            self._goals = danger_map.goals
            self._stalled = self._stuck = self._shunned = 0
            self._habit = self._dice.shuffled(grid.HEADINGS)
        usable = digger.carried if self._powers and not digger.power else ""
        if danger_map.hunted and (arms := [letter for letter in "WIS" if letter in usable]):
            return _use(digger, arms[0])
        if "H" in usable:
            return _use(digger, "H")
        wanted = danger_map.wanted()
        if not wanted:
            self._stuck += THINK_TICKS
            if "T" in usable or ("R" in usable and not cave.exit_open()):
                return _use(digger, "T" if "T" in usable else "R")
            wanted = danger_map.props()
        if not digger.gave_up and (self._stuck > PATIENCE_TICKS or self._stalled > DESPAIR_TICKS):
            return keys.GIVE_UP & ~digger.held
        # When caution has led nowhere, it takes chances for a while.
        bold = self._stalled // BOLD_TICKS % 2
        careful = not bold and bool(wanted & danger_map.within_reach(self._shunned))
        shunned = self._shunned if careful else 0
        way = danger_map.way_to(wanted, shunned, self._habit, 2 if bold else HORIZON)
        if way == STAY:
            self._rest = THINK_TICKS - 1
            return 0
        if careful and not danger_map.hunted and danger_map.walls_in(way):
            self._shunned |= 1 << digger.cell + grid.STEP[way]
            return 0
        return 1 << way


def _use(digger: Digger, letter: str) -> int:
    wanted = keys.LETTER_BITS[letter] if digger.selecting else keys.SELECT
    return wanted & ~digger.held
