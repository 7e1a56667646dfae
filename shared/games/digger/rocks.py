"""Rocks and red bombs: wobbling, falling, and being pushed."""

from shared.games.digger.cave import Cave
from shared.games.digger.cues import CueKind
from shared.games.digger.grid import BOMB, DOWN, EXPLOSIVE, GAP, HEAVY, OPEN, STEP
from shared.games.digger.state import Loose

WOBBLE_TICKS = 30
FALL_PACE = 4
PUSH_PACE = 12

_WEIGHTS = bytes(ord("H" if tile in HEAVY else "o" if tile in OPEN else "-") for tile in range(256))


def step(cave: Cave) -> None:
    state = cave.state
    for loose in tuple(state.loose):
        if loose.left:
            loose.left -= 1
        elif state.tiles[loose.cell] in HEAVY:
            _move(cave, loose)
        else:
            _rest(cave, loose)
    weights = state.tiles.translate(_WEIGHTS)
    cell = weights.find(b"Ho")
    if cell >= 0:
        moving = [loose.cell for loose in state.loose]
        while cell >= 0:
            if cell not in moving and not _held(cave, cell):
                state.loose.append(Loose(cell, wobble=WOBBLE_TICKS))
                cave.cue(CueKind.WOBBLE, cell)
            cell = weights.find(b"Ho", cell + 2)


def can_push(cave: Cave, cell: int, heading: int) -> bool:
    beyond = cell + STEP[heading]
    return (
        abs(STEP[heading]) > 1
        and cave.state.tiles[beyond] in OPEN
        and not any(loose.cell == cell and not loose.wobble for loose in cave.state.loose)
        and not cave.monsters_in(beyond)
        and not cave.diggers_in(beyond)
    )


def push(cave: Cave, cell: int, heading: int, pace: int) -> None:
    tile = cave.state.tiles[cell]
    cave.clear(cell)
    loose = Loose(cell)
    loose.go(heading, pace)
    cave.state.tiles[loose.cell] = tile
    cave.state.loose.append(loose)
    cave.cue(CueKind.PUSH, cell)


def _held(cave: Cave, cell: int) -> bool:
    return any(digger.covers(cell + 1) and digger.alive for digger in cave.state.diggers)


def _rest(cave: Cave, loose: Loose) -> None:
    cave.state.loose = [other for other in cave.state.loose if other is not loose]


def _move(cave: Cave, loose: Loose) -> None:
    free = cave.state.tiles[loose.cell + 1] in OPEN
    if loose.heading == DOWN:
        if free:
            _fall(cave, loose)
        else:
            _land(cave, loose)
    elif not free or _held(cave, loose.cell):
        _rest(cave, loose)
    elif loose.wobble > 1:  # One that was pushed over a gap drops at once.
        loose.wobble -= 1
    else:
        loose.wobble = 0
        _fall(cave, loose)


def _fall(cave: Cave, loose: Loose) -> None:
    tiles, cell = cave.state.tiles, loose.cell
    monsters, diggers = cave.monsters_in(cell + 1), cave.diggers_in(cell + 1)
    if tiles[cell] == BOMB and (monsters or diggers):
        cave.blast(cell)
        return
    # Lists, not generators: the rock strikes every one of them.
    survived = [not cave.hit(monster) for monster in monsters]
    survived += [cave.hurt(digger) for digger in diggers]
    if any(survived):
        cave.smash(cell)
    elif cave.diggers_in(cell + 1):
        _land(cave, loose)
    else:
        # This crushes any track in its way.
        tiles[cell + 1], tiles[cell] = tiles[cell], GAP
        loose.go(DOWN, FALL_PACE)


def _land(cave: Cave, loose: Loose) -> None:
    _rest(cave, loose)
    tiles = cave.state.tiles
    if tiles[loose.cell] == BOMB:
        cave.blast(loose.cell)
    elif tiles[loose.cell + 1] in EXPLOSIVE:
        cave.blast(loose.cell + 1)
    else:
        cave.cue(CueKind.THUD, loose.cell)
