"""The whole 256-colour frame, as one viewer sees it."""

from collections.abc import Sequence

from shared import font
from shared.games.percy import art, field, layout, paint, panel
from shared.games.percy.animation import Animation
from shared.games.percy.arena import SHADES
from shared.games.percy.battle import (
    QUIET_ROUNDS_MAX,
    SLOTS,
    Tank,
    living,
    rehearse,
    survivors,
)
from shared.games.percy.layout import MESSAGE, WALLS, Box
from shared.games.percy.panel import WindowView, name_of
from shared.games.percy.war import Terms, War, victors
from shared.picture import WIDTH, Picture, Pixels, blit
from shared.simulation import View

QUIET_WARNING = 5  # Rounds without a hit, from which the message line counts down.


def draw(war: War, terms: Terms, animation: Animation | None, view: View) -> Picture:
    if animation and view.frame is not None and 0 <= view.frame < animation.ticks:
        pixels = _round(animation, view.frame, terms, view)
    elif war.phase == "orders":
        pixels = _planning(war, terms, view)
    elif war.phase == "proposal":
        pixels = _proposal(war, terms, view)
    else:
        pixels = field.backdrop(war.level.blocks)
        field.tanks(pixels, war.tanks)
        _surround(pixels, war, war.tanks, terms, view)
        _message(pixels, "The war is over")
        _table(pixels, war, view, *_war_verdict(war, view))
    return Picture(pixels, art.PALETTE)


def _proposal(war: War, terms: Terms, view: View) -> Pixels:
    pixels = field.backdrop(war.level.blocks)
    field.tanks(pixels, war.tanks)
    _surround(pixels, war, war.tanks, terms, view)
    for tank in war.tanks:
        if tank.seat == view.seat:
            field.brackets(pixels, *layout.cell_box(tank.cell).centre)
    arena = war.level_name or "this arena"
    question = f"fight in {arena}?" if view.deciding else f"{arena} is proposed"
    _message(pixels, f"Battle {len(war.results) + 1} of {terms.battles}: {question}")
    if view.deciding:
        panel.proposal(pixels, view)
    else:
        panel.caption(pixels, "Waiting for the room's owner to choose the arena")
    return pixels


def _planning(war: War, terms: Terms, view: View) -> Pixels:
    pixels = field.backdrop(war.level.blocks)
    seat = view.seat if view.seat in survivors(war.tanks) else None
    task = "the generals are planning"
    if seat is None:
        field.tanks(pixels, war.tanks)
    else:
        unfilled = [] if seat in view.ready else living(war.tanks, seat)[len(view.draft) // SLOTS :]
        acts = rehearse(war.tanks, war.level.blocks, seat, view.draft)
        field.plan(pixels, war.tanks, acts, unfilled[0] if unfilled else None)
        if unfilled:
            shade = f"{SHADES[war.tanks[unfilled[0]].shade]} " if terms.tanks > 1 else ""
            task = f"order your {shade}tank"
        else:
            task = "waiting for the others" if seat in view.ready else "press Enter or GO"
    _surround(pixels, war, war.tanks, terms, view, planning=True)
    if seat is not None:
        panel.own_orders(pixels, war.tanks, seat, view)
    elif isinstance(view, WindowView) and view.entered:
        panel.hidden_orders(pixels, war, view.entered)
        task = "generals, give your orders"
    else:
        ready = len(view.ready.intersection(survivors(war.tanks)))
        out = "" if view.seat is None else "You are out of this battle. "
        panel.caption(pixels, f"{out}{ready} of {len(survivors(war.tanks))} generals are ready")
    _message(pixels, f"Round {war.rounds + 1}: {task}", [None] * len(survivors(war.tanks)))
    if war.quiet >= QUIET_WARNING:
        left = QUIET_ROUNDS_MAX - war.quiet
        rounds = f"{left} rounds" if left > 1 else "this round"
        warning = art.inked(font.mask(f"No hit in {rounds} ends the battle"), art.GOLD)
        art.stamp(pixels, art.outlined(warning), WIDTH // 2, WALLS.y + WALLS.height - 5)
    return pixels


def _round(animation: Animation, frame: int, terms: Terms, view: View) -> Pixels:
    war, timed = animation.round.before, animation.act_at(frame)
    pixels = field.backdrop(war.level.blocks)
    field.action(pixels, animation, frame)
    if animation.table_at is not None and frame >= animation.table_at:
        war = animation.round.after
        _surround(pixels, war, war.tanks, terms, view)
        _message(pixels, f"Battle {len(war.results)} of {terms.battles} is over")
        _table(pixels, war, view, *_battle_verdict(war, view))
    else:
        _surround(pixels, war, field.army_at(animation, frame), terms, view)
        words = f"order {timed.act.slot + 1} of {SLOTS}" if timed else "the orders are in"
        if timed and timed.act.victim is not None and frame >= timed.impact:
            victim = name_of(view, war.tanks[timed.act.victim].seat)
            words = f"{victim} loses a tank!" if timed.destroys else f"{victim} is hit!"
        moving = war.tanks[timed.act.actor].seat if timed else None
        _message(pixels, f"Round {war.rounds + 1}: {words}", animation.round.initiative, moving)
    panel.revealed_orders(pixels, animation, frame)
    return pixels


def _message(
    pixels: Pixels, words: str, initiative: Sequence[int | None] = (), moving: int | None = None
) -> None:
    """The top line. None in the initiative is a place not yet drawn."""
    MESSAGE.of(pixels)[:] = art.NAVY + 2
    left = WIDTH - 2 - 11 * len(initiative)
    if initiative:
        paint.text(pixels, "Initiative", left - 3, 1, art.NAVY + 13, "right")
    for place, seat in enumerate(initiative):
        box = Box(left + place * 11, 1, 9, 9)
        if seat is None:
            paint.plate(pixels, box, art.NAVY + 5)
            font.draw(pixels, "?", box.x + 2, box.y, art.NAVY + 13)
        else:
            paint.frame(pixels, box, art.WHITE if seat == moving else art.BLACK)
            art.stamp(pixels, art.badge(seat), *box.centre)
    paint.text(pixels, font.fit(words, left - 52 if initiative else WIDTH - 8), 4, 1)


def _surround(
    pixels: Pixels, war: War, army: Sequence[Tank], terms: Terms, view: View, planning: bool = False
) -> None:
    """The armour in the wall, and the generals below."""
    pitch = 6 if terms.armour > 5 else 9
    for seat in range(terms.seats):
        x, y = layout.column(seat, terms.seats)[0], WALLS.y + 1
        Box(x - 1, y, 11 + terms.armour * pitch, 9).of(pixels)[:] = art.BLACK
        blit(pixels, art.badge(seat), x, y + 1)
    for tank in army:
        x = layout.column(tank.seat, terms.seats)[0] + 9
        y, height = WALLS.y + 2 + tank.shade * 4, 3 if terms.tanks > 1 else 7
        for point in range(terms.armour):
            pip = Box(x + point * pitch, y, pitch - 1, height).of(pixels)
            pip[:] = art.STEEL + 2
            if point < tank.armour:
                pip[:] = art.team_colour(tank.seat, tank.shade)
                pip[0] += 2
    panel.generals(pixels, war, army, view, planning)


def _short_name(view: View, seat: int, room: int) -> str:
    name = name_of(view, seat)
    return name if font.width(name) <= room else name_of(View(), seat)


def _battle_verdict(war: War, view: View) -> tuple[str, str, Sequence[int]]:
    winner = war.results[-1]
    stalemate = f"{QUIET_ROUNDS_MAX} rounds without a hit"
    if winner is None:
        return "A draw", f"{stalemate}, and equal armour", ()
    why = f"{stalemate}: most armour" if war.quiet else "The last colour on the field"
    return f"{_short_name(view, winner, 90)} wins", why, (winner,)


def _war_verdict(war: War, view: View) -> tuple[str, str, Sequence[int]]:
    winners = victors(war)
    if len(winners) == 1:
        return f"{_short_name(view, winners[0], 60)} wins the war", "Most battles won", winners
    return "The war is drawn", "Level on battles won", winners


def _table(
    pixels: Pixels, war: War, view: View, title: str, why: str, winners: Sequence[int]
) -> None:
    seats = sorted(range(len(war.hits)), key=lambda seat: -war.wins(seat))
    height = 68 + 17 * len(seats)
    box = Box(30, layout.FIELD.centre[1] - height // 2, 260, height)
    layout.FIELD.of(pixels)[:] = art.shaded(layout.FIELD.of(pixels), -2)
    paint.window(pixels, box)
    ramp = art.TEAMS[winners[0]] if len(winners) == 1 else art.STEEL
    paint.heading(pixels, title, WIDTH // 2, box.y + 6, ramp)
    paint.text(pixels, why, WIDTH // 2, box.y + 29, art.NAVY + 14, "centre")
    paint.text(pixels, "Battles", 222, box.y + 47, art.GREY, "centre")
    paint.text(pixels, "Hits", 262, box.y + 47, art.GREY, "centre")
    for row, seat in enumerate(seats):
        y = box.y + 59 + row * 17
        Box(38, y, 244, 16).of(pixels)[:] = art.NAVY + (8 if seat in winners else 5)
        art.stamp(pixels, art.tank(seat, 1, art.TURN_STEPS), 49, y + 8)
        paint.text(pixels, font.fit(name_of(view, seat), 135), 61, y + 3)
        paint.text(pixels, str(war.wins(seat)), 222, y + 3, art.GOLD, "centre")
        paint.text(pixels, str(war.hits[seat]), 262, y + 3, art.WHITE, "centre")
