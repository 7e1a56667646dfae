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
    seats={"shared": range(1, DIGGERS_MAX + 1), "race": range(1, SEATS_MAX + 1)},
    options=(FIRST, COUNT),
    keys=(
        ("Arrows or 5 6 7 8", "dig"),
        ("1, then its letter", "use a power-up"),
        ("1 again", "stop it"),
        ("Fire", "use the newest"),
        ("G", "give up a life"),
    ),
    create=create,
    controls=CONTROLS,
    bot=Bot,
)
