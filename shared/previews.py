"""A picture of each game, taken from the game itself while its bots play."""

import time
from collections.abc import Mapping

from shared.bots import best_input
from shared.game import ClockGame, Game, TurnGame
from shared.picture import Picture
from shared.simulation import BEGIN, ENTROPY, OWNER, Event, OptionValue, Recipe, View

_TICKS = 200
_TURNS = 3
_PATIENCE_S = 3.0  # A stranger's tape may be slow to run.


def preview(
    game: Game, options: Mapping[str, OptionValue], content: Mapping[str, bytes] | None = None
) -> Picture:
    """Takes a moment. Raises ZedcadeError if the content cannot be played."""
    seats = 1 if game.is_machine else game.seats[game.default_mode][-1]
    seats = seats if game.default_mode == "shared" else 1
    recipe = game.recipe(seats=seats, seed=3, options=options, content=content)
    if isinstance(game, TurnGame):
        return _after_turns(game, recipe)
    assert isinstance(game, ClockGame)
    return _after_ticks(game, recipe)


def _after_turns(game: TurnGame, recipe: Recipe) -> Picture:
    simulation = game.create(recipe)
    for turn in range(_TURNS):
        inputs = [b""] * (recipe.seats + 1)
        for seat in simulation.awaited():
            inputs[seat] = best_input(game, simulation, seat, turn)
        simulation.step(inputs, [Event(ENTROPY, OWNER, turn)], shown=True)
        if simulation.outcome():
            break
    return simulation.picture(View(frame=simulation.animation_ticks() // 2))


def _after_ticks(game: ClockGame, recipe: Recipe) -> Picture:
    simulation = game.create(recipe)
    # A machine's bot presses keys at random, which makes no good picture.
    bots = [None if game.is_machine else game.bot(seat) for seat in range(recipe.seats)]
    deadline = time.perf_counter() + _PATIENCE_S
    try:
        for tick in range(_TICKS):
            inputs = [bot(simulation, seat) if bot else 0 for seat, bot in enumerate(bots)]
            simulation.step(inputs, [] if tick else [Event(BEGIN)])
            if time.perf_counter() > deadline:
                break
        return simulation.picture(View())
    finally:
        simulation.close()
