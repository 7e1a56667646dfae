"""SPACER's entry in the catalogue."""

from shared.controls import Controls, Stick
from shared.game import ClockGame
from shared.games.spacer.bot import Bot
from shared.games.spacer.simulation import DOWN, LEFT, RIGHT, UP, Spacer
from shared.simulation import AT_ONE_KEYBOARD, SEATS_MAX

GAME = ClockGame(
    id="spacer",
    title="SPACER",
    blurb="Race across ten rainbow universes and run over the cybermen.",
    credit="An independent re-creation of Bushy's SPACER (2020) for the VZ200.",
    seats={"race": range(1, SEATS_MAX + 1), "shared": AT_ONE_KEYBOARD},
    keys=(("Arrows", "fly to the digit"), ("Q A M comma", "up, down, left, right")),
    guide=(
        "Fly over the digit before you are moved on to the next universe. There are ten, and each "
        "hit pays buckazoids. In a race the most buckazoids win, and a tie goes to the faster."
    ),
    create=Spacer,
    controls=Controls(
        keys={"Q": UP, "A": DOWN, "M": LEFT, ",": RIGHT},
        sticks={"Q A M ,": Stick(UP, DOWN, LEFT, RIGHT, 0)},
    ),
    bot=Bot,
    one_screen=True,
)
