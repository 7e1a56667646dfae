"""The cave's squares: where they are, what they hold, and the ways between them.

Cells are numbered down each column in turn, so that a rock over a gap is two adjacent bytes.
A *board* is a set of cells as the bits of one integer, which lets a search take a whole ring
of cells in one step.
"""

from collections.abc import Iterable, Iterator
from functools import cache

COLUMNS, ROWS = 32, 20
CELLS = COLUMNS * ROWS

# In the order of the Spectrum's cursor keys, 5 to 8.
LEFT, DOWN, UP, RIGHT = HEADINGS = range(4)
STEP = (-ROWS, 1, -1, ROWS)
VECTOR = ((-1, 0), (0, 1), (0, -1), (1, 0))
OPPOSITE = (RIGHT, UP, DOWN, LEFT)
CLOCKWISE = (UP, LEFT, RIGHT, DOWN)

# A tile is its character in a level file.
GAP, SAND, WALL, ROCK, DIAMOND, TRACK, BOMB, MINE, EXIT = b" .#O*=!^X"
KEYS = b"rmgcy"
DOORS = b"RMGCY"
EDGE = ord("%")  # The outer wall, which nothing breaks.
PRIZE = ord("?")  # A power-up, waiting to be picked up.

OPEN = bytes((GAP, TRACK))
HEAVY = bytes((ROCK, BOMB))
EXPLOSIVE = bytes((BOMB, MINE))
TREASURE = bytes((DIAMOND, *KEYS))
BREAKABLE = bytes((SAND, WALL, ROCK, TRACK))
WALKABLE = bytes((*OPEN, SAND, PRIZE, *TREASURE))
TILES = bytes((*WALKABLE, *HEAVY, *DOORS, WALL, MINE, EXIT, EDGE))

Tiles = bytes | bytearray


def cell_at(x: int, y: int) -> int:
    return x * ROWS + y


def place(cell: int) -> tuple[int, int]:
    return divmod(cell, ROWS)


def distance_squared(one: int, other: int) -> int:
    return (one // ROWS - other // ROWS) ** 2 + (one % ROWS - other % ROWS) ** 2


def disc(centre: int, radius: int) -> list[int]:
    """The cells that a blast reaches. A radius of 1 is a square of nine."""
    x, y = place(centre)
    return [
        cell_at(column, row)
        for column in range(max(x - radius, 0), min(x + radius + 1, COLUMNS))
        for row in range(max(y - radius, 0), min(y + radius + 1, ROWS))
        if (column - x) ** 2 + (row - y) ** 2 <= radius * (radius + 1)
    ]


def line(start: int, end: int) -> list[int]:
    """The cells on the straight line from `start`, which is left out, to `end`."""
    (x, y), (end_x, end_y) = place(start), place(end)
    length = max(abs(end_x - x), abs(end_y - y))
    return [
        cell_at(
            x + (2 * (end_x - x) * part + length) // (2 * length),
            y + (2 * (end_y - y) * part + length) // (2 * length),
        )
        for part in range(1, length + 1)
    ]


@cache
def _marker(kinds: bytes) -> bytes:
    return bytes(b"01"[tile in kinds] for tile in range(256))


def board(tiles: Tiles, kinds: bytes) -> int:
    """The cells that hold any of `kinds`."""
    return int(tiles.translate(_marker(kinds))[::-1], 2)


def board_of(cells: Iterable[int]) -> int:
    bits = 0
    for cell in cells:
        bits |= 1 << cell
    return bits


def members(cells: int) -> Iterator[int]:
    while cells:
        lowest = cells & -cells
        yield lowest.bit_length() - 1
        cells ^= lowest


def spread(cells: int) -> int:
    """These cells and their neighbours."""
    return cells | cells << 1 | cells >> 1 | cells << ROWS | cells >> ROWS


def rings(start: int, passable: int) -> Iterator[int]:
    """`start`, then the cells one step from it, then two steps, and so on."""
    ring = start
    while ring:
        yield ring
        passable &= ~ring
        ring = spread(ring) & passable


def region(start: int, passable: int) -> int:
    return sum(rings(start, passable))
