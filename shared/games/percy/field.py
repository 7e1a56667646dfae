"""Drawing the arena: the ground, the tanks, a plan, and an order being carried out."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from shared import font
from shared.games.percy import art, layout, paint
from shared.games.percy.animation import Animation, TimedAct
from shared.games.percy.arena import STRIDES, Cell
from shared.games.percy.art import TILE, TURN_STEPS
from shared.games.percy.battle import FIRE, FORWARD, LEFT, REVERSE, RIGHT, Act, Tank
from shared.games.percy.layout import FIELD, WALLS
from shared.picture import CLEAR, HEIGHT, WIDTH, Pixels, blit

_SHELL = art.outlined(art.inked(art.stencil("## ##"), art.FLAME + 15), art.FLAME + 8)
_CORNER = "###...........### #...............# #...............# "
_BRACKETS = np.vstack(
    [art.stencil(_CORNER), np.zeros((11, 17), np.bool_), art.stencil(_CORNER)[::-1]]
)
_POINTER = art.stencil("....#.... ...###... ..#####.. .#######. ######### ######### .........")
_TARGET = art.stencil("#...# .#.#. ..#.. .#.#. #...#")
_MUZZLE = 6  # From a tank's centre.


@lru_cache(maxsize=8)
def _backdrop(blocks: tuple[Cell, ...]) -> Pixels:
    pixels = np.zeros((HEIGHT, WIDTH), dtype=np.uint8)
    floor = FIELD.of(pixels)
    y, x = np.indices(floor.shape)
    seams = (x % TILE == TILE - 1) | (y % TILE == TILE - 1)
    floor[:] = art.shaded(art.ground(*floor.shape), seams * -1)
    solid = np.ones(pixels.shape, np.bool_)
    FIELD.of(solid)[:] = False
    for cell in blocks:
        layout.cell_box(cell).of(solid)[:] = True
    art.cast_shadow(pixels, solid, 3, 3)
    floor = floor.copy()
    WALLS.of(pixels)[:] = art.brickwork(WALLS.height, WALLS.width)
    FIELD.of(pixels)[:] = floor
    paint.frame(
        pixels, layout.Box(FIELD.x - 1, FIELD.y - 1, FIELD.width + 2, FIELD.height + 2), art.BRICK
    )
    for cell in blocks:
        layout.cell_box(cell).of(pixels)[:] = art.BLOCK
    return pixels


def backdrop(blocks: tuple[Cell, ...]) -> Pixels:
    """A new frame with the wall, the ground and the blocks."""
    return _backdrop(blocks).copy()


def _centre(cell: int) -> tuple[int, int]:
    return layout.cell_box(cell).centre


def stand(pixels: Pixels, body: Pixels, x: int, y: int) -> None:
    """A tank's sprite and its shadow."""
    art.cast_shadow(pixels, body != CLEAR, x - 5, y - 5)
    art.stamp(pixels, body, x, y)


def _body(tank: Tank) -> Pixels:
    return art.tank(tank.seat, tank.shade, tank.facing * TURN_STEPS)


def tanks(pixels: Pixels, army: Sequence[Tank]) -> None:
    for tank in army:
        if tank.armour:
            stand(pixels, _body(tank), *_centre(tank.cell))


def brackets(pixels: Pixels, x: int, y: int, colour: int = art.WHITE) -> None:
    art.stamp(pixels, art.inked(_BRACKETS, art.BLACK), x + 1, y + 1)
    art.stamp(pixels, art.inked(_BRACKETS, colour), x, y)


def plan(pixels: Pixels, army: Sequence[Tank], acts: Sequence[Act], current: int | None) -> None:
    """The tanks, with a general's rehearsed orders. `current` is the tank being ordered."""
    ends = {act.actor: act.after[act.actor] for act in acts}
    for act in acts:
        if act.order != FIRE:
            _track(pixels, act)
    tanks(pixels, army)
    for act in acts:
        if act.order == FIRE:
            _line_of_fire(pixels, act)
    for index, tank in ends.items():
        if tank != army[index]:
            pointer = np.rot90(art.inked(_POINTER, _ink(tank)), -tank.facing)
            spot = _ahead(tank, 6 if tank.cell == army[index].cell else 0)
            art.stamp(pixels, art.outlined(pointer), *spot)
    if current is not None:
        brackets(pixels, *_centre(ends.get(current, army[current]).cell))


def _ahead(tank: Tank, distance: float) -> tuple[int, int]:
    (x, y), (dx, dy) = _centre(tank.cell), STRIDES[tank.facing]
    return x + round(dx * distance), y + round(dy * distance)


def _ink(tank: Tank) -> int:
    return art.team_colour(tank.seat, tank.shade) + 2


def _track(pixels: Pixels, act: Act) -> None:
    before, after = act.before[act.actor], act.after[act.actor]
    if before.cell != after.cell:
        (left, top), (right, bottom) = sorted([_centre(before.cell), _centre(after.cell)])
        shadow = pixels[top : bottom + 3, left : right + 3]
        shadow[shadow != _ink(before)] = art.BLACK
        pixels[top - 1 : bottom + 2, left - 1 : right + 2] = _ink(before)
    elif act.order in (FORWARD, REVERSE):
        spot = _ahead(before, TILE - 3 if act.order == FORWARD else 3 - TILE)
        art.stamp(pixels, art.outlined(art.inked(_TARGET, art.WHITE)), *spot)


def _flight(act: Act) -> int:
    """From the tank's centre to where its shell lands."""
    return act.reach * TILE - (TILE // 2 if act.victim is None else 3)


def _line_of_fire(pixels: Pixels, act: Act) -> None:
    tank = act.before[act.actor]
    for distance in range(_MUZZLE + 3, _flight(act) - 3, 4):
        x, y = _ahead(tank, distance)
        pixels[y + 1, x + 1] = art.BLACK
        pixels[y, x] = art.FLAME + 13
    burst = art.outlined(art.inked(art.ICONS[FIRE], art.FLAME + 11))
    art.stamp(pixels, burst, *_ahead(tank, _flight(act)))


def army_at(animation: Animation, frame: int) -> tuple[Tank, ...]:
    """The tanks as they are seen to stand: a shell does its harm only when it lands."""
    if (timed := animation.act_at(frame)) is None:
        return animation.round.before.tanks
    return timed.act.before if frame < timed.impact else timed.act.after


def action(pixels: Pixels, animation: Animation, frame: int) -> None:
    army, timed = army_at(animation, frame), animation.act_at(frame)
    landed = [
        past for past in animation.timed_acts if past.act.order == FIRE and past.impact <= frame
    ]
    for past in landed:
        if past.destroys and past.act.victim is not None:
            x, y = _centre(past.act.after[past.act.victim].cell)
            for stage in (1, 3, 8):
                art.cast_shadow(pixels, art.fireball(10, stage) != CLEAR, x - 10, y - 10, 2)
    acting = timed if timed and frame < timed.start + timed.ticks else None
    for index, tank in enumerate(army):
        if acting and index == acting.act.actor:
            _actor(pixels, acting, frame - acting.start)
        elif tank.armour:
            struck = any(past.act.victim == index and frame - past.impact < 4 for past in landed)
            body = _body(tank)
            body = art.inked(body != CLEAR, art.WHITE) if struck else body
            stand(pixels, body, *_centre(tank.cell))
    if acting and frame < acting.impact:
        _shell(pixels, acting, frame - acting.start)
    for past in landed:
        _explosion(pixels, past, frame - past.impact)


def _actor(pixels: Pixels, timed: TimedAct, age: int) -> None:
    tank, order = timed.act.before[timed.act.actor], timed.act.order
    progress = (age + 1) / timed.ticks
    angle, distance = tank.facing * TURN_STEPS, 0.0
    if order in (LEFT, RIGHT):
        angle += round(progress * TURN_STEPS) * (1 if order == RIGHT else -1)
    elif order == FIRE:
        distance = min(age // 2 - 2, 0)  # The recoil.
    else:
        distance = 2 - abs(progress * 4 - 2) if timed.blocked else progress * TILE
        distance *= 1 if order == FORWARD else -1
    body = art.tank(tank.seat, tank.shade, angle % (4 * TURN_STEPS), (order != FIRE) * age % 2)
    stand(pixels, body, *_ahead(tank, distance))
    brackets(pixels, *_ahead(tank, distance), art.team_colour(tank.seat) + 2)


def _shell(pixels: Pixels, timed: TimedAct, age: int) -> None:
    tank = timed.act.before[timed.act.actor]
    distance = _MUZZLE + (_flight(timed.act) - _MUZZLE) * (age + 1) // (timed.flight + 1)
    for behind in range(min(distance - _MUZZLE, 26)):
        x, y = _ahead(tank, distance - behind)
        pixels[y, x] = art.FLAME + 15 - behind // 3
    art.stamp(pixels, _SHELL, *_ahead(tank, distance))
    if age < 4:
        art.stamp(pixels, art.fireball(5, age), *_ahead(tank, _MUZZLE + 3))


def _explosion(pixels: Pixels, timed: TimedAct, age: int) -> None:
    x, y = _ahead(timed.act.before[timed.act.actor], _flight(timed.act))
    radius, ticks_a_stage = (5, 1) if timed.act.victim is None else (8, 1.5)
    if timed.destroys:
        x, y = _ahead(timed.act.before[timed.act.actor], timed.act.reach * TILE)
        radius, ticks_a_stage = 19, 3
        _debris(pixels, timed, x, y, age)
        if age < 10:
            FIELD.of(pixels)[:] = np.roll(FIELD.of(pixels), (1, -1, -1, 1)[age % 4], age % 2)
    if (stage := int(age / ticks_a_stage)) < art.FIREBALL_STAGES:
        art.stamp(pixels, art.fireball(radius, stage), x, y)
    if timed.act.victim is not None and not timed.destroys and age < 26:
        loss = art.outlined(art.inked(font.mask("-1"), art.WHITE))
        blit(pixels, loss, x - 6, max(y - 14 - age // 3, FIELD.y - 2))


def _debris(pixels: Pixels, timed: TimedAct, x: int, y: int, age: int) -> None:
    if age < 24 and timed.act.victim is not None:
        victim = timed.act.after[timed.act.victim]
        scrap = art.inked(art.stencil("## #."), art.team_colour(victim.seat, victim.shade))
        for piece in range(14):
            reach = (18 + piece * 7 % 16) * (1 - (1 - age / 24) ** 2)
            dx, dy = reach * np.cos(piece * 2.4), reach * np.sin(piece * 2.4)
            art.stamp(pixels, np.rot90(scrap, piece + age // 3), x + int(dx), y + int(dy))
