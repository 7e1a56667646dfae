"""Putting another tape or disk in a running machine.

The content travels in the log, and then in the state. So whoever joins late, rolls back or plays a
replay needs nothing else.
"""

from shared.errors import Refused
from shared.game import Game
from shared.profiles.profile import ROLE as PROFILE
from shared.simulation import INSERT, INSERT_BYTES_MAX, OWNER, Event, Recipe

_AT_THE_START = "open it together with the program's first file"


def takes_inserts(game: Game, recipe: Recipe) -> bool:
    return game.check_insert is not None and PROFILE not in recipe.content


def check_insertion(game: Game, recipe: Recipe, size: int) -> None:
    """What can be told before the content has come. Raises Refused."""
    if game.check_insert is None:
        raise Refused(f"{game.title} takes no tape or disk")
    if not takes_inserts(game, recipe):
        raise Refused(f"runs for a score must all have the same tapes: {_AT_THE_START}")
    lanes = recipe.seats if recipe.mode == "race" else 1  # A checkpoint has a copy for each.
    if size > (limit := INSERT_BYTES_MAX // max(1, lanes // 2)):
        raise Refused(f"this match can take in up to {limit // 1024:,} KiB: {_AT_THE_START}")


def insertion(game: Game, recipe: Recipe, content: bytes) -> Event:
    """Raises Refused or BadData."""
    check_insertion(game, recipe, len(content))
    assert game.check_insert
    game.check_insert(content)
    return Event(INSERT, OWNER, content)
