"""Percy's own screens: its title and options, giving orders, and the level editor."""

from client.window.percy.levels import choose_level
from client.window.percy.title import PercyTitle

__all__ = ["PercyTitle", "choose_level"]
