"""The screens that belong to one game. A game needs none."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from client.play.base import Play
from client.window.input.base import MatchInput
from client.window.shell.dialogs import Prompt
from client.window.shell.screen import Screen, Shell
from shared.game import Game
from shared.options import Option


@dataclass(frozen=True)
class OwnScreens:
    title: Callable[[Shell], Screen]  # Offline, it takes the place of the picker's options.
    entries: Sequence[tuple[str, str]]  # What the title leads to.
    input: Callable[[Shell, Play], MatchInput]  # In place of the plain one.
    keys: Callable[[Shell], Screen]  # For keys that only this game has.
    choose_file: Callable[[Shell, Callable[[str], object]], None]
    open_file: Callable[[Shell, Path], bool]  # Says whether the file was one of the game's.


_registered: dict[str, OwnScreens] = {}


def register(game_id: str, screens: OwnScreens) -> None:
    """Called from `client.window.launch`, since a game's screens are built on these menus."""
    _registered[game_id] = screens


def of(game: Game) -> OwnScreens | None:
    return _registered.get(game.id)


def choose_file(app: Shell, game: Game, option: Option, accept: Callable[[str], object]) -> None:
    """Ask for the value of an option that names one of the user's files."""
    if own := of(game):
        own.choose_file(app, accept)
    else:
        app.push(Prompt(app, option.label, option.help, accept))
