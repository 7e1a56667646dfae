"""Drawing the panel under the arena: the generals, their orders, and the buttons."""

from collections.abc import Sequence
from dataclasses import dataclass

from shared import font
from shared.games.percy import art, layout, paint
from shared.games.percy.animation import Animation
from shared.games.percy.arena import COLOURS, EAST
from shared.games.percy.battle import FIRE, SLOTS, Tank, living, share_out
from shared.games.percy.layout import BUTTON_HEIGHT, BUTTON_Y, PANEL, Box
from shared.games.percy.war import War
from shared.picture import Pixels, blit
from shared.seat_looks import fitted_name
from shared.simulation import View


@dataclass(frozen=True)
class WindowView(View):
    """What the window adds to a view."""

    lit: Box | None = None  # The button under the mouse.
    entered: tuple[int, ...] = ()  # At one keyboard: how many orders each general has given.


def name_of(view: View, seat: int) -> str:
    name = view.names[seat] if seat < len(view.names) else ""
    return font.legible(name) or COLOURS[seat].capitalize()


def _lit(view: View, box: Box) -> bool:
    return isinstance(view, WindowView) and box == view.lit


def generals(pixels: Pixels, war: War, army: Sequence[Tank], view: View, planning: bool) -> None:
    """The bare panel, with each general's name, battles won, and whether they are ready."""
    paint.plate(pixels, PANEL, art.NAVY + 3)
    names = tuple(name_of(view, seat) for seat in range(len(war.hits)))
    for seat in range(len(war.hits)):
        x, width = layout.column(seat, len(war.hits))
        y, right = PANEL.y + 2, x + width - 5
        alive = bool(living(army, seat))
        blit(pixels, art.badge(seat) if alive else art.shaded(art.badge(seat), -6), x, y + 1)
        wins = f"★{war.wins(seat)}" if war.wins(seat) else ""
        room = right - x - 10 - font.width(wins) - 3 * bool(wins) - 9
        mark = f"{seat + 1} "
        name = font.fit(
            mark + fitted_name(names, seat, room - font.width(mark) - 1, font.width), room
        )
        paint.text(pixels, name, x + 10, y, art.team_colour(seat) + 1 if alive else art.STEEL + 7)
        x += 13 + font.width(name)
        paint.text(pixels, wins, x, y, art.GOLD)
        if planning and alive:
            x += font.width(wins) + 3 * bool(wins)
            paint.plate(pixels, Box(x, y + 1, 7, 7), art.NAVY + 7, raised=False)
            if seat in view.ready:
                paint.text(pixels, "✓", x + 1, y - 1)


def caption(pixels: Pixels, words: str) -> None:
    paint.text(pixels, words, PANEL.centre[0], BUTTON_Y + 3, art.NAVY + 14, "centre")


def proposal(pixels: Pixels, view: View) -> None:
    for box, words, colour in (
        (layout.KEEP_BUTTON, "Y: fight here", art.GREEN + 5),
        (layout.ANOTHER_BUTTON, "N: another arena", art.NAVY + 8),
        (layout.LOAD_BUTTON, "L: load a level", art.NAVY + 8),
    ):
        paint.button(pixels, box, words, colour=colour, lit=_lit(view, box))


def _ink(order: int) -> int:
    return art.FLAME + 11 if order == FIRE else art.WHITE


def own_orders(pixels: Pixels, army: Sequence[Tank], seat: int, view: View) -> None:
    """The viewer's own order slots, and the buttons that fill them."""
    sealed = seat in view.ready
    orders = share_out(army, seat, view.draft)
    for turn, (index, given) in enumerate(orders.items()):
        x, tank = 4 + turn * 85, army[index]
        body = art.tank(seat, tank.shade, EAST * art.TURN_STEPS)
        paint.plate(pixels, Box(x, BUTTON_Y, 15, BUTTON_HEIGHT), art.EARTH + 8, raised=False)
        art.stamp(pixels, body, x + 7, BUTTON_Y + 8)
        for slot in range(SLOTS):
            box = Box(x + 16 + slot * 13, BUTTON_Y, 13, BUTTON_HEIGHT)
            if slot < len(given):
                paint.button(
                    pixels,
                    box,
                    art.ICONS[given[slot]],
                    ink=_ink(given[slot]),
                    colour=art.TEAMS[seat] + 3 + 2 * tank.shade,
                )
            else:
                paint.plate(pixels, box, art.NAVY + 1, raised=False)
                font.draw(pixels, str(slot + 1), box.x + 4, box.y + 3, art.NAVY + 7)
            if turn * SLOTS + slot == len(view.draft) and not sealed:
                paint.frame(pixels, box, art.WHITE)
    full = len(view.draft) >= SLOTS * len(orders)
    for order, box in layout.ORDER_BUTTONS.items():
        lit, enabled = _lit(view, box), not (full or sealed)
        paint.button(pixels, box, art.ICONS[order], ink=_ink(order), lit=lit, enabled=enabled)
    undo, send = layout.UNDO_BUTTON, layout.SEND_BUTTON
    paint.button(
        pixels, undo, art.UNDO_ICON, lit=_lit(view, undo), enabled=bool(view.draft) or sealed
    )
    colour = art.GREEN + 6 if full else art.NAVY + 8
    paint.button(pixels, send, "GO", colour=colour, lit=_lit(view, send), enabled=not sealed)


def _small_slot(seat: int, seats: int, turn: int, slot: int) -> Box:
    return Box(layout.column(seat, seats)[0] + 10 + slot * 10, BUTTON_Y - 1 + turn * 9, 9, 9)


def hidden_orders(pixels: Pixels, war: War, entered: Sequence[int]) -> None:
    """At one keyboard: how many orders each general has given, but not which."""
    for seat, count in enumerate(entered):
        for turn, index in enumerate(living(war.tanks, seat)):
            for slot in range(SLOTS):
                box = _small_slot(seat, len(entered), turn, slot)._replace(height=8)
                given = turn * SLOTS + slot < count
                colour = art.team_colour(seat, war.tanks[index].shade) if given else art.NAVY + 1
                paint.plate(pixels, box, colour, raised=given)


def revealed_orders(pixels: Pixels, animation: Animation, frame: int) -> None:
    """Everyone's orders, each shown as its turn comes."""
    war, acts, timed = animation.round.before, animation.round.acts, animation.act_at(frame)
    over = (
        not animation.timed_acts
        or frame >= animation.timed_acts[-1].start + animation.timed_acts[-1].ticks
    )
    done = acts if over else acts[: acts.index(timed.act) + 1] if timed else []
    shown = {(act.actor, act.slot): act for act in done}
    for seat in range(len(war.hits)):
        for turn, index in enumerate(living(war.tanks, seat)):
            colour = art.team_colour(seat, war.tanks[index].shade) + 2
            for slot in range(SLOTS):
                box = _small_slot(seat, len(war.hits), turn, slot)
                if (act := shown.get((index, slot))) is None:
                    pixels[box.centre[::-1]] = art.NAVY + 10
                    continue
                now = act is done[-1] and not over
                if now:
                    box.of(pixels)[:] = art.WHITE
                icon = art.inked(art.ICONS[act.order], art.BLACK if now else colour)
                art.stamp(pixels, icon, *box.centre)
