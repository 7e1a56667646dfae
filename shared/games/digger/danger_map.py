"""The cave as the bot sees it: boards of where it can go, and when each square is deadly."""

from collections.abc import Sequence

from shared.games.digger import grid, monsters
from shared.games.digger.cave import Cave
from shared.games.digger.diggers import PACE
from shared.games.digger.grid import GAP, HEAVY, LEFT, OPEN, RIGHT, ROWS, SAND, STEP
from shared.games.digger.level import SPIDER
from shared.games.digger.rocks import FALL_PACE, WOBBLE_TICKS
from shared.games.digger.state import NOBODY, Digger, Monster

STAY = -1
HORIZON = 8  # The steps ahead for which danger is worked out.
_SIGHT = 12**2  # Monsters further off than this cannot matter so soon.


class _Ground:
    """Where a digger can walk, and which rocks it can push."""

    def __init__(self, tiles: grid.Tiles, passable: bytes, crowd: int = 0) -> None:
        self.walkable = grid.board(tiles, passable)
        rocks = grid.board(tiles, bytes([grid.ROCK])) & ~crowd
        gaps = grid.board(tiles, OPEN) & ~crowd
        # A push leads somewhere if the rock then drops, or has room to go further.
        pits = gaps & gaps >> 1
        self.pushable = {
            LEFT: rocks & (pits | gaps & gaps << ROWS) << ROWS,
            RIGHT: rocks & (pits | gaps & gaps >> ROWS) >> ROWS,
        }

    def onward(self, cells: int) -> int:
        pushed = cells >> ROWS & self.pushable[LEFT] | cells << ROWS & self.pushable[RIGHT]
        return cells | grid.spread(cells) & self.walkable | pushed

    def region(self, cells: int, barred: int = 0) -> int:
        while cells != (cells := cells | self.onward(cells) & ~barred):
            pass
        return cells


class DangerMap:
    def __init__(self, cave: Cave, digger: Digger) -> None:
        state = cave.state
        self._cave, self._digger = cave, digger
        self._here = 1 << digger.cell
        self._passable = cave.passable()
        others = [other for other in state.diggers if other is not digger and other.alive]
        self._friends = [other for other in others if not other.away]
        crowd = grid.board_of(mover.cell for mover in (*state.monsters, *state.loose, *others))
        self._ground = _Ground(state.tiles, self._passable, crowd)
        self._reach = self._ground.region(self._here)
        self.goals = cave.goals()
        self.hunted = False
        # For each step to come, the squares where it would be deadly to end it.
        self._danger = [0] * HORIZON
        self._foresee_rocks()
        for monster in state.monsters:
            near = grid.distance_squared(monster.cell, digger.cell) <= _SIGHT
            if near and monster.frozen_by == NOBODY:
                (self._foresee_spider if monster.kind == SPIDER else self._foresee_robot)(monster)

    def within_reach(self, barred: int) -> int:
        return self._ground.region(self._here, barred) if barred else self._reach

    def wanted(self) -> int:
        """Treasure within reach, but not beside a friend, and a power-up if it is close by."""
        goals = self.goals & self._reach
        seat, theirs = self._cave.seat_of(self._digger), 0
        for friend in self._friends:
            # What is beside both goes to the lower seat, or each would leave it to the other.
            mine = self._around(self._here, 3) if seat < self._cave.seat_of(friend) else 0
            theirs |= self._around(1 << friend.cell, 3) & ~mine
        goals = goals & ~theirs or goals
        prize = grid.board(self._cave.state.tiles, bytes([grid.PRIZE]))
        return goals | prize & (self._around(self._here, 5) if goals else self._reach)

    def props(self) -> int:
        """Sand whose digging would drop a bomb, or else a rock, and so might open a way."""
        tiles = self._cave.state.tiles
        sand = grid.board(tiles, bytes([SAND])) & self._reach
        return (
            grid.board(tiles, bytes([grid.BOMB])) << 1 & sand
            or grid.board(tiles, HEAVY) << 1 & sand
        )

    def _around(self, cells: int, steps: int) -> int:
        for _ in range(steps):
            cells |= grid.spread(cells) & self._ground.walkable
        return cells

    def _foresee_rocks(self) -> None:
        state, cell = self._cave.state, self._digger.cell
        drops = [(loose.cell, loose.wobble + loose.left) for loose in state.loose]
        if state.tiles[cell - 1] in HEAVY:
            drops.append((cell - 1, WOBBLE_TICKS))
        for top, wait in drops:
            bottom = top
            while state.tiles[bottom + 1] in OPEN:
                bottom += 1
            # A digger can hold up a rock that has not started to fall.
            first = top + (2 if wait > FALL_PACE else 1)
            lane = grid.board_of(range(first, bottom + 2))
            if state.tiles[top] == grid.BOMB or state.tiles[bottom + 1] in grid.EXPLOSIVE:
                lane |= grid.board_of(grid.disc(bottom, 2)) & ~(1 << top + 1)
            landed = wait + FALL_PACE * (bottom - top + 1)
            for step in range(max(wait - PACE, 0) // PACE, min(landed // PACE + 1, HORIZON)):
                self._danger[step] |= lane

    def _foresee_robot(self, robot: Monster) -> None:
        cell, heading, pace = robot.cell, robot.heading, monsters.ROBOT_PACE[robot.kind]
        arrives = robot.left
        if robot.left > 2:
            self._danger[0] |= 1 << cell - STEP[heading]
        while arrives - pace < HORIZON * PACE:
            # From when it sets out for this square until it has left it.
            first, last = (arrives - pace) // PACE, (arrives + pace - 2) // PACE
            for step in range(max(first - 1, 0), min(last + 1, HORIZON)):
                self._danger[step] |= 1 << cell
            way = monsters.route(self._cave.level.tiles, cell, heading)
            if way is not None:
                cell, heading = cell + STEP[way], way
            arrives += pace

    def _foresee_spider(self, spider: Monster) -> None:
        tiles, pace = self._cave.state.tiles, self._cave.level.spider_pace
        ground = grid.board(tiles, grid.WALKABLE)
        sand = grid.board(tiles, bytes([SAND]))
        cells, burrowing = 1 << spider.cell, 0
        if spider.left:
            self._danger[0] |= 1 << spider.cell - STEP[spider.heading]
        sets_out = max(spider.left, spider.dazed)
        for step in range(HORIZON):
            while sets_out < (step + 2) * PACE - 3:
                # Sand takes it two turns.
                entered = grid.spread(cells & ~burrowing) & ground & ~cells
                cells, burrowing = cells | entered, entered & sand
                sets_out += pace
            self._danger[step] |= cells
            self.hunted |= step < 4 and bool(cells & self._here)

    def _refuges(self, foresight: int) -> list[int]:
        """For each step, the squares from which it can live longest."""
        ground = self._ground.walkable | self._here
        for horizon in range(foresight, 0, -1):
            refuges = [~self._danger[horizon - 1] & ground]
            for danger in reversed(self._danger[: horizon - 1]):
                refuges.insert(0, grid.spread(refuges[0]) & ground & ~danger)
            if refuges[0] & grid.spread(self._here):
                return refuges
        return []

    def way_to(self, goals: int, barred: int, habit: Sequence[int], foresight: int) -> int:
        """The first step, or STAY, of the quickest safe way to any of `goals`."""
        ground, refuges = self._ground, self._refuges(foresight)
        rocks = ground.pushable[LEFT] | ground.pushable[RIGHT]
        allowed = [
            safe | rocks & ~danger for safe, danger in zip(refuges, self._danger, strict=False)
        ]
        if allowed and not ground.onward(self._here) & allowed[0] & ~barred:
            barred = 0
        # Where it could be after each step. Pushing is a last resort.
        for pushing in (False, True):
            trail, off_limits = [self._here], (barred | (0 if pushing else rocks)) & ~self._here
            while trail[-1] and not (len(trail) > 1 and trail[-1] & goals):
                cells = ground.onward(trail[-1]) & ~off_limits
                if len(trail) <= len(allowed):
                    cells &= allowed[len(trail) - 1]
                elif cells == trail[-1]:
                    break
                trail.append(cells)
            if trail[-1] & goals:
                break
        if cells := trail[-1] & goals:
            for earlier in reversed(trail[1:-1]):
                cells = grid.spread(cells) & earlier
        elif refuges:
            cells = refuges[0]
        ways = [way for way in habit if cells >> self._digger.cell + STEP[way] & 1]
        # With time to spare it waits, but not for a rock that it is holding up.
        holding = self._cave.state.tiles[self._digger.cell - 1] in HEAVY
        return ways[0] if ways and (holding or not cells & self._here) else STAY

    def walls_in(self, way: int) -> bool:
        """Would the rocks that this step sets falling cut it off from treasure?"""
        tiles, here = bytearray(self._cave.state.tiles), self._digger.cell
        ahead = here + STEP[way]
        beyond = ahead + STEP[way]
        columns = [here, ahead]
        if tiles[ahead] in HEAVY:
            tiles[beyond] = tiles[ahead]
            columns.append(beyond)
        tiles[ahead] = GAP
        if not sum(_settle(tiles, cell) for cell in columns) and len(columns) < 3:
            return False
        ground = _Ground(tiles, self._passable + grid.DOORS)
        before = _Ground(self._cave.state.tiles, self._passable + grid.DOORS).region(self._here)
        wanted = grid.board(tiles, grid.TREASURE + bytes([grid.EXIT]))
        wanted = grid.spread(before) & wanted
        # It steps off to one side or the other, and what it held up comes down.
        starts = grid.spread(1 << ahead) & ground.walkable
        while starts:
            region = ground.region(starts & -starts)
            if not wanted & ~grid.spread(region):
                return False
            starts &= ~region
        return True


def _settle(tiles: bytearray, cell: int) -> bool:
    """Let the rocks in the column of `cell` fall, and say whether any did."""
    top = cell - cell % ROWS
    fell = False
    for rock in range(top + ROWS - 2, top, -1):
        while tiles[rock] in HEAVY and tiles[rock + 1] in OPEN:
            tiles[rock + 1], tiles[rock] = tiles[rock], GAP
            rock, fell = rock + 1, True
    return fell
