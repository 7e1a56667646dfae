"""The notes of SOUND, from their measured pitches and lengths."""

import struct

from shared.machines.vz200.basic.errors import BasicError, Fault
from shared.machines.vz200.basic.runtime import Basic
from shared.machines.vz200.board import FRAME

_TSTATES_PER_SECOND = FRAME * 50

# For pitches 1 to 31: the frequency, and the cycles in one unit of duration.
_NOTES = (
    *((109.1, 10), (115.6, 11), (122.3, 12), (129.7, 12), (137.2, 13), (145.3, 14), (155.1, 15)),
    *((164.4, 15), (174.4, 16), (184.7, 17), (195.7, 18), (206.9, 19), (219.4, 21), (232.8, 22)),
    *((246.1, 23), (261.0, 25), (276.8, 26), (293.3, 28), (310.5, 29), (328.2, 31), (348.2, 33)),
    *((368.7, 35), (391.8, 37), (415.4, 39), (439.3, 41), (466.0, 44), (492.7, 46), (522.6, 49)),
    *((552.0, 52), (589.8, 53), (621.8, 58)),
)
# For durations 1 to 9: the units in a note, and the milliseconds in a rest.
_UNITS = (2, 3, 4, 5, 7, 9, 13, 17, 25)
_RESTS = (386, 579, 772, 965, 1351, 1736, 549, 1321, 905)
PITCH_MAX, DURATION_MAX = len(_NOTES), len(_UNITS)

# Compiled BASIC plays its notes from the ROM's tables. A cycle takes 52 T-states for each count.
_COUNTS = (round((_TSTATES_PER_SECOND / hertz - 247) / 52) for hertz, _ in _NOTES)
TABLES = {
    0x02CF: struct.pack(f"<{PITCH_MAX}H", *_COUNTS),
    0x0321: bytes(units - 1 for units in _UNITS),
    0x0361: bytes(cycles for _, cycles in _NOTES),
}


def play(basic: Basic, pitch: int, duration: int) -> None:
    """Pitch 0 is a rest."""
    if not (pitch <= PITCH_MAX and 1 <= duration <= DURATION_MAX):
        raise BasicError(Fault.FUNCTION_CODE)
    basic.state.interrupts = True  # Once the note is over.
    if pitch:
        hertz, cycles = _NOTES[pitch - 1]
        basic.begin_tone(round(_TSTATES_PER_SECOND / 2 / hertz), cycles * _UNITS[duration - 1])
    else:
        basic.begin_tone(_TSTATES_PER_SECOND // 500, _RESTS[duration - 1] // 4, resting=True)
