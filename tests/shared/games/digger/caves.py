"""Small caves written as text, played through the game's own keys."""

from shared.games.digger import grid, level
from shared.games.digger.keys import CONTROLS
from shared.games.digger.simulation import DiamondDigger
from shared.simulation import BEGIN, Event, View

STRIDE = 8  # Ticks for a digger to cross a square.
_STICK = CONTROLS.sticks["cursor"]
_ARROWS = {"<": _STICK.left, ">": _STICK.right, "^": _STICK.up, "v": _STICK.down, "!": _STICK.fire}


def bits(key):
    return _ARROWS.get(key) or CONTROLS.keys.get(key, CONTROLS.other)


def parse(*rows, seconds=200, pace=16):
    """The outer wall is added."""
    wall = "#" * (len(rows[0]) + 2)
    cave = "\n".join((wall, *(f"#{row}#" for row in rows), wall))
    return level.parse(f"{level.FIRST_LINE}\nseconds: {seconds}\nspider pace: {pace}\n{cave}")


class Pit:
    """A game that has begun. Squares are (x, y) in the rows given."""

    def __init__(self, *rows, seats=1, seed=0, carried="", levels=1, prizes=False, **fields):
        self.size = len(rows[0]), len(rows)
        self.game = DiamondDigger([parse(*rows, **fields)] * levels, seats, seed)
        self.game.step([0] * seats, [Event(BEGIN)])
        self.wait(125)
        for digger in self.state.diggers:
            digger.carried = carried
        if not prizes:
            self.state.prize_wait = 10_000

    @property
    def state(self):
        return self.game.cave.state

    @property
    def digger(self):
        return self.state.diggers[0]

    @property
    def monsters(self):
        return "".join(chr(monster.kind) for monster in self.state.monsters)

    def hold(self, keys, ticks, seat=0):
        inputs = [0] * len(self.state.diggers)
        inputs[seat] = sum(map(bits, keys))
        for _ in range(ticks):
            self.game.step(inputs)
        return self

    def wait(self, ticks):
        return self.hold("", ticks)

    def tap(self, keys, seat=0):
        for key in keys:
            self.hold(key, 1, seat).wait(1)
        return self

    def walk(self, keys, seat=0):
        """One tap for each square, and time to get there."""
        for key in keys:
            self.hold(key, 1, seat).wait(self.state.diggers[seat].left)
        return self

    def use(self, letter, seat=0):
        return self.tap("1" + letter, seat)

    def until(self, condition, limit=2000):
        """The ticks that it took."""
        for tick in range(limit):
            if condition():
                return tick
            self.wait(1)
        raise AssertionError("it never happened in\n" + "\n".join(self.rows()))

    def tell(self, kind, seat):
        self.game.step([0] * len(self.state.diggers), [Event(kind, seat)])
        return self

    def at(self, seat=0):
        return self.where(self.state.diggers[seat])

    def where(self, mover):
        x, y = grid.place(mover.cell)
        return x - 1, y - 1

    def stand(self, seat, x, y):
        self.state.diggers[seat].cell = grid.cell_at(x + 1, y + 1)
        return self

    def rows(self):
        """The tiles alone, without diggers and monsters."""
        width, height = self.size
        return [
            "".join(chr(self.state.tiles[grid.cell_at(x + 1, y + 1)]) for x in range(width))
            for y in range(height)
        ]

    def canvas(self, seat=0, names=()):
        return self.game.canvas(View(seat, names))

    def text(self, seat=0, names=()):
        return "\n".join(self.canvas(seat, names).rows())
