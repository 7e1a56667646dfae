"""Tanks and their orders: what one round does."""

from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass
from heapq import heappop, heappush
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace

from shared.games.percy.arena import AHEAD, WALL, Cell, Facing, lane

SLOTS = 5  # Orders for each tank in a round.
QUIET_ROUNDS_MAX = 10  # Rounds without a hit that end a battle.
ARMOUR_MAX = 10

ORDERS = b"FBLRXW"
FORWARD, REVERSE, LEFT, RIGHT, FIRE, WAIT = ORDERS


class Tank(Struct, frozen=True, array_like=True):
    seat: int
    shade: int
    cell: Cell
    facing: Facing
    armour: Annotated[int, Meta(ge=0, le=ARMOUR_MAX)]  # At 0 it has left the field.


@dataclass(frozen=True)
class Act:
    """One order, carried out."""

    slot: int
    order: int
    actor: int  # An index into `before` and `after`, as is `victim`.
    before: tuple[Tank, ...]
    after: tuple[Tank, ...]
    reach: int = 0  # How many cells a shell flew, counting the one that stopped it.
    victim: int | None = None


def living(tanks: Sequence[Tank], seat: int) -> list[int]:
    """The indices of a general's tanks that are still on the field, the darker first."""
    return [index for index, tank in enumerate(tanks) if tank.seat == seat and tank.armour]


def survivors(tanks: Sequence[Tank]) -> tuple[int, ...]:
    return tuple(sorted({tank.seat for tank in tanks if tank.armour}))


def share_out(tanks: Sequence[Tank], seat: int, orders: bytes) -> dict[int, bytes]:
    """Up to five of a general's orders for each living tank, by its index. Nonsense is a wait."""
    orders = bytes(order if order in ORDERS else WAIT for order in orders[: 2 * SLOTS])
    return {
        index: orders[turn * SLOTS : (turn + 1) * SLOTS]
        for turn, index in enumerate(living(tanks, seat))
    }


def driven(cell: int, facing: int, order: int) -> tuple[int, int]:
    """Where an order would leave a tank if nothing, not even the wall, were in its way."""
    if order == FORWARD:
        return AHEAD[facing][cell], facing
    if order == REVERSE:
        return AHEAD[(facing + 2) % 4][cell], facing
    if order in (LEFT, RIGHT):
        return cell, (facing + (1 if order == RIGHT else -1)) % 4
    return cell, facing


def carry_out(
    tanks: tuple[Tank, ...], blocks: Container[int], actor: int, slot: int, order: int
) -> Act:
    tank = tanks[actor]
    others = {other.cell: index for index, other in enumerate(tanks) if other.armour}
    del others[tank.cell]
    after = list(tanks)
    if order != FIRE:
        cell, facing = driven(tank.cell, tank.facing, order)
        if cell != WALL and cell not in blocks and cell not in others:
            after[actor] = replace(tank, cell=cell, facing=facing)
        return Act(slot, order, actor, tanks, tuple(after))
    reach, victim = 1, None
    for cell in lane(tank.cell, tank.facing, blocks):
        if (victim := others.get(cell)) is not None:
            after[victim] = replace(tanks[victim], armour=tanks[victim].armour - 1)
            break
        reach += 1
    return Act(slot, order, actor, tanks, tuple(after), reach, victim)


def fight(
    tanks: tuple[Tank, ...],
    blocks: Container[int],
    initiative: Sequence[int],
    orders: Mapping[int, bytes],
) -> list[Act]:
    """One round, given each tank's orders. It stops as soon as one colour is left."""
    acts = []
    sequence = [index for seat in initiative for index in living(tanks, seat)]
    for slot in range(SLOTS):
        for actor in sequence:
            if tanks[actor].armour:
                order = orders[actor][slot] if slot < len(orders[actor]) else WAIT
                acts.append(carry_out(tanks, blocks, actor, slot, order))
                tanks = acts[-1].after
                if acts[-1].victim is not None and len(survivors(tanks)) == 1:
                    return acts
    return acts


def rehearse(tanks: tuple[Tank, ...], blocks: Container[int], seat: int, draft: bytes) -> list[Act]:
    """What a general's orders so far would do if every other colour stood still."""
    acts = []
    orders = share_out(tanks, seat, draft)
    for slot in range(SLOTS):
        for actor, given in orders.items():
            if slot < len(given):
                acts.append(carry_out(tanks, blocks, actor, slot, given[slot]))
                if given[slot] != FIRE:  # A rehearsal destroys nothing.
                    tanks = acts[-1].after
    return acts


def route(tank: Tank, goal: int, blocks: Container[int]) -> bytes:
    """The fewest orders that take a tank to a cell, forwards for choice. Empty if none do."""
    seen = set()
    queue = [(0, 0, b"", (tank.cell, tank.facing))]
    while queue:
        *_, way, pose = heappop(queue)
        if pose[0] == goal:
            return way
        if pose not in seen:
            seen.add(pose)
            for order in (FORWARD, LEFT, RIGHT, REVERSE):
                to, longer = driven(*pose, order), way + bytes([order])
                if to[0] != WALL and to[0] not in blocks:
                    heappush(queue, (len(longer), longer.count(REVERSE), longer, to))
    return b""
