"""What any game's bots can use."""

from shared.controls import Controls
from shared.dice import Dice
from shared.game import ClockBot, TurnGame
from shared.simulation import ClockSimulation, TurnSimulation


def best_input(game: TurnGame, simulation: TurnSimulation, seat: int, seed: int) -> bytes:
    """Let a bot think to the end, where nobody is kept waiting by that."""
    return [b"", *game.bot(simulation, seat, seed)][-1]


def random_keys(controls: Controls, seed: int) -> ClockBot:
    """Holds a letter, a digit or the stick for a moment, and changes about five times a second."""
    dice = Dice(seed)
    # Without the shift keys it cannot press BREAK.
    choices = [bits for name, bits in controls.keys.items() if len(name) == 1 and name.isalnum()]
    choices += [bits for stick in controls.sticks.values() for bits in stick]
    held = 0

    def play(simulation: ClockSimulation, seat: int) -> int:
        nonlocal held
        if dice.roll(10) == 0:
            held = 0 if held else dice.pick(choices)
        return held

    return play
