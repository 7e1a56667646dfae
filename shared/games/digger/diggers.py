"""A digger's keys, steps, and return from the dead."""

from shared.games.digger import grid, keys, powers, rocks
from shared.games.digger.cave import Cave
from shared.games.digger.cues import CueKind
from shared.games.digger.grid import DOORS, EXIT, GAP, HEADINGS, HEAVY, MINE, PRIZE, SAND, STEP
from shared.games.digger.state import TAPS_MAX, Digger

PACE = 8  # Ticks to cross a square: one pixel a tick.
SHIELD_TICKS = 100
SAFE_DISTANCE = 4  # From any monster, for a digger that comes back.

_PLAIN = bytes((GAP, SAND))


def step(cave: Cave, digger: Digger, pressed: int) -> None:
    """One tick. `pressed` are the keys of `digger.held` that have just gone down."""
    if digger.down:
        digger.down -= 1
        if digger.alive:
            come_back(cave, digger)
        return
    if not digger.playing:
        return
    if digger.shield:
        digger.shield -= 1
    if pressed:
        _press(cave, digger, pressed)
    if digger.power:
        powers.step(cave, digger, digger.power)
    if digger.left:
        digger.left -= 1
    elif (digger.taps or digger.held & keys.DIRECTIONS) and digger.alive and not digger.using("B"):
        _walk(cave, digger)


def line_up(cave: Cave) -> None:
    """Stand the diggers in the gaps round the level's start, side by side for choice."""
    start, gaps = cave.level.start, grid.board(cave.state.tiles, bytes([GAP]))
    row = grid.board_of(range(start % grid.ROWS, grid.CELLS, grid.ROWS))
    abreast, room = grid.region(1 << start, row & gaps), grid.region(1 << start, gaps)
    nearest = sorted(grid.members(room), key=lambda cell: grid.distance_squared(cell, start))
    spots = iter(sorted(nearest, key=lambda cell: not abreast >> cell & 1))
    for digger in cave.state.diggers:
        cave.end_power(digger)
        _stand(digger, next(spots, start) if digger.playing else start)
        digger.down = digger.shield = 0
        digger.selecting = digger.gave_up = False


def come_back(cave: Cave, digger: Digger) -> None:
    _stand(digger, _safe_spot(cave, digger))
    if cave.state.tiles[digger.cell] in (SAND, *HEAVY):
        cave.clear(digger.cell)
    digger.shield = SHIELD_TICKS
    cave.cue(CueKind.ARRIVE, digger.cell, digger)


def _stand(digger: Digger, cell: int) -> None:
    digger.cell, digger.heading, digger.left, digger.taps = cell, grid.RIGHT, 0, []


def _safe_spot(cave: Cave, digger: Digger) -> int:
    """Near the start, or near a friend if nothing more can be reached from the start."""
    state = cave.state
    passable = grid.board(state.tiles, cave.passable())
    danger = grid.board_of(monster.cell for monster in state.monsters)
    for _ in range(SAFE_DISTANCE):
        danger = grid.spread(danger)
    danger |= grid.board(state.tiles, HEAVY) << 1
    danger |= grid.spread(grid.spread(grid.board(state.tiles, grid.EXPLOSIVE)))
    for loose in state.loose:
        danger |= grid.board_of(range(loose.cell, grid.cell_at(loose.cell // grid.ROWS + 1, 0)))
    plain = grid.board(state.tiles, _PLAIN)
    friends = [other.cell for other in state.diggers if other.alive and other is not digger]
    origins = [1 << cell for cell in (cave.level.start, *friends)]
    origins.sort(key=lambda origin: not grid.region(origin, passable) & cave.goals())
    for origin in origins:
        for ring in grid.rings(origin, passable):
            if safe := ring & plain & ~danger:
                return next(grid.members(safe))
    return cave.level.start


def _press(cave: Cave, digger: Digger, pressed: int) -> None:
    for heading in HEADINGS:
        if pressed >> heading & 1:
            digger.latest = heading
            # A tap in mid-step is kept for the next step.
            digger.taps = [*digger.taps[: TAPS_MAX - 1], heading]
    others = pressed & ~keys.DIRECTIONS
    if others and not powers.press(cave, digger, others) and others & keys.GIVE_UP:
        digger.gave_up = True
        cave.take_life(digger)


def _walk(cave: Cave, digger: Digger) -> None:
    """Go the way last pressed or, if that is barred, any other way that is held."""
    ways = [way for way in (digger.latest, *HEADINGS) if digger.held >> way & 1]
    tapped = bool(digger.taps)
    if tapped:
        ways.insert(0, digger.taps.pop(0))
    if not any(_advance(cave, digger, way) for way in ways):
        digger.heading = ways[0]
        ahead = digger.cell + STEP[digger.heading]
        if tapped and (tile := cave.state.tiles[ahead]) in (*DOORS, EXIT):
            cave.cue(CueKind.LOCKED, ahead, digger, tile)


def _advance(cave: Cave, digger: Digger, heading: int) -> bool:
    state = cave.state
    ahead = digger.cell + STEP[heading]
    tile = state.tiles[ahead]
    haste = 2 if digger.using("S") else 1
    if tile in HEAVY:
        if not rocks.can_push(cave, ahead, heading):
            return False
        rocks.push(cave, ahead, heading, rocks.PUSH_PACE // haste)
        digger.go(heading, rocks.PUSH_PACE // haste)
        return True
    if tile not in grid.WALKABLE and tile != MINE and tile not in cave.passable():
        return False
    digger.go(heading, PACE // haste)
    if tile == SAND:
        cave.clear(ahead)
        cave.cue(CueKind.DIG, ahead, digger)
    elif tile in grid.TREASURE:
        cave.collect(ahead, digger)
    elif tile in DOORS:
        cave.clear(ahead)
        cave.cue(CueKind.DOOR, ahead, digger)
    elif tile == PRIZE:
        powers.pick_up(cave, ahead, digger)
    elif tile == MINE:
        cave.blast(ahead)
    else:
        cave.cue(CueKind.STEP, ahead, digger)
    return True
