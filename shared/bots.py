"""A bot for programs that nobody has taught one to play."""

from shared.controls import Controls
from shared.dice import Dice
from shared.game import ClockBot
from shared.simulation import ClockSimulation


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
