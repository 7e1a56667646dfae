"""Playing and watching: the match screen, and the keys, gamepads and sound that it uses."""

from typing import TYPE_CHECKING

from client.play.base import Play
from client.session import Session
from client.window.match.clockdesk import ClockDesk
from client.window.match.desk import Desk
from client.window.match.gamepads import Gamepads
from client.window.match.notes import reconnecting
from client.window.match.rebinding import KeysScreen
from client.window.match.screen import MatchScreen
from client.window.match.speaker import Speaker
from client.window.match.turndesk import TurnDesk
from client.window.menus import own_screens

if TYPE_CHECKING:
    from client.window.app import App

__all__ = ["KeysScreen", "MatchScreen", "desk_for", "install", "match_screen", "reconnecting"]


def install(app: "App") -> None:
    """Give a real window its sound and its gamepads."""
    app.sound = Speaker(app.settings).play
    Gamepads(app).start()


def match_screen(app: "App", play: Play, session: Session | None = None) -> MatchScreen:
    return MatchScreen(app, play, session, desk_for)


def desk_for(app: "App", play: Play) -> Desk:
    if own := own_screens.of(play.game):
        return own.desk(app, play)
    return ClockDesk(app, play) if play.timeline.on_clock else TurnDesk(app, play)
