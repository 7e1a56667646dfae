"""A player that digs its way to the nearest treasure, keeping clear of rocks and monsters."""

from shared.dice import Dice
from shared.games.digger import grid, keys, monsters
from shared.games.digger.cave import Cave
from shared.games.digger.diggers import PACE
from shared.games.digger.grid import DOWN, HEADINGS, HEAVY, LEFT, OPEN, RIGHT, ROWS, STEP
from shared.games.digger.level import SPIDER
from shared.games.digger.simulation import DiamondDigger
from shared.games.digger.state import NOBODY, Digger, Phase

PATIENCE_TICKS = 400  # With nothing left within reach, before it gives up a life.
THINK_TICKS = 4  # Between decisions while it stands still.
_FORESIGHT = 3  # Squares of a robot's route.


class Bot:
    def __init__(self, seed: int) -> None:
        self._dice = Dice(seed % 2**64)
        self._keys = 0
        self._rest = 0
        self._stuck = 0
        self._habit = self._dice.shuffled(HEADINGS)  # Settles ties, so that bots part ways.

    def __call__(self, simulation: DiamondDigger, seat: int) -> int:
        cave = simulation.cave
        state, digger = cave.state, cave.state.diggers[seat]
        if state.phase is Phase.TITLE:
            return keys.OTHER * (state.tick % 2)
        if state.phase is not Phase.PLAY or not digger.alive:
            self._keys = self._stuck = 0
        elif self._rest:
            self._rest -= 1
        elif not digger.left:
            self._keys = self._decide(cave, digger)
            self._rest = 0 if self._keys else THINK_TICKS - 1
        return self._keys

    def _decide(self, cave: Cave, digger: Digger) -> int:
        survey = _Survey(cave, digger)
        if survey.spider_near and not digger.power and "W" in digger.carried:
            return self._use(digger, "W")
        way = survey.way_to(survey.wanted, survey.safe, self._habit)
        if way is not None:
            self._stuck = 0
            return 1 << way
        if survey.way_to(survey.wanted, survey.passable, self._habit) is None:
            # It is not just a monster or a falling rock that is in the way.
            self._stuck += THINK_TICKS
            for letter in "RT":
                if letter in digger.carried and not digger.power and not cave.exit_open():
                    return self._use(digger, letter)
            way = survey.way_to(survey.props, survey.safe, self._habit)
            if way is None and self._stuck > PATIENCE_TICKS and not digger.gave_up:
                return keys.GIVE_UP & ~digger.held
        if way is None:
            way = survey.escape(self._dice.shuffled(HEADINGS))
        return 0 if way is None else 1 << way

    def _use(self, digger: Digger, letter: str) -> int:
        wanted = keys.LETTER_BITS[letter] if digger.selecting else keys.SELECT
        return wanted & ~digger.held


class _Survey:
    """The cave as one digger sees it, in boards."""

    def __init__(self, cave: Cave, digger: Digger) -> None:
        state, tiles = cave.state, cave.state.tiles
        self._here = digger.cell
        self._tiles = tiles
        self.passable = grid.board(tiles, cave.passable())
        rocks, gaps = grid.board(tiles, bytes([grid.ROCK])), grid.board(tiles, OPEN)
        self._falling = self._fall_lines(cave)
        self._spiders, self._patrols = self._monsters(cave)
        crowd = grid.board_of(mover.cell for mover in (*state.monsters, *state.diggers))
        rocks &= ~grid.board_of(loose.cell for loose in state.loose)
        self._pushable = {
            LEFT: rocks & (gaps & ~crowd) << ROWS,
            RIGHT: rocks & (gaps & ~crowd) >> ROWS,
        }
        here = 1 << digger.cell
        reach = self._grow(self._spiders, 2)
        self.spider_near = bool(self._grow(reach, 1) & here)
        # Robots far off will have moved on by the time it gets there.
        self._danger = self._falling | reach | self._patrols & self._grow(here, 3, everywhere=True)
        self.safe = self.passable & ~self._danger
        # The ground under a rock: digging it out may open a way.
        self.props = rocks << 1 & grid.board(tiles, bytes([grid.SAND]))
        self.wanted = self._share(cave, digger)

    def _share(self, cave: Cave, digger: Digger) -> int:
        """Leave to a friend what is right beside them, if there is anything else to take."""
        goals = cave.goals()
        friends = grid.board_of(
            other.cell for other in cave.state.diggers if other is not digger and other.exposed
        )
        own = goals & ~self._grow(friends, 3)
        if friends and own & grid.region(1 << digger.cell, self.passable):
            goals = own
        prize = grid.board(cave.state.tiles, bytes([grid.PRIZE]))
        return goals | prize & self._grow(1 << digger.cell, 4)

    def _grow(self, cells: int, steps: int, everywhere: bool = False) -> int:
        for _ in range(steps):
            cells |= grid.spread(cells) & (-1 if everywhere else self.passable)
        return cells

    def _fall_lines(self, cave: Cave) -> int:
        tiles, lines = cave.state.tiles, 0
        for loose in cave.state.loose:
            cell = loose.cell + 1
            while tiles[cell] in OPEN:
                cell += 1
            # It may pass under a rock that has only begun to wobble, or step under to hold it.
            first = loose.cell + (2 if loose.wobble > 2 else 1)
            if loose.wobble <= 2 * PACE or tiles[loose.cell] == grid.BOMB:
                lines |= grid.board_of(range(first, cell + 1))
            if tiles[loose.cell] == grid.BOMB:
                lines |= grid.board_of(grid.disc(cell - 1, 1))
            elif tiles[cell] in grid.EXPLOSIVE:
                lines |= grid.board_of(grid.disc(cell, 1))
        return lines

    def _monsters(self, cave: Cave) -> tuple[int, int]:
        spiders = patrols = 0
        for monster in cave.state.monsters:
            if monster.frozen_by != NOBODY:
                continue
            cell, heading = monster.cell, monster.heading
            if monster.kind == SPIDER:
                spiders |= 1 << cell
                continue
            patrols |= 1 << cell | bool(monster.left) << cell - STEP[heading]
            for _ in range(_FORESIGHT):
                if (way := monsters.route(cave.level.tiles, cell, heading)) is None:
                    break
                cell, heading = cell + STEP[way], way
                patrols |= 1 << cell
        return spiders, patrols

    def way_to(self, goals: int, passable: int, habit: list[int]) -> int | None:
        """The first step of a shortest way to any of `goals`, pushing rocks only if it must."""
        steps = [way for way in habit if passable is self.passable or not self._trap(way)]
        for pushing in (False, True):
            seen = ring = goals & passable & ~(1 << self._here)
            while ring:
                for way in steps:
                    ahead = 1 << self._here + STEP[way]
                    if ring & ahead & (passable | self._pushable.get(way, 0)):
                        return way
                walked = ring & passable
                wider = grid.spread(walked) & passable
                if pushing:
                    left, right = self._pushable[LEFT], self._pushable[RIGHT]
                    wider |= grid.spread(walked) & (left | right)
                    wider |= ((ring & left) << ROWS | (ring & right) >> ROWS) & passable
                ring = wider & ~seen & ~(1 << self._here)
                seen |= ring
        return None

    def _trap(self, way: int) -> bool:
        """Going down from under a rock is safe only with a way out to the side."""
        if way != DOWN or self._tiles[self._here - 1] not in HEAVY:
            return False
        sides = (self._here + depth + side for depth in (1, 2) for side in (-ROWS, ROWS))
        return not any(self.passable >> cell & 1 for cell in sides)

    def escape(self, ways: list[int]) -> int | None:
        """A step towards safety, or None if it is best to stay."""
        here = 1 << self._here
        if not (self._danger & here or self.spider_near):
            return None
        hunted = self._grow(self._spiders, 1)
        deadly = self._falling | self._patrols | hunted

        def merit(way: int | None) -> tuple[bool, bool, int]:
            there = here if way is None else 1 << self._here + STEP[way]
            # The squares that it can get to before any spider does.
            mine, theirs = there, hunted
            for _ in range(4):
                theirs = self._grow(theirs, 1)
                mine |= self._grow(mine, 2) & ~theirs
            return not there & deadly, not there & self._danger, mine.bit_count()

        open_ways = [way for way in ways if self.passable >> self._here + STEP[way] & 1]
        return max([None, *open_ways], key=merit)
