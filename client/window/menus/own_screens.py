"""The screens that belong to one game. A game needs none."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from client.play.base import Play
from client.window.app import App
from client.window.dialogs import Prompt
from client.window.screen import Screen
from shared.game import Game
from shared.options import Option

if TYPE_CHECKING:
    from client.window.match.desk import Desk


@dataclass(frozen=True)
class OwnScreens:
    title: Callable[[App], Screen]  # Offline, it takes the place of the picker's options.
    entries: Sequence[tuple[str, str]]  # What the title leads to.
    desk: Callable[[App, Play], "Desk"]  # In place of the plain one.
    keys: Callable[[App], Screen]  # For keys that only this game has.
    choose_file: Callable[[App, Callable[[str], object]], None]
    open_file: Callable[[App, Path], bool]  # Says whether the file was one of the game's.


def of(game: Game) -> OwnScreens | None:
    from client.window import percy  # It imports the menus in its turn.

    return {"percy": percy.SCREENS}.get(game.id)


def choose_file(app: App, game: Game, option: Option, accept: Callable[[str], object]) -> None:
    """Ask for the value of an option that names one of the user's files."""
    if own := of(game):
        own.choose_file(app, accept)
    else:
        app.push(Prompt(app, option.label, option.help, accept))
