"""The ways into the window. Importing this needs no display."""

import os
import signal
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

from client.settings import Settings
from client.window import offline, percy
from client.window.menus import own_screens
from client.window.menus.settings import likely_name, name_prompt, report_damage
from client.window.online.flow import OnlineFlow
from client.window.platform.gamepads import Gamepads
from client.window.platform.speaker import Speaker
from client.window.replays.viewer import open_replay, show_replay
from client.window.shell.app import App
from client.window.title import Title
from shared.errors import ZedcadeError
from shared.simulation import Recipe
from shared.wire.links import ServerAddress


class NoDisplay(ZedcadeError):
    """There is no display, or no OpenGL that the window can use."""


def register_games() -> None:
    """Those that have screens of their own."""
    own_screens.register("percy", percy.SCREENS)


def title() -> None:
    open_window(lambda app: app.push(Title(app)))


def join(
    address: ServerAddress, room: str | None = None, name: str | None = None, watch: bool = False
) -> None:
    """Go straight to a server's lobby, or to one of its rooms. `name` is for this time only."""

    def start(app: App) -> None:
        connect = partial(OnlineFlow, app, address, room=room, watch=watch)
        app.push(Title(app))
        if known := name or app.settings.name or (watch and likely_name(app)):
            connect(known)
        else:
            app.push(name_prompt(app, connect))

    open_window(start)


def run(recipe: Recipe, title: str = "") -> None:
    """Play offline, with bots in all seats but the first. Leaving the match closes the window."""
    open_window(lambda app: offline.play(app, recipe, title, bots=range(1, recipe.seats)))


def replay(path: Path) -> None:
    """A bad file is refused before a window opens. Leaving the replay closes the window."""
    play = open_replay(path)
    open_window(lambda app: show_replay(app, play))


def open_window(start: Callable[[App], object]) -> None:
    """Open the window, let `start` put its first screens up, and run until it is closed."""
    import pyglet

    pyglet.options.shadow_window = False
    pyglet.options.debug_gl = False
    settings = Settings.load()
    # Each platform fails in its own way: a missing library, display, pixel format or function.
    try:
        pyglet.display.get_display()
    except Exception as error:
        why = (
            error if os.environ.get("DISPLAY") or sys.platform != "linux" else "DISPLAY is not set"
        )
        raise NoDisplay(f"there is no display to open a window on ({why})") from None
    try:
        from client.window.platform.display import Window

        window = Window(settings)
    except Exception as error:
        cause = " ".join(str(error).split())[:200] or type(error).__name__
        raise NoDisplay(
            f"the window needs OpenGL 3.3, and could not get it ({cause}): "
            "install or update the graphics driver"
        ) from None
    register_games()
    window.app.use_speaker(Speaker(settings).play)
    Gamepads(window.app).start()
    start(window.app)
    report_damage(window.app)
    # So that players are told, and a server of our own is not left behind.
    signal.signal(signal.SIGTERM, lambda *_: pyglet.app.exit())
    window.run()
