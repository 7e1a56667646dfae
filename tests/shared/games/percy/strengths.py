"""Seeded wars between Percy's bots, with the usual options.

python -m tests.shared.games.percy.strengths [WARS]
"""

import sys

from shared.dice import Dice
from shared.games.percy.battle import SLOTS, WAIT, living
from shared.games.percy.bot import Planner, general
from tests.shared.games.percy.wars import answer, new_war, play

PAIRS = [("hard", "normal"), ("normal", "easy"), ("newcomer", "easy")]


def newcomer(percy, seat, seed):
    """Takes it that the enemy will stay put, and gets one order in ten wrong."""
    planner, ours = Planner(percy.war, dice := Dice(seed)), living(percy.war.tanks, seat)
    for index in planner.plans:
        planner.plans[index] = [planner._follow(index, bytes([WAIT] * SLOTS))]
    for index in ours:
        planner.replan(index)
    orders = b"".join(planner.plans[index][-1].orders for index in ours)
    return bytes(order if dice.roll(10) else dice.pick(b"FBLRXW") for order in orders)


def orders(who, percy, seat, seed):
    if seat not in percy.awaited():
        return b""
    return (
        newcomer(percy, seat, seed) if who == "newcomer" else [*general(percy, seat, seed, who)][-1]
    )


def wins(first, second, wars, **options):
    """Outright, by the first. They change seats after each war."""
    won = 0
    for seed in range(wars):
        percy, dice, own = new_war(2, seed, **options), Dice(seed + 1000), seed % 2
        while not percy.outcome():
            if percy.war.phase == "proposal":
                answer(percy)
            generals = (second, first) if own else (first, second)
            given = [orders(who, percy, n, dice.roll(2**60)) for n, who in enumerate(generals)]
            play(percy, *given, entropy=dice.roll(2**63))
        won += percy.outcome().winners == (own,)
    return won


if __name__ == "__main__":
    count = int(sys.argv[1]) if sys.argv[1:] else 300
    for pair in PAIRS:
        print(f"{pair[0]} beats {pair[1]} in {wins(*pair, count)} of {count}", flush=True)
