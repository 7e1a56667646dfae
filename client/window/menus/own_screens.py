"""The screens that belong to one game."""

from collections.abc import Callable

from client.window.app import App
from client.window.dialogs import Prompt
from client.window.screen import Screen
from shared.game import Game
from shared.options import Option


def home(game: Game) -> Callable[[App], Screen] | None:
    """A game's own title screen."""
    if game.id == "percy":
        from client.window.percy import PercyTitle  # It imports the menus in its turn.

        return PercyTitle
    return None


def choose_file(app: App, game: Game, option: Option, accept: Callable[[str], object]) -> None:
    """Ask for the value of an option that names one of the user's files."""
    if game.id == "percy":
        from client.window.percy import choose_level

        choose_level(app, accept)
    else:
        app.push(Prompt(app, option.label, option.help, accept))
