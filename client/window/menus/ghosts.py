"""Choosing whose run to race against."""

from collections.abc import Callable, Sequence

from client.window.shell.dialogs import Choose
from client.window.shell.screen import Shell
from client.window.widgets import Item
from shared import catalogue
from shared.simulation import Outcome
from shared.standings import finishers, seat_name

BEAT_HINT = "Race the same course against a ghost of that run."


def can_be_raced(game_id: str) -> bool:
    return any(game.id == game_id and "race" in game.seats for game in catalogue.GAMES)


def choose_run(
    app: Shell, names: Sequence[str], outcome: Outcome, accept: Callable[[int], object]
) -> None:
    """`accept` is given a seat. With only one run, nothing is asked."""
    items = [
        Item(seat, seat_name(names, seat), str(score.points) if score else "")
        for seat, score, _ in finishers(outcome, names)
    ]
    if len(items) == 1:
        accept(items[0].value)
    else:
        app.push(Choose(app, "Beat this", "Whose run?", items, accept))
