"""A round in words."""

from collections.abc import Sequence

from shared.games.percy.arena import COLOURS, SHADES
from shared.games.percy.battle import FIRE, WAIT, Act
from shared.games.percy.war import Round
from shared.words import counted


def recap(fought: Round, names: Sequence[str]) -> tuple[str, ...]:
    """The first line sums up the rest."""
    tanks, acts = fought.before.tanks, fought.acts
    named = dict(enumerate(names))
    generals = [named.get(seat) or colour.capitalize() for seat, colour in enumerate(COLOURS)]
    paired = any(tank.shade for tank in tanks)

    def kind(index: int) -> str:
        return f"{SHADES[tanks[index].shade]} tank" if paired else "tank"

    def owner(index: int) -> str:
        return generals[tanks[index].seat]

    def hit(act: Act, victim: int) -> str:
        own = tanks[victim].seat == tanks[act.actor].seat
        target = f"their own {kind(victim)}" if own else f"{owner(victim)}'s {kind(victim)}"
        left = act.after[victim].armour
        deed = f"hit {target}, leaving it {left} armour" if left else f"destroyed {target}"
        return f"Order {act.slot + 1}: {owner(act.actor)} {deed}."

    hits = [hit(act, act.victim) for act in acts if act.victim is not None]
    damage = []
    for seat, general in enumerate(generals):
        armour = [
            (a.armour, b.armour)
            for a, b in zip(tanks, fought.after.tanks, strict=True)
            if a.seat == seat
        ]
        if wrecks := sum(bool(before and not after) for before, after in armour):
            damage.append(f"{general} lost {counted(wrecks, 'tank')}")
        elif lost := sum(before - after for before, after in armour):
            damage.append(f"{general} took {counted(lost, 'hit')}")
    lines = [
        f"Round {fought.after.rounds}: {', '.join(damage) or 'nobody was hit'}.",
        f"Initiative: {', '.join(generals[seat] for seat in fought.initiative)}.",
        *hits,
    ]
    for index in range(len(tanks)):
        own = [act for act in acts if act.actor == index]
        missed = [act for act in own if act.order == FIRE and act.victim is None]
        blocked = [act for act in own if act.order not in (FIRE, WAIT) and act.before == act.after]
        mishaps = [
            f"{what} at order {', '.join(str(act.slot + 1) for act in these)}"
            for what, these in (("was blocked", blocked), ("missed", missed))
            if these
        ]
        if mishaps:
            lines.append(f"{owner(index)}'s {kind(index)} {' and '.join(mishaps)}.")
    if fought.ended_battle:
        winner = fought.after.results[-1]
        lines.append(
            "The battle was drawn." if winner is None else f"{generals[winner]} won the battle."
        )
    return tuple(lines)
