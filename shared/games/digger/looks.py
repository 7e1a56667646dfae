"""Which glyph and colours each tile and creature has."""

from functools import lru_cache
from operator import or_

from shared.games.digger import art, grid
from shared.games.digger.canvas import (
    BLACK,
    BLUE,
    CYAN,
    FLASH,
    GREEN,
    MAGENTA,
    RED,
    WHITE,
    YELLOW,
    colours,
)
from shared.games.digger.font import LETTERS, Glyph
from shared.games.digger.level import CYAN_ROBOT, MAGENTA_ROBOT, SPIDER, Texture

Look = tuple[Glyph, int]  # With its attribute.

ARROWS = "←↓↑→"
KEY_INKS = (RED, MAGENTA, GREEN, CYAN, YELLOW)
# Ink and paper. No monster is white or yellow, or has a ground of its own.
SEAT_COLOURS = ((WHITE, BLACK), (YELLOW, BLACK), (WHITE, RED), (BLUE, WHITE))
TRACKS = 128  # Sixteen more tiles start here: a bit for each heading in which the track goes on.

BLANK = LETTERS[" "]
DIAMOND: Look = art.THINGS["diamond"], colours(CYAN, BLUE)
GLINT: Look = art.THINGS["glint"], colours(WHITE, BLUE)
ROCK: Look = art.THINGS["rock"], WHITE

_MONSTERS = {
    SPIDER: ("spider", GREEN),
    MAGENTA_ROBOT: ("robot", MAGENTA),
    CYAN_ROBOT: ("droid", CYAN),
}
_DIGGERS = [
    {pose: bytes(map(or_, hat, body)) for pose, body in art.BODIES.items()}
    for hat in art.HATS.values()
]
_MIRRORED = bytes(int(f"{line:08b}"[::-1], 2) for line in range(256))


def _frame(name: str, beat: int) -> Glyph:
    return art.THINGS[name + "2" if beat % 2 else name]


def monster(kind: int, beat: int) -> Look:
    name, ink = _MONSTERS[kind]
    return _frame(name, beat), colours(ink)


def digger(seat: int, heading: int | None = None, beat: int = 0) -> Look:
    """Facing us, if there is no heading."""
    poses = _DIGGERS[seat]
    if heading is None:
        glyph = poses["stand"]
    elif heading in (grid.UP, grid.DOWN):
        glyph = poses["climb2" if beat % 2 else "climb"]
    else:
        glyph = poses["walk2" if beat % 2 else "walk"]
    if heading == grid.LEFT:
        glyph = glyph.translate(_MIRRORED)
    return glyph, colours(*SEAT_COLOURS[seat])


def key(index: int) -> Look:
    return art.KEYS[chr(grid.KEYS[index])], colours(KEY_INKS[index])


def star(beat: int) -> Glyph:
    return _frame("star", beat)


def _track(ways: int) -> Glyph:
    left, down, up, right = (ways >> heading & 1 for heading in grid.HEADINGS)
    middle = 0x18 | 0x80 * left | right
    return bytes((0x18 * up, 0, 0, middle, middle, 0, 0, 0x18 * down))


@lru_cache(maxsize=64)
def tiles(
    walls: Texture, sand: Texture, keys: int, exit_open: bool, beat: int
) -> tuple[tuple[Glyph, ...], bytes]:
    """The glyphs of all tiles by their byte, and their attributes."""
    wall = art.WALLS[walls.style], walls.paper << 3 | walls.ink
    looks: dict[int, Look] = {
        grid.WALL: wall,
        grid.EDGE: wall,
        grid.SAND: (art.SANDS[sand.style], sand.paper << 3 | sand.ink),
        grid.ROCK: ROCK,
        grid.DIAMOND: DIAMOND,
        grid.BOMB: (_frame("bomb", beat), colours(RED)),
        grid.MINE: (_frame("mine", beat), colours(BLUE, YELLOW)),
        grid.EXIT: (art.THINGS["exit"], colours(WHITE)),
    }
    if exit_open:
        looks[grid.EXIT] = _frame("exit_open", beat), colours(BLACK, GREEN) | FLASH
    for index, door in enumerate(grid.DOORS):
        looks[grid.KEYS[index]] = key(index)
        unlocked = FLASH if keys >> index & 1 else 0
        # The frame sets a door off from a wall of its own colour.
        frame = WHITE if KEY_INKS[index] in (RED, MAGENTA) else BLACK
        looks[door] = art.DOORS[chr(door)], colours(KEY_INKS[index], frame) | unlocked
    for ways in range(16):
        looks[TRACKS + ways] = _track(ways), WHITE
    every = [looks.get(tile, (BLANK, colours(BLACK))) for tile in range(256)]
    return tuple(glyph for glyph, _ in every), bytes(attribute for _, attribute in every)
