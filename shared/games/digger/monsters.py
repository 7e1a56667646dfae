"""Spiders hunt, robots patrol, and both kill at a touch."""

from shared.games.digger import grid
from shared.games.digger.cave import Cave
from shared.games.digger.grid import CLOCKWISE, HEADINGS, MINE, OPPOSITE, ROWS, SAND, STEP, TRACK
from shared.games.digger.level import CYAN_ROBOT, MAGENTA_ROBOT, SPIDER
from shared.games.digger.state import NOBODY, Monster

ROBOT_PACE = {MAGENTA_ROBOT: 12, CYAN_ROBOT: 8}
REACH_PIXELS = 6  # Sprites must really overlap, so that a near miss is a miss.

_CRAWLABLE = bytes((*grid.WALKABLE, MINE))
_CRAWLABLE_AT_LAST = bytes((*_CRAWLABLE, grid.EXIT))
_NEAR = frozenset(x * ROWS + y for x in range(-2, 3) for y in range(-2, 3) if abs(x) + abs(y) <= 3)


def step(cave: Cave) -> None:
    state = cave.state
    for monster in state.monsters:
        if monster.frozen_by != NOBODY:
            continue
        if monster.dazed:
            monster.dazed -= 1
        if monster.left:
            monster.left -= 1
        elif monster.kind != SPIDER:
            _patrol(cave, monster)
        elif not monster.dazed:
            _hunt(cave, monster)
    # Only now, because a blast takes monsters off the list.
    for monster in state.monsters:
        if state.tiles[monster.cell] == MINE:
            cave.blast(monster.cell)
    _bite(cave)


def route(tracks: bytes, cell: int, heading: int) -> int | None:
    """Where a robot goes next: straight on, else right, else left, else back."""
    right = CLOCKWISE[heading]
    for way in (heading, right, OPPOSITE[right], OPPOSITE[heading]):
        if tracks[cell + STEP[way]] == TRACK:
            return way
    return None


def _patrol(cave: Cave, robot: Monster) -> None:
    way = route(cave.level.tiles, robot.cell, robot.heading)
    if way is None:
        return
    if cave.state.tiles[robot.cell + STEP[way]] == TRACK:
        robot.go(way, ROBOT_PACE[robot.kind])
    else:
        cave.hatch(robot)


def _hunt(cave: Cave, spider: Monster) -> None:
    state, pace = cave.state, cave.level.spider_pace
    crawlable = _CRAWLABLE_AT_LAST if cave.exit_open() else _CRAWLABLE
    taken = [monster.cell for monster in state.monsters]
    ways = [
        way
        for way in HEADINGS
        if state.tiles[ahead := spider.cell + STEP[way]] in crawlable and ahead not in taken
    ]
    if not ways:
        return
    # One step in four is aimless, which gives a cornered digger a chance.
    closer = _towards_prey(cave, spider, ways, crawlable) if state.dice.roll(4) else []
    onward = [way for way in ways if way != OPPOSITE[spider.heading]]
    way = state.dice.pick(closer or onward or ways)
    spider.go(way, 2 * pace if state.tiles[spider.cell + STEP[way]] == SAND else pace)


def _towards_prey(cave: Cave, spider: Monster, ways: list[int], crawlable: bytes) -> list[int]:
    prey = grid.board_of(digger.cell for digger in cave.state.diggers if digger.exposed)
    choices = grid.board_of(spider.cell + STEP[way] for way in ways)
    for ring in grid.rings(prey, grid.board(cave.state.tiles, crawlable)):
        if ring & choices:
            return [way for way in ways if ring >> (spider.cell + STEP[way]) & 1]
    return []


def _bite(cave: Cave) -> None:
    for digger in cave.state.diggers:
        cell = digger.cell
        for monster in cave.state.monsters:
            if monster.cell - cell in _NEAR and monster.frozen_by == NOBODY and not monster.dazed:
                (x, y), (other_x, other_y) = digger.pixel(), monster.pixel()
                if max(abs(x - other_x), abs(y - other_y)) < REACH_PIXELS and cave.hurt(digger):
                    cave.destroy(monster, digger)
