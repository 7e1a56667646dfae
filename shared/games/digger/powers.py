"""The eleven power-ups: dealing, choosing and using them."""

from shared.games.digger import grid, keys
from shared.games.digger.cave import Cave
from shared.games.digger.cues import CueKind
from shared.games.digger.grid import EXPLOSIVE, GAP, OPEN, PRIZE, ROCK, SAND, STEP, WALL
from shared.games.digger.state import CARRIED_MAX, NOBODY, RANGED, Digger, Power

NAMES = {
    "B": "BULLDOZER",
    "C": "CROSSBOW",
    "D": "DYNAMITE",
    "F": "FREEZE",
    "H": "HOURGLASS",
    "I": "INVULNERABILITY",
    "P": "PUNCH",
    "R": "ROD",
    "S": "SPEED",
    "T": "TELEPORT",
    "W": "WAND",
}

PRIZE_POINTS = 25
# Each pair is the least and the most that the dice may give.
PRIZE_WAIT_TICKS = (200, 500)
FUEL_SQUARES = (12, 24)
FUSE_TICKS = (75, 175)
DYNAMITE_RADIUS = (1, 3)
TIMED_TICKS = (400, 750)
GLOW_TICKS = 24  # How long a power-up that works at once stays in use, to be seen.

_FLIGHT_PACE = {"B": 8, "C": 3, "F": 3, "P": 6}
_DOZABLE = bytes((*grid.BREAKABLE, *EXPLOSIVE, GAP, PRIZE))


def deal(cave: Cave) -> None:
    """Lay the next power-up where a digger can walk, once the last has been taken."""
    state = cave.state
    if PRIZE in state.tiles:
        return
    if state.prize_wait:
        state.prize_wait -= 1
        return
    state.prize_wait = PRIZE_WAIT_TICKS[0]
    diggers = grid.board_of(digger.cell for digger in state.diggers if digger.alive)
    spots = grid.region(diggers, grid.board(state.tiles, cave.passable())) & ~diggers
    spots &= grid.board(state.tiles, bytes((GAP, SAND)))
    # Never in the level's own gaps, where it could jam a rock that has to be pushed or dropped.
    spots &= grid.board(cave.level.tiles, bytes((SAND, *grid.TREASURE)))
    if spots:
        cell = state.dice.pick(list(grid.members(spots)))
        # Dealt from a shuffled pack, so that every kind turns up.
        state.prizes = state.prizes or "".join(state.dice.shuffled(keys.POWER_LETTERS))
        state.tiles[cell] = PRIZE
        cave.cue(CueKind.PRIZE_LAID, cell)


def pick_up(cave: Cave, cell: int, digger: Digger) -> None:
    state = cave.state
    letter, state.prizes = state.prizes[0], state.prizes[1:]
    cave.clear(cell)
    state.prize_wait = state.dice.between(*PRIZE_WAIT_TICKS)
    if digger.carried.count(letter) < CARRIED_MAX:
        digger.carried += letter
    digger.earn(PRIZE_POINTS)
    cave.cue(CueKind.PRIZE, cell, digger, ord(letter))


def press(cave: Cave, digger: Digger, pressed: int) -> bool:
    """Act on keys, other than directions, that have just gone down. Says whether they counted."""
    if pressed == keys.NEXT and not (digger.power and digger.power.flying):
        ready = digger.carried[-1:]
        digger.carried = ready * digger.carried.count(ready) + digger.carried.replace(ready, "")
        cave.cue(CueKind.SELECT, digger=digger, detail=ord(digger.carried[-1:] or " "))
        return True
    if digger.power:
        if not (digger.power.flying or pressed & (keys.SELECT | keys.FIRE)):
            return False
        _finish(cave, digger)
        return True
    if pressed & keys.FIRE:
        _use(cave, digger, digger.carried[-1:])
        return True
    if pressed & keys.SELECT:
        digger.selecting = not digger.selecting
        cave.cue(CueKind.SELECT, digger=digger)
    elif not digger.selecting:
        return False
    chosen = [letter for letter, bit in keys.LETTER_BITS.items() if pressed & bit]
    if digger.selecting and chosen:
        _use(cave, digger, chosen[0])
    return True


def step(cave: Cave, digger: Digger, power: Power) -> None:
    if power.flying:
        _fly(cave, digger, power)
    elif power.letter == "F" and not _has_frozen(cave, digger):
        _finish(cave, digger)
    elif power.lasts > 1:
        power.lasts -= 1
    elif power.letter == "D":
        cave.end_power(digger)
        cave.blast(power.cell, cave.state.dice.between(*DYNAMITE_RADIUS), digger)
    elif power.letter in "FHS":
        _finish(cave, digger)
    elif power.letter != "I":
        cave.end_power(digger)


def _finish(cave: Cave, digger: Digger) -> None:
    cave.end_power(digger)
    cave.cue(CueKind.POWER_OFF, digger=digger)


def _has_frozen(cave: Cave, digger: Digger) -> bool:
    seat = cave.seat_of(digger)
    return any(monster.frozen_by == seat for monster in cave.state.monsters)


def _use(cave: Cave, digger: Digger, letter: str) -> None:
    state = cave.state
    aimless = (letter == "W" and not state.monsters) or (letter == "R" and cave.exit_open())
    if not letter or letter not in digger.carried or aimless:
        cave.cue(CueKind.REFUSED, digger=digger, detail=ord(letter or " "))
        digger.selecting &= letter not in digger.carried  # A slip of the finger can be put right.
        return
    before, _, after = digger.carried.rpartition(letter)
    digger.carried, digger.selecting = before + after, False
    digger.power = power = Power(digger.cell, digger.heading, letter=letter, lasts=GLOW_TICKS)
    power.flying = letter in RANGED
    cave.cue(CueKind.POWER_ON, digger.cell, digger, ord(letter))
    match letter:
        case "B":
            power.lasts = state.dice.between(*FUEL_SQUARES)
        case "C" | "F":
            power.lasts = grid.COLUMNS
        case "P":
            power.lasts = 1
        case "D":
            power.lasts = state.dice.between(*FUSE_TICKS)
        case "H" | "S":
            power.lasts = state.dice.between(*TIMED_TICKS)
        case "R":
            _rod(cave, digger, power)
        case "T":
            _teleport(cave, digger)
        case "W":
            _wand(cave, digger, power)


def _rod(cave: Cave, digger: Digger, power: Power) -> None:
    power.cell = min(
        grid.members(cave.goals()), key=lambda cell: grid.distance_squared(cell, digger.cell)
    )
    cave.collect(power.cell, digger)


def _teleport(cave: Cave, digger: Digger) -> None:
    state = cave.state
    targets = grid.board(state.tiles, bytes([grid.DIAMOND])) or cave.goals()
    digger.cell = state.dice.pick(list(grid.members(targets)) or [digger.cell])
    digger.left, digger.taps = 0, []
    cave.cue(CueKind.ARRIVE, digger.cell, digger)
    if state.tiles[digger.cell] in grid.TREASURE:
        cave.collect(digger.cell, digger)


def _wand(cave: Cave, digger: Digger, power: Power) -> None:
    state = cave.state
    target = min(state.monsters, key=lambda it: grid.distance_squared(it.cell, digger.cell))
    power.cell = target.cell
    target.dazed = 0
    cave.hit(target, digger)
    for cell in grid.line(digger.cell, target.cell):
        if state.tiles[cell] in EXPLOSIVE:
            cave.blast(cell, by=digger)


def _fly(cave: Cave, digger: Digger, power: Power) -> None:
    if power.left:
        power.left -= 1
    else:
        if power.letter == "B" and digger.taps:
            power.heading = digger.taps.pop(0)
        if not (power.lasts and _break_through(cave, digger, power)):
            cave.end_power(digger)
            return
        power.lasts -= 1
        power.go(power.heading, _FLIGHT_PACE[power.letter])
    # A blast on the way may have killed the digger, and so ended the power-up.
    if power.letter == "P" or digger.power is not power:
        return
    for monster in cave.monsters_in(power.cell):
        if power.letter == "F":
            if monster.frozen_by == NOBODY:
                monster.frozen_by, monster.left = cave.seat_of(digger), 0
                power.flying, power.lasts = False, cave.state.dice.between(*TIMED_TICKS)
                return
        else:
            cave.hit(monster, digger)
            if power.letter == "C":
                cave.end_power(digger)
                return


def _break_through(cave: Cave, digger: Digger, power: Power) -> bool:
    """Deal with the square ahead of a ranged power-up, and say whether it may go there."""
    ahead = power.cell + STEP[power.heading]
    tile = cave.state.tiles[ahead]
    if tile in EXPLOSIVE:
        cave.blast(ahead, by=digger)
        return power.letter == "B"
    if power.letter == "B":
        if tile in grid.BREAKABLE:
            cave.smash(ahead)
        return tile in _DOZABLE
    if power.letter == "P" and tile in (WALL, ROCK):
        cave.smash(ahead)
        return True
    return tile in OPEN
