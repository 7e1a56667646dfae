"""A general that sees what any player sees: the field and the last round, but no sealed orders.

It imagines the round several times over. Each tank in turn, the enemy's too, gets the best five
orders against all the plans imagined so far for the others. A little noise keeps it from being
read. Its thinking is no part of the state: only its orders are logged.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from shared.dice import Dice
from shared.games.percy.arena import AHEAD, CELLS, FACINGS, WALL, distances, lane
from shared.games.percy.battle import (
    FIRE,
    FORWARD,
    LEFT,
    REVERSE,
    RIGHT,
    SLOTS,
    WAIT,
    driven,
    living,
    survivors,
)
from shared.games.percy.simulation import KEEP, Percy
from shared.games.percy.war import War
from shared.simulation import OWNER

BLUNDERS = {"easy": 45, "normal": 12, "hard": 0}  # Orders in a hundred that go astray.
PLANS = 24  # Imagined in all, at about a millisecond each.
PASSES_MAX = 6  # Over all the tanks. How many it makes is left to chance.
WANDERS = 5  # Aimless plans that each tank is given to begin with.
HABIT = 16  # A tank that sat still counts as this many plans to do the same.

# What things are worth, in hits scored.
HIT_TAKEN = 1.3
IMPATIENCE = 0.05  # Off HIT_TAKEN for each quiet round, so that a stand-off ends in a fight.
LAST_LIFE = 2  # Times HIT_TAKEN, for a tank that one more hit destroys.
DESPERATE = 7  # Quiet rounds, after which even that tank would rather fight than draw.
HIT_ON_FRIEND = 1.5
COLLISION = 0.3
STEP_NEARER = 0.05
AIM_AT_END = 0.5
NOISE = 0.04
CLOSE_RANGE = 4  # Cells from which an enemy's side or back is worth reaching.

Pose = tuple[int, int]  # A cell and a facing.


@dataclass(frozen=True)
class Plan:
    orders: bytes
    poses: tuple[Pose, ...]  # Before the first order, and after each.


class Forecast:
    """What one tank expects of the others, by slot and cell."""

    def __init__(self) -> None:
        self.enemies = [defaultdict[int, float](float) for _ in range(SLOTS)]
        self.friends: list[set[int]] = [set() for _ in range(SLOTS)]
        self.shells = [[0.0] * CELLS for _ in range(SLOTS)]


class Planner:
    """The plans imagined for every living tank."""

    def __init__(self, war: War, dice: Dice) -> None:
        self.war, self.dice = war, dice
        self.blocks = blocks = frozenset(war.level.blocks)
        self.lane = cache(lambda pose: tuple(lane(pose[0], pose[1], blocks)))
        self.moves = cache(self._moves)
        self.steps_to_flank = cache(self._steps_to_flank)
        self.plans = {
            index: [self._follow(index, orders) for orders in self._guesses(index)]
            for index, tank in enumerate(war.tanks)
            if tank.armour
        }

    def _guesses(self, index: int) -> list[bytes]:
        """Any tank may stand and fire, or wander. One that sat still is likely to again."""
        wanders = [bytes(self.dice.pick(b"FFBLRXX") for _ in range(SLOTS)) for _ in range(WANDERS)]
        guesses = [bytes([FIRE] * SLOTS), bytes([WAIT] * SLOTS), *wanders]
        last = self.war.last_orders[index] if self.war.last_orders else b""
        if len(last) == SLOTS and set(last) <= {FIRE, WAIT}:
            guesses += [last] * HABIT
        return guesses

    def _follow(self, index: int, orders: bytes) -> Plan:
        tank = self.war.tanks[index]
        poses = [(tank.cell, tank.facing)]
        for order in orders:
            poses.append(dict(self.moves(poses[-1])).get(order, poses[-1]))
        return Plan(orders, tuple(poses))

    def _moves(self, pose: Pose) -> list[tuple[int, Pose]]:
        moves = [(order, driven(*pose, order)) for order in (FORWARD, REVERSE, LEFT, RIGHT)]
        return [(order, to) for order, to in moves if to[0] != WALL and to[0] not in self.blocks]

    def _steps_to_flank(self, seat: int) -> dict[int, int]:
        """From each cell to where an enemy can be shot at and would have to turn to reply."""
        enemies = [tank for tank in self.war.tanks if tank.armour and tank.seat != seat]
        flanks = [
            cell
            for tank in enemies
            for facing in FACINGS
            if facing != tank.facing
            for cell in self.lane((tank.cell, facing))[:CLOSE_RANGE]
        ]
        return distances(flanks or [tank.cell for tank in enemies], self.blocks)

    def _forecast(self, index: int) -> Forecast:
        forecast = Forecast()
        caution = HIT_TAKEN - IMPATIENCE * self.war.quiet
        if self.war.tanks[index].armour == 1 and self.war.quiet < DESPERATE:
            caution *= LAST_LIFE
        for other, plans in self.plans.items():
            if other == index:
                continue
            friend = self.war.tanks[other].seat == self.war.tanks[index].seat
            share = 1 if friend else 1 / len(plans)
            harm = share * (HIT_ON_FRIEND * 2 if friend else caution)
            for plan in plans[-1:] if friend else plans:
                for slot, order in enumerate(plan.orders):
                    # The initiative is unknown: it may be met before or after its own order.
                    for cell, _ in plan.poses[slot : slot + 2]:
                        if friend:
                            forecast.friends[slot].add(cell)
                        else:
                            forecast.enemies[slot][cell] += share / 2
                    if order == FIRE:
                        for cell in self.lane(plan.poses[slot]):
                            forecast.shells[slot][cell] += harm
        return forecast

    def _shot(self, pose: Pose, forecast: Forecast, slot: int) -> float:
        enemies, friends = forecast.enemies[slot], forecast.friends[slot]
        flying = 1.0
        for cell in self.lane(pose):
            if cell in friends:
                return 1 - flying - flying * HIT_ON_FRIEND
            if cell in enemies:
                flying = max(flying - enemies[cell], 0)
        return 1 - flying

    def _prospect(self, pose: Pose, forecast: Forecast, steps: dict[int, int]) -> float:
        """How good a place this is to end the round in. Quiet rounds make it bolder."""
        cell, facing = pose
        away = steps.get(cell, 0)
        heading_there = not away or steps.get(AHEAD[facing][cell], CELLS) < away
        nearness = heading_there * 0.9 - away
        aim = max(self._shot(pose, forecast, SLOTS - 1), 0)
        return nearness * STEP_NEARER * (1 + self.war.quiet / 2) + aim * AIM_AT_END

    def replan(self, index: int) -> None:
        """Add the best plan for one tank, found slot by slot over every pose it can reach."""
        tank, forecast = self.war.tanks[index], self._forecast(index)
        start = (tank.cell, tank.facing)
        best: dict[Pose, tuple[float, bytes]] = {start: (0.0, b"")}
        for slot in range(SLOTS):
            shells, enemies = forecast.shells[slot], forecast.enemies[slot]
            whim = {order: self.dice.roll(100) * NOISE / 100 for order in b"FBLRXW"}
            reached: dict[Pose, tuple[float, bytes]] = {}
            for pose, (worth, orders) in best.items():
                shot = self._shot(pose, forecast, slot)
                stay = (FIRE if shot > 0 else WAIT, pose)
                for order, to in (stay, *self.moves(pose)):
                    gain = worth + whim[order] - (shells[pose[0]] + shells[to[0]]) / 2
                    if order == FIRE:
                        gain += shot
                    elif to[0] != pose[0]:
                        crowd = enemies.get(to[0], 0)
                        if crowd > 0.6 or to[0] in forecast.friends[slot]:
                            continue
                        gain -= crowd * COLLISION
                    if to not in reached or gain > reached[to][0]:
                        reached[to] = (gain, orders + bytes([order]))
            best = reached
        steps = self.steps_to_flank(tank.seat)
        end = max(best, key=lambda pose: best[pose][0] + self._prospect(pose, forecast, steps))
        self.plans[index].append(self._follow(index, best[end][1]))


def general(percy: Percy, seat: int, seed: int, strength: str = "") -> Iterator[bytes]:
    if seat == OWNER:
        yield KEEP
        return
    war = percy.war
    ours = living(war.tanks, seat)
    if war.phase != "orders" or seat not in survivors(war.tanks):
        yield b""
        return
    planner = Planner(war, Dice(seed * 4 + seat))
    theirs = [index for index in planner.plans if index not in ours]
    passes = planner.dice.between(2, min(PLANS // len(planner.plans), PASSES_MAX))
    strength = strength or percy.bots
    # The weaker ones give no thought to what the enemy will make of the field.
    for index in (theirs + ours) * passes if strength == "hard" else ours:
        planner.replan(index)
        orders = b"".join(planner.plans[own][-1].orders for own in ours)
        yield _blundered(orders, BLUNDERS[strength], planner.dice)


def _blundered(orders: bytes, percent: int, dice: Dice) -> bytes:
    if not percent:
        return orders
    return bytes(dice.pick(b"FBLRWW") if dice.roll(100) < percent else order for order in orders)
