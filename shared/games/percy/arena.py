"""The field: its cells, and where blocks and tanks stand when a battle begins."""

from collections.abc import Container, Iterable, Iterator, Sequence
from typing import Annotated

from msgspec import Meta, Struct

from shared.dice import Dice

COLUMNS, ROWS = 24, 14
CELLS = COLUMNS * ROWS
WALL = -1  # Where a cell is expected: anywhere outside the arena.

NORTH, EAST, SOUTH, WEST = FACINGS = range(4)
STRIDES = ((0, -1), (1, 0), (0, 1), (-1, 0))

COLOURS = ("red", "green", "blue", "yellow")
SHADES = ("dark", "light")

Cell = Annotated[int, Meta(ge=0, lt=CELLS)]  # Counted along the rows from the top left.
Facing = Annotated[int, Meta(ge=0, le=3)]


def cell_at(x: int, y: int) -> int:
    return y * COLUMNS + x if 0 <= x < COLUMNS and 0 <= y < ROWS else WALL


def place(cell: int) -> tuple[int, int]:
    return cell % COLUMNS, cell // COLUMNS


# AHEAD[facing][cell] is the next cell that way.
AHEAD = tuple(
    tuple(cell_at(x + dx, y + dy) for y in range(ROWS) for x in range(COLUMNS))
    for dx, dy in STRIDES
)


class Start(Struct, frozen=True, array_like=True):
    """Where one tank begins."""

    seat: Annotated[int, Meta(ge=0, lt=len(COLOURS))]
    shade: Annotated[int, Meta(ge=0, lt=len(SHADES))]
    cell: Cell
    facing: Facing | None = None  # None leaves it to the dice.


class Level(Struct, frozen=True, array_like=True):
    blocks: tuple[Cell, ...] = ()  # In ascending order.
    starts: tuple[Start, ...] = ()


# A pinwheel: no two share a row or a column, and each colour mirrors the opposite one.
FIXED_STARTS = (
    Start(0, 0, cell_at(1, 3), EAST),
    Start(0, 1, cell_at(2, 5), EAST),
    Start(1, 0, cell_at(22, 10), WEST),
    Start(1, 1, cell_at(21, 8), WEST),
    Start(2, 0, cell_at(14, 0), SOUTH),
    Start(2, 1, cell_at(16, 1), SOUTH),
    Start(3, 0, cell_at(9, 13), NORTH),
    Start(3, 1, cell_at(7, 12), NORTH),
)


def tank_name(seat: int, shade: int) -> str:
    return f"{SHADES[shade]} {COLOURS[seat]}"


def lane(cell: int, facing: int, blocks: Container[int]) -> Iterator[int]:
    """The open cells straight ahead, up to the first block or the wall."""
    ahead = AHEAD[facing]
    while (cell := ahead[cell]) != WALL and cell not in blocks:
        yield cell


def distances(sources: Iterable[int], blocks: Container[int]) -> dict[int, int]:
    """The steps to each cell that can be reached from one of `sources`."""
    steps = dict.fromkeys(sources, 0)
    queue = list(steps)
    for cell in queue:
        for ahead in AHEAD:
            if (near := ahead[cell]) != WALL and near not in steps and near not in blocks:
                steps[near] = steps[cell] + 1
                queue.append(near)
    return steps


def in_play(starts: Sequence[Start], seats: int, tanks: int) -> list[Start]:
    """The starts that a war of this size uses, by colour and then by shade."""
    used = [start for start in starts if start.seat < seats and start.shade < tanks]
    return sorted(used, key=lambda start: (start.seat, start.shade))


def random_level(dice: Dice, seats: int, tanks: int, obstacles: int, fixed: bool) -> Level:
    starts = in_play(FIXED_STARTS, seats, tanks)
    if not fixed:
        starts = _scatter(dice, starts)
    clear = {start.cell for start in starts}
    clear |= {AHEAD[start.facing][start.cell] for start in starts if start.facing is not None}
    while True:  # Even with 50 obstacles, most tries leave the whole floor in one piece.
        blocks = _obstacles(dice, obstacles, clear)
        if len(distances([starts[0].cell], blocks)) == CELLS - obstacles:
            return Level(tuple(sorted(blocks)), tuple(starts))


def _scatter(dice: Dice, starts: Sequence[Start]) -> list[Start]:
    """Every tank gets a row and a column to itself, so none starts in a line of fire."""
    columns, rows = dice.shuffled(range(COLUMNS)), dice.shuffled(range(ROWS))
    return [
        Start(start.seat, start.shade, cell_at(x, y))
        for start, x, y in zip(starts, columns, rows, strict=False)
    ]


def _obstacles(dice: Dice, count: int, clear: Container[int]) -> set[int]:
    """Short runs of blocks, which give better cover than lone ones."""
    blocks: set[int] = set()
    while len(blocks) < count:
        cell, ahead = dice.roll(CELLS), dice.pick(AHEAD)
        for _ in range(min(dice.between(1, 3), count - len(blocks))):
            if cell == WALL or cell in clear:
                break
            blocks.add(cell)
            cell = ahead[cell]
    return blocks


def draw_facing(dice: Dice, start: Start, level: Level) -> int:
    """A start's own direction, or else a random one: open, and at no tank, where there is one."""
    if start.facing is not None:
        return start.facing
    others = {other.cell for other in level.starts}
    lanes = [list(lane(start.cell, facing, level.blocks)) for facing in FACINGS]
    harmless = [facing for facing in FACINGS if others.isdisjoint(lanes[facing])]
    return dice.pick([facing for facing in harmless if lanes[facing]] or harmless or FACINGS)
