"""The controls, and their bits in a seat's input."""

from shared.controls import Controls, Stick
from shared.games.digger.grid import DOWN, LEFT, RIGHT, UP

POWER_LETTERS = "BCDFHIPRSTW"

DIRECTIONS = 0b1111  # The bit of a direction key is its heading.
SELECT = 1 << 4
GIVE_UP = 1 << 5
FIRE = 1 << 6  # Stands in for selection on a gamepad, which has no letters.
OTHER = 1 << 7
LETTER_BITS = {letter: 1 << (8 + index) for index, letter in enumerate(POWER_LETTERS)}
NEXT = 1 << (8 + len(POWER_LETTERS))  # Changes which power-up FIRE uses.
ALL = 2 * NEXT - 1

CONTROLS = Controls(
    keys={
        "5": 1 << LEFT,
        "6": 1 << DOWN,
        "7": 1 << UP,
        "8": 1 << RIGHT,
        "1": SELECT,
        "SPACE": NEXT,
        "G": GIVE_UP,
        **LETTER_BITS,
    },
    sticks={"cursor": Stick(1 << UP, 1 << DOWN, 1 << LEFT, 1 << RIGHT, FIRE)},
    other=OTHER,
    give_up=GIVE_UP,
    answers=frozenset(POWER_LETTERS),
    asks="1",
    extras=(("SPACE", "Next"), ("G", "Give up")),
)
