"""A war's whole state, and the decisions that move it on."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Literal

from msgspec import Meta, Struct
from msgspec.structs import replace

from shared.dice import Dice
from shared.games.percy.arena import Level, draw_facing, random_level
from shared.games.percy.battle import (
    QUIET_ROUNDS_MAX,
    SLOTS,
    Act,
    Tank,
    fight,
    share_out,
    survivors,
)

Count = Annotated[int, Meta(ge=0, le=1_000_000)]


@dataclass(frozen=True)
class Terms:
    """The options of a war."""

    seats: int
    tanks: int
    armour: int
    obstacles: int
    battles: int
    fixed: bool


class War(Struct, frozen=True):
    dice: Annotated[int, Meta(ge=0)]
    hits: tuple[Count, ...]  # That each general has scored on the others.
    phase: Literal["proposal", "orders", "over"] = "proposal"
    results: tuple[int | None, ...] = ()  # The winner of each battle so far; None for a draw.
    level: Level = Level()
    level_name: Annotated[str, Meta(pattern=r"\A[A-Z0-9_-]{0,8}\Z")] = ""  # Empty if random.
    tanks: tuple[Tank, ...] = ()  # By colour, then by shade.
    rounds: Count = 0  # Fought in this battle.
    quiet: Annotated[int, Meta(ge=0, le=QUIET_ROUNDS_MAX)] = 0  # Rounds since the last hit.
    last_orders: tuple[Annotated[bytes, Meta(max_length=SLOTS)], ...] = ()  # Each tank's, as seen.

    def wins(self, seat: int) -> int:
        return self.results.count(seat)


@dataclass(frozen=True)
class Round:
    """What happened in a round, for showing it."""

    before: War
    initiative: tuple[int, ...]
    acts: list[Act]
    after: War  # Still on the same arena, even if the battle is over.

    @property
    def ended_battle(self) -> bool:
        return len(self.after.results) > len(self.before.results)


def propose(war: War, terms: Terms, level: Level | None = None, name: str = "") -> War:
    """Set out `level`, or else a random arena, for the owner to judge."""
    dice = Dice(war.dice)
    if level is None:
        level = random_level(dice, terms.seats, terms.tanks, terms.obstacles, terms.fixed)
    tanks = tuple(
        Tank(start.seat, start.shade, start.cell, draw_facing(dice, start, level), terms.armour)
        for start in level.starts
    )
    return War(dice.state, war.hits, "proposal", war.results, level, name, tanks)


def play_round(war: War, inputs: Sequence[bytes]) -> Round:
    dice = Dice(war.dice)
    initiative = tuple(dice.shuffled(survivors(war.tanks)))
    orders: dict[int, bytes] = {}
    for seat in initiative:
        orders |= share_out(war.tanks, seat, inputs[seat])
    acts = fight(war.tanks, frozenset(war.level.blocks), initiative, orders)
    hits, quiet = list(war.hits), war.quiet + 1
    for act in acts:
        if act.victim is not None:
            quiet = 0
            seat = war.tanks[act.actor].seat
            hits[seat] += war.tanks[act.victim].seat != seat
    tanks, results = acts[-1].after, war.results
    if len(survivors(tanks)) == 1 or quiet >= QUIET_ROUNDS_MAX:
        results += (_best_armoured(tanks),)
    after = replace(
        war,
        dice=dice.state,
        hits=tuple(hits),
        results=results,
        tanks=tanks,
        rounds=war.rounds + 1,
        quiet=quiet,
        last_orders=tuple(
            bytes(act.order for act in acts if act.actor == index) for index in range(len(tanks))
        ),
    )
    return Round(war, initiative, acts, after)


def _best_armoured(tanks: Sequence[Tank]) -> int | None:
    armour = {
        seat: sum(tank.armour for tank in tanks if tank.seat == seat) for seat in survivors(tanks)
    }
    best = [seat for seat, total in armour.items() if total == max(armour.values())]
    return best[0] if len(best) == 1 else None


def next_battle(war: War, terms: Terms) -> War:
    """A loaded level is proposed again; a random arena gives way to a new one."""
    if len(war.results) >= terms.battles:
        return replace(war, phase="over")
    return propose(war, terms, war.level if war.level_name else None, war.level_name)


def victors(war: War) -> tuple[int, ...]:
    """Who has won a war that is over. More than one is a draw."""
    wins = [war.wins(seat) for seat in range(len(war.hits))]
    return tuple(seat for seat, count in enumerate(wins) if count == max(wins))
