"""Percy's palette and sprites."""

from functools import cache

import numpy as np
from PIL import Image

from shared import font
from shared.games.percy.battle import FIRE, FORWARD, LEFT, REVERSE, RIGHT, WAIT
from shared.picture import CLEAR, Pixels, blit, palette, sprite

TILE = 13  # Odd, so that a gun lies on its cell's centre line.

# The palette is ramps of 16 tones from dark to light, so shading is adding and subtracting.
_RAMPS = (
    (0x05060A, 0x3A4150, 0x8D96A6, 0xFFFFFF),
    (0x17130F, 0x524839, 0x8A7C62, 0xCBBE9E),
    (0x12150D, 0x444B30, 0x767F52, 0xB4BC88),
    (0x120D0C, 0x4B3530, 0x8A6555, 0xD9B79C),
    (0x300400, 0xC82808, 0xFFA818, 0xFFFFE8),
    (0x04060F, 0x18244A, 0x3C5896, 0xA8C8F8),
    (0x1C0004, 0x94101A, 0xF84438, 0xFFD8CC),
    (0x00160A, 0x0A6E2C, 0x3CD84C, 0xE0FFD0),
    (0x02062A, 0x1838B0, 0x48A0FF, 0xDCF4FF),
    (0x201400, 0x9C7000, 0xFFDC20, 0xFFFFD8),
)
STEEL, EARTH, MOSS, BRICK, FLAME, NAVY, RED, GREEN, BLUE, YELLOW = range(0, 16 * len(_RAMPS), 16)
TEAMS = (RED, GREEN, BLUE, YELLOW)
BLACK, GREY, WHITE, GOLD = STEEL, STEEL + 10, STEEL + 15, YELLOW + 11

PALETTE: Pixels = np.concatenate(
    [
        np.array([np.interp(range(16), (0, 5, 10, 15), keys) for keys in palette(*ramp).T]).T
        for ramp in _RAMPS
    ]
).astype(np.uint8)


def shaded(pixels: Pixels, tones: int | np.ndarray) -> Pixels:
    """Lighter by `tones`, or darker if that is negative."""
    return np.asarray((pixels & 0xF0) + ((pixels & 15).astype(int) + tones).clip(0, 15), np.uint8)


def inked(mask: font.Mask, colour: int | Pixels) -> Pixels:
    return np.where(mask, colour, CLEAR).astype(np.uint8)


def stencil(drawing: str) -> font.Mask:
    return np.asarray(sprite(drawing, {"#": 0}) == 0)


def stamp(pixels: Pixels, source: Pixels, x: int, y: int) -> None:
    """Draw a sprite by its centre."""
    blit(pixels, source, x - source.shape[1] // 2, y - source.shape[0] // 2)


def cast_shadow(pixels: Pixels, mask: font.Mask, x: int, y: int, tones: int = 3) -> None:
    """Darken what lies under `mask`, whose top left corner is at (x, y)."""
    left, top = max(x, 0), max(y, 0)
    under = pixels[top : max(y + mask.shape[0], 0), left : max(x + mask.shape[1], 0)]
    part = mask[top - y :, left - x :][: under.shape[0], : under.shape[1]]
    under[:] = shaded(under, part * -tones)


def outlined(source: Pixels, colour: int = BLACK) -> Pixels:
    """One pixel larger all round."""
    source = np.pad(source, 1, constant_values=CLEAR)
    ink = source != CLEAR
    near = np.roll(ink, 1, 0) | np.roll(ink, -1, 0) | np.roll(ink, 1, 1) | np.roll(ink, -1, 1)
    source[near & ~ink] = colour
    return source


def team_colour(seat: int, shade: int = 1) -> int:
    return TEAMS[seat] + (11 if shade else 6)


# Each colour has an emblem, and a tank of its own shape, so that nobody needs to tell red from
# green. A dark tank wears its emblem in white, and a light one in black.
EMBLEMS = tuple(map(stencil, (".#. ### .#.", "### #.# ###", "#.# .#. #.#", "### ... ###")))

# Facing north: t track, h hull, u turret, g gun, e engine.
_HULLS = """
.....g.....  ....g.g....  .....g.....  ....ggg....
.....g.....  ....g.g....  .....g.....  .....g.....
.....g.....  ....g.g....  .....g.....  .....g.....
tt.hhghh.tt  tthhghghhtt  ....hgh....  hhh..g..hhh
tthhhghhhtt  tthhghghhtt  .thhhghhht.  hhhhhghhhhh
tthhuuuhhtt  tthuuuuuhtt  tthhuuuhhtt  tthuuuuuhtt
tthuuuuuhtt  tthuuuuuhtt  tthuuuuuhtt  tthuuuuuhtt
tthuuuuuhtt  tthuuuuuhtt  tthuuuuuhtt  tthuuuuuhtt
tthuuuuuhtt  tthuuuuuhtt  tthuuuuuhtt  tthuuuuuhtt
tthhuuuhhtt  tthuuuuuhtt  tthhuuuhhtt  tthhuuuhhtt
tthhhhhhhtt  tthhhhhhhtt  tthhhhhhhtt  hhhhhhhhhhh
tt.eeeee.tt  tt..eee..tt  tte.....ett  hhheeeeehhh
"""
_TRACK, _ENGINE, _HULL, _TURRET, _GUN = range(1, 6)
_PARTS = {".": 0, "t": _TRACK, "e": _ENGINE, "h": _HULL, "u": _TURRET, "g": _GUN}
_HEIGHTS = np.array([0, 1, 1, 2, 3, 3])
TURN_STEPS = 4  # Angles drawn for each quarter turn.


@cache
def tank(seat: int, shade: int, angle: int, tread: int = 0) -> Pixels:
    """`angle` is clockwise from north, in TURN_STEPS to the quarter. Light is from the top left."""
    parts = sprite(" ".join(_HULLS.split()[seat :: len(TEAMS)]), _PARTS)
    parts[tread::2] |= (parts[tread::2] == _TRACK).astype(np.uint8) << 3  # The links that shine.
    parts = np.array(
        Image.fromarray(np.pad(parts, ((1, 2), (2, 2)))).rotate(-angle * 90 / TURN_STEPS)
    )
    links, parts = parts >> 3, (parts & 7).astype(np.uint8)
    height = _HEIGHTS[parts]
    light = np.sign(2 * height - np.roll(height, 1, 0) - np.roll(height, 1, 1))
    light -= np.sign(2 * height - np.roll(height, -1, 0) - np.roll(height, -1, 1)).clip(0)
    paint = TEAMS[seat] + (10 if shade else 4)
    colours = np.array([0, STEEL + 3, paint - 3, paint, paint + 2, STEEL + 14], dtype=np.uint8)
    body = shaded(colours[parts], np.where(parts == _TRACK, links * 4, light * (1 + shade)))
    body[(parts == _GUN)] = colours[_GUN]
    body[parts == 0] = CLEAR
    back = round(angle / TURN_STEPS) % 4
    x, y = ((7, 8), (6, 7), (7, 6), (8, 7))[back]
    stamp(body, inked(EMBLEMS[seat], TEAMS[seat] if shade else WHITE), x, y)
    return outlined(body)[1:-1, 1:-1]


@cache
def badge(seat: int) -> Pixels:
    """A colour's sign, 7 by 7."""
    plate = np.full((7, 7), TEAMS[seat] + 10, dtype=np.uint8)
    plate[0], plate[:, 0] = TEAMS[seat] + 13, TEAMS[seat] + 13
    plate[-1], plate[:, -1] = TEAMS[seat] + 6, TEAMS[seat] + 6
    stamp(plate, inked(EMBLEMS[seat], BLACK), 3, 3)
    return plate


BLOCK = sprite(
    """
    ccccccccccccc
    cbbbbbbbbbbb7
    cbe9999999e97
    cb95999999957
    cb99666669997
    cb9968888b997
    cb9968888b997
    cb999bbbbb997
    cbe9999999e97
    cb95999999957
    7666666666664
    5444444444443
    3222222222222
    """,
    {f"{tone:x}": STEEL + tone for tone in range(16)},
)

ICONS = {
    FORWARD: stencil("...#... ..###.. .#####. ####### ..###.. ..###.. ..###.."),
    REVERSE: stencil("..###.. ..###.. ..###.. ####### .#####. ..###.. ...#..."),
    LEFT: stencil("..#.... .##.... ######. ####### .##..## ..#..## .....##"),
    RIGHT: stencil("....#.. ....##. .###### ####### ##..##. ##..#.. ##....."),
    FIRE: stencil("#..#..# .#.#.#. ..###.. ####### ..###.. .#.#.#. #..#..#"),
    WAIT: stencil("....... .##.##. .##.##. .##.##. .##.##. .##.##. ......."),
}
UNDO_ICON = stencil("..####### .######## ####.#.## #####.### ####.#.## .######## ..#######")


@cache
def ground(height: int, width: int) -> Pixels:
    """Dry earth with patches of scrub. Always the same, and quiet enough to read tanks on."""
    chance = np.random.default_rng(1997)

    def clouds(size: int) -> np.ndarray:
        knots = chance.random((height // size + 2, width // size + 2), dtype=np.float32)
        return np.array(Image.fromarray(knots).resize((width, height), Image.Resampling.BICUBIC))

    grain = chance.random((height, width))
    tone = 7.2 + clouds(40) * 1.2 + clouds(7) * 0.7 + grain * 0.8
    scrub = clouds(34) + clouds(6) * 0.3 + grain * 0.22 > 1.02
    pixels = (np.where(scrub, MOSS, EARTH) + tone).astype(np.uint8)
    pebbles = chance.random((height, width)) < 0.003
    return shaded(pixels, pebbles * 3 - np.roll(pebbles, 1, 0) * 2)


@cache
def brickwork(height: int, width: int) -> Pixels:
    y, x = np.indices((height, width))
    course = y // 4
    along = x + course % 2 * 5
    tone = 6 + (course * 7 + (along // 10) ** 2 * 5) % 3 + (y % 4 == 0)
    return (BRICK + np.where((y % 4 == 3) | (along % 10 == 9), 3, tone)).astype(np.uint8)


FIREBALL_STAGES = 12


@cache
def fireball(radius: int, stage: int) -> Pixels:
    """Swells white-hot, reddens, and breaks up into smoke."""
    age = (stage + 1) / FIREBALL_STAGES
    size = radius * 2 + 1
    y, x = np.indices((size, size)) - radius
    chance = np.random.default_rng(radius)
    knots = chance.random((6, 6), dtype=np.float32)
    lumps = np.array(Image.fromarray(knots).resize((size, size), Image.Resampling.BICUBIC))
    grain = chance.random((size, size))
    depth = 1 - np.hypot(x, y) / (radius * min(0.35 + age * 1.3, 1)) - lumps * 0.3 + 0.05
    heat = depth * 16 + 11 - age * 19 + lumps * 5 + grain * 1.5
    colours = np.where(heat > 3, FLAME + heat.clip(0, 15), STEEL + 2 + lumps.clip(0, 1) * 5)
    return inked(
        (depth > 0) & (grain * 0.6 + lumps * 0.4 > (age - 0.6) * 2), colours.astype(np.uint8)
    )
