"""The ways into the window. Importing this needs no display."""

from collections.abc import Callable

from client.settings import Settings
from client.window.app import App
from shared.errors import ZedcadeError


class NoDisplay(ZedcadeError):
    """There is no display, or no OpenGL that the window can use."""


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
        raise NoDisplay(f"there is no display to open a window on ({error})") from None
    try:
        from client.window.display import Window

        window = Window(settings)
    except Exception as error:
        cause = " ".join(str(error).split())[:200] or type(error).__name__
        raise NoDisplay(
            f"the window needs OpenGL 3.3, and could not get it ({cause}): "
            "install or update the graphics driver"
        ) from None
    start(window.app)
    window.run()
