"""Percy's own screens: its title and options, giving orders, and the level editor."""

from client.window.menus.own_screens import OwnScreens
from client.window.percy.editor import edit_file
from client.window.percy.keysets import KeySetsPage
from client.window.percy.levels import choose_level
from client.window.percy.orders import PercyInput
from client.window.percy.title import PercyTitle

SCREENS = OwnScreens(
    title=PercyTitle,
    entries=(
        ("Play the bots", "you against up to three"),
        ("Play together", "up to four at this keyboard"),
        ("Options", "tanks, armour, battles"),
        ("Editor", "draw your own levels"),
    ),
    input=PercyInput,
    keys=KeySetsPage,
    choose_file=choose_level,
    open_file=edit_file,
)

__all__ = ["SCREENS", "PercyTitle"]
