"""What has just happened, for the eye and the ear. No part of the state."""

from enum import IntEnum, auto
from typing import NamedTuple

CUE_TICKS = 125  # No cue shows or sounds for longer.


class CueKind(IntEnum):
    """In rising order of their claim on the beeper."""

    STEP = auto()
    DIG = auto()
    PUSH = auto()
    WOBBLE = auto()
    THUD = auto()
    HURRY = auto()
    PRIZE_LAID = auto()
    DIAMOND = auto()
    SMASH = auto()
    SELECT = auto()
    REFUSED = auto()
    LOCKED = auto()
    DOOR = auto()
    POWER_OFF = auto()
    POWER_ON = auto()
    PRIZE = auto()
    KEY = auto()
    HATCH = auto()
    KILL = auto()
    ARRIVE = auto()
    BLAST = auto()
    EXIT_OPEN = auto()
    DEATH = auto()


class Cue(NamedTuple):
    tick: int
    kind: CueKind
    cell: int
    seat: int
    detail: int  # A blast's radius, the tile that was dug or barred the way, or a letter.
