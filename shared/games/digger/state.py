"""All that a snapshot holds, and the checks that make an untrusted one safe to play on from."""

from enum import IntEnum
from typing import Annotated

from msgspec import Meta, Struct

from shared.dice import Dice
from shared.errors import BadData
from shared.games.digger import grid, keys
from shared.games.digger.grid import EDGE, RIGHT, ROWS, STEP, VECTOR
from shared.games.digger.level import CYAN_ROBOT, MAGENTA_ROBOT, SECONDS_MAX, SPIDER, Level
from shared.simulation import TICKS_PER_SECOND

LIVES = 3
DIGGERS_MAX = 4
NOBODY = -1
SCORE_MAX = 999_999
CARRIED_MAX = 9  # Of each kind.
TAPS_MAX = 2
DOWN_TICKS = 75
RANGED = "BCFP"
TIME_PER_SECOND = 2 * TICKS_PER_SECOND  # Half ticks, so that Speed can halve the timer's rate.

Cell = Annotated[int, Meta(ge=0, lt=grid.CELLS)]
Heading = Annotated[int, Meta(ge=0, le=3)]
Ticks = Annotated[int, Meta(ge=0, le=10_000)]
Count = Annotated[int, Meta(ge=0, le=2**48)]
Letters = Annotated[str, Meta(max_length=CARRIED_MAX * len(keys.POWER_LETTERS))]


class Phase(IntEnum):
    TITLE = 0
    READY = 1
    PLAY = 2
    LOST = 3  # A pause, before the cave is restored.
    CLEARED = 4
    OVER = 5
    WON = 6


class Mover(Struct, array_like=True):
    """It holds `cell` from the start of a move, and is seen to arrive as `left` runs down."""

    cell: Cell
    heading: Heading = RIGHT
    left: Ticks = 0
    pace: Annotated[int, Meta(ge=1, le=100)] = 1

    def go(self, heading: int, pace: int) -> None:
        self.cell += STEP[heading]
        self.heading, self.pace, self.left = heading, pace, pace - 1

    def pixel(self) -> tuple[int, int]:
        behind = 8 * self.left // self.pace
        across, down = VECTOR[self.heading]
        return self.cell // ROWS * 8 - across * behind, self.cell % ROWS * 8 - down * behind

    def covers(self, cell: int) -> bool:
        """Holds `cell`, or has not got half out of it."""
        return cell == self.cell or (
            2 * self.left > self.pace and cell == self.cell - STEP[self.heading]
        )


class Loose(Mover):
    """A rock or red bomb on the move. One that has not moved yet is wobbling."""

    wobble: Ticks = 0


class Monster(Mover):
    kind: int = SPIDER
    dazed: Ticks = 0  # Fresh out of its robot: the same blow cannot kill it, and it cannot bite.
    frozen_by: Annotated[int, Meta(ge=NOBODY, lt=DIGGERS_MAX)] = NOBODY


class Power(Mover):
    """A power-up in use. `cell` is where it flies, lies or struck."""

    letter: str = ""
    lasts: Ticks = 0  # Squares while it flies, and otherwise ticks.
    flying: bool = False


class Digger(Mover):
    lives: Annotated[int, Meta(ge=0, le=LIVES)] = LIVES
    score: Annotated[int, Meta(ge=0, le=SCORE_MAX)] = 0
    down: Annotated[int, Meta(ge=0, le=DOWN_TICKS)] = 0  # Until a dead digger comes back.
    shield: Ticks = 0
    away: bool = False
    gone: bool = False  # The seat is empty.
    gave_up: bool = False
    held: Annotated[int, Meta(ge=0, le=keys.ALL)] = 0
    taps: Annotated[list[Heading], Meta(max_length=TAPS_MAX)] = []
    latest: Heading = RIGHT  # The last direction pressed, which wins over others held.
    selecting: bool = False
    carried: Letters = ""  # Oldest first.
    power: Power | None = None

    @property
    def playing(self) -> bool:
        return self.lives > 0 and not self.gone

    @property
    def alive(self) -> bool:
        return self.lives > 0 and not (self.down or self.gone)

    @property
    def exposed(self) -> bool:
        return self.lives > 0 and not (self.down or self.shield or self.away or self.gone)

    def using(self, letter: str) -> bool:
        return self.power is not None and self.power.letter == letter

    def earn(self, points: int) -> None:
        self.score = min(self.score + points, SCORE_MAX)


class State(Struct, array_like=True):
    dice: Dice
    diggers: list[Digger]
    tiles: bytearray
    tick: Count = 0
    phase: Phase = Phase.TITLE
    clock: Count = 0  # Ticks in this phase.
    finished: Count = 0  # Levels.
    stage: Count = 0  # The level in play, counting from the match's first as 0.
    time: Annotated[int, Meta(ge=0, le=SECONDS_MAX * TIME_PER_SECOND)] = 0
    keys: Annotated[int, Meta(ge=0, lt=32)] = 0  # A bit for each one taken.
    monsters: Annotated[list[Monster], Meta(max_length=64)] = []
    loose: Annotated[list[Loose], Meta(max_length=grid.CELLS)] = []
    prizes: Letters = ""  # To be dealt. The first is the one in the cave, if one is.
    prize_wait: Ticks = 0

    @property
    def seconds(self) -> int:
        return -(-self.time // TIME_PER_SECOND)


_FIXTURES = bytes(tile if tile in (EDGE, grid.EXIT) else 0 for tile in range(256))


def check(state: State, level: Level) -> None:
    """Raise BadData unless the rules can go on from `state`, whose fields are in their bounds."""
    tiles = state.tiles
    if tiles.translate(_FIXTURES) != level.tiles.translate(_FIXTURES):
        raise _impossible("the cave has another shape than its level")
    if tiles.translate(None, grid.TILES):
        raise _impossible("the cave holds an unknown square")
    if tiles.count(grid.PRIZE) > min(len(state.prizes), 1):
        raise _impossible("the cave holds a power-up that was never dealt")
    powers = [digger.power for digger in state.diggers if digger.power]
    for mover in (*state.diggers, *state.monsters, *state.loose, *powers):
        if tiles[mover.cell] == EDGE or mover.left >= mover.pace:
            raise _impossible("something is outside the cave")
    if any(monster.kind not in (SPIDER, MAGENTA_ROBOT, CYAN_ROBOT) for monster in state.monsters):
        raise _impossible("a monster is of no known kind")
    letters = state.prizes + "".join(digger.carried for digger in state.diggers)
    if not keys.LETTER_BITS.keys() >= {*letters, *(power.letter for power in powers)}:
        raise _impossible("a power-up is of no known kind")
    if any(power.flying and power.letter not in RANGED for power in powers):
        raise _impossible("a power-up flies that cannot")
    for digger in state.diggers:
        if any(digger.carried.count(letter) > CARRIED_MAX for letter in digger.carried):
            raise _impossible("a digger carries too much")


def _impossible(why: str) -> BadData:
    return BadData(f"the Diamond Digger snapshot is impossible: {why}")
