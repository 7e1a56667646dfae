"""A level in play, and the things that every part of the rules may do to it."""

from collections import deque

from shared.games.digger import grid
from shared.games.digger.cues import Cue, CueKind
from shared.games.digger.grid import DIAMOND, EXPLOSIVE, GAP, KEYS, PRIZE, SAND, TREASURE
from shared.games.digger.level import SPIDER, Level
from shared.games.digger.state import DOWN_TICKS, NOBODY, TIME_PER_SECOND, Digger, Monster, State

DIAMOND_POINTS, KEY_POINTS, MONSTER_POINTS = 10, 50, 100
BOMB_RADIUS = 1
DAZED_TICKS = 40
SPARED_TICKS = 25  # After Invulnerability has taken a blow, so that one mishap counts once.


class Cave:
    def __init__(self, level: Level, state: State) -> None:
        self.level = level
        self.state = state
        self.cues: deque[Cue] = deque(maxlen=96)

    def cue(
        self, kind: CueKind, cell: int = 0, digger: Digger | None = None, detail: int = 0
    ) -> None:
        seat = self.seat_of(digger) if digger else NOBODY
        self.cues.append(Cue(self.state.tick, kind, cell, seat, detail))

    def seat_of(self, digger: Digger) -> int:
        return next(seat for seat, other in enumerate(self.state.diggers) if other is digger)

    def enter(self, level: Level) -> None:
        self.level = level
        self.state.tiles = bytearray(level.tiles)
        self.state.keys = 0
        self.restore()

    def restore(self) -> None:
        """Put back the timer, and all but the treasure that has been taken."""
        state = self.state
        tiles = bytearray(self.level.tiles)
        for cell in grid.members(grid.board(tiles, TREASURE) & ~grid.board(state.tiles, TREASURE)):
            # Sand holds up whatever the treasure held up, so the level's routes all stand.
            tiles[cell] = SAND
        if (prize := state.tiles.find(PRIZE)) >= 0 and tiles[prize] == SAND:
            tiles[prize] = PRIZE
        state.tiles = tiles
        state.time = self.level.seconds * TIME_PER_SECOND
        state.loose = []
        state.monsters = [Monster(cell, kind=kind) for kind, cell in self.level.monsters]

    def exit_open(self) -> bool:
        return not any(map(self.state.tiles.__contains__, TREASURE))

    def passable(self) -> bytes:
        """The tiles that a digger can walk onto unharmed, as things stand."""
        doors = bytes(door for index, door in enumerate(grid.DOORS) if self.state.keys >> index & 1)
        return grid.WALKABLE + doors + bytes([grid.EXIT] if self.exit_open() else [])

    def goals(self) -> int:
        """The board of what is left to take, or else of the exit."""
        tiles = self.state.tiles
        return grid.board(tiles, TREASURE) or grid.board(tiles, bytes([grid.EXIT]))

    def monsters_in(self, cell: int) -> list[Monster]:
        return [monster for monster in self.state.monsters if monster.covers(cell)]

    def diggers_in(self, cell: int) -> list[Digger]:
        return [digger for digger in self.state.diggers if digger.cell == cell and digger.alive]

    def clear(self, cell: int) -> None:
        state = self.state
        if state.tiles[cell] in grid.HEAVY:
            state.loose = [loose for loose in state.loose if loose.cell != cell]
        state.tiles[cell] = GAP

    def smash(self, cell: int) -> None:
        self.clear(cell)
        self.cue(CueKind.SMASH, cell)

    def collect(self, cell: int, digger: Digger) -> None:
        """Take the diamond or key in `cell`."""
        tile = self.state.tiles[cell]
        self.clear(cell)
        digger.gave_up = False
        if tile == DIAMOND:
            digger.earn(DIAMOND_POINTS)
            self.cue(CueKind.DIAMOND, cell, digger, self.state.tiles.count(DIAMOND))
        else:
            self.state.keys |= 1 << KEYS.index(tile)
            digger.earn(KEY_POINTS)
            self.cue(CueKind.KEY, cell, digger, tile)
        if self.exit_open():
            self.cue(CueKind.EXIT_OPEN)

    def hit(self, monster: Monster, by: Digger | None = None) -> bool:
        """Kill a spider, or break a robot open. Says whether the monster is gone."""
        if monster.dazed:
            return False
        if monster.kind != SPIDER:
            self.hatch(monster)
            return False
        self.destroy(monster, by)
        return True

    def hatch(self, robot: Monster) -> None:
        robot.kind, robot.dazed, robot.frozen_by = SPIDER, DAZED_TICKS, NOBODY
        self.cue(CueKind.HATCH, robot.cell)

    def destroy(self, monster: Monster, by: Digger | None) -> None:
        """If nobody struck the blow, the nearest digger is thanked for the rock or the bomb."""
        state = self.state
        state.monsters = [other for other in state.monsters if other is not monster]
        by = by or min(
            (digger for digger in state.diggers if digger.alive),
            key=lambda digger: grid.distance_squared(digger.cell, monster.cell),
            default=None,
        )
        if by:
            by.earn(MONSTER_POINTS)
        self.cue(CueKind.KILL, monster.cell)

    def hurt(self, digger: Digger) -> bool:
        """Strike a digger. Says whether Invulnerability took the blow."""
        if not digger.exposed:
            return False
        if digger.using("I"):
            self.end_power(digger)
            digger.shield = SPARED_TICKS
            return True
        self.take_life(digger)
        return False

    def take_life(self, digger: Digger) -> None:
        self.end_power(digger)
        digger.lives -= 1
        digger.down, digger.selecting, digger.taps = DOWN_TICKS, False, []
        self.cue(CueKind.DEATH, digger.cell, digger)

    def end_power(self, digger: Digger) -> None:
        if digger.using("F"):
            seat = self.seat_of(digger)
            for monster in self.state.monsters:
                if monster.frozen_by == seat:
                    monster.frozen_by = NOBODY
        digger.power = None

    def blast(self, centre: int, radius: int = BOMB_RADIUS, by: Digger | None = None) -> None:
        """Set off the bomb, mine or dynamite at `centre`, and all that it sets off in turn."""
        state = self.state
        if state.tiles[centre] in EXPLOSIVE:
            self.clear(centre)
        blasts = [(centre, radius)]
        burnt: set[int] = set()
        while blasts:
            centre, radius = blasts.pop()
            self.cue(CueKind.BLAST, centre, detail=radius)
            for cell in grid.disc(centre, radius):
                burnt.add(cell)
                if state.tiles[cell] in EXPLOSIVE:
                    blasts.append((cell, BOMB_RADIUS))
                    self.clear(cell)
                elif state.tiles[cell] in grid.BREAKABLE:
                    self.clear(cell)
        for monster in [monster for monster in state.monsters if monster.cell in burnt]:
            self.hit(monster, by)
        for digger in state.diggers:
            if digger.cell in burnt:
                self.hurt(digger)
