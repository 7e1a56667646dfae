"""What the arrows and fire work in a program: one of its joysticks, or five of its keys."""

from collections.abc import Sequence

from shared.controls import Controls, Stick
from shared.input.bindings import STICK
from shared.profiles.profile import Profile, profile_of
from shared.simulation import Recipe

StickNames = tuple[str, ...]  # A joystick's name, or those of the keys for each of STICK.


def stick_names(controls: Controls, wanted: Sequence[str] = (), seat: int = 0) -> StickNames:
    """`wanted` if the machine has it. Otherwise each seat has another, so none steers a rival."""
    known = controls.sticks if len(wanted) == 1 else controls.keys
    if len(wanted) in (1, len(STICK)) and all(name in known for name in wanted):
        return tuple(wanted)
    sticks = list(controls.sticks)
    return (sticks[seat % len(sticks)],)


def taught_keys(recipe: Recipe, seat: int, otherwise: Profile | None = None) -> StickNames:
    """What a program's profile gives a seat. Every racer is the program's first player."""
    profile = profile_of(recipe) or otherwise
    return profile.keys_of(0 if recipe.mode == "race" else seat) if profile else ()


def stick_for(controls: Controls, names: StickNames, player: int = 0) -> Stick:
    """The first player at a computer has the named one, and the others those left."""
    if len(names) > 1:
        first = Stick(*(controls.keys[name] for name in names))
    else:
        first = controls.sticks[names[0]]
    spare = [stick for stick in controls.sticks.values() if stick != first]
    return spare[(player - 1) % len(spare)] if player and spare else first
