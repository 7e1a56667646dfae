"""Diamond Digger's entry in the catalogue."""

from shared.errors import BadData
from shared.game import ClockGame
from shared.games.digger import level
from shared.games.digger.bot import Bot
from shared.games.digger.keys import CONTROLS
from shared.games.digger.level import LEVELS
from shared.games.digger.simulation import DiamondDigger
from shared.games.digger.state import DIGGERS_MAX
from shared.options import Number
from shared.simulation import SEATS_MAX, Recipe

FIRST = Number("level", "First level", 1, LEVELS, 1, "The level to start on")
COUNT = Number("levels", "Levels", 1, LEVELS, 3, "How many levels to play", offline=LEVELS)
_GUIDE = (
    "Take every diamond and key, then make for the exit. A key opens the door of its colour. "
    "Rocks and red bombs fall, blue bombs are mines, and a monster's touch costs a life. "
    "A small white symbol is a power-up."
)
_POWER_UPS = (
    ("B Bulldozer", "steer it through the cave while you stand still"),
    ("C Crossbow", "hits the first monster that you face"),
    ("D Dynamite", "drop it and run"),
    ("F Freeze", "makes the monster that you face harmless"),
    ("H Hourglass", "stops the timer for a while"),
    ("I Invulnerability", "takes one monster, rock or blast for you"),
    ("P Punch", "removes the wall or rock in front of you"),
    ("R Rod", "fetches the nearest diamond or key"),
    ("S Speed", "makes you twice as quick for a while"),
    ("T Teleport", "takes you to a diamond, a key or the exit"),
    ("W Wand", "hits the nearest monster, through anything"),
)


def create(recipe: Recipe) -> DiamondDigger:
    first = FIRST.check(recipe.options.get(FIRST.key, FIRST.default))
    count = COUNT.check(recipe.options.get(COUNT.key, COUNT.default))
    if recipe.seats > DIGGERS_MAX:
        raise BadData(f"one cave holds at most {DIGGERS_MAX} diggers, not {recipe.seats}")
    levels = [level.load(number) for number in range(first, min(first + count, LEVELS + 1))]
    return DiamondDigger(levels, recipe.seats, recipe.seed, first)


GAME = ClockGame(
    id="digger",
    title="Diamond Digger",
    blurb="Dig for diamonds and keys in twenty caves of rocks, robots and spiders.",
    credit="After the game by Dave Pierce and Jim Grimwood (2014). An independent re-creation.",
    rules=2,
    seats={"shared": range(1, DIGGERS_MAX + 1), "race": range(1, SEATS_MAX + 1)},
    options=(FIRST, COUNT),
    keys=(
        ("Arrows or 5 6 7 8", "dig"),
        ("1, then its letter", "use a power-up"),
        ("1 again", "stop it"),
        ("Fire", "use the marked one"),
        ("Space", "mark another"),
        ("G", "give up a life"),
    ),
    guide=_GUIDE,
    legend=_POWER_UPS,
    colours=(0xFFFFFF, 0xFFFF00, 0xFF5555, 0x6688FF),
    create=create,
    controls=CONTROLS,
    bot=Bot,
)
