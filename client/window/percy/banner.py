"""The title screen's picture: Percy's name over a skirmish that goes round and round."""

from functools import cache

import numpy as np

from shared.games.percy import art, field, paint
from shared.games.percy.animation import Animation
from shared.games.percy.arena import EAST, NORTH, SOUTH, WEST, Level, cell_at
from shared.games.percy.battle import Tank
from shared.games.percy.layout import FIELD, Box
from shared.games.percy.war import War, play_round
from shared.picture import WIDTH, Picture

_HEIGHT = FIELD.y + 10 * art.TILE  # Of the frame, down to the last row on show.
_TOP, _WALL = 16, 7
_BLOCKS = (
    (0, 0),
    (1, 0),
    (22, 0),
    (23, 0),
    (0, 9),
    (5, 7),
    (5, 6),
    (18, 9),
    (11, 9),
    (12, 9),
    (21, 5),
)
_TANKS = (
    (0, 1, 2, 8, EAST),
    (1, 1, 21, 8, WEST),
    (2, 1, 22, 2, SOUTH),
    (3, 1, 1, 5, NORTH),
    (0, 0, 8, 6, EAST),
    (1, 0, 16, 7, WEST),
)
# The second round brings everyone back to where the first began.
_ROUNDS = (
    (b"FFXXWFFRFL", b"FXFWXXFFXW", b"FFRXW", b"FFRXW"),
    (b"BBWXWLFRBB", b"BXBWWBBXWW", b"LBBWW", b"LBBWW"),
)


@cache
def _films() -> list[Animation]:
    tanks = sorted((seat, shade, cell_at(x, y), facing) for seat, shade, x, y, facing in _TANKS)
    level = Level(tuple(sorted(cell_at(*block) for block in _BLOCKS)))
    war = War(1, (0,) * 4, "orders", (), level, "", tuple(Tank(*tank, 10) for tank in tanks))
    films = []
    for orders in _ROUNDS:
        films.append(Animation(play_round(war, orders)))
        war = films[-1].round.after
    return films


def banner(tick: int) -> Picture:
    first, second = _films()
    tick %= first.ticks + second.ticks
    animation, frame = (first, tick) if tick < first.ticks else (second, tick - first.ticks)
    pixels = field.backdrop(animation.round.before.level.blocks)
    field.action(pixels, animation, frame)
    Box(0, _HEIGHT, WIDTH, _WALL).of(pixels)[:] = art.brickwork(_WALL, WIDTH)
    pixels[_HEIGHT, FIELD.x - 1 : 1 - FIELD.x] = art.BRICK
    paint.heading(pixels, "PERCY", WIDTH // 2, FIELD.y + 1, art.FLAME, scale=7)
    paint.text(pixels, "Plan five moves. Hope for the best.", WIDTH // 2, 87, art.WHITE, "centre")
    return Picture(np.ascontiguousarray(pixels[_TOP : _HEIGHT + _WALL]), art.PALETTE)
