"""Which glyph and colours each tile and creature has."""

from functools import lru_cache

import numpy as np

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
from shared.games.digger.font import LETTERS
from shared.games.digger.level import CYAN_ROBOT, MAGENTA_ROBOT, SPIDER, Texture
from shared.picture import Pixels

Look = tuple[Pixels, int]  # A glyph and its attribute.

ARROWS = "←↓↑→"
KEY_INKS = (RED, MAGENTA, GREEN, CYAN, YELLOW)
# Ink and paper. No monster is white or yellow, or has a ground of its own.
SEAT_COLOURS = ((WHITE, BLACK), (YELLOW, BLACK), (WHITE, RED), (BLUE, WHITE))
TRACKS = 128  # Sixteen more tiles start here: a bit for each heading in which the track goes on.

BLANK = LETTERS[" "]
DIAMOND: Look = art.THINGS["diamond"], colours(CYAN, BLUE)
ROCK: Look = art.THINGS["rock"], WHITE

_MONSTERS = {
    SPIDER: ("spider", GREEN),
    MAGENTA_ROBOT: ("robot", MAGENTA),
    CYAN_ROBOT: ("droid", CYAN),
}
_DIGGERS = [{pose: hat | body for pose, body in art.BODIES.items()} for hat in art.HATS.values()]


def _frame(name: str, beat: int) -> Pixels:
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
    return glyph[:, ::-1] if heading == grid.LEFT else glyph, colours(*SEAT_COLOURS[seat])


def key(index: int) -> Look:
    return art.KEYS[chr(grid.KEYS[index])], colours(KEY_INKS[index])


def star(beat: int) -> Pixels:
    return _frame("star", beat)


def _track(ways: int) -> Pixels:
    glyph = BLANK.copy()
    glyph[3:5, 3:5] = 1
    for heading, (rows, columns) in enumerate(
        (np.s_[3:5, :1], np.s_[7:, 3:5], np.s_[:1, 3:5], np.s_[3:5, 7:])
    ):
        glyph[rows, columns] = ways >> heading & 1
    return glyph


@lru_cache(maxsize=64)
def tiles(
    walls: Texture, sand: Texture, keys: int, exit_open: bool, beat: int
) -> tuple[Pixels, ...]:
    """The glyphs of all tiles by their byte, their attributes, and the glyphs `packed`."""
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
    glyphs = np.zeros((256, 8, 8), dtype=np.uint8)
    attributes = np.full(256, colours(BLACK), dtype=np.uint8)
    for tile, (glyph, attribute) in looks.items():
        glyphs[tile], attributes[tile] = glyph, attribute
    return glyphs, attributes, np.packbits(glyphs).reshape(256, 8)
