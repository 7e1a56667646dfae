"""What F1 says about a game beyond its keys."""

from client.window.widgets import KeyTable, Paragraph, Widget
from shared.game import Game

_DIGGER = (
    "Take every diamond and key, then make for the exit. A key opens the door of its colour. "
    "Rocks and red bombs fall, blue bombs are mines, and a monster's touch costs a life. "
    "A small white symbol is a power-up:"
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
_SPACER = (
    "Fly over the digit before you are moved on to the next universe. There are ten, and each "
    "hit pays buckazoids. In a race the most buckazoids win, and a tie goes to the faster."
)


def guide(game: Game) -> list[Widget]:
    if game.id == "digger":
        return [Paragraph(_DIGGER), KeyTable(_POWER_UPS)]
    return [Paragraph(_SPACER)] if game.id == "spacer" else []
