"""Percy's entry in the catalogue."""

from collections.abc import Mapping

from shared.game import OrderKey, TurnGame
from shared.games.percy import art, level_store, levelfile
from shared.games.percy.arena import COLOURS
from shared.games.percy.battle import ARMOUR_MAX, FIRE, FORWARD, LEFT, REVERSE, RIGHT, SLOTS, WAIT
from shared.games.percy.bot import general
from shared.games.percy.simulation import Percy
from shared.options import Choice, FileName, Number
from shared.picture import colour_in
from shared.simulation import OptionValue

_ORDERS = (
    ("UP", "forward", FORWARD),
    ("DOWN", "reverse", REVERSE),
    ("LEFT", "turn left", LEFT),
    ("RIGHT", "turn right", RIGHT),
    ("SPACE", "fire", FIRE),
    ("W", "wait", WAIT),
)


def _gather(options: Mapping[str, OptionValue]) -> dict[str, bytes]:
    name = str(options.get("level", "")).strip()
    return {"level": levelfile.write(level_store.load(name))} if name else {}


GAME = TurnGame(
    id="percy",
    title="Percy",
    blurb="Plan five moves for each tank in secret, then watch every plan collide.",
    credit="An independent re-creation of Percy by Graham Lally (Insanity Dreams)",
    seats={"shared": range(2, 5)},
    options=(
        Number("tanks", "Tanks", 1, 2, 2, "Tanks for each general"),
        Number("armour", "Armour", 1, ARMOUR_MAX, 3, "Hits that destroy a tank"),
        Number("obstacles", "Obstacles", 0, 50, 30, "Blocks in a random arena"),
        Number("battles", "Battles", 1, 20, 3, "Battles in the war"),
        Choice("deployment", "Deployment", ("fixed", "random"), "Where the tanks start"),
        Choice("bots", "Bots", ("easy", "normal", "hard"), "How well the bots play", usual=1),
        FileName(
            "level",
            "Level",
            "A saved level to propose in place of a random arena",
            shipped=level_store.shipped,
        ),
    ),
    keys=(
        ("↑ ↓", "forward, reverse"),
        ("← →", "turn left, turn right"),
        ("Space", "fire"),
        ("W", "wait"),
        ("Backspace", "undo"),
        ("Enter", "send the orders"),
    ),
    guide=(
        "Give each tank five orders, the darker tank first. All generals plan at once, in "
        "secret; then the colours take turns, order by order, in an initiative drawn by lot. "
        "A shell flies straight and takes one point of armour from any tank, even your own. "
        "The last colour left wins the battle."
    ),
    colours=tuple(colour_in(art.PALETTE, art.team_colour(seat)) for seat in range(len(COLOURS))),
    orders=tuple(OrderKey(key, label, bytes([order])) for key, label, order in _ORDERS),
    orders_per_turn=range(2 * SLOTS + 1),
    roles=("level",),
    gather=_gather,
    create=Percy,
    bot=general,
)
